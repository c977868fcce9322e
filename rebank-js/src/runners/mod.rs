//! The test runners that come as packages.

mod jest;
pub mod ledger;
mod mocha;
mod mocha_opening;
mod mocha_tree;
mod tree;
mod vitest;
mod vitest_title;

pub use jest::Jest;
pub use mocha::Mocha;
pub use vitest::Vitest;
