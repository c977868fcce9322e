//! The agents of a loop, beyond what `Runner` holds.

use serde::{Deserialize, Deserializer, Serialize};

/// What only `run` and `resume` use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Agents {
    /// With one, `Runner::agent` has only the words that are added to it.
    pub preset: Option<String>,
    /// A preset's name, or a shell command.
    pub fallback: Option<String>,
    /// In seconds.
    pub idle_timeout: Option<f64>,
    pub max_tokens: Option<u64>,
}

/// The key `agent`.
#[derive(Default)]
pub(super) struct Named {
    pub preset: Option<String>,
    pub words: Vec<String>,
}

impl Agents {
    pub(super) fn checked(self) -> Result<Agents, String> {
        self.preset.as_deref().map(agent::preset::find).transpose()?;
        if self.fallback.as_ref().is_some_and(|command| command.trim().is_empty()) {
            return Err("the fallback agent is empty; give a name or a command".to_owned());
        }
        if self.idle_timeout == Some(0.0) {
            return Err("the idle time-out must be more than 0".to_owned());
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Named {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Named, D::Error> {
        let named = match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(name) => {
                agent::preset::find(&name).map(|_| Named { preset: Some(name), words: Vec::new() })
            }
            other => Vec::deserialize(other)
                .map(|words| Named { preset: None, words })
                .map_err(|_| "agent must be a name, such as \"claude\", or a command as a list of words".to_owned()),
        };
        named.map_err(serde::de::Error::custom)
    }
}
