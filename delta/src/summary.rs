//! Records boiled down to what a comparison needs, a few bytes each, so that a large stream need not be kept.

use std::collections::HashMap;

use common::{Record, Severity, text};

use crate::attempt::{Attempt, Source};
use crate::identity;
use crate::report::Severities;

#[derive(Default)]
pub(crate) struct Summary {
    /// The errors, in the order given.
    pub entries: Vec<Entry>,
    pub files: Vec<String>,
    /// Of the records in sight.
    pub severities: Severities,
    /// Whether a record in sight masks others.
    pub has_mask: bool,
    file_numbers: HashMap<String, usize>,
    first_error: Option<Record>,
    records: usize,
}

pub(crate) struct Entry {
    pub problem: u64,
    /// An index into `files`.
    pub file: usize,
    /// Its index among all the records added, warnings too.
    pub record: usize,
    pub line: u32,
    pub is_masking: bool,
    /// Known from before a masking record hid it.
    pub is_masked: bool,
}

impl Summary {
    pub fn of(attempt: &Attempt) -> Summary {
        let mut summary = Summary::default();
        attempt.entries().for_each(|(record, source)| summary.add(record, source));
        summary
    }

    pub fn add(&mut self, record: &Record, source: Option<&Source>) {
        self.severities.count(record.severity);
        if !record.is_error() {
            return self.skip();
        }
        self.has_mask |= record.is_masking();
        if self.first_error.as_ref().is_none_or(|first| comes_before(record, first)) {
            self.first_error = Some(record.clone());
        }
        self.enter(record, source, false);
    }

    /// Passes over a record, keeping the indexes of later ones right.
    pub fn skip(&mut self) {
        self.records += 1;
    }

    /// Makes an entry whatever the record's severity, and counts it nowhere.
    pub fn enter(&mut self, record: &Record, source: Option<&Source>, is_masked: bool) {
        let (file, problem) = identity::halves(record, source);
        let (file, line, is_masking) = (self.file_number(file), record.line.unwrap_or(0), record.is_masking());
        self.entries.push(Entry { problem, file, record: self.records, line, is_masking, is_masked });
        self.records += 1;
    }

    pub fn names(&self, file: &str) -> bool {
        self.file_numbers.contains_key(file)
    }

    pub fn is_blind(&self) -> bool {
        self.severities.fatal_tool > 0
    }

    /// Short enough that the report's line is written in one piece.
    pub fn first_error(&self) -> Option<Record> {
        let short = |long: &str, room| text::cut(&text::one_line(long), room).into_owned();
        self.first_error.as_ref().map(|first| Record {
            file: first.file.as_deref().map(|file| short(file, 500)),
            message: short(&first.message, 1000),
            code: first.code.as_deref().map(|code| short(code, 100)),
            ..*first
        })
    }

    fn file_number(&mut self, file: &str) -> usize {
        // Tools print a file's errors together, so this spares most look-ups.
        let latest = self.entries.last().map(|entry| entry.file).filter(|&latest| self.files[latest] == file);
        latest.or_else(|| self.file_numbers.get(file).copied()).unwrap_or_else(|| {
            self.file_numbers.insert(file.to_owned(), self.files.len());
            self.files.push(file.to_owned());
            self.files.len() - 1
        })
    }
}

/// By urgency and then by place, so that parallel checkers give the same report on every run. Of a tool's failures
/// the earliest is the cause.
fn comes_before(record: &Record, first: &Record) -> bool {
    record.severity < first.severity
        || (record.severity == first.severity && record.severity != Severity::FatalTool && record < first)
}
