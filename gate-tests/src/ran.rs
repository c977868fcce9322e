//! What one run of a command showed.

use std::collections::{BTreeMap, BTreeSet};

use common::outcome::{Outcome, TestOutcome, Tests, file_in_id};
use common::{Record, Severity, code};
use rebank::Failure;
use rebank_core::TestCount;
use serde::{Deserialize, Serialize};

/// A loop stores this, so its keys must stay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ran {
    pub(crate) errors: Vec<Record>,
    /// If the runner told no outcomes, only the tests that its errors name.
    pub(crate) tests: BTreeMap<String, Test>,
    pub(crate) has_outcomes: bool,
    pub(crate) count: Option<TestCount>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Test {
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Its place among the errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<usize>,
    /// It failed, and the user has said that it may.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_tolerated: bool,
    /// Only a record tells of it. It may be no test at all, but a hook that vanishes when it is mended.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_hearsay: bool,
}

impl Ran {
    /// `records` are those that count against the run, and `tolerated` those that a baseline holds.
    pub fn new(
        records: &[Record],
        outcomes: Option<&[TestOutcome]>,
        count: Option<TestCount>,
        tolerated: &[Record],
    ) -> Ran {
        let errors: Vec<Record> = records.iter().filter(|record| record.is_error()).cloned().collect();
        let told = Tests::of(outcomes.unwrap_or_default());
        let excused: BTreeSet<&str> = tolerated.iter().filter_map(|it| Some(&*told.of_record(it)?.test)).collect();
        let read = |told: &TestOutcome| {
            // A command that passes in spite of a failure retries it, or was written to let it go.
            let is_tolerated = told.outcome == Outcome::Failed && (errors.is_empty() || excused.contains(&*told.test));
            let file = told.file.as_deref().or(file_in_id(&told.test)).map(str::to_owned);
            (told.test.clone(), Test { outcome: told.outcome, file, error: None, is_tolerated, is_hearsay: false })
        };
        let mut tests: BTreeMap<String, Test> = told.iter().map(read).collect();
        for (at, record) in errors.iter().enumerate().rev() {
            let Some(id) = told.of_record(record).map(|told| &*told.test).or(record.test_id()) else { continue };
            let file = file_in_id(id).map(str::to_owned);
            let unheard = Test { outcome: Outcome::Failed, file, error: None, is_tolerated: false, is_hearsay: true };
            let test = tests.entry(id.to_owned()).or_insert(unheard);
            (test.outcome, test.error, test.is_tolerated) = (Outcome::Failed, Some(at), false);
        }
        Ran { errors, tests, has_outcomes: outcomes.is_some(), count }
    }

    pub fn passed(&self) -> bool {
        self.errors.is_empty()
    }

    pub fn has_tests(&self) -> bool {
        self.count.is_some() || self.has_outcomes
    }

    pub fn failures(&self) -> usize {
        self.failed().count()
    }

    pub(crate) fn outcome(&self, id: &str) -> Option<Outcome> {
        self.tests.get(id).map(|test| test.outcome)
    }

    pub(crate) fn passes(&self) -> usize {
        self.tests.values().filter(|test| test.outcome == Outcome::Passed).count()
    }

    /// The tests that failed, and should not have.
    pub(crate) fn failed(&self) -> impl Iterator<Item = (&str, &Test)> {
        let failed = self.tests.iter().filter(|(_, test)| test.outcome == Outcome::Failed && !test.is_tolerated);
        failed.map(|(id, test)| (id.as_str(), test))
    }

    pub(crate) fn error_of(&self, test: &Test) -> Option<&Record> {
        self.errors.get(test.error?)
    }

    /// The errors that are no test's failure. A bare exit status says nothing more than the tests that failed.
    pub(crate) fn other_errors(&self) -> impl Iterator<Item = &Record> {
        let has_failed_tests = self.failed().next().is_some();
        let says_more = move |record: &&Record| !(has_failed_tests && record.has_code(code::CHECK_FAILED));
        self.errors.iter().filter(|record| record.test_id().is_none()).filter(says_more)
    }

    pub(crate) fn load_errors(&self) -> impl Iterator<Item = &Record> {
        self.errors.iter().filter(|record| Failure::of(record) == Some(Failure::NotLoaded))
    }

    /// Whether it stopped before it could try every test.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.errors.iter().any(|record| record.is_masking() || record.severity == Severity::FatalTool)
    }

    /// The same run, with these tests alone.
    pub(crate) fn only(&self, is_wanted: impl Fn(&str, &Test) -> bool) -> Ran {
        let mut kept = Ran { has_outcomes: self.has_outcomes, count: self.count, ..Ran::default() };
        for (id, test) in self.tests.iter().filter(|(id, test)| is_wanted(id, test)) {
            let error = self.error_of(test).cloned();
            kept.tests.insert(id.clone(), Test { error: error.is_some().then_some(kept.errors.len()), ..test.clone() });
            kept.errors.extend(error);
        }
        kept
    }

    /// The same run, with the place of each error turned.
    pub(crate) fn placed(mut self, turn: impl Fn(&str) -> String) -> Ran {
        self.errors.iter_mut().for_each(|record| record.file = record.file.as_deref().map(&turn));
        self
    }

    /// The same run, with its ids and messages turned.
    pub(crate) fn worded(mut self, turn: impl Fn(&str) -> String) -> Ran {
        self.errors.iter_mut().for_each(|record| record.message = turn(&record.message));
        self.tests = self.tests.into_iter().map(|(id, test)| (turn(&id), test)).collect();
        self
    }
}

/// A failure that says no more than that the command failed.
pub(crate) fn is_opaque(record: &Record) -> bool {
    record.has_code(code::CHECK_FAILED) || record.has_code(code::TOOL_ERROR)
}
