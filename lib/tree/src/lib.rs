//! A project's files as git trees: snapshots, and the changes between them. This is the only caller of git.

mod changes;
mod hidden;
mod ignored_under;
mod index;
mod repo;
mod scratch;
mod snapshot;

pub use changes::FileChange;
pub use hidden::Watch;
pub use ignored_under::ignored_under;
pub use repo::{Repo, fields, trimmed};
pub use scratch::{Scratch, ScratchError};
