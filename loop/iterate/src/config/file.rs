//! `backpressure.json`: what users write.

use std::path::{Path, PathBuf};
use std::time::Duration;

use common::{clock, input, text};
use gate_git::tamper::{Allowance, Level};
use serde::{Deserialize, Deserializer};

use super::agents::{Agents, Named};
use super::night::Night;
use super::proof::Proof;
use super::rule::Rule;

pub const FILE_NAME: &str = "backpressure.json";

/// All that the file says.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConfigFile {
    pub config: Config,
    pub proof: Proof,
    pub agents: Agents,
    pub night: Night,
    /// The most old errors that may stay.
    pub target: Option<usize>,
}

/// All of it but its `Proof`, its `Agents`, its `Night` and its target.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Written")]
pub struct Config {
    /// The project's folder: that of the file, or else where the command was given.
    pub root: PathBuf,
    /// The file that this was read from.
    pub file: Option<PathBuf>,
    /// They hold in every phase.
    pub rules: Vec<Rule>,
    pub phases: Vec<PhaseConfig>,
    /// A file, relative to the root.
    pub prompt: Option<PathBuf>,
    pub promises: Vec<String>,
    pub max_iterations: Option<u32>,
    pub baseline: bool,
    /// Those of `allow`, `warn` and `deny`, each with its level.
    pub allow: Vec<Allowance>,
    pub max_retries: Option<u32>,
    pub base: Option<f64>,
    pub cap: Option<f64>,
    pub jitter: bool,
    pub strict: bool,
    pub sleep: bool,
    pub agent: Vec<String>,
    pub fix_agent: Option<String>,
    pub on_escalate: Option<String>,
    pub turn_timeout: Option<Duration>,
    pub max_time: Option<Duration>,
    pub max_wait: Option<Duration>,
    pub max_cost: Option<f64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a phase: an object with name and rules")]
pub struct PhaseConfig {
    pub name: String,
    #[serde(default)]
    pub rules: Vec<Rule>,
    pub prompt: Option<PathBuf>,
    #[serde(default, rename = "promise", deserialize_with = "promises")]
    pub promises: Vec<String>,
    pub max_iterations: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Written {
    rules: Vec<Rule>,
    phases: Vec<PhaseConfig>,
    prompt: Option<PathBuf>,
    #[serde(rename = "promise", deserialize_with = "promises")]
    promises: Vec<String>,
    max_iterations: Option<u32>,
    baseline: bool,
    target: Option<usize>,
    allow: Vec<Allowance>,
    warn: Vec<Allowance>,
    deny: Vec<Allowance>,
    held_out: Option<PathBuf>,
    fail_first: bool,
    replay: Option<bool>,
    max_retries: Option<u32>,
    base: Option<f64>,
    cap: Option<f64>,
    jitter: bool,
    strict: bool,
    sleep: bool,
    agent: Named,
    fix_agent: Option<String>,
    fallback_agent: Option<String>,
    on_escalate: Option<String>,
    #[serde(deserialize_with = "duration")]
    idle_timeout: Option<Duration>,
    #[serde(deserialize_with = "duration")]
    turn_timeout: Option<Duration>,
    #[serde(deserialize_with = "duration")]
    max_time: Option<Duration>,
    #[serde(deserialize_with = "duration")]
    max_wait: Option<Duration>,
    max_cost: Option<f64>,
    max_tokens: Option<u64>,
    plan: Option<PathBuf>,
    commit: bool,
    setup: Option<String>,
    on_done: Option<String>,
}

impl From<Written> for Config {
    fn from(written: Written) -> Config {
        let at = |level, allowances: Vec<Allowance>| allowances.into_iter().map(move |allowance| allowance.at(level));
        Config {
            root: PathBuf::new(),
            file: None,
            rules: written.rules,
            phases: written.phases,
            prompt: written.prompt,
            promises: written.promises,
            max_iterations: written.max_iterations,
            baseline: written.baseline || written.target.is_some(),
            allow: written
                .allow
                .into_iter()
                .chain(at(Level::Warn, written.warn))
                .chain(at(Level::Deny, written.deny))
                .collect(),
            max_retries: written.max_retries,
            base: written.base,
            cap: written.cap,
            jitter: written.jitter,
            strict: written.strict,
            sleep: written.sleep,
            agent: written.agent.words,
            fix_agent: written.fix_agent,
            on_escalate: written.on_escalate,
            turn_timeout: written.turn_timeout,
            max_time: written.max_time,
            max_wait: written.max_wait,
            max_cost: written.max_cost,
        }
    }
}

impl Config {
    /// No settings at all, for the project in `root`.
    pub fn empty(root: &Path) -> Config {
        Config { root: root.to_owned(), ..Config::default() }
    }

