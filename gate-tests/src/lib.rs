//! Done needs evidence. A failure that is no longer printed is not a fix, and a diff only raises a suspicion: each
//! test's outcome, and a replay of the old judges on the new code, settle it.
//!
//! `verdict` is pure. A `hearing` asks `copies` for the runs that it needs, and `Gate` puts the hearings in order.

mod bases;
mod catalog;
mod cli;
mod copies;
mod fail_first;
mod filter;
mod flaky;
mod gate;
mod hearing;
mod held_out;
pub mod hidden;
mod ignored;
mod judged;
mod judges;
mod memory;
mod options;
mod own_tests;
mod ran;
mod since;
mod unshipped;
mod verdict;

pub use cli::TOOL;
pub use flaky::flipped;
pub use gate::Gate;
pub use held_out::folder_of_held_out;
pub use ignored::has_ignored_changed;
pub use judged::Judged;
pub use memory::Memory;
pub use options::{Check, Options, Project};
pub use ran::Ran;
