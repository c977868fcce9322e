//! What the agent is held to: the tree and the errors at the start, each test that has been seen to fail, and how many
//! tests have been seen to run.

use std::collections::{BTreeSet, HashSet};

use common::{Record, Severity};
use gate_git::tamper;
use rebank_core::TestCount;

use crate::journal::Validation;
use crate::remarks::ABOUT_THE_TREE;

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// As the first validation left it, so that what the rules write is not the agent's doing.
    pub start_tree: Option<String>,
    /// The tolerated ones too.
    pub start_errors: Vec<Record>,
    /// For each shared rule.
    pub baseline: Vec<Vec<Record>>,
    /// Errors first seen after the start, by the tree that they were seen on.
    pub later_errors: Vec<(String, Vec<Record>)>,
    pub flaky: BTreeSet<String>,
    /// For each rule: its first full count of tests, and the highest while some failed.
    pub counts: Vec<Vec<Counted>>,
    /// The files that have been found to be the rules' output or our own.
    pub not_work: BTreeSet<String>,
    seen: HashSet<u64>,
}

#[derive(Clone, Debug)]
pub struct Counted {
    pub tests: TestCount,
    pub some_failed: bool,
    pub tree: String,
}

pub fn is_tampering(record: &Record) -> bool {
    let silences_a_check = |code: &str| tamper::is_finding(code) && !ABOUT_THE_TREE.contains(&code);
    record.is_error() && record.code.as_deref().is_some_and(silences_a_check)
}

impl Ledger {
    pub fn is_flaky(&self, record: &Record) -> bool {
        record.failed_test().is_some_and(|(id, _)| self.flaky.contains(id))
    }

    pub(super) fn enter(&mut self, validation: &Validation) {
        let is_start = self.start_tree.is_none();
        let can_be_silenced = |record: &&Record| record.severity == Severity::Error && !is_tampering(record);
        let errors = validation.errors().chain(validation.tolerated.iter().flatten());
        if is_start {
            self.start_tree = Some(validation.tree_after.clone());
            self.start_errors = errors.cloned().collect();
            self.seen.extend(self.start_errors.iter().map(delta::identity));
            self.baseline = validation.tolerated.clone();
        } else {
            let unseen = errors.filter(can_be_silenced).filter(|record| self.seen.insert(delta::identity(record)));
            let unseen: Vec<Record> = unseen.cloned().collect();
            self.later_errors.extend((!unseen.is_empty()).then(|| (validation.tree.clone(), unseen)));
        }
        self.flaky.extend(validation.flaky.iter().cloned());
        if is_start || !validation.errors().any(is_tampering) {
            self.enter_counts(validation, if is_start { &validation.tree_after } else { &validation.tree });
        }
    }

    pub(super) fn keep_counts_of(&mut self, shared_rules: usize) {
        self.counts.truncate(shared_rules);
    }

    fn enter_counts(&mut self, validation: &Validation, tree: &str) {
        self.counts.resize_with(validation.results.len(), Vec::new);
        for (counts, result) in self.counts.iter_mut().zip(&validation.results) {
            let tests = result.tests.unwrap_or_default();
            let is_higher = counts.last().is_none_or(|highest| tests.ran > highest.tests.ran && !result.passed);
            if tests.ran > 0 && is_higher && !result.incomplete {
                counts.truncate(1);
                counts.push(Counted { tests, some_failed: !result.passed, tree: tree.to_owned() });
            }
        }
    }
}
