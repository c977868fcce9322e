//! The one engine behind the runner, the steps, the hook and the MCP server. A `Loop` holds its work tree's lock, and
//! each of its steps is an entry in the journal before it is anything else.

mod fingerprint;
mod honesty;
mod log_file;
mod opening;
mod tolerance;
mod trees;
mod upkeep;
mod validate;

use std::path::PathBuf;
use std::time::Duration;

use common::child::{self, Job};
use common::{clock, input, output, text};

use crate::journal::{Entry, Home, Journal, Lock, Occasion, Validation, Verdict};
use crate::promise::{self, Declared};
use crate::report::{feedback, handover};
use crate::rules::{Control, describe};
use crate::state::{State, Status};
use crate::{Problem, judge};
pub(crate) use log_file::LogFile;
pub(crate) use opening::no_loop;
pub use opening::{Opening, Standing};
pub(crate) use tolerance::{BASELINE_HIDES, FLAKY};
use trees::Trees;
pub(crate) use trees::reference;
pub(crate) use upkeep::{CANCEL_REQUEST, cancel, prune};

const ON_ESCALATE_LIMIT: Duration = Duration::from_secs(60);

pub struct Loop {
    state: State,
    journal: Journal,
    trees: Trees,
    home: Home,
    _lock: Lock,
}

impl Loop {
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Judges the agent's work, and its final text if there is one. An escalated loop stays as it is.
    pub fn validate(&mut self, agent_text: &str, control: &Control) -> Result<(), Problem> {
        if self.state.status == Status::Escalated {
            return Ok(());
        }
        self.ensure_running(control)?;
        let declared = promise::find(agent_text, &self.prompt());
        self.keep_agent_text(agent_text)?;
        self.validate_as(Occasion::Turn, declared, control)
    }

    /// If the last validation found the phase done, records that, and opens the next phase if there is one.
    pub fn settle(&mut self, control: &Control) -> Result<(), Problem> {
        if self.state.status != Status::Running
            || self.state.last.as_ref().is_none_or(|it| it.verdict != Verdict::Complete)
        {
            return Ok(());
        }
        let promise = self.state.declared.among(&self.state.promises).map(str::to_owned);
        self.close_phase(promise, None, control)
    }

    /// Goes on to the next iteration. `context` is kept in the journal, and never believed.
    pub fn next(&mut self, context: Option<serde_json::Value>) -> Result<(), Problem> {
        if self.state.status.is_open() && self.state.iteration >= self.state.cap() {
            return Err(Problem::NeedsHuman(format!("Maximum iterations ({}) reached", self.state.cap())));
        }
        self.refuse_unless_running()?;
        self.record(Entry::Advanced { context })
    }

    /// Finishes the phase, if the promise is one of its own and the rules pass on the tree as it is now.
    pub fn complete(
        &mut self,
        promise: Option<&str>,
        work_product: Option<String>,
        control: &Control,
    ) -> Result<(), Problem> {
        self.ensure_running(control)?;
        let given = promise.map(promise::bare).filter(|given| !given.is_empty());
        let declared = Declared { promises: given.clone().into_iter().collect(), reason: None };
        let is_ours = self.state.promises.is_empty() || declared.among(&self.state.promises).is_some();
        if !is_ours || declared.way_out().is_some() {
            return Err(Problem::NotDone(format!("Invalid completion promise: {}", promise.unwrap_or_default())));
        }
        self.validate_as(Occasion::Recheck, declared, control)?;
        self.refuse_unless_running()?;
        match &self.state.last {
            Some(Validation { verdict: Verdict::Complete, .. }) => self.close_phase(given, work_product, control),
            last => {
                let errors: Vec<_> = last.iter().flat_map(Validation::errors).collect();
                let first = errors.first().map(|first| describe(first)).unwrap_or_default();
                Err(Problem::NotDone(format!(
                    "not complete: the rules fail with {}: {first}",
                    text::plural(errors.len(), "error")
                )))
            }
        }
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
        handover::text(&self.state, &self.folder())
    }

    /// Where the journal and the logs are.
    pub fn folder(&self) -> PathBuf {
        self.home.loop_folder(&self.state.id)
    }

