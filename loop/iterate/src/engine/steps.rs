//! The steps that take an open loop forward, whoever drives it.

use common::{Severity, clock, text};

use super::backlog;
use super::open_loop::Loop;
use super::validate::Measured;
use super::work::Work;
use crate::journal::night::Step;
use crate::journal::{Entry, Occasion, Validation, Verdict};
use crate::judge;
use crate::problem::Problem;
use crate::promise::{self, Declared};
use crate::rules::{Control, describe};
use crate::said;
use crate::state::Status;

impl Loop {
    /// Judges the agent's work, and its final text if there is one. An escalated loop stays as it is.
    pub fn validate(&mut self, agent_text: &str, control: &Control) -> Result<(), Problem> {
        if self.state.status == Status::Escalated {
            return Ok(());
        }
        self.ensure_running(control)?;
        let declared = promise::find(agent_text, &self.prompt());
        self.keep_agent_text(agent_text)?;
        self.validate_as(Occasion::Turn, declared, control)?;
        if self.is_complete() { Ok(()) } else { self.go_on(control) }
    }

    /// If the last validation found the phase done, records that, and opens the next phase if there is one.
    pub fn settle(&mut self, control: &Control) -> Result<(), Problem> {
        if self.state.status != Status::Running || !self.is_complete() {
            return Ok(());
        }
        let promise = self.state.declared.among(&self.state.promises).map(str::to_owned);
        self.close_phase(promise, None, control)
    }

    /// Goes on to the next iteration. `context` is kept in the journal, and never believed.
    pub fn next(&mut self, context: Option<serde_json::Value>) -> Result<(), Problem> {
        if let Some(reason) = self.state.cap_reached(self.state.turns_begun()).filter(|_| self.state.status.is_open()) {
            return Err(Problem::NeedsHuman(reason));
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
        if self.is_complete() {
            return self.close_phase(given, work_product, control);
        }
        let errors: Vec<_> = self.state.last.iter().flat_map(Validation::errors).collect();
        let why = match errors.first() {
            None if self.state.night.is_some() => "the task is not marked done".to_owned(),
            first => format!(
                "the rules fail with {}: {}",
                text::plural(errors.len(), "error"),
                first.map(|first| describe(first)).unwrap_or_default()
            ),
        };
        let parked = if self.state.is_phase_open { "" } else { "; the task is parked, and `validate` gives the next" };
        self.ensure_running(control)?;
        Err(Problem::NotDone(format!("not complete: {why}{parked}")))
    }

    pub(super) fn is_complete(&self) -> bool {
        self.state.last.as_ref().is_some_and(|last| last.verdict == Verdict::Complete)
    }

    /// Readies the agent's next prompt: opens the next phase or task if the last is over, and hears the human.
    pub(crate) fn go_on(&mut self, control: &Control) -> Result<(), Problem> {
        if self.state.status == Status::Running && !self.state.is_phase_open {
            self.open_phase(control)?;
        }
        self.listen()
    }

    /// Judges the tree with the agent's last text, and these of its promises. The phase must be open.
    pub(crate) fn validate_as(
        &mut self,
        occasion: Occasion,
        declared: Declared,
        control: &Control,
    ) -> Result<(), Problem> {
        let agent_text = said::kept(&self.state, &self.folder());
        let measured = self.measure(occasion, &agent_text, declared, control)?;
        self.record_measured(measured)
    }

    /// Whether the agent has left the tree as the last validation did.
    pub(crate) fn is_tree_untouched(&self) -> Result<bool, String> {
        let Some(last) = &self.state.last else { return Ok(false) };
        Ok(Work::of(self).is_untouched(&last.tree_after, &self.trees.snapshot()?))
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
        let is_night = self.state.night.is_some();
        self.record(if is_night { Entry::Night(Step::Accepted) } else { Entry::Completed { promise, work_product } })?;
        self.go_on(control)
    }

    pub(super) fn open_phase(&mut self, control: &Control) -> Result<(), Problem> {
        self.turn_to_next_task()?;
        if self.state.status != Status::Running {
            return Ok(());
        }
        let measured = self.measure(Occasion::Opening, "", Declared::default(), control)?;
        let blindness = measured.validation.errors().find(|record| record.severity == Severity::FatalTool);
        let blindness = blindness.map(|record| format!("a rule cannot run at the start: {}", describe(record)));
        match blindness.or_else(|| backlog::refusal(&measured.validation)).filter(|_| self.state.last.is_none()) {
            Some(refusal) if self.state.rows.is_empty() => Err(refusal.into()),
            Some(refusal) => self.escalate(&refusal),
            None => self.record_measured(measured).and_then(|()| self.end_if_no_task_is_left(control)),
        }
    }

    fn record_measured(&mut self, measured: Measured) -> Result<(), Problem> {
        let Measured { validation, not_work, baselines, backlog } = measured;
        let has_any = baselines.iter().chain(&self.state.ledger.baselines).any(Option::is_some);
        if has_any && validation.occasion == Occasion::Opening {
            self.record(Entry::Baselined { rules: baselines })?;
        }
        backlog.map_or(Ok(()), |backlog| self.record(Entry::Weighed(backlog)))?;
        if !not_work.is_subset(&self.state.ledger.not_work) {
            self.record(Entry::NotWork { files: not_work })?;
        }
        self.record(Entry::Validated(Box::new(validation)))
    }
}
