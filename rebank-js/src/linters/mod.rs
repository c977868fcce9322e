//! Linters and formatters.

mod biome;
mod eslint;
mod findings;
mod one_line;
mod oxlint;
mod prettier;

pub use biome::Biome;
pub use eslint::Eslint;
pub use findings::ErrorCount;
pub use one_line::OneLine;
pub use oxlint::Oxlint;
pub use prettier::Prettier;
