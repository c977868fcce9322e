//! A loop as it stands: the journal's entries, folded. Nothing here does any I/O.

mod budgets;
mod ledger;
mod row;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use delta::{History, Trend};
use serde::Serialize;

use crate::config::{Phase, Settings};
use crate::journal::{Driver, Entry, Occasion, Start, Turn, Validation, Verdict};
use crate::promise::{self, Declared};
use budgets::Spent;
pub(crate) use ledger::{Counted, Ledger, is_tampering};
pub(crate) use row::Rank;
pub use row::Row;

/// The note that names the conversation which a loop belongs to. `resume` clears it, so that another can take over.
pub(crate) const CLAIM: &str = "claim";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    Done,
    Escalated,
    Cancelled,
}

#[derive(Clone, Debug)]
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
    pub rows: Vec<Row>,
    pub last: Option<Validation>,
    /// In dollars, if the agent has reported any.
    pub cost: Option<f64>,
    pub notes: BTreeMap<String, String>,
    /// The first turn of this phase.
    pub(crate) phase_began: u32,
    /// The last turns that the phase and the loop may have.
    pub(crate) phase_cap: u32,
    pub(crate) loop_cap: u32,
    pub(crate) is_phase_open: bool,
    /// Whether this iteration has been validated.
    pub(crate) is_judged: bool,
    pub(crate) unjudged_turn: Option<Turn>,
    /// The agent's last word in this phase.
    pub(crate) declared: Declared,
    pub(crate) session: Option<(String, f64)>,
    /// The seconds spent in turns, validations and waits.
    pub(crate) seconds: f64,
    /// What had been spent when the budgets were last granted.
    granted_at: Spent,
    pub(crate) retries: u32,
    pub(crate) history: History,
    /// The turn of each attempt in `history`.
    pub(crate) attempt_turns: Vec<u32>,
    /// Those errors of the last validation that the one before it lacked.
    pub(crate) new_errors: Vec<common::Record>,
    pub(crate) trees_seen: HashSet<String>,
    pub(crate) ledger: Ledger,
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

    /// The attempt of this phase that is nearest to done; of equals, the latest.
    pub fn best(&self) -> Option<&Row> {
        self.rows.iter().rev().take_while(|row| row.phase == self.phase).min_by_key(|row| row.rank)
    }

    pub(crate) fn new(at: u64, start: Start) -> Result<State, String> {
        let Start { id, task_id, driver, in_repository, settings } = start;
        let first = settings.phases.first().ok_or("the loop has no phase")?;
        Ok(State {
            id,
            task_id,
            driver,
            in_repository,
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
            notes: BTreeMap::new(),
            phase_began: 1,
            phase_cap: first.max_iterations,
            loop_cap: settings.max_iterations,
            is_phase_open: false,
            is_judged: false,
            unjudged_turn: None,
            declared: Declared::default(),
            session: None,
            seconds: 0.0,
            granted_at: Spent::default(),
            retries: 0,
            history: History::default(),
            attempt_turns: Vec::new(),
            new_errors: Vec::new(),
            trees_seen: HashSet::new(),
            ledger: Ledger::default(),
            settings,
        })
    }

    /// How many turns are over.
    pub(crate) fn turns_taken(&self) -> u32 {
        self.iteration - u32::from(!self.is_judged && self.unjudged_turn.is_none())
    }

    /// The turn that a validation made now would belong to.
    pub(crate) fn turn_of(&self, occasion: Occasion) -> u32 {
        if occasion == Occasion::Turn { self.iteration } else { self.turns_taken() }
    }

    pub(crate) fn apply(&mut self, at: u64, entry: Entry) {
        self.updated_at = at;
        match entry {
            Entry::Started(_) | Entry::Restored { .. } => {}
            Entry::Turn(turn) => {
                self.seconds += turn.seconds;
                self.cost = turn.cost.map(|cost| cost + self.cost.unwrap_or_default()).or(self.cost);
                self.session = turn.session.clone();
                self.declared = turn.declared.clone();
                self.unjudged_turn = Some(turn);
            }
            Entry::Validated(validation) => self.apply_validation(*validation),
            Entry::Advanced { .. } => self.advance(),
            Entry::Waited { seconds, .. } => self.seconds += seconds,
            Entry::Completed { .. } if self.phase + 1 < self.settings.phases.len() => self.begin_next_phase(),
            Entry::Completed { .. } => self.stop(Status::Done, "every rule passes".to_owned()),
            Entry::Escalated { reason } => self.stop(Status::Escalated, reason),
            Entry::Cancelled { reason } => self.stop(Status::Cancelled, reason),
            Entry::Resumed { allow, more_iterations, runner } => {
                self.settings.allow.extend(allow);
                self.notes.remove(CLAIM);
                self.grant(at, more_iterations, runner);
            }
            Entry::Noted { key, value } => drop(self.notes.insert(key, value)),
        }
    }

    fn apply_validation(&mut self, validation: Validation) {
        let turn = self.turn_of(validation.occasion);
        let agents_turn = self.unjudged_turn.take_if(|_| validation.occasion == Occasion::Turn);
        self.rows.push(Row::new(turn, self.phase, &validation, agents_turn.as_ref()));
        self.ledger.enter(&validation);
        self.new_errors = self.history.compare(&validation.attempt).new;
        self.history.remember(validation.attempt.clone());
        match validation.report.trend {
            Trend::Blind => {}
            Trend::Clean => self.attempt_turns.clear(),
            _ => self.attempt_turns.push(turn),
        }
        self.trees_seen.extend([validation.tree.clone(), validation.tree_after.clone()]);
        self.seconds += validation.seconds;
        self.retries = validation.retries;
        self.declared = validation.declared.clone();
        self.is_judged |= validation.occasion == Occasion::Turn;
        // Rules that pass before any work is done prove nothing about the task.
        if validation.occasion == Occasion::Opening && validation.passed() && self.promises.is_empty() {
            self.promises.push(promise::DEFAULT.to_owned());
        }
        self.is_phase_open = true;
        if let Verdict::Escalate { reason } = &validation.verdict {
            self.stop(Status::Escalated, reason.clone());
        }
        self.last = Some(validation);
    }

    fn advance(&mut self) {
        self.iteration = self.iteration.saturating_add(1);
        (self.is_judged, self.unjudged_turn) = (false, None);
    }

    fn begin_next_phase(&mut self) {
        self.phase += 1;
        self.phase_cap = self.iteration.saturating_add(self.current_phase().max_iterations);
        self.promises = self.current_phase().promises.clone();
        self.advance();
        self.phase_began = self.iteration;
        (self.is_phase_open, self.declared) = (false, Declared::default());
        (self.history, self.attempt_turns) = (History::default(), Vec::new());
        self.ledger.keep_counts_of(self.settings.rules.len());
    }

    fn stop(&mut self, status: Status, reason: String) {
        (self.status, self.reason) = (status, Some(reason));
    }
}
