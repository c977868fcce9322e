//! One call of an agent, and its entry in the journal. It is a turn unless it failed and changed nothing.

use std::path::Path;
use std::time::{Duration, Instant};

use agent::{Kind, Limits, Reply, Spoken, Trouble};
use common::child::Ending;
use common::{clock, text};

use super::agents::Agent;
use super::session::{Runner, say};
use crate::engine::LogFile;
use crate::engine::own_agent::INSIDE_RUN;
use crate::journal::{Entry, Turn};
use crate::problem::Problem;
use crate::promise::Declared;
use crate::said;
use crate::state::State;

impl Runner<'_> {
    /// The trouble, if it was no turn.
    pub(super) fn call(&mut self, agent: &Agent, prompt: &str, file: &Path) -> Result<Option<Trouble>, Problem> {
        if matches!(agent, Agent::Preset(_)) {
            self.say_once(format!("agent: {}", agent.command()));
        }
        let started = Instant::now();
        let spoken = match self.launch(agent, prompt, file) {
            Ok(spoken) => spoken,
            Err(error) => {
                let problem = format!("`{}` cannot start: {error}", text::cut(&agent.command(), 200));
                return Ok(Some(Trouble::of_launch(&problem)));
            }
        };
        let (reply, mut turn) = (&spoken.reply, entry(self.open.state(), &spoken, started.elapsed()));
        if spoken.ending == Ending::Interrupted {
            return self.open.record(Entry::Called(turn)).and(Err(Problem::Interrupted));
        }
        // Work that was done before a limit struck is judged like any other.
        if reply.failure().is_some() && self.open.is_tree_untouched()? {
            return self.open.record(Entry::Called(turn)).map(|()| reply.failure().cloned());
        }
        self.warn_of_budgets(reply);
        if let Some(mishap) = &turn.mishap {
            say(&format!("the agent {mishap}"));
        }
        turn.declared = said::declared(reply, prompt);
        self.open.keep_agent_text(&reply.text)?;
        self.open.record(Entry::Turn(turn)).map(|()| None)
    }

    fn launch(&mut self, agent: &Agent, prompt: &str, prompt_file: &Path) -> std::io::Result<Spoken> {
        let state = self.open.state();
        let runner = &state.settings.runner;
        let mut launch = agent.launch(prompt, prompt_file);
        launch.command.current_dir(state.settings.root.join(&runner.folder));
        launch.command.env(INSIDE_RUN, &state.id).env("BACKPRESSURE_ITERATION", state.iteration.to_string());
        let task = state.night.as_ref().and_then(|night| night.task());
        launch.command.envs(task.map(|task| ("BACKPRESSURE_TASK", text::cut(&task.title, 4000).replace('\0', ""))));
        let left = state.seconds_left(clock::now()).map_or(runner.turn_timeout, |left| left.min(runner.turn_timeout));
        let length = |seconds: f64| Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
        let idle = state.settings.agents.idle_timeout.map(length);
        let limits = Limits { in_all: length(left), idle, after_end: agent.patience_after_end() };
        let mut log = LogFile::append_to(self.open.folder().join(format!("{}.agent.log", state.iteration)));
        agent::take_turn(launch, limits, &self.control.cancel, &mut log)
    }

    fn warn_of_budgets(&mut self, reply: &Reply) {
        if reply.usage.cost.is_none() && self.open.state().settings.runner.max_cost.is_some() {
            self.say_once("warning: this agent reports no cost, so --max-cost cannot hold it".to_owned());
        }
        if reply.usage.tokens.is_none() && self.open.state().settings.agents.max_tokens.is_some() {
            self.say_once("warning: this agent reports no tokens, so --max-tokens cannot hold it".to_owned());
        }
    }
}

fn entry(state: &State, spoken: &Spoken, time: Duration) -> Turn {
    let Reply { usage, session, .. } = &spoken.reply;
    // A session that is carried on reports from its beginning.
    let before = session.as_ref().and_then(|session| state.sessions.get(&session.id));
    let before = before.filter(|before| before.cost < usage.cost).copied().unwrap_or_default();
    Turn {
        seconds: time.as_millis() as f64 / 1000.0,
        cost: usage.cost.map(|total| total - before.cost.unwrap_or_default()),
        tokens: usage.tokens.map(|total| total.checked_sub(before.tokens.unwrap_or_default()).unwrap_or(total)),
        session: session.as_ref().map(|session| session.id.clone()).zip(usage.cost),
        session_tokens: usage.tokens.filter(|_| session.as_ref().is_some_and(|session| session.carries_tokens)),
        mishap: mishap(spoken).map(|what| text::cut(&what, 400).into_owned()),
        declared: Declared::default(),
    }
}

fn mishap(spoken: &Spoken) -> Option<String> {
    let trouble = spoken.reply.trouble.as_ref().map(|trouble| match trouble.kind {
        Kind::Denied => format!("was refused permission for: {}", trouble.message),
        _ => format!("failed: {}", trouble.message),
    });
    let stop = match spoken.ending {
        Ending::Exited(_) => None,
        Ending::TimedOut(limit) if spoken.was_idle => {
            Some(format!("was ended after {} of silence", clock::show_duration(limit)))
        }
        Ending::Signalled(_) if trouble.is_some() => None,
        ending => Some(ending.to_string()),
    };
    stop.into_iter().chain(trouble).reduce(|stop, trouble| format!("{stop}, and {trouble}"))
}
