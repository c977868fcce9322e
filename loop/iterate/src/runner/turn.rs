//! The agent's turn, with the waits for an outage, which cost it none.

use agent::outage::{self, Outage, Step};
use agent::{Kind, Trouble};
use common::clock;
use common::random::Random;

use super::agents;
use super::session::{Runner, say};
use crate::journal::Occasion;
use crate::judge;
use crate::problem::Problem;
use crate::report::history;

impl Runner<'_> {
    pub(super) fn take_turn(&mut self) -> Result<(), Problem> {
        let (prompt, state) = (self.open.prompt(), self.open.state());
        let file = self.open.folder().join(format!("{}.prompt.md", state.iteration));
        std::fs::write(&file, &prompt).map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        let agents = agents::for_turn(state)?;
        let mut outage = Outage::new(state.settings.runner.max_wait, state.turns_taken() > 0);
        loop {
            let mut troubles = Vec::new();
            for agent in &agents {
                let known = self.out.remove(&agent.command()).filter(|it| outage::is_still_out(it, clock::now()));
                let trouble = match known {
                    Some(trouble) => trouble,
                    None => {
                        if !troubles.is_empty() {
                            say(&format!("calling the fallback agent: {}", quoted(&troubles)));
                        }
                        let Some(trouble) = self.call(agent, &prompt, &file)? else { return Ok(()) };
                        trouble
                    }
                };
                self.out.insert(agent.command(), trouble.clone());
                troubles.push(trouble);
                if let Some(spent) = judge::spent_budget(self.open.state(), Occasion::Recheck, clock::now()) {
                    return self
                        .open
                        .escalate(&format!("{spent}; the agent's last call failed: {}", quoted(&troubles)));
                }
            }
            if !self.wait_out(&mut outage, &troubles)? {
                return Ok(());
            }
        }
    }

    /// Whether to try again. If not, the loop has stopped.
    fn wait_out(&mut self, outage: &mut Outage, troubles: &[Trouble]) -> Result<bool, Problem> {
        let (policy, words) = (&self.open.state().settings.policy, quoted(troubles));
        let back_off = |waits| policy.wait(waits, Random::from_entropy().fraction());
        let reason = match outage.next(&troubles.iter().collect::<Vec<_>>(), clock::now(), back_off) {
            Step::Wait(seconds) => {
                self.wait(seconds, &words)?;
                if self.open.state().seconds_left(clock::now()).is_none_or(|left| left > 0.0) {
                    return Ok(true);
                }
                format!("the time budget is spent in waiting for the agent's service: {words}")
            }
            Step::GiveUp(left) if troubles.iter().any(|trouble| trouble.kind == Kind::Outage) => {
                let in_minutes = |seconds: f64| if seconds > 120.0 { (seconds / 60.0).ceil() * 60.0 } else { seconds };
                let lifts = left.map(|seconds| format!(" for another {}", history::seconds(in_minutes(seconds))));
                format!("the agent's service is not available{}: {words}", lifts.unwrap_or_default())
            }
            Step::GiveUp(_) => format!("the agent keeps failing: {words}"),
            // Trouble, and no verdict on the work.
            Step::Hopeless => {
                let reason = format!("the agent cannot work: {words}");
                self.open.escalate(&reason)?;
                return Err(format!("{reason}\nMend that, then run `backpressure resume`.").into());
            }
        };
        self.open.escalate(&reason).map(|()| false)
    }
}

fn quoted(troubles: &[Trouble]) -> String {
    troubles.iter().map(|trouble| trouble.message.as_str()).collect::<Vec<_>>().join("; the fallback agent: ")
}
