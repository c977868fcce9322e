//! The record: one problem, as one line of JSON with six keys in a fixed order.

use serde::{Deserialize, Serialize};

use crate::text;

/// The codes that mean something to more than one tool.
pub mod code {
    /// A command failed and said nothing that a dialect could read.
    pub const CHECK_FAILED: &str = "CHECK_FAILED";
    /// Too little of the code is covered by tests.
    pub const COVERAGE: &str = "COVERAGE";
    pub const GATE_FAIL: &str = "GATE_FAIL";
    pub const GATE_WARN: &str = "GATE_WARN";
    /// Tests could not be collected or imported.
    pub const LOAD_ERROR: &str = "LOAD_ERROR";
    pub const NO_TESTS: &str = "NO_TESTS";
    pub const RUNTIME_ERROR: &str = "RUNTIME_ERROR";
    pub const TEST_FAIL: &str = "TEST_FAIL";
    pub const TOOL_ERROR: &str = "TOOL_ERROR";
}

const TEST_FAILED: &str = " failed: ";
/// Ends an id that itself holds `TEST_FAILED`. What went wrong never holds this, so the id can always be had back.
const TEST_FAILED_WIDE: &str = " failed:  ";

/// What stands on both sides of one of those two. Looking for its colon costs less than setting up a search for it.
fn split_at_each<'a>(message: &'a str, mark: &'static str) -> impl DoubleEndedIterator<Item = (&'a str, &'a str)> {
    memchr::memchr_iter(b':', message.as_bytes()).filter_map(move |colon| {
        let (id, rest) = message.split_at_checked(colon.checked_sub(" failed".len())?)?;
        Some((id, rest.strip_prefix(mark)?))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Severity {
    // Declared from the most urgent to the least, which is the order a reader wants them in.
    FatalSafety,
    FatalTool,
    FatalSyntax,
    Error,
    Warning,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::FatalSafety => "FATAL_SAFETY",
            Severity::FatalTool => "FATAL_TOOL",
            Severity::FatalSyntax => "FATAL_SYNTAX",
            Severity::Error => "ERROR",
            Severity::Warning => "WARNING",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Record {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub message: String,
    pub code: Option<String>,
    pub severity: Severity,
}

impl Record {
    /// A record with no place. An empty `code` means that there is none.
    pub fn new(severity: Severity, code: &str, message: impl Into<String>) -> Record {
        let code = (!code.is_empty()).then(|| code.to_owned());
        Record { file: None, line: None, column: None, message: message.into(), code, severity }
    }

    pub fn tool_error(message: impl Into<String>) -> Record {
        Record::new(Severity::FatalTool, code::TOOL_ERROR, message)
    }

    pub fn test_failure(test_id: &str, what: &str) -> Record {
        let mut message = [test_id, TEST_FAILED, what].concat();
        // The id's own end may run into the separator, as `it failed:` does.
        let is_plain = split_at_each(&message, TEST_FAILED).next().is_some_and(|(id, _)| id.len() == test_id.len());
        if is_plain && !what.contains(TEST_FAILED_WIDE.trim_start()) {
            return Record::new(Severity::Error, code::TEST_FAIL, message);
        }
        let mut from = test_id.len() + 1;
        while let Some(at) = message[from..].find(TEST_FAILED_WIDE).map(|at| from + at + TEST_FAILED.len()) {
            let blanks = message[at..].bytes().take_while(|&byte| byte == b' ').count();
            message.drain(at..at + blanks);
            from = at - 1;
        }
        if !is_plain {
            message.insert(test_id.len() + TEST_FAILED.len(), ' ');
        }
        Record::new(Severity::Error, code::TEST_FAIL, message)
    }

    /// Sets the place. Lines and columns start at 1, so a 0 counts as unknown.
    pub fn at(mut self, file: impl Into<String>, line: Option<u32>, column: Option<u32>) -> Record {
        self.file = Some(file.into());
        self.line = line.filter(|&line| line > 0);
        self.column = column.filter(|&column| column > 0);
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity != Severity::Warning
    }

    /// Whether this error hides others, so that their absence proves nothing.
    pub fn is_masking(&self) -> bool {
        self.severity == Severity::FatalSyntax || (self.is_error() && self.has_code(code::LOAD_ERROR))
    }

    pub fn has_code(&self, code: &str) -> bool {
        self.code.as_deref() == Some(code)
    }

    /// A failed test's id and what went wrong.
    pub fn failed_test(&self) -> Option<(&str, &str)> {
        let message = self.has_code(code::TEST_FAIL).then_some(&*self.message)?;
        let split = split_at_each(message, TEST_FAILED_WIDE).next_back();
        Some(split.or_else(|| split_at_each(message, TEST_FAILED).next()).unwrap_or((message, "")))
    }

    /// A failed test's id, exactly as `test_failure` was given it.
    pub fn test_id(&self) -> Option<&str> {
        self.failed_test().map(|(id, _)| id)
    }

    /// `place: message` on one printable line, cut to `max_bytes`.
    pub fn on_one_line(&self, max_bytes: usize) -> String {
        let place = self.place().map(|place| place + ": ").unwrap_or_default();
        text::cut(&text::one_line(&(place + &self.message)), max_bytes).into_owned()
    }

    /// `file:line:column`, as much of it as is known.
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_deref()?;
        Some(match (self.line, self.column) {
            (Some(line), Some(column)) => format!("{file}:{line}:{column}"),
            (Some(line), None) => format!("{file}:{line}"),
            (None, _) => file.to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_comes_back_whatever_it_and_the_reason_hold() {
        let texts =
            ["", "a", "login failed: shows why", "it failed:", "x failed:   y", " failed: failed:  ", "failed:  é"];
        for (id, what) in texts.iter().flat_map(|id| texts.map(|what| (id, what))) {
            assert_eq!(Record::test_failure(id, what).test_id(), Some(*id), "{what:?}");
        }
        let usual = Record::test_failure("adds", "assertion `a == b` failed: no");
        assert_eq!(usual.message, "adds failed: assertion `a == b` failed: no");
        assert_eq!(
            Record::test_failure("a failed: b", "c failed: d").failed_test(),
            Some(("a failed: b", "c failed: d"))
        );
    }
}
