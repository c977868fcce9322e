//! The report: how one attempt compares with those before it.

use common::{Exit, Record, Severity};
use serde::{Deserialize, Serialize};

/// When one is read, only `errors` and `trend` are required.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Counted from 1. A blind attempt does not use up its number.
    #[serde(default)]
    pub attempt: u32,
    pub errors: usize,
    /// The last attempt's errors, if there was one.
    pub previous: Option<usize>,
    /// `previous` − `errors`; 0 for a first or a blind attempt.
    #[serde(default)]
    pub delta: i64,
    /// Earlier errors that are gone, and not merely masked.
    #[serde(default)]
    pub fixed: usize,
    #[serde(default)]
    pub new: usize,
    /// `errors` − `new`.
    #[serde(default)]
    pub persisting: usize,
    /// Those of `new` that had been fixed once.
    #[serde(default)]
    pub returned: usize,
    #[serde(default)]
    pub warnings: usize,
    pub trend: Trend,
    #[serde(default)]
    pub progress: bool,
    /// Earlier errors that are out of sight behind a masking record, or because this attempt is blind.
    #[serde(default)]
    pub masked: usize,
    /// Those of `persisting` that were masked last time.
    #[serde(default)]
    pub unmasked: usize,
    /// The first attempt that had this same set, when the trend is `stuck` or `oscillating`.
    pub same_as: Option<u32>,
    #[serde(default)]
    pub severities: Severities,
    /// The most urgent error, with long texts cut.
    pub first_error: Option<Record>,
    /// Equal for equal sets of errors.
    #[serde(default)]
    pub fingerprint: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Blind,
    Clean,
    First,
    Stuck,
    Oscillating,
    Regressing,
    Improving,
    Changed,
}

/// How many records there are of each severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "SCREAMING_SNAKE_CASE")]
pub struct Severities {
    pub fatal_safety: usize,
    pub fatal_tool: usize,
    pub fatal_syntax: usize,
    pub error: usize,
    pub warning: usize,
}

impl Report {
    pub fn exit(&self) -> Exit {
        match self.trend {
            Trend::Blind => Exit::Trouble,
            Trend::Clean => Exit::Pass,
            _ => Exit::Findings,
        }
    }

    /// How the report disagrees with itself, as one from `delta` never does.
    pub fn contradiction(&self) -> Option<String> {
        let (trend, errors) = (self.trend.as_str(), self.errors);
        let first_severity = self.first_error.as_ref().map(|record| record.severity);
        let shown = [self.severities.errors(), self.new.saturating_add(self.persisting), first_severity.iter().len()];
        let tool_failed = self.severities.fatal_tool > 0 || first_severity == Some(Severity::FatalTool);
        let cannot_progress = matches!(self.trend, Trend::Blind | Trend::First | Trend::Stuck | Trend::Oscillating);
        if self.trend != Trend::Blind && (self.trend == Trend::Clean) != (errors == 0) {
            Some(format!("its trend is {trend}, and errors is {errors}"))
        } else if shown.iter().any(|&count| count > errors) {
            Some(format!("errors is {errors}, and its other keys show more"))
        } else if tool_failed && self.trend != Trend::Blind {
            Some(format!("its trend is {trend}, and it has a FATAL_TOOL record"))
        } else if self.trend == Trend::Clean && self.masked > 0 {
            Some("its trend is clean, and it has masked errors".to_owned())
        } else {
            (self.progress && cannot_progress).then(|| format!("its trend is {trend}, and it claims progress"))
        }
    }
}

impl Trend {
    pub fn as_str(self) -> &'static str {
        match self {
            Trend::Blind => "blind",
            Trend::Clean => "clean",
            Trend::First => "first",
            Trend::Stuck => "stuck",
            Trend::Oscillating => "oscillating",
            Trend::Regressing => "regressing",
            Trend::Improving => "improving",
            Trend::Changed => "changed",
        }
    }
}

impl Severities {
    pub(crate) fn count(&mut self, severity: Severity) {
        *match severity {
            Severity::FatalSafety => &mut self.fatal_safety,
            Severity::FatalTool => &mut self.fatal_tool,
            Severity::FatalSyntax => &mut self.fatal_syntax,
            Severity::Error => &mut self.error,
            Severity::Warning => &mut self.warning,
        } += 1;
    }

    pub(crate) fn errors(&self) -> usize {
        [self.fatal_safety, self.fatal_tool, self.fatal_syntax].into_iter().fold(self.error, usize::saturating_add)
    }
}
