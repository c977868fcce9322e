//! Who can take a turn, and by which command.

use std::path::Path;
use std::time::Duration;

use agent::launch::{self, Launch};
use agent::preset::{self, Preset};
use common::text;

use crate::config::Rule;
use crate::state::State;

/// For work in the background that an agent may wait for after its closing event.
const PATIENCE_AFTER_END: Duration = Duration::from_secs(5 * 60);

pub enum Agent {
    Preset(Vec<String>),
    Words(Vec<String>),
    /// A shell command.
    Script(String),
}

/// In the order in which they are asked.
pub fn for_turn(state: &State) -> Result<Vec<Agent>, String> {
    let (runner, agents) = (&state.settings.runner, &state.settings.agents);
    let first = match (runner.fix_agent.clone().filter(|_| state.iteration > state.phase_began), &agents.preset) {
        (Some(script), _) => Agent::Script(script),
        (None, Some(name)) => of_preset(preset::find(name)?, state, &runner.agent),
        (None, None) => Agent::Words(runner.agent.clone()),
    };
    let fallback = agents.fallback.as_ref().map(|named| {
        preset::find(named).map_or_else(|_| Agent::Script(named.clone()), |preset| of_preset(preset, state, &[]))
    });
    Ok([first].into_iter().chain(fallback).collect())
}

fn of_preset(preset: &Preset, state: &State, more: &[String]) -> Agent {
    let checks = state.settings.rules_of(state.phase).into_iter().filter_map(Rule::command);
    let commands: Vec<Vec<String>> = checks.flat_map(|check| tamper::reach::simple_commands(&check.command)).collect();
    Agent::Preset(preset.words(&commands, more))
}

impl Agent {
    pub fn launch(&self, prompt: &str, prompt_file: &Path) -> Launch {
        match self {
            Agent::Preset(words) | Agent::Words(words) => launch::from_words(words, prompt, prompt_file),
            Agent::Script(script) => launch::from_script(script, prompt, prompt_file),
        }
    }

    /// As it would be typed.
    pub fn command(&self) -> String {
        match self {
            Agent::Preset(words) | Agent::Words(words) => text::shell_words(words),
            Agent::Script(script) => script.clone(),
        }
    }

    /// The user's own command may be a script that has more to do once the agent has ended.
    pub fn patience_after_end(&self) -> Option<Duration> {
        matches!(self, Agent::Preset(_)).then_some(PATIENCE_AFTER_END)
    }
}
