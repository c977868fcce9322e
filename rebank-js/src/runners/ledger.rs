//! Holds what a test run has reported against what its summary counts, so that no failure is lost or told twice.

use std::collections::HashSet;

use common::{Record, Severity, code};
use rebank_core::{Out, leading_number};

/// The most that is remembered of any one thing in a run.
pub const MAX_KEPT: usize = 10_000;

#[derive(Default)]
pub struct Ledger {
    started: bool,
    failed_tests: u64,
    ids: HashSet<String>,
    /// Under an id already seen: a test's second error, or another test of the same name. The summary tells which.
    repeats: Vec<Record>,
    /// What failed besides tests. One broken module fails every file that imports it, and is still one problem.
    others: HashSet<Record>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
}

pub fn unnamed_failure() -> Record {
    Record::test_failure("a test", "the summary counts it, but the output does not name it")
}

impl Ledger {
    pub fn start(&mut self, out: &mut Out) {
        if !std::mem::replace(&mut self.started, true) {
            out.tests_started();
        }
    }

    pub fn is_started(&self) -> bool {
        self.started
    }

    pub fn has_failures(&self) -> bool {
        self.failed_tests > 0 || !self.others.is_empty()
    }

    pub fn failed_test(&mut self, id: &str, record: Record, out: &mut Out) {
        if self.ids.contains(id) {
            if self.repeats.len() < MAX_KEPT {
                self.repeats.push(record);
            }
            return;
        }
        if self.ids.len() < MAX_KEPT {
            self.ids.insert(id.to_owned());
        }
        self.failed_tests += 1;
        out.emit(record);
    }

    pub fn failed_otherwise(&mut self, records: impl IntoIterator<Item = Record>, out: &mut Out) {
        for record in records {
            if self.others.len() >= MAX_KEPT || self.others.insert(record.clone()) {
                out.emit(record);
            }
        }
    }

    /// The summary has come. The ledger is then ready for another run.
    pub fn close(&mut self, tests: Counts, failed_files: u64, out: &mut Out) {
        let missing = tests.failed.saturating_sub(self.failed_tests).min(MAX_KEPT as u64) as usize;
        if failed_files > 0 && missing == 0 && !self.has_failures() {
            let message = "a test file failed, and the output does not say why";
            self.failed_otherwise([Record::new(Severity::Error, code::LOAD_ERROR, message)], out);
        }
        let Ledger { repeats, others, .. } = std::mem::take(self);
        repeats.into_iter().chain(std::iter::repeat_with(unnamed_failure)).take(missing).for_each(|r| out.emit(r));
        let ran = tests.passed.saturating_add(tests.failed);
        // A type error in the only test file explains a run of no tests, though it is no masking record.
        if ran == 0 && !others.is_empty() && !others.iter().any(Record::is_masking) {
            return out.tests_aborted();
        }
        out.tests_finished(ran, tests.skipped);
    }
}

impl Counts {
    /// From `2 failed, 1 todo, 3 total` or `2 failed | 1 todo (3)`.
    pub fn of(summary: &str) -> Counts {
        let mut counts = Counts::default();
        for (number, words) in summary.split([',', '|']).filter_map(|part| leading_number(part.trim())) {
            let count = match words.split_whitespace().next() {
                Some("passed" | "expected") => &mut counts.passed,
                Some("failed") => &mut counts.failed,
                Some("skipped" | "todo" | "pending" | "ignored") => &mut counts.skipped,
                _ => continue,
            };
            *count += u64::from(number);
        }
        counts
    }
}

/// A runner that was told to accept this exits 0. That is a fault only if no other run has tests.
pub fn found_no_tests(words: &str, out: &mut Out) {
    if words.ends_with("with code 1") {
        out.emit(Record::new(Severity::FatalTool, code::NO_TESTS, words));
    }
    out.tests_finished(0, 0);
}
