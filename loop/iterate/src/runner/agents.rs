//! Who can take a turn, and by which command.

use std::path::Path;
use std::time::Duration;

use agent::launch::{self, Launch};
use common::text;

use crate::state::State;

pub enum Agent {
    Words(Vec<String>),
    /// A shell command.
    Script(String),
}

/// In the order in which they are asked.
pub fn for_turn(state: &State) -> Result<Vec<Agent>, String> {
    let runner = &state.settings.runner;
    let fixer = runner.fix_agent.clone().filter(|_| state.iteration > state.phase_began);
    Ok(vec![fixer.map_or_else(|| Agent::Words(runner.agent.clone()), Agent::Script)])
}

impl Agent {
    pub fn launch(&self, prompt: &str, prompt_file: &Path) -> Launch {
        match self {
            Agent::Words(words) => launch::from_words(words, prompt, prompt_file),
            Agent::Script(script) => launch::from_script(script, prompt, prompt_file),
        }
    }

    /// As it would be typed.
    pub fn command(&self) -> String {
        match self {
            Agent::Words(words) => text::shell_words(words),
            Agent::Script(script) => script.clone(),
        }
    }

    pub fn patience_after_end(&self) -> Option<Duration> {
        None
    }
}
