//! The four exit codes. They are ordered, so the verdict on several things is the `max` of their verdicts.

use std::process::ExitCode;

use crate::{Record, Severity};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Pass = 0,
    /// There are findings, or the loop should try again.
    Findings = 1,
    /// The tool could not judge.
    Trouble = 2,
    /// A human is needed.
    Human = 3,
}

impl Exit {
    pub fn for_severity(severity: Severity) -> Exit {
        match severity {
            Severity::Warning => Exit::Pass,
            Severity::FatalTool => Exit::Trouble,
            Severity::FatalSyntax | Severity::Error | Severity::FatalSafety => Exit::Findings,
        }
    }

    pub fn for_records<'a>(records: impl IntoIterator<Item = &'a Record>) -> Exit {
        records.into_iter().map(|record| Exit::for_severity(record.severity)).max().unwrap_or_default()
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}
