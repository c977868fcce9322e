//! How a night stands: which task is at work, and what became of those before it.

use common::Record;
use gate_plan::Task;
use serde::{Deserialize, Serialize};

use crate::journal::night::{Listing, Then};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Night {
    pub stage: Stage,
    pub listing: Option<Listing>,
    /// One for each time that a task was handed out.
    pub attempts: Vec<Attempt>,
    pub parked_in_a_row: usize,
    /// How many attempts there may be without a human's leave, since an agent can add tasks without end.
    pub most_attempts: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// The plan is to be read. What has changed in it is a human's doing.
    #[default]
    Between,
    Working,
    ToCommit,
    /// The plan is to be read, and what has changed in it is the agent's doing.
    Accepted,
    ToPark,
    ToClear,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attempt {
    pub title: String,
    pub is_accepted: bool,
    /// Why it is, or was, parked.
    pub obstacle: Option<String>,
    pub kept_as: Option<String>,
    pub is_reopened: bool,
    pub commit: Option<String>,
    pub uncommitted: Vec<String>,
    /// The warnings with which it was accepted.
    pub remarks: Vec<Record>,
}

impl Night {
    /// The task that was last handed out, with its place in the listing.
    pub fn listed_task(&self) -> Option<(usize, &Task)> {
        match &self.listing.as_ref()?.then {
            Then::Task { index, task } => Some((*index, task)),
            _ => None,
        }
    }

    /// The task that the agent is at.
    pub fn task(&self) -> Option<&Task> {
        self.listed_task().filter(|_| self.stage == Stage::Working).map(|(_, task)| task)
    }

    /// Whether no task is open, and only the rules are left to pass.
    pub fn is_taskless(&self) -> bool {
        self.stage == Stage::Working && self.task().is_none()
    }

    /// Whether the plan was last seen to have no open task but the present one, if that.
    pub fn is_at_last_task(&self) -> bool {
        self.listing.as_ref().is_some_and(|listing| listing.open <= 1)
    }

    /// The attempt at the present task that was parked, if there was one.
    pub fn earlier_attempt(&self) -> Option<&Attempt> {
        let (index, _) = self.listed_task()?;
        self.attempts.get(self.listing.as_ref()?.tried.iter().find(|(task, _)| *task == index)?.1)
    }

    /// Those that wait for a human.
    pub fn parked(&self) -> impl Iterator<Item = &Attempt> {
        let tried = self.listing.iter().flat_map(|listing| &listing.tried);
        tried.filter_map(|&(_, attempt)| self.attempts.get(attempt)).filter(|attempt| !attempt.is_reopened)
    }

    /// How many of the attempts have been accepted or parked.
    pub fn over(&self) -> usize {
        self.attempts.iter().take_while(|attempt| attempt.is_accepted || attempt.kept_as.is_some()).count()
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.is_accepted)
    }
}
