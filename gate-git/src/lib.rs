//! Judges a repository: its tests pass, its tree is clean, no merge is half done, and nothing was tampered with.

mod clean;
mod cli;
mod conflicts;
mod diff;
mod gates;
mod options;
mod repo;
pub mod tamper;

pub use crate::tamper::Allowance;
pub use cli::TOOL;
pub use gates::{verify, verify_diff};
pub use options::Options;
pub use repo::{Repo, is_source};
