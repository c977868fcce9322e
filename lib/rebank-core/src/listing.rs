//! The tests that one run's output names. They count only if they are all there: were a test known while it fails and
//! unknown once it passes, mending it would look like deleting it.

use common::outcome::{self, Outcome, TestOutcome, Tests};

use crate::Out;

#[derive(Default)]
pub struct Listing {
    tests: Vec<TestOutcome>,
    passed: u64,
}

impl Listing {
    /// `id` is called only if outcomes are wanted.
    pub fn add(&mut self, outcome: Outcome, out: &mut Out, id: impl FnOnce(&Out) -> String) {
        if !out.wants_outcomes() {
            return;
        }
        let id = out.folders.without_root(&id(out));
        let file = outcome::file_in_id(&id).map(|file| out.path(file));
        self.keep(TestOutcome::new(id, outcome), file, out);
    }

    pub(crate) fn add_in_file(&mut self, id: String, outcome: Outcome, file: Option<String>, out: &mut Out) {
        if out.wants_outcomes() {
            self.keep(TestOutcome::new(out.folders.without_root(&id), outcome), file, out);
        }
    }

    fn keep(&mut self, mut test: TestOutcome, file: Option<String>, out: &mut Out) {
        let outcome = test.outcome;
        test.file = file;
        self.passed += u64::from(outcome == Outcome::Passed);
        if out.told.as_mut().is_some_and(|told| told.has_room_for(&test)) {
            self.tests.push(test);
        }
    }

    /// For a runner whose ids are unique, and that may report on one test twice, as for its teardown.
    pub fn keep_worst_of_each(&mut self) {
        self.tests = Tests::of(&self.tests).iter().cloned().collect();
    }

    /// Ends a run whose summary counts this many passes.
    pub fn close_if_passed(&mut self, passed: u64, out: &mut Out) {
        if self.passed == passed { self.close(out) } else { *self = Listing::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// Ends a run in a format that names every test.
    pub fn close(&mut self, out: &mut Out) {
        let tests = std::mem::take(self).tests;
        let is_report = out.is_in_report();
        match out.told.as_mut().filter(|_| !tests.is_empty()) {
            Some(told) if is_report => told.reported.push(tests),
            Some(told) => told.runs.push((out.speaker, tests)),
            None => {}
        }
    }
}
