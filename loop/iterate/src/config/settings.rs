//! What a loop runs by, frozen at its start: the config with its defaults filled in and its prompts read.

use std::path::{Path, PathBuf};

use backoff::Policy;
use common::input::{self, NotText};
use gate_git::tamper::Allowance;
use serde::{Deserialize, Serialize};

use super::agents::Agents;
use super::file::{Config, ConfigFile, PhaseConfig};
use super::night::Night;
use super::proof::Proof;
use super::rule::Rule;
use super::watched::{self, Watched};
use crate::promise;

const DEFAULT_MAX_ITERATIONS: u32 = 20;
const DEFAULT_TURN_SECONDS: f64 = 60.0 * 60.0;
/// Long enough for a usage limit of five hours to lift.
const DEFAULT_WAIT_SECONDS: f64 = 6.0 * 60.0 * 60.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub root: PathBuf,
    /// They hold in every phase, and only their errors can be baselined.
    pub rules: Vec<Rule>,
    /// At least one.
    pub phases: Vec<Phase>,
    /// Over all phases.
    pub max_iterations: u32,
    pub baseline: bool,
    /// The most old errors that may stay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<usize>,
    /// Each with its level.
    pub allow: Vec<Allowance>,
    #[serde(default)]
    pub proof: Proof,
    pub policy: Policy,
    pub runner: Runner,
    #[serde(default)]
    pub agents: Agents,
    #[serde(default)]
    pub night: Night,
    pub(super) watched: Vec<Watched>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Phase {
    /// `None` for the one phase of a loop that names none.
    pub name: Option<String>,
    pub rules: Vec<Rule>,
    pub prompt: String,
    /// Without their tags. Any one of them will do.
    pub promises: Vec<String>,
    pub max_iterations: u32,
}

/// What only `run` and `resume` use. Times are in seconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Runner {
    pub agent: Vec<String>,
    /// Where the agent runs, relative to the root: the folder in which its command was typed.
    pub folder: PathBuf,
    pub fix_agent: Option<String>,
    pub on_escalate: Option<String>,
    pub sleep: bool,
    pub turn_timeout: f64,
    pub max_time: Option<f64>,
    pub max_wait: f64,
    pub max_cost: Option<f64>,
}

impl Settings {
    /// A phase's rules, the shared ones first.
    pub fn rules_of(&self, phase: usize) -> Vec<&Rule> {
        self.rules.iter().chain(self.phases.get(phase).into_iter().flat_map(|phase| &phase.rules)).collect()
    }

    /// A finding for each file behind these settings that has changed since they were frozen: an error if a rule
    /// judges by it, and else a warning.
    pub fn changed_files(&self) -> Vec<common::Record> {
        watched::findings(&self.root, &self.watched)
    }
}

impl ConfigFile {
    pub fn freeze(self) -> Result<Settings, String> {
        let proof = self.proof.resolved(&self.config.root)?;
        self.night.refuse_nonsense(!self.config.phases.is_empty(), self.target.is_some())?;
        // In a plan, a task's mark takes the place of a promise.
        let promises = if self.night.plan.is_some() { Vec::new() } else { self.config.promises };
        let frozen = Config { promises, ..self.config }.freeze()?;
        Ok(Settings { proof, target: self.target, agents: self.agents, night: self.night, ..frozen })
    }
}

