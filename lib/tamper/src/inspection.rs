//! What the checks are told, and what they give back.

use common::Record;

use crate::allowance::Allowance;

#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    /// The errors seen before the change, with paths from the repository's root.
    pub failing: &'a [Record],
    pub allow: &'a [Allowance],
    /// Reports only what was done to the tests that `failing` names.
    pub only_failing_tests: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Inspection {
    pub findings: Vec<Record>,
    /// Test definitions whose removal was honest or allowed, which excuse a lower count of tests run.
    pub tests_removed: usize,
    pub tests_added: usize,
    /// Whether a new test says that it may be skipped, which excuses a higher count of tests skipped.
    pub skips_added: bool,
    /// Whether tests changed so that a lower count may be honest, as when a table of parameters shrinks.
    pub test_data_changed: bool,
    /// Every path that differs.
    pub changed: Vec<String>,
}
