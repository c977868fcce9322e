//! One rule's result.

use std::collections::BTreeSet;

use common::outcome::TestOutcome;
use common::{Record, Severity, text};
use gate_tests::Ran;
use gate_tests::hidden::Alarms;
use rebank_core::TestCount;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub name: String,
    pub records: Vec<Record>,
    pub tests: Option<TestCount>,
    /// `None` if no runner told its tests' outcomes.
    pub outcomes: Option<Vec<TestOutcome>>,
    /// It did not run, because an earlier rule found a new syntax error. It has not passed.
    pub put_off: bool,
    pub old: Old,
    pub sight: Sight,
}

/// A rule's share of the baseline.
#[derive(Clone, Debug, Default)]
pub struct Old {
    /// Those that this run showed. They are not among the rule's `records`.
    pub errors: Vec<Record>,
    /// Those, and the ones that may be out of sight.
    pub left: usize,
    pub mended: usize,
    /// They count after all, since more are left than the target allows.
    pub is_owed: bool,
}

/// What a command's output showed besides its records, where that was asked.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    /// Why its errors may hide others, and the remedy.
    pub cause: Option<String>,
    pub may_be_unread: bool,
    pub alarms: Alarms,
    pub gate_codes: BTreeSet<String>,
}

impl Outcome {
    /// Those that count against it.
    pub fn errors(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().chain(self.old.owed()).filter(|record| record.is_error())
    }

    pub fn passed(&self) -> bool {
        !self.put_off && self.errors().next().is_none()
    }

    pub fn ran(&self) -> Ran {
        let errors: Vec<Record> = self.errors().cloned().collect();
        Ran::new(&errors, self.outcomes.as_deref(), self.tests, self.old.tolerated())
    }

    /// Whether what it did not report may be hidden, and not absent.
    pub fn is_incomplete(&self) -> bool {
        self.put_off || self.errors().any(|record| record.is_masking() || record.severity == Severity::FatalTool)
    }

    pub fn is_a_gates(&self, record: &Record) -> bool {
        record.code.as_ref().is_some_and(|code| self.sight.gate_codes.contains(code))
    }

    /// `the rule 'lint'`.
    pub fn title(&self) -> String {
        format!("the rule '{}'", text::cut(&text::one_line(&self.name), 200))
    }

    /// One line on how it went.
    pub fn message(&self) -> String {
        let tests = self.tests.map(|TestCount { ran, skipped }| format!("{ran} ran, {skipped} skipped"));
        let notes: String = tests.into_iter().chain(self.old.note()).map(|note| format!(" ({note})")).collect();
        match self.errors().min_by_key(|record| record.severity) {
            _ if self.put_off => "not run: it waits for the syntax error to be fixed".to_owned(),
            None => format!("passed{notes}"),
            Some(first) => format!("{}{notes}: {}", text::plural(self.errors().count(), "error"), describe(first)),
        }
    }
}

impl Old {
    pub fn owed(&self) -> &[Record] {
        if self.is_owed { &self.errors } else { &[] }
    }

    pub fn tolerated(&self) -> &[Record] {
        if self.is_owed { &[] } else { &self.errors }
    }

    fn note(&self) -> Option<String> {
        let (left, mended) = (self.left, self.mended);
        let standing = if self.is_owed { "old" } else { "tolerated by the baseline" };
        (left + mended > 0).then(|| format!("{left} {standing}, {mended} mended"))
    }
}

/// A record on one short line.
pub fn describe(record: &Record) -> String {
    record.on_one_line(300)
}