    pub(crate) fn record(&mut self, entry: Entry) -> Result<(), Problem> {
        let (now, was_running) = (clock::now(), self.state.status == Status::Running);
        self.journal.append(now, &entry)?;
        self.state.apply(now, entry);
        if was_running && self.state.status == Status::Escalated {
            self.call_a_human();
        }
        Ok(())
    }

    /// Judges the tree with the agent's last text, and these of its promises. The phase must be open.
    pub(crate) fn validate_as(
        &mut self,
        occasion: Occasion,
        declared: Declared,
        control: &Control,
    ) -> Result<(), Problem> {
        let agent_text = input::read_text(&self.agent_text_file()).unwrap_or_default();
        let validation = self.measure(occasion, &agent_text, declared, control)?;
        self.record(Entry::Validated(Box::new(validation)))
    }

    pub(crate) fn keep_agent_text(&self, text: &str) -> Result<(), String> {
        let file = self.agent_text_file();
        std::fs::write(&file, text).map_err(|error| format!("cannot write {}: {error}", file.display()))
    }

    /// Whether the agent has left the tree as the last validation did.
    pub(crate) fn is_tree_untouched(&self) -> Result<bool, String> {
        Ok(self.state.last.as_ref().map(|last| &last.tree_after) == Some(&self.trees.snapshot()?))
    }

    /// Escalates if the turns, the time or the money are spent.
    pub(crate) fn enforce_budgets(&mut self) -> Result<(), Problem> {
        judge::spent_budget(&self.state, Occasion::Recheck, clock::now())
            .map_or(Ok(()), |reason| self.escalate(&reason))
    }

    /// A kill may have come between the end of one phase and the opening of the next.
    pub(crate) fn ensure_running(&mut self, control: &Control) -> Result<(), Problem> {
        self.refuse_unless_running()?;
        if !self.state.is_phase_open {
            self.open_phase(control)?;
        }
        self.refuse_unless_running()
    }

    fn refuse_unless_running(&self) -> Result<(), Problem> {
        let (id, reason) = (&self.state.id, self.state.reason.as_deref().unwrap_or_default());
        match self.state.status {
            Status::Running => Ok(()),
            Status::Escalated => Err(Problem::NeedsHuman(format!(
                "loop {id} waits for a human ({reason}); `backpressure resume` goes on"
            ))),
            Status::Done => Err(Problem::Trouble(format!("loop {id} is already done"))),
            Status::Cancelled => Err(Problem::Trouble(format!("loop {id} is cancelled ({reason})"))),
        }
    }

    fn close_phase(
        &mut self,
        promise: Option<String>,
        work_product: Option<String>,
        control: &Control,
    ) -> Result<(), Problem> {
        self.record(Entry::Completed { promise, work_product })?;
        if self.state.status == Status::Running { self.open_phase(control) } else { Ok(()) }
    }

    /// The escalation is already in the journal, so a failure here is only reported.
    fn call_a_human(&self) {
        let (handover, file) = (self.handover(), self.folder().join("handover.txt"));
        if let Err(error) = std::fs::write(&file, &handover) {
            output::warn("backpressure", &format!("cannot write {}: {error}", file.display()));
        }
        let Some(script) = &self.state.settings.runner.on_escalate else { return };
        let mut command = child::shell(script);
        command.current_dir(&self.state.settings.root).env("BACKPRESSURE_LOOP", &self.state.id);
        command.env("BACKPRESSURE_HANDOVER", &file);
        command.env("BACKPRESSURE_REASON", &*text::one_line(self.state.reason.as_deref().unwrap_or_default()));
        let job = Job { input: handover.as_bytes(), merge_streams: true, ..Job::new(command, ON_ESCALATE_LIMIT) };
        match job.run(|_, bytes| output::say(input::decode(bytes).trim_end())) {
            Ok(ending) if ending.succeeded() => {}
            Ok(ending) => output::warn("backpressure", &format!("the --on-escalate command {ending}")),
            Err(error) => output::warn("backpressure", &format!("cannot run the --on-escalate command: {error}")),
        }
    }

    fn agent_text_file(&self) -> PathBuf {
        self.folder().join(format!("phase-{}.reply.txt", self.state.phase + 1))
    }

    fn checks_log(&self, checkpoint: &str) -> PathBuf {
        self.folder().join(format!("{checkpoint}.checks.log"))
    }
}
