//! A loop that this process has locked. Each of its steps is an entry in the journal before it is anything else.

use std::path::PathBuf;

use common::{clock, input};

use super::trees::Trees;
use crate::journal::{Entry, Home, Journal, Lock};
use crate::problem::Problem;
use crate::report::{feedback, handover};
use crate::said;
use crate::state::{State, Status};

const HELD_OUT_SHOWN: usize = 50;

pub struct Loop {
    pub(super) state: State,
    journal: Journal,
    pub(super) trees: Trees,
    pub(super) home: Home,
    _lock: Lock,
}

impl Drop for Loop {
    fn drop(&mut self) {
        self.journal.keep_folded(&self.state);
    }
}

impl Loop {
    pub(super) fn assemble(state: State, journal: Journal, home: Home, lock: Lock) -> Loop {
        Loop { trees: Trees::new(&home, &state), state, journal, home, _lock: lock }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Pauses the loop for a human.
    pub fn escalate(&mut self, reason: &str) -> Result<(), Problem> {
        self.record(Entry::Escalated { reason: reason.to_owned() })
    }

    /// Keeps a value in the journal, where `State::notes` has it.
    pub fn note(&mut self, key: &str, value: &str) -> Result<(), Problem> {
        self.record(Entry::Noted { key: key.to_owned(), value: value.to_owned() })
    }

    /// All that the agent is told for its next turn: the task, then the feedback.
    pub fn prompt(&self) -> String {
        format!("{}\n\n{}", feedback::task(&self.state), self.feedback())
    }

    /// What the last validation found, how the loop is going, and how to finish. Its size has a bound.
    pub fn feedback(&self) -> String {
        let log = self.state.last.as_ref().map(|last| self.checks_log(&last.checkpoint));
        feedback::text(&self.state, log.as_deref())
    }

    /// What a human needs to take over.
    pub fn handover(&self) -> String {
        handover::text(&self.state, &self.folder(), &said::kept(&self.state, &self.folder()))
    }

    /// The hand-over, with how the held-out tests failed. It must never reach the agent.
    pub(crate) fn handover_in_private(&self) -> String {
        let failures = input::read_text(&self.held_out_file()).ok();
        self.handover()
            + &failures.map(|lines| format!("\nHeld-out tests that did not pass:\n{lines}")).unwrap_or_default()
    }

    pub(super) fn keep_held_out(&self, failures: &[String]) -> Result<(), String> {
        let file = self.held_out_file();
        let lines: String = failures.iter().take(HELD_OUT_SHOWN).map(|line| format!("  {line}\n")).collect();
        let kept = match failures.is_empty() {
            true if !file.exists() => Ok(()),
            true => std::fs::remove_file(&file),
            false => std::fs::write(&file, lines),
        };
        kept.map_err(|error| format!("cannot write {}: {error}", file.display()))
    }

    fn held_out_file(&self) -> PathBuf {
        self.folder().join("held-out.txt")
    }

    /// Where the journal and the logs are.
    pub fn folder(&self) -> PathBuf {
        self.home.loop_folder(&self.state.id)
    }

    pub(crate) fn record(&mut self, entry: Entry) -> Result<(), Problem> {
        let (now, was_running) = (clock::now(), self.state.status == Status::Running);
        self.journal.append(now, &entry)?;
        let is_news = was_running && !matches!(entry, Entry::Paused);
        self.state.apply(now, entry);
        match self.state.status {
            Status::Escalated if is_news => self.call_a_human(),
            Status::Done if is_news => self.announce_the_end(),
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn keep_agent_text(&self, text: &str) -> Result<(), String> {
        let file = said::file(&self.state, &self.folder());
        std::fs::write(&file, text).map_err(|error| format!("cannot write {}: {error}", file.display()))
    }

    pub(super) fn checks_log(&self, checkpoint: &str) -> PathBuf {
        self.folder().join(format!("{checkpoint}.checks.log"))
    }
}
