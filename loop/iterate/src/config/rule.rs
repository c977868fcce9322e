//! A rule, `{type, name, config}`, as users write it and as the journal keeps it.

use regex::{Regex, RegexBuilder};
use reports::coverage::{CoverageFormat, Scope};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::command::CommandCheck;

/// The `target` of a pattern that is matched against the agent's final text.
pub const AGENT_OUTPUT: &str = "agent_output";
const TYPES: [&str; 5] = ["command", "content_pattern", "coverage", "file_existence", "custom"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written")]
pub struct Rule {
    pub name: String,
    #[serde(flatten)]
    pub check: Check,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "config", rename_all = "snake_case")]
pub enum Check {
    /// Its output goes through `rebank`.
    Command(CommandCheck),
    ContentPattern(PatternCheck),
    Coverage(CoverageCheck),
    FileExistence(FilesCheck),
    /// It prints records or gate lines itself.
    Custom(CommandCheck),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PatternCheck {
    pub pattern: String,
    #[serde(default)]
    pub flags: String,
    #[serde(default = "yes")]
    pub must_match: bool,
    /// `agent_output`, or a file's path.
    #[serde(default = "agent_output")]
    pub target: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CoverageCheck {
    pub report_path: String,
    pub min_coverage: f64,
    #[serde(default)]
    pub scope: Scope,
    /// Told from the report itself if absent.
    #[serde(default)]
    pub format: Option<CoverageFormat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FilesCheck {
    pub paths: Vec<String>,
    /// If false, any one will do.
    #[serde(default = "yes")]
    pub all_must_exist: bool,
}

impl Rule {
    /// The rule of `--gate COMMAND`.
    pub fn gate(command: &str) -> Result<Rule, String> {
        let check = Check::Command(CommandCheck { command: command.to_owned(), ..CommandCheck::default() });
        check.validate().map_err(|problem| format!("--gate: {problem}"))?;
        Ok(Rule { name: command.to_owned(), check })
    }

    /// The command that it runs, if it runs one.
    pub fn command(&self) -> Option<&CommandCheck> {
        match &self.check {
            Check::Command(command) | Check::Custom(command) => Some(command),
            _ => None,
        }
    }

    /// The file of the errors that it tolerates, if it names one.
    pub fn baseline(&self) -> Option<String> {
        self.command()?.baseline()
    }

    /// The paths that it names, relative to the project.
    pub fn paths(&self) -> Vec<&str> {
        match &self.check {
            Check::Command(check) | Check::Custom(check) => check.working_directory.as_deref().into_iter().collect(),
            Check::ContentPattern(check) => check.file().into_iter().collect(),
            Check::Coverage(check) => vec![&check.report_path],
            Check::FileExistence(check) => check.paths.iter().map(String::as_str).collect(),
        }
    }
}

impl PatternCheck {
    pub(crate) fn file(&self) -> Option<&str> {
        (self.target != AGENT_OUTPUT).then_some(&self.target)
    }

    pub(crate) fn regex(&self) -> Result<Regex, String> {
        // `g` and `u` change nothing here, and come with patterns copied from JavaScript.
        if let Some(unknown) = self.flags.chars().find(|flag| !"imsgu".contains(*flag)) {
            return Err(format!("unknown flag '{unknown}'; the flags are i, m and s"));
        }
        RegexBuilder::new(&self.pattern)
            .case_insensitive(self.flags.contains('i'))
            .multi_line(self.flags.contains('m'))
            .dot_matches_new_line(self.flags.contains('s'))
            .build()
            .map_err(|error| format!("bad pattern: {}", error.to_string().lines().last().unwrap_or_default()))
    }
}

impl Check {
    /// Refuses what could never fail, or never be judged.
    fn validate(&self) -> Result<(), String> {
        let problem = match self {
            Check::Custom(check) if !(check.reports().is_empty() && check.patterns().is_empty()) => {
                "a custom rule prints records itself; report and patterns are for the type command"
            }
            Check::Command(check) | Check::Custom(check) => return check.validate(),
            Check::ContentPattern(check) if check.pattern.is_empty() => "the pattern is empty",
            Check::ContentPattern(check) => return check.regex().map(drop),
            Check::Coverage(check) if !(0.0..=100.0).contains(&check.min_coverage) => {
                "minCoverage is not from 0 to 100"
            }
            Check::FileExistence(check) if check.paths.is_empty() => "it lists no paths",
            Check::FileExistence(check) if check.paths.iter().any(String::is_empty) => "a path is empty",
            _ => return Ok(()),
        };
        Err(problem.to_owned())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rule: an object with type, name and config")]
struct Written {
    #[serde(rename = "type")]
    kind: String,
    name: Option<String>,
    config: Value,
}

impl TryFrom<Written> for Rule {
    type Error = String;

    fn try_from(Written { kind, name, config }: Written) -> Result<Rule, String> {
        let name = name.or_else(|| config["command"].as_str().map(str::to_owned)).unwrap_or_else(|| kind.clone());
        let check = match kind.as_str() {
            "command" => read_config(&config).map(Check::Command),
            "content_pattern" => read_config(&config).map(Check::ContentPattern),
            "coverage" => read_config(&config).map(Check::Coverage),
            "file_existence" => read_config(&config).map(Check::FileExistence),
            "custom" => read_config(&config).map(Check::Custom),
            _ => Err(serde::de::Error::unknown_variant(&kind, &TYPES)),
        };
        let check = check.map_err(|error| error.to_string()).and_then(|check| check.validate().map(|()| check));
        check.map_err(|problem| format!("rule '{name}': {problem}")).map(|check| Rule { name, check })
    }
}

/// An error in a `Value` has no line, so a value of the wrong kind is named by its key.
fn read_config<T: DeserializeOwned>(config: &Value) -> serde_json::Result<T> {
    T::deserialize(config).map_err(|error| {
        let problem = error.to_string();
        let fails_alike = |(key, value): &(&String, &Value)| {
            let alone = Value::from_iter([(key.as_str(), (*value).clone())]);
            T::deserialize(&alone).is_err_and(|other| other.to_string() == problem)
        };
        match config.as_object().filter(|_| problem.starts_with("invalid ")).into_iter().flatten().find(fails_alike) {
            Some((key, _)) => serde::de::Error::custom(format!("{key}: {problem}")),
            None => error,
        }
    })
}

fn yes() -> bool {
    true
}

fn agent_output() -> String {
    AGENT_OUTPUT.to_owned()
}
