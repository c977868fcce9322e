//! The test runners other than node's own.

mod bun;
mod deno;
mod jest;
pub mod ledger;
mod mocha;
mod mocha_opening;
mod mocha_tree;
mod playwright;
mod tree;
mod vitest;
mod vitest_title;

pub use bun::Bun;
pub use deno::Deno;
pub use jest::Jest;
pub use mocha::Mocha;
pub use playwright::Playwright;
pub use vitest::Vitest;
