//! `--allow`, `--warn` and `--deny CODE[:GLOB]`: how grave the user says that a finding is.

use std::fmt;

use common::cli::{Args, Flag};
use common::{Record, Severity, glob, text};
use serde::{Deserialize, Serialize};

use crate::code::{self, is_finding};

const ANY_CODE: &str = "*";
/// A run proves under the first code what a diff or a count suspects under the second, so one word covers both.
const ALSO_COVERED_BY: [(&str, &str); 1] = [(code::TEST_NOT_RUN, code::TESTS_FEWER)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Allowance {
    code: String,
    glob: Option<String>,
    level: Level,
}

impl Level {
    /// From the most lenient to the strictest.
    pub const ALL: [Level; 3] = [Level::Allow, Level::Warn, Level::Deny];

    pub const FLAGS: &[Flag] = &[
        Flag::option("allow", "CODE[:GLOB]", "Let a finding through, by code or, as '*:GLOB', by path; repeatable"),
        Flag::option("warn", "CODE[:GLOB]", "Make a finding a warning; repeatable"),
        Flag::option("deny", "CODE[:GLOB]", "Make a finding an error; repeatable"),
    ];

    /// Its flag, and its key in a config.
    pub fn name(self) -> &'static str {
        match self {
            Level::Allow => "allow",
            Level::Warn => "warn",
            Level::Deny => "deny",
        }
    }

    /// The level that `allowances` give a finding, in a file that goes by any of the `paths`. One with a path beats one
    /// without, then one with a code beats `*`, and of equals the last stands.
    pub fn of(allowances: &[Allowance], code: &str, paths: &[&str]) -> Option<Level> {
        let fitting = allowances.iter().filter(|allowance| allowance.covers(code, paths));
        fitting.max_by_key(|allowance| (allowance.glob.is_some(), allowance.code != ANY_CODE)).map(|it| it.level)
    }

    /// The finding at this level, or `None` if it is allowed.
    pub fn apply(self, finding: Record) -> Option<Record> {
        match self {
            Level::Allow => None,
            Level::Warn => Some(Record { severity: Severity::Warning, ..finding }),
            Level::Deny => Some(Record { severity: finding.severity.min(Severity::Error), ..finding }),
        }
    }
}

/// The record at the level that `allowances` give it, or `None` if they allow it.
pub fn leveled(allowances: &[Allowance], record: Record) -> Option<Record> {
    let level = Level::of(allowances, record.code.as_deref().unwrap_or_default(), record.file.as_deref().as_slice());
    match level {
        Some(level) => level.apply(record),
        None => Some(record),
    }
}

impl Allowance {
    /// Reads `CODE`, `CODE:GLOB` or `*:GLOB`.
    pub fn parse(text: &str) -> Result<Allowance, String> {
        Allowance::parse_at(Level::Allow, text)
    }

    pub fn parse_at(level: Level, text: &str) -> Result<Allowance, String> {
        let (code, glob) = text.split_once(':').map_or((text, None), |(code, glob)| (code, Some(glob)));
        if glob == Some("") || (code == ANY_CODE && glob.is_none()) {
            return Err(format!("the allowance '{text}' needs a path, as in '{code}:tests/**'"));
        }
        if code != ANY_CODE && !is_finding(code) {
            let nearest = text::nearest(code, code::ALL.iter().map(|&(code, _)| code)).unwrap_or_default();
            let hint = if text.contains(['/', '.']) && glob.is_none() { &format!("'*:{text}'") } else { nearest };
            return Err(format!("there is no finding '{code}' to {}; did you mean {hint}?", level.name()));
        }
        Ok(Allowance { code: code.to_owned(), glob: glob.map(str::to_owned), level })
    }

    /// Those of `Level::FLAGS`.
    pub fn from_flags(args: &Args) -> Result<Vec<Allowance>, String> {
        let at = |level: Level| args.texts(level.name()).into_iter().map(move |text| Allowance::parse_at(level, &text));
        Level::ALL.into_iter().flat_map(at).collect()
    }

    pub fn at(self, level: Level) -> Allowance {
        Allowance { level, ..self }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// Only tamper and safety findings can be allowed, never a failed test or a compiler's error.
    pub fn allows(&self, record: &Record) -> bool {
        let covers = |code| self.covers(code, record.file.as_deref().as_slice());
        self.level == Level::Allow && record.code.as_deref().is_some_and(covers)
    }

    fn covers(&self, code: &str, paths: &[&str]) -> bool {
        let is_named = self.code == ANY_CODE || self.code == code || ALSO_COVERED_BY.contains(&(code, &self.code));
        let in_place = |glob: &String| paths.iter().any(|path| glob::matches(glob, path));
        is_finding(code) && is_named && self.glob.as_ref().is_none_or(in_place)
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.glob {
            Some(glob) => write!(f, "{}:{glob}", self.code),
            None => f.write_str(&self.code),
        }
    }
}

/// As it is stored: `CODE:GLOB`, after `warn ` or `deny ` if it has such a level.
impl TryFrom<String> for Allowance {
    type Error = String;

    fn try_from(text: String) -> Result<Allowance, String> {
        let after = |level: Level| Some((level, text.strip_prefix(level.name())?.strip_prefix(' ')?));
        let (level, text) = after(Level::Warn).or(after(Level::Deny)).unwrap_or((Level::Allow, &text));
        Allowance::parse_at(level, text)
    }
}

impl From<Allowance> for String {
    fn from(allowance: Allowance) -> String {
        match allowance.level {
            Level::Allow => allowance.to_string(),
            level => format!("{} {allowance}", level.name()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(texts: &[&str]) -> Vec<Allowance> {
        texts.iter().map(|text| Allowance::try_from(text.to_string()).unwrap()).collect()
    }

    #[test]
    fn the_most_particular_allowance_decides_and_of_equals_the_last() {
        let level = |texts: &[&str]| Level::of(&stored(texts), code::TEST_DELETED, &["old/a.py"]);
        assert_eq!(level(&["*:old", "deny TEST_DELETED"]), Some(Level::Allow));
        assert_eq!(level(&["warn TEST_DELETED:old", "deny *:old"]), Some(Level::Warn));
        assert_eq!(level(&["deny TEST_DELETED", "TEST_DELETED"]), Some(Level::Allow));
        assert_eq!(level(&["deny TEST_DELETED:new", "warn TEST_SKIPPED"]), None);
    }

    #[test]
    fn a_failed_test_has_no_level() {
        let failure = Record::test_failure("a", "b").at("old/a.py", None, None);
        assert_eq!(leveled(&stored(&["warn *:old"]), failure.clone()), Some(failure));
    }

    #[test]
    fn a_level_survives_being_stored() {
        let texts = ["TEST_DELETED:a b", "warn TEST_DELETED", "deny *:x"];
        assert_eq!(stored(&texts).into_iter().map(String::from).collect::<Vec<_>>(), texts);
    }
}
