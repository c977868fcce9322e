//! What the agent is held to: the tree and the errors at the start, and each error that has been seen since.

use std::collections::{BTreeSet, HashSet};

use common::{Record, Severity};
use gate_git::tamper;
use serde::{Deserialize, Serialize};

use crate::journal::{Backlog, RuleResult, Validation};
use crate::remarks::NOTHING_TO_UNDO;
use crate::rules::Known;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// As the first validation left it, so that what the rules write is not the agent's doing.
    pub start_tree: Option<String>,
    /// The tolerated ones too.
    pub start_errors: Vec<Record>,
    pub start_results: Vec<RuleResult>,
    /// For each rule of the phase.
    pub baselines: Vec<Option<Known>>,
    /// For the validation that is about to be entered.
    pub(super) backlog: Option<Backlog>,
    /// Errors first seen after the start, by the tree that they were seen on.
    pub later_errors: Vec<(String, Vec<Record>)>,
    pub flaky: BTreeSet<String>,
    /// The files that have been found to be the rules' output or our own.
    pub not_work: BTreeSet<String>,
    /// Identities, with a line for each twin that came later.
    seen: HashSet<(u64, Option<u32>)>,
}

pub fn is_tampering(record: &Record) -> bool {
    let silences_a_check = |code: &str| tamper::is_finding(code) && !NOTHING_TO_UNDO.contains(&code);
    record.is_error() && record.code.as_deref().is_some_and(silences_a_check)
}

impl Ledger {
    pub fn baseline(&self, rule: usize) -> Option<&Known> {
        self.baselines.get(rule)?.as_ref()
    }

    /// What is known of the project stays, and what the last task was held to goes.
    pub(super) fn for_next_task(self) -> Ledger {
        Ledger { flaky: self.flaky, not_work: self.not_work, ..Ledger::default() }
    }

    /// `new` are those of its errors that the validation before it lacked.
    pub(super) fn enter(&mut self, validation: &Validation, new: &[Record]) {
        let is_start = self.start_tree.is_none();
        let can_be_silenced = |record: &&Record| record.severity == Severity::Error && !is_tampering(record);
        let errors = validation.errors().chain(validation.tolerated.iter().flatten());
        if is_start {
            self.start_tree = Some(validation.tree_after.clone());
            self.start_errors = errors.cloned().collect();
            self.start_results.clone_from(&validation.results);
            self.seen.extend(self.start_errors.iter().map(|error| (delta::identity(error), None)));
            if self.baselines.is_empty() {
                self.baselines = validation.tolerated.iter().map(|errors| Some(Known::listed(errors))).collect();
            }
        } else {
            let new: HashSet<&Record> = new.iter().collect();
            let mut is_unseen = |record: &Record| {
                let identity = delta::identity(record);
                let is_twin =
                    record.test_id().is_none() && new.contains(record) && self.seen.insert((identity, record.line));
                self.seen.insert((identity, None)) || is_twin
            };
            let unseen: Vec<Record> = errors.filter(can_be_silenced).filter(|it| is_unseen(it)).cloned().collect();
            self.later_errors.extend((!unseen.is_empty()).then(|| (validation.tree.clone(), unseen)));
        }
        self.flaky.extend(validation.flaky.iter().cloned());
    }
}
