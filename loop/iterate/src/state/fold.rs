//! What each entry of the journal does to a loop.

use agent::Usage;
use delta::{History, Trend};

use super::present::{CLAIM, State, Status};
use super::row::Row;
use crate::journal::{Entry, Occasion, Turn, Validation, Verdict};
use crate::promise::{self, Declared};

impl State {
    pub(crate) fn apply(&mut self, at: u64, entry: Entry) {
        self.updated_at = at;
        match entry {
            Entry::Started(_) | Entry::Restored { .. } => {}
            Entry::Called(call) => self.pay_for(&call),
            Entry::Turn(turn) => {
                self.pay_for(&turn);
                self.declared = turn.declared.clone();
                self.unjudged_turn = Some(turn);
            }
            Entry::Validated(validation) => self.apply_validation(*validation),
            Entry::Baselined { rules } => self.ledger.baselines = rules,
            Entry::Weighed(backlog) => self.ledger.backlog = Some(backlog),
            Entry::NotWork { files } => self.ledger.not_work.extend(files),
            Entry::Advanced { .. } => self.advance(),
            Entry::Waited { seconds, .. } => self.seconds += seconds,
            Entry::Completed { .. } if self.phase + 1 < self.settings.phases.len() => self.begin_next_phase(),
            Entry::Completed { .. } if self.night.is_some() => self.end_night(),
            Entry::Completed { .. } => {
                let tolerates = self.tolerated() > 0;
                self.stop(
                    Status::Done,
                    if tolerates { "no rule has a new error" } else { "every rule passes" }.to_owned(),
                )
            }
            Entry::Escalated { reason } => self.stop(Status::Escalated, reason),
            Entry::Cancelled { reason } => self.stop(Status::Cancelled, reason),
            Entry::Resumed { allow, more_iterations, runner, proof, agents, on_done } => {
                self.settings.night.on_done = on_done.or(self.settings.night.on_done.take());
                if let Some(night) = &mut self.night {
                    (night.parked_in_a_row, night.most_attempts) = (0, None);
                }
                if let Some(agents) = agents {
                    self.settings.agents = agents;
                }
                if let Some(proof) = proof {
                    self.settings.proof = proof;
                }
                self.settings.allow.extend(allow);
                self.notes.remove(CLAIM);
                self.grant(at, more_iterations, runner);
            }
            Entry::Night(step) => self.take_step(step),
            Entry::Said { text } => self.talk.words.push((self.turns_taken().saturating_add(1), text)),
            Entry::Answered { text } => self.talk.answer(text),
            Entry::Paused => self.stop(Status::Escalated, "paused by hand".to_owned()),
            Entry::Noted { key, value } => drop(self.notes.insert(key, value)),
        }
    }

    fn pay_for(&mut self, call: &Turn) {
        let bill = Usage { cost: call.cost, tokens: call.tokens };
        Usage { cost: self.cost, tokens: self.tokens } = Usage { cost: self.cost, tokens: self.tokens } + bill;
        self.usage_since_row = self.usage_since_row + bill;
        self.seconds += call.seconds;
        if let Some((session, cost)) = &call.session {
            self.sessions.insert(session.clone(), Usage { cost: Some(*cost), tokens: call.session_tokens });
        }
    }

    fn apply_validation(&mut self, validation: Validation) {
        let turn = self.turn_of(validation.occasion);
        let agents_turn = self.unjudged_turn.take_if(|_| validation.occasion == Occasion::Turn);
        let mut row = Row::new(turn, self.phase, &validation, agents_turn.as_ref(), self.ledger.backlog.take());
        Usage { cost: row.cost, tokens: row.tokens } = std::mem::take(&mut self.usage_since_row);
        let (comparison, back) = self.history.compare_beside(&validation.attempt);
        // An old error that had been mended and is back is tolerated, and still this turn's doing.
        if self.is_phase_open && self.rows.last().is_some_and(|last| last.backlog.is_some()) {
            row.new += back;
        }
        let attempt = self.night.as_ref().and_then(|night| night.attempts.len().checked_sub(1));
        self.rows.push(Row { attempt, ..row });
        self.first_tree.get_or_insert_with(|| validation.tree_after.clone());
        self.new_errors = comparison.new;
        self.ledger.enter(&validation, &self.new_errors);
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
        self.repeats += u32::from(self.is_judged && validation.occasion == Occasion::Turn);
        self.is_judged |= validation.occasion == Occasion::Turn;
        // Rules that pass before any work is done prove nothing about the task.
        let is_end_unmarked = self.promises.is_empty() && self.night.is_none();
        if validation.occasion == Occasion::Opening && validation.passed() && is_end_unmarked {
            self.promises.push(promise::DEFAULT.to_owned());
        }
        self.is_phase_open = true;
        if let Verdict::Escalate { reason } = &validation.verdict {
            if let Some(question) = validation.declared.way_out().and(validation.declared.reason.clone()) {
                let task = self.night.as_ref().and_then(|night| night.task());
                self.talk.ask(task.map(|task| task.title.clone()), question);
            }
            if !self.parks(&validation, reason) {
                self.stop(Status::Escalated, reason.clone());
            }
        }
        self.last = Some(validation);
    }

    pub(super) fn advance(&mut self) {
        self.iteration = self.iteration.saturating_add(1);
        (self.is_judged, self.unjudged_turn) = (false, None);
    }

    fn begin_next_phase(&mut self) {
        self.phase += 1;
        self.advance();
        self.begin_stretch();
    }

    /// For a phase or a task.
    pub(super) fn begin_stretch(&mut self) {
        self.phase_cap = self.turns_used(Occasion::Recheck).saturating_add(self.current_phase().max_iterations);
        self.promises = self.current_phase().promises.clone();
        self.phase_began = self.iteration;
        (self.is_phase_open, self.declared) = (false, Declared::default());
        (self.history, self.attempt_turns) = (History::default(), Vec::new());
    }

    pub(super) fn stop(&mut self, status: Status, reason: String) {
        (self.status, self.reason) = (status, Some(reason));
    }
}
