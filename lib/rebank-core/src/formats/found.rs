//! What a pattern's groups have taken from a finding's lines.

use common::{Record, Severity, text};
use regex::bytes::Regex;

use crate::Out;

const MAX_MESSAGE: usize = 3000;
/// Any other word is an error, so that one that we do not know passes nothing.
const WARNING_WORDS: [&str; 19] = [
    "w",
    "warn",
    "warning",
    "⚠",
    "‼",
    "i",
    "info",
    "information",
    "ℹ",
    "n",
    "note",
    "notice",
    "hint",
    "help",
    "style",
    "suggestion",
    "convention",
    "minor",
    "low",
];

/// A text is empty where its group took nothing.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// As printed.
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub severity: String,
    pub code: String,
    pub message: String,
}

impl Found {
    pub const GROUPS: [&str; 6] = ["file", "line", "column", "severity", "code", "message"];

    pub fn is_error(&self) -> bool {
        !WARNING_WORDS.iter().any(|word| word.eq_ignore_ascii_case(&self.severity))
    }

    pub fn record(&self) -> Record {
        self.record_as(if self.is_error() { Severity::Error } else { Severity::Warning })
    }

    pub fn record_as(&self, severity: Severity) -> Record {
        Record::new(severity, &self.code, &self.message)
    }

    pub(super) fn place(&self, record: Record, out: &Out) -> Record {
        if self.file.is_empty() { record } else { record.at(out.path(&self.file), self.line, self.column) }
    }

    /// Adds what the pattern finds in a line, if it matches.
    pub(super) fn take(&mut self, pattern: &Regex, line: &str) -> bool {
        let Some(groups) = pattern.captures(line.trim_ascii_end().as_bytes()) else { return false };
        for (name, group) in pattern.capture_names().zip(groups.iter()) {
            let Some((name, text)) = name.zip(group.and_then(|group| line.get(group.range()))) else { continue };
            let text = text.trim_ascii();
            match name {
                "line" => self.line = self.line.or(text.parse().ok()),
                "column" => self.column = self.column.or(text.parse().ok()),
                "file" if self.file.is_empty() => text.clone_into(&mut self.file),
                "severity" if self.severity.is_empty() => text.clone_into(&mut self.severity),
                "code" if self.code.is_empty() => text.clone_into(&mut self.code),
                "message" if !text.is_empty() && self.message.len() < MAX_MESSAGE => {
                    let separator = if self.message.is_empty() { "" } else { "\n" };
                    self.message.extend([separator, &text::cut(text, MAX_MESSAGE)]);
                }
                _ => {}
            }
        }
        true
    }
}
