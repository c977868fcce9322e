//! A project's files as git trees: snapshots, the changes between them, checkpoints and restore. This is the only
//! caller of git.

mod attributes;
mod branch;
mod cache;
mod changes;
mod checkout;
mod checkpoints;
mod commit;
mod elsewhere;
mod entry;
mod git;
mod hidden;
mod ignore_rules;
mod index;
mod keep;
mod listing;
mod notes;
mod outline;
mod part;
mod patch;
mod path;
mod recall;
mod refresh;
mod repo;
mod restore;
mod revision;
mod scratch;
mod snapshot;
mod stamp;
mod status;
mod store;

pub use branch::Mark;
pub use changes::{FileChange, MAX_TEXT, blobs_near, is_binary};
pub use checkpoints::Checkpoints;
pub use commit::{Committed, Work};
pub use elsewhere::Place;
pub use hidden::Watch;
pub use ignore_rules::ignored_under;
pub use keep::reference;
pub use patch::Counted;
pub use repo::Repo;
pub use restore::{Left, Reason, RestoreError, Restored};
pub use scratch::{Scratch, ScratchError};
pub use snapshot::{Snapshot, Unseen};
