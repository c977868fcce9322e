//! Judges a repository: its tests pass, its tree is clean, no merge is half done, and nothing was tampered with.

mod cli;
mod conflicts;
mod gates;
mod options;
mod repo;
pub mod tamper;

pub use cli::TOOL;
pub use gates::verify;
pub use options::Options;
pub use repo::Repo;
pub use tamper::Allowance;
