//! Counts tests, and finds the failures that show only as an absence: a run of no tests, or one that never ended.

use common::{Record, Severity, code};
use serde::{Deserialize, Serialize};

/// The loop's journal stores this, so its keys must stay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCount {
    /// Passed or failed, expected failures too.
    pub ran: u64,
    pub skipped: u64,
}

impl std::ops::Add for TestCount {
    type Output = TestCount;

    fn add(self, other: TestCount) -> TestCount {
        TestCount { ran: self.ran.saturating_add(other.ran), skipped: self.skipped.saturating_add(other.skipped) }
    }
}

/// One test runner's runs, summed: a package without tests beside others that have some is no fault.
#[derive(Default)]
pub struct Runs {
    pub runner: &'static str,
    pub unfinished: u64,
    pub count: Option<TestCount>,
    /// Some run gave no count, so the sum of the others would mislead.
    pub uncounted: bool,
    pub is_report: bool,
}

/// What the records so far can account for.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub errors: u64,
    pub failed_tests: u64,
    pub masking: bool,
    pub blind: bool,
}

impl Seen {
    pub fn count(&mut self, record: &Record) {
        self.errors += u64::from(record.is_error());
        self.failed_tests += u64::from(record.has_code(code::TEST_FAIL));
        self.masking |= record.is_masking();
        self.blind |= record.severity == Severity::FatalTool;
    }
}

impl Runs {
    pub fn total(&self) -> Option<TestCount> {
        self.count.filter(|_| !self.uncounted)
    }

    pub fn fault(&self, seen: Seen) -> Option<Record> {
        if seen.masking || seen.blind {
            return None;
        }
        let runner = self.runner;
        if self.unfinished > 0 {
            return Some(cut_short(runner));
        }
        let count = self.total().filter(|count| count.ran == 0 && seen.failed_tests == 0)?;
        let message = match count.skipped {
            0 => format!("no tests ran: {runner} found none"),
            skipped => format!("no tests ran: {runner} skipped all {skipped}"),
        };
        Some(Record::new(Severity::FatalTool, code::NO_TESTS, message))
    }
}

/// Takes out a report's count if the usual output has the same. A linter's report of no tests says nothing beside a run.
pub fn drop_repeats(runs: &mut Vec<Runs>) {
    let told: Vec<_> = runs.iter().filter(|runs| !runs.is_report).map(|runs| runs.total().map(|it| it.ran)).collect();
    let is_repeat = |ran: u64| told.contains(&Some(ran)) || (ran == 0 && !told.is_empty());
    runs.retain(|runs| !(runs.is_report && is_repeat(runs.count.unwrap_or_default().ran)));
}

pub fn cut_short(runner: &str) -> Record {
    Record::tool_error(format!("{runner} started and never gave its summary: it crashed, or its output is cut short"))
}
