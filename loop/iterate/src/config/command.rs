//! The settings of a rule that runs a command.

use std::collections::BTreeMap;
use std::time::Duration;

use rebank_core::Reading;
use serde::{Deserialize, Deserializer, Serialize};

// Callers build a `CommandCheck` field by field, so it can gain none; and a list kept beside the rule would be lost,
// with the failures that it finds, wherever a rule is passed on alone. So these settings travel in `env`, as JSON.
const REPORT: &str = "BACKPRESSURE_RULE_REPORT";
const PATTERNS: &str = "BACKPRESSURE_RULE_PATTERNS";
const BASELINE: &str = "BACKPRESSURE_RULE_BASELINE";
const OURS: [&str; 3] = [REPORT, PATTERNS, BASELINE];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct CommandCheck {
    pub command: String,
    pub expected_exit_code: Option<u8>,
    /// In milliseconds.
    pub timeout: Option<u64>,
    pub working_directory: Option<String>,
    /// It also carries [`reports`](Self::reports), [`patterns`](Self::patterns) and the
    /// [`baseline`](Self::baseline), under names of ours.
    pub env: BTreeMap<String, String>,
}

impl CommandCheck {
    pub fn limit(&self) -> Duration {
        self.timeout.map_or(rebank_core::run::DEFAULT_LIMIT, Duration::from_millis)
    }

    /// Globs for the report files that the command writes, relative to the folder that it runs in.
    pub fn reports(&self) -> Vec<String> {
        self.list(REPORT)
    }

    /// The user's own line formats.
    pub fn patterns(&self) -> Vec<String> {
        self.list(PATTERNS)
    }

    /// The file of the errors that are tolerated, relative to the project.
    pub fn baseline(&self) -> Option<String> {
        self.list(BASELINE).pop()
    }

    pub(super) fn with_reports(self, globs: &[String]) -> CommandCheck {
        self.with_list(REPORT, globs)
    }

    /// Refuses what could never fail, or never be judged.
    pub(super) fn validate(&self) -> Result<(), String> {
        match (self.command.trim(), self.timeout) {
            ("", _) => Err("the command is empty".to_owned()),
            (_, Some(0)) => Err("the timeout is 0 ms".to_owned()),
            _ if self.baseline().is_some_and(|file| file.is_empty()) => Err("the baseline names no file".to_owned()),
            _ => self.reading().map(drop),
        }
    }

    pub(crate) fn reading(&self) -> Result<Reading, String> {
        Reading::new(self.reports(), &self.patterns())
    }

    /// What the user has set, without the lists.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&String, &String)> {
        self.env.iter().filter(|(name, _)| !OURS.contains(&name.as_str()))
    }

    fn list(&self, name: &str) -> Vec<String> {
        let read = |text: &String| serde_json::from_str(text).unwrap_or_else(|_| vec![text.clone()]);
        self.env.get(name).map(read).unwrap_or_default()
    }

    fn with_list(mut self, name: &str, items: &[String]) -> CommandCheck {
        if !items.is_empty() {
            self.env.insert(name.to_owned(), serde_json::Value::from(items).to_string());
        }
        self
    }
}

/// As the config file and the journal spell it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object with a command")]
struct Written {
    command: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expected_exit_code: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timeout: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    working_directory: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    env: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "globs")]
    report: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    patterns: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    baseline: Option<String>,
}

impl TryFrom<Written> for CommandCheck {
    type Error = String;

    fn try_from(written: Written) -> Result<CommandCheck, String> {
        let Written { command, expected_exit_code, timeout, working_directory, env, report, patterns, baseline } =
            written;
        if let Some(name) = OURS.into_iter().find(|name| env.contains_key(*name)) {
            let keys = if name == BASELINE { "key baseline" } else { "keys report and patterns" };
            return Err(format!("env: {name} is ours to set; use the {keys}"));
        }
        let check = CommandCheck { command, expected_exit_code, timeout, working_directory, env };
        Ok(check.with_reports(&report).with_list(PATTERNS, &patterns).with_list(BASELINE, baseline.as_slice()))
    }
}

impl From<CommandCheck> for Written {
    fn from(check: CommandCheck) -> Written {
        let (report, patterns, baseline) = (check.reports(), check.patterns(), check.baseline());
        let env = check.variables().map(|(name, value)| (name.clone(), value.clone())).collect();
        let CommandCheck { command, expected_exit_code, timeout, working_directory, .. } = check;
        Written { command, expected_exit_code, timeout, working_directory, env, report, patterns, baseline }
    }
}

fn globs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    super::texts::one_or_many(deserializer, "report")
}