    /// The nearest `backpressure.json` at or above `folder`, within its repository; an empty config if there is none.
    pub fn find(folder: &Path) -> Result<Config, String> {
        ConfigFile::find(folder).map(|file| file.config)
    }

    pub fn read(file: &Path, root: &Path) -> Result<Config, String> {
        ConfigFile::read(file, root).map(|file| file.config)
    }
}

impl ConfigFile {
    pub(super) fn empty(root: &Path) -> ConfigFile {
        ConfigFile { config: Config::empty(root), ..ConfigFile::default() }
    }

    /// As `Config::find`.
    pub fn find(folder: &Path) -> Result<ConfigFile, String> {
        for above in folder.ancestors() {
            if above.join(FILE_NAME).symlink_metadata().is_ok() {
                return ConfigFile::read(&above.join(FILE_NAME), above);
            }
            if above.join(".git").exists() {
                break;
            }
        }
        Ok(ConfigFile::empty(folder))
    }

    pub fn read(file: &Path, root: &Path) -> Result<ConfigFile, String> {
        let (text, shown) = (input::read_text(file)?, common::paths::shown(root, file));
        // serde would take a list for the values of the keys, in their order.
        if !text.trim_start().starts_with('{') {
            return Err(format!("{shown} must hold an object, such as {{\"rules\": []}}"));
        }
        let written: Written = serde_json::from_str(&text)
            .map_err(|error| format!("{shown}: {}{}", explain(&error), likely_cause(&text, &error)))?;
        let replay = written.replay.unwrap_or(Proof::default().replay);
        let proof = Proof { held_out: written.held_out.clone(), fail_first: written.fail_first, replay };
        let agents = Agents {
            preset: written.agent.preset.clone(),
            fallback: written.fallback_agent.clone(),
            idle_timeout: written.idle_timeout.map(|limit| limit.as_secs_f64()),
            max_tokens: written.max_tokens,
        };
        Ok(ConfigFile {
            agents: agents.checked().map_err(|problem| format!("{shown}: {problem}"))?,
            night: Night {
                plan: written.plan.clone(),
                commit: written.commit,
                setup: written.setup.clone(),
                on_done: written.on_done.clone(),
            },
            target: written.target,
            config: Config { root: root.to_owned(), file: Some(file.to_owned()), ..written.into() },
            proof,
        })
    }
}

/// A reader's error, with the nearest known name in place of a list of them all.
pub fn explain(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let unknown = |(phrase, what): (&str, &str)| {
        let (before, rest) = message.split_once(phrase)?;
        let (name, known) = rest.split_once("`, expected ")?;
        let nearest = text::nearest(name, known.split('`').skip(1).step_by(2))?;
        let place = if error.line() > 0 { format!(" at line {}", error.line()) } else { String::new() };
        Some(format!("{before}unknown {what} \"{name}\"{place}; did you mean \"{nearest}\"?"))
    };
    [("unknown field `", "key"), ("unknown variant `", "value")].into_iter().find_map(unknown).unwrap_or(message)
}

/// What people put in a file of settings, and JSON does not allow.
fn likely_cause(text: &str, error: &serde_json::Error) -> &'static str {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    match line.as_bytes().get(error.column().saturating_sub(1)).filter(|_| error.is_syntax()) {
        _ if error.to_string().starts_with("invalid escape") => "; a backslash must be doubled",
        Some(b'/' | b'#') => "; JSON has no comments",
        _ => "",
    }
}

fn promises<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    super::texts::one_or_many(deserializer, "a promise")
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let text = match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Null => return Ok(None),
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    };
    let wrong = || serde::de::Error::custom(format!("{text} is not a time such as 90, \"30s\", \"5m\" or \"2h\""));
    clock::parse_duration(&text).map(Some).ok_or_else(wrong)
}