impl Config {
    pub fn freeze(self) -> Result<Settings, String> {
        self.refuse_nonsense()?;
        let only = [PhaseConfig { max_iterations: self.max_iterations, ..PhaseConfig::default() }];
        let written = if self.phases.is_empty() { &only } else { &self.phases[..] };
        let phases = written.iter().map(|phase| self.phase(phase)).collect::<Result<Vec<_>, _>>()?;
        let all_caps = phases.iter().fold(0, |sum: u32, phase| sum.saturating_add(phase.max_iterations));
        let prompts = written.iter().map(|phase| &phase.prompt).chain([&self.prompt]).flatten();
        let rules = self.rules.iter().chain(phases.iter().flat_map(|phase| &phase.rules));
        let defaults = Policy::default();
        Ok(Settings {
            watched: watched::list(&self.root, self.file.iter().chain(prompts), rules),
            max_iterations: self.max_iterations.unwrap_or(all_caps),
            policy: Policy {
                max_retries: self.max_retries.unwrap_or(defaults.max_retries),
                // The loop counts turns itself.
                max_attempts: u32::MAX,
                base: self.base.unwrap_or(defaults.base),
                cap: self.cap.unwrap_or(defaults.cap),
                jitter: self.jitter,
                strict: self.strict,
            },
            runner: Runner {
                agent: self.agent,
                folder: PathBuf::new(),
                fix_agent: self.fix_agent,
                on_escalate: self.on_escalate,
                sleep: self.sleep,
                turn_timeout: self.turn_timeout.map_or(DEFAULT_TURN_SECONDS, |limit| limit.as_secs_f64()),
                max_time: self.max_time.map(|limit| limit.as_secs_f64()),
                max_wait: self.max_wait.map_or(DEFAULT_WAIT_SECONDS, |limit| limit.as_secs_f64()),
                max_cost: self.max_cost,
            },
            root: self.root,
            rules: self.rules,
            phases,
            baseline: self.baseline,
            target: None,
            allow: self.allow,
            proof: Proof::default(),
            agents: Agents::default(),
            night: Night::default(),
        })
    }

    /// A phase's prompt follows the loop's, and its promise replaces the loop's.
    fn phase(&self, written: &PhaseConfig) -> Result<Phase, String> {
        let prompts = [&self.prompt, &written.prompt].into_iter().flatten().map(|file| read_prompt(&self.root, file));
        let promises = if written.promises.is_empty() { &self.promises } else { &written.promises };
        Ok(Phase {
            name: Some(written.name.clone()).filter(|name| !name.is_empty()),
            rules: written.rules.clone(),
            prompt: prompts.collect::<Result<Vec<_>, _>>()?.join("\n\n"),
            promises: promise::of_completion(promises)?,
            max_iterations: written.max_iterations.or(self.max_iterations).unwrap_or(DEFAULT_MAX_ITERATIONS),
        })
    }

    fn refuse_nonsense(&self) -> Result<(), String> {
        if self.phases.iter().map(|phase| phase.max_iterations).chain([self.max_iterations]).any(|cap| cap == Some(0)) {
            return Err("the cap on iterations must be 1 or more".to_owned());
        }
        for (key, number) in [("base", self.base), ("cap", self.cap), ("maxCost", self.max_cost)] {
            if number.is_some_and(|number| number < 0.0) {
                return Err(format!("{key} must be 0 or more"));
            }
        }
        for (at, phase) in self.phases.iter().enumerate() {
            if phase.name.trim().is_empty() || self.phases[..at].iter().any(|earlier| earlier.name == phase.name) {
                return Err(format!("phase {} needs a name of its own", at + 1));
            }
            if phase.rules.is_empty() && self.rules.is_empty() {
                return Err(format!("the phase '{}' has no rules, so nothing could fail it", phase.name));
            }
        }
        Ok(())
    }
}

fn read_prompt(root: &Path, file: &Path) -> Result<String, String> {
    let text = if file == Path::new("-") {
        input::read_all(input::stdin("backpressure")).map_err(|error| format!("cannot read the prompt: {error}"))?
    } else {
        input::read_text(&root.join(file)).map_err(|problem| format!("the prompt must be a file: {problem}"))?
    };
    // With the task lost, as when what was piped in failed, an agent would soon be done.
    if text.trim().is_empty() {
        return Err(format!("the prompt {} is empty", input::name(file)));
    }
    if text.contains('\0') {
        return Err(format!("the prompt {} is unusable: {}", input::name(file), NotText::Binary));
    }
    Ok(text.trim_end().to_owned())
}
