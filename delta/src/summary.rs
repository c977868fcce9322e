//! Records boiled down to what a comparison needs, a few bytes each, so that a large stream need not be kept.

use std::collections::{BTreeMap, HashMap};

use common::{Record, Severity, text};

use crate::attempt::{Attempt, Seen};
use crate::hidden::HIDDEN;
use crate::identity::Identity;
use crate::report::Severities;
use crate::spot::Spot;

#[derive(Default)]
pub(crate) struct Summary {
    /// The errors, in the order given.
    pub entries: Vec<Entry>,
    pub files: Vec<String>,
    /// Of the records that are in sight and count.
    pub severities: Severities,
    /// Whether one of those masks others.
    pub has_mask: bool,
    /// By a record's index; shorter if the last ones have none.
    spots: Vec<Option<Spot>>,
    scopes: BTreeMap<String, Vec<u32>>,
    /// Of the open tasks, by a record's index.
    pub titles: HashMap<usize, String>,
    /// Whether the run says that it stopped early.
    pub is_cut_short: bool,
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
    pub column: u32,
    /// As in `Identity`.
    pub headline: u64,
    pub exact: u32,
    pub gap: Option<u32>,
    pub is_tolerated: bool,
    pub is_masking: bool,
    /// Known from before a masking record hid it.
    pub is_masked: bool,
}

impl Summary {
    pub fn of(attempt: &Attempt) -> Summary {
        let mut summary = Summary::default();
        attempt.entries().for_each(|seen| summary.add(seen));
        summary.with_scopes(attempt)
    }

    pub fn with_scopes(self, attempt: &Attempt) -> Summary {
        Summary { scopes: attempt.scopes.clone(), ..self }
    }

    pub fn add(&mut self, seen: Seen) {
        let record = seen.record;
        if seen.is_tolerated {
            return self.enter(seen, false);
        }
        self.severities.count(record.severity);
        self.is_cut_short |= record.has_code(HIDDEN);
        if !record.is_error() {
            return self.skip();
        }
        self.has_mask |= record.is_masking();
        if self.first_error.as_ref().is_none_or(|first| comes_before(record, first)) {
            self.first_error = Some(record.clone());
        }
        self.enter(seen, false);
    }

    /// Passes over a record, keeping the indexes of later ones right.
    pub fn skip(&mut self) {
        self.records += 1;
    }

    /// Makes an entry whatever the record's severity, and counts it nowhere.
    pub fn enter(&mut self, Seen { record, source, spot, is_tolerated }: Seen, is_masked: bool) {
        let Identity { file, problem, headline, exact, gap } = Identity::of(record, source);
        let entry = Entry {
            problem,
            file: self.file_number(file),
            record: self.records,
            line: record.line.unwrap_or(0),
            column: record.column.unwrap_or(0),
            headline,
            exact,
            gap,
            is_tolerated,
            is_masking: record.is_masking(),
            is_masked,
        };
        self.entries.push(entry);
        if let Some(title) = gate_plan::open_task(record) {
            self.titles.insert(self.records, title.to_owned());
        }
        if let Some(&spot) = spot {
            self.spots.resize(self.records, None);
            self.spots.push(Some(spot));
        }
        self.records += 1;
    }

    pub fn spot(&self, entry: &Entry) -> Option<&Spot> {
        self.spots.get(entry.record)?.as_ref()
    }

    pub fn has_spots(&self) -> bool {
        !self.spots.is_empty()
    }

    /// Whether the file has this definition. Its top level is always there.
    pub fn has_scope(&self, file: usize, scope: u32) -> bool {
        scope == 0 || self.scopes.get(&self.files[file]).is_some_and(|scopes| scopes.binary_search(&scope).is_ok())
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
