//! What is left of a loop's turns, time, money and tokens, and how a human grants more.

use super::present::{Spent, State, Status};
use crate::config::Runner;
use crate::journal::{Driver, Occasion};

impl State {
    /// The last turn that the agent can get without a human's leave.
    pub fn cap(&self) -> u32 {
        self.phase_cap.min(self.loop_cap)
    }

    /// How many turns count toward the cap once a validation is made now. Each `validate` is an attempt, so a second
    /// one with no `next` between costs a turn too.
    pub(crate) fn turns_used(&self, occasion: Occasion) -> u32 {
        let is_repeat = occasion == Occasion::Turn && self.is_judged;
        self.turn_of(occasion).saturating_add(self.repeats).saturating_add(is_repeat.into())
    }

    /// The same once the present iteration is over, whether or not it was judged.
    pub(crate) fn turns_begun(&self) -> u32 {
        self.iteration.saturating_add(self.repeats)
    }

    /// Why the agent can have no further turn after `used` of them, if so.
    pub(crate) fn cap_reached(&self, used: u32) -> Option<String> {
        let of_phase = self.current_phase().name.as_ref().map(|name| format!(" in the phase '{name}'"));
        (used >= self.cap()).then(|| {
            format!(
                "Maximum iterations ({}) reached{}",
                self.cap().saturating_sub(self.turns_before_task),
                of_phase.unwrap_or_default()
            )
        })
    }

    /// Without a runner, nobody measures the agent's turns, so the clock does.
    fn spent(&self, now: u64) -> Spent {
        let on_the_clock = now.saturating_sub(self.started_at) as f64;
        let seconds = if self.driver == Driver::Runner { self.seconds } else { on_the_clock };
        Spent { seconds, cost: self.cost.unwrap_or_default(), tokens: self.tokens.unwrap_or_default() }
    }

    pub(crate) fn seconds_left(&self, now: u64) -> Option<f64> {
        Some(self.settings.runner.max_time? - (self.spent(now).seconds - self.granted_at.seconds))
    }

    pub(crate) fn dollars_left(&self) -> Option<f64> {
        // Sums of cents are not exact in binary.
        Some(self.settings.runner.max_cost? - (self.cost? - self.granted_at.cost) - 1e-9)
    }

    pub(crate) fn tokens_left(&self) -> Option<u64> {
        Some(self.settings.agents.max_tokens?.saturating_sub(self.tokens?.saturating_sub(self.granted_at.tokens)))
    }

    /// A human's leave to go on. Only what has run out is granted again.
    pub(super) fn grant(&mut self, at: u64, more_iterations: Option<u32>, runner: Runner) {
        let taken = self.turns_used(Occasion::Recheck);
        let renewed = |cap: u32, size: u32| match more_iterations {
            Some(more) => taken.saturating_add(more),
            None if cap <= taken => taken.saturating_add(size),
            None => cap,
        };
        self.phase_cap = renewed(self.phase_cap, self.current_phase().max_iterations);
        self.loop_cap = renewed(self.loop_cap, self.settings.max_iterations);
        self.settings.runner = runner;
        if self.status == Status::Escalated {
            if self.seconds_left(at).is_some_and(|left| left <= 0.0) {
                self.granted_at.seconds = self.spent(at).seconds;
            }
            if self.dollars_left().is_some_and(|left| left <= 0.0) {
                self.granted_at.cost = self.spent(at).cost;
            }
            if self.tokens_left() == Some(0) {
                self.granted_at.tokens = self.spent(at).tokens;
            }
            self.retries = 1;
            self.declared = self.declared.without_way_out();
        }
        (self.status, self.reason) = (Status::Running, None);
    }
}
