//! A loop as it stands.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use agent::Usage;
use delta::History;
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use super::night::{Night, Stage};
use super::row::Row;
use super::talk::Talk;
use crate::config::{Phase, Settings};
use crate::journal::{Driver, Occasion, Start, Turn, Validation};
use crate::promise::Declared;

/// The note that names the conversation which a loop belongs to. `resume` clears it, so that another can take over.
pub(crate) const CLAIM: &str = "claim";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    Done,
    Escalated,
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub id: String,
    pub task_id: Option<String>,
    pub driver: Driver,
    /// The project's folder within its repository. `None` outside git.
    pub in_repository: Option<PathBuf>,
    pub settings: Settings,
    /// In seconds since 1970.
    pub started_at: u64,
    pub updated_at: u64,
    pub status: Status,
    /// Why it is not running.
    pub reason: Option<String>,
    pub phase: usize,
    /// The turn that is being taken, or was last. It counts on through the phases.
    pub iteration: u32,
    /// The promises that finish this phase. Empty if the rules alone do.
    pub promises: Vec<String>,
    /// One for each validation.
    #[serde(with = "super::whole_rows")]
    pub rows: Vec<Row>,
    pub last: Option<Validation>,
    /// In dollars, if the agent has reported any.
    pub cost: Option<f64>,
    pub tokens: Option<u64>,
    pub notes: BTreeMap<String, String>,
    /// The first turn of this phase.
    pub(crate) phase_began: u32,
    /// The last turns that the phase and the loop may have.
    pub(crate) phase_cap: u32,
    pub(crate) loop_cap: u32,
    /// The validations of an iteration that had been judged already. Each used up a turn.
    pub(super) repeats: u32,
    pub(crate) is_phase_open: bool,
    /// Whether this iteration has been validated.
    pub(crate) is_judged: bool,
    pub(crate) unjudged_turn: Option<Turn>,
    /// The agent's last word in this phase.
    pub(crate) declared: Declared,
    /// What each session of an agent has cost so far.
    pub(crate) sessions: BTreeMap<String, Usage>,
    pub(super) usage_since_row: Usage,
    /// The seconds spent in turns, validations and waits.
    pub(crate) seconds: f64,
    /// What had been spent when the budgets were last granted.
    pub(super) granted_at: Spent,
    pub(crate) retries: u32,
    pub(crate) history: History,
    /// The turn of each attempt in `history`.
    pub(crate) attempt_turns: Vec<u32>,
    /// Those errors of the last validation that the one before it lacked.
    pub(crate) new_errors: Vec<common::Record>,
    pub(crate) trees_seen: HashSet<String>,
    pub(crate) elsewhere: Option<BTreeMap<String, String>>,
    pub(crate) ledger: Ledger,
    /// With a plan.
    pub(crate) night: Option<Night>,
    pub(crate) talk: Talk,
    /// The tree that the loop's first validation left. In a night, `start_tree` is the present task's.
    pub(crate) first_tree: Option<String>,
    /// How many rows and turns there had been when the present task was handed out.
    pub(super) rows_before_task: usize,
    pub(crate) turns_before_task: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Spent {
    pub seconds: f64,
    pub cost: f64,
    pub tokens: u64,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Running => "running",
            Status::Done => "done",
            Status::Escalated => "escalated",
            Status::Cancelled => "cancelled",
        }
    }

    /// Whether the loop can still go on.
    pub fn is_open(self) -> bool {
        matches!(self, Status::Running | Status::Escalated)
    }
}

impl State {
    pub fn current_phase(&self) -> &Phase {
        &self.settings.phases[self.phase]
    }

    /// The attempt of this phase that is nearest to done; of equals, the latest. In a night it is one at the task in hand,
    /// since an earlier one lacks the tasks accepted after it.
    pub fn best(&self) -> Option<&Row> {
        let is_at_work = self.night.as_ref().is_none_or(|night| night.stage == Stage::Working);
        self.stretch().rev().take_while(|row| is_at_work && row.phase == self.phase).min_by_key(|row| row.rank)
    }

    /// The rows of the task that was last handed out, or without a plan all of them.
    pub(crate) fn stretch(&self) -> std::slice::Iter<'_, Row> {
        self.rows[self.rows_before_task..].iter()
    }

    /// The tree that the agent's work is measured from: the one that the first run of the rules left.
    pub fn start_tree(&self) -> Option<&str> {
        self.ledger.start_tree.as_deref()
    }

    pub(crate) fn new(at: u64, start: Start) -> Result<State, String> {
        let Start { id, task_id, driver, in_repository, elsewhere, settings } = start;
        let first = settings.phases.first().ok_or("the loop has no phase")?;
        Ok(State {
            id,
            task_id,
            driver,
            in_repository,
            elsewhere,
            started_at: at,
            updated_at: at,
            status: Status::Running,
            reason: None,
            phase: 0,
            iteration: 1,
            promises: first.promises.clone(),
            rows: Vec::new(),
            last: None,
            cost: None,
            tokens: None,
            notes: BTreeMap::new(),
            phase_began: 1,
            phase_cap: first.max_iterations,
            loop_cap: settings.max_iterations,
            repeats: 0,
            is_phase_open: false,
            is_judged: false,
            unjudged_turn: None,
            declared: Declared::default(),
            sessions: BTreeMap::new(),
            usage_since_row: Usage::default(),
            seconds: 0.0,
            granted_at: Spent::default(),
            retries: 0,
            history: History::default(),
            attempt_turns: Vec::new(),
            new_errors: Vec::new(),
            trees_seen: HashSet::new(),
            ledger: Ledger::default(),
            night: settings.night.plan.as_ref().map(|_| Night::default()),
            talk: Talk::default(),
            first_tree: None,
            rows_before_task: 0,
            turns_before_task: 0,
            settings,
        })
    }

    /// How many old errors the last validation let stand.
    pub(crate) fn tolerated(&self) -> usize {
        self.rows
            .last()
            .and_then(|row| row.backlog)
            .filter(|backlog| !backlog.is_owed)
            .map_or(0, |backlog| backlog.left)
    }

    /// How many turns are over.
    pub(crate) fn turns_taken(&self) -> u32 {
        self.iteration - u32::from(!self.is_judged && self.unjudged_turn.is_none())
    }

    /// The turn that a validation made now would belong to.
    pub(crate) fn turn_of(&self, occasion: Occasion) -> u32 {
        if occasion == Occasion::Turn { self.iteration } else { self.turns_taken() }
    }
}
