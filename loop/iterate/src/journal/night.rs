//! The steps of a night's work on a plan, as the journal stores them. Each is recorded once it is safe to go on from it.

use gate_plan::Task;
use serde::{Deserialize, Serialize};
use tree::Mark;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Step {
    Listed(Box<Listing>),
    /// On the last validation.
    Accepted,
    Committed {
        commit: Option<String>,
        left: Vec<String>,
    },
    /// The task's work is safe under this ref, and may now be cleared away.
    Parked {
        kept_as: String,
    },
    Cleared,
    /// A human gives the parked tasks another go.
    Reopened,
}

/// The plan as it was read between two tasks. Its text is kept beside the journal, and tasks go by their places in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub number: usize,
    pub hash: String,
    /// How many tasks are done, and how many are owed.
    pub done: usize,
    pub open: usize,
    /// They were marked done in another task's turn, so they are owed still.
    pub unproved: Vec<usize>,
    /// Each task that has been parked, with its last attempt's place among the night's.
    pub tried: Vec<(usize, usize)>,
    pub then: Then,
    /// With `--commit`.
    pub mark: Option<Mark>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Then {
    Task {
        index: usize,
        task: Task,
    },
    /// No task is open, and the rules have yet to be seen to pass.
    Checks,
    Done,
    Stop {
        reason: String,
    },
}
