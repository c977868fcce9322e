//! What a user adds to the dialects, for a tool that none of them knows.

use common::cli::{Args, Flag};

use crate::formats::Pattern;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// Globs for the files that the command writes, from the folder that it starts in.
    pub reports: Vec<String>,
    pub patterns: Vec<Pattern>,
}

impl Reading {
    pub const REPORT: Flag = Flag::option("report", "GLOB", "Also read the report files that COMMAND writes");
    pub const PATTERN: Flag =
        Flag::option("pattern", "REGEX", "Read lines by the groups file, line, column, severity, code, message");

    pub fn new(reports: Vec<String>, patterns: &[String]) -> Result<Reading, String> {
        if reports.iter().any(|report| report.trim().is_empty()) {
            return Err("a report's path is empty".to_owned());
        }
        Ok(Reading { reports, patterns: patterns.iter().map(|it| Pattern::new(it)).collect::<Result<_, _>>()? })
    }

    pub fn of(args: &Args) -> Result<Reading, String> {
        Reading::new(args.texts(Reading::REPORT.name), &args.texts(Reading::PATTERN.name))
    }
}
