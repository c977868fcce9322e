//! Linters and formatters.

mod biome;
mod eslint;
mod findings;
pub mod json;
mod one_line;
mod oxlint;
mod prettier;

pub use biome::Biome;
pub use eslint::{Eslint, finding as eslint_finding};
pub use findings::ErrorCount;
pub use one_line::OneLine;
pub use oxlint::Oxlint;
pub use prettier::Prettier;
