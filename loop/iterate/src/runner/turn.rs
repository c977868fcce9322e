//! The agent's turn, with the waits for an outage, which cost it none.

use std::path::Path;
use std::time::{Duration, Instant};

use common::child::Ending;
use common::random::Random;
use common::{clock, text};

use super::session::{Runner, say};
use crate::engine::LogFile;
use crate::journal::{Entry, Turn};
use crate::problem::Problem;
use crate::promise;
use crate::report::history;
use crate::state::{State, Status};
use agent::outage::{self, Obstacle};
use agent::reply::{self, Reply};
use agent::{Spoken, launch};

/// Set for the agent, to the loop's id. A Stop hook that sees it lets go.
pub const INSIDE_RUN: &str = "BACKPRESSURE_RUN";
/// In a row. From a base of one second they add up to about four minutes.
const MOST_WAITS: u32 = 8;

impl Runner<'_> {
    pub(super) fn take_turn(&mut self) -> Result<(), Problem> {
        let prompt = self.open.prompt();
        let prompt_file = self.open.folder().join(format!("{}.prompt.md", self.open.state().iteration));
        std::fs::write(&prompt_file, &prompt)
            .map_err(|error| format!("cannot write {}: {error}", prompt_file.display()))?;
        let mut waited = 0.0;
        for waits in 0.. {
            let started = Instant::now();
            let spoken = self.launch(&prompt, &prompt_file)?;
            let reply = reply::read(&spoken.stdout, &spoken.stderr);
            let (notice, stated) = match outage::find(&spoken, &reply, &prompt, clock::now()) {
                // Work that was done before the limit struck is judged like any other.
                Some(_) if !self.open.is_tree_untouched()? => {
                    return self.record_turn(&spoken, reply, &prompt, started);
                }
                None => return self.record_turn(&spoken, reply, &prompt, started),
                Some(Obstacle::Fatal(notice)) => return self.stop(format!("the agent cannot work: {notice}")),
                // Hours of sleep on a guess come only after the quick tries have failed.
                Some(Obstacle::Outage { notice, stated, guessed }) => {
                    (notice, stated.or(guessed.filter(|_| waits == MOST_WAITS - 1)))
                }
            };
            let settings = &self.open.state().settings;
            let backed_off = || settings.policy.wait(waits, Random::from_entropy().fraction());
            let seconds = stated.map_or_else(backed_off, |stated| stated as f64);
            waited += seconds;
            if waits == MOST_WAITS || waited > settings.runner.max_wait {
                let lifts = stated.map(|_| format!(" for another {}", history::seconds(seconds))).unwrap_or_default();
                return self.open.escalate(&format!("the agent's service is not available{lifts}: {notice}"));
            }
            self.wait(seconds, &notice)?;
            if self.open.state().seconds_left(clock::now()).is_some_and(|left| left <= 0.0) {
                self.open
                    .escalate(&format!("the time budget is spent in waiting for the agent's service: {notice}"))?;
            }
            if self.open.state().status != Status::Running {
                break;
            }
        }
        Ok(())
    }

    fn launch(&mut self, prompt: &str, prompt_file: &Path) -> Result<Spoken, Problem> {
        let state = self.open.state();
        let runner = &state.settings.runner;
        let is_fix = state.iteration > state.phase_began;
        let (mut launch, shown) = match runner.fix_agent.as_ref().filter(|_| is_fix) {
            Some(script) => (launch::from_script(script, prompt, prompt_file), script.clone()),
            None => (launch::from_words(&runner.agent, prompt, prompt_file), text::shell_words(&runner.agent)),
        };
        launch.command.current_dir(state.settings.root.join(&runner.folder));
        launch.command.env(INSIDE_RUN, &state.id).env("BACKPRESSURE_ITERATION", state.iteration.to_string());
        let seconds =
            state.seconds_left(clock::now()).map_or(runner.turn_timeout, |left| left.min(runner.turn_timeout));
        let limit = Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
        let mut log = LogFile::append_to(self.open.folder().join(format!("{}.agent.log", state.iteration)));
        match agent::take_turn(launch, limit, &self.control.cancel, &mut log) {
            Ok(Spoken { ending: Ending::Interrupted, .. }) => Err(Problem::Interrupted),
            Ok(spoken) => Ok(spoken),
            Err(error) => self.stop(format!("the agent `{}` cannot start: {error}", text::cut(&shown, 200))),
        }
    }

    fn record_turn(&mut self, spoken: &Spoken, reply: Reply, prompt: &str, started: Instant) -> Result<(), Problem> {
        let state = self.open.state();
        if state.iteration == 1 && reply.cost.is_none() && state.settings.runner.max_cost.is_some() {
            say("warning: this agent reports no cost, so --max-cost cannot hold it");
        }
        // What an agent had said when it was ended is not its final text.
        let text = if matches!(spoken.ending, Ending::Exited(_)) { &reply.text } else { "" };
        let turn = Turn {
            seconds: started.elapsed().as_millis() as f64 / 1000.0,
            cost: cost_of_turn(state, &reply),
            session: reply.session.clone().zip(reply.cost),
            tokens: reply.tokens,
            mishap: mishap(spoken, &reply),
            declared: promise::find(text, prompt),
        };
        if let Some(mishap) = &turn.mishap {
            say(&format!("the agent {mishap}"));
        }
        self.open.keep_agent_text(text)?;
        self.open.record(Entry::Turn(turn))
    }

    /// Pauses the loop, as trouble and not as a verdict on the work.
    fn stop<T>(&mut self, reason: String) -> Result<T, Problem> {
        self.open.escalate(&reason)?;
        Err(format!("{reason}\nMend that, then run `backpressure resume`.").into())
    }
}

/// A session that is carried on reports its cost from its beginning.
fn cost_of_turn(state: &State, reply: &Reply) -> Option<f64> {
    let total = reply.cost?;
    let before =
        state.session.as_ref().filter(|(session, cost)| Some(session) == reply.session.as_ref() && *cost < total);
    Some(total - before.map_or(0.0, |(_, cost)| *cost))
}

fn mishap(spoken: &Spoken, reply: &Reply) -> Option<String> {
    let last_words = || spoken.stderr.lines().rfind(|line| !line.trim().is_empty());
    let what = match (spoken.ending, &reply.failure) {
        (Ending::Exited(_), Some(failure)) => format!("failed: {failure}"),
        (Ending::Exited(0), None) => return None,
        (ending @ Ending::Exited(_), None) => {
            last_words().map_or(ending.to_string(), |words| format!("{ending}: {words}"))
        }
        (ending, _) => ending.to_string(),
    };
    Some(text::cut(&text::one_line(&what), 300).into_owned())
}
