//! What a loop must remember of its runs: the first of each command, and each test that has come since.

use std::collections::{BTreeMap, BTreeSet};

use common::outcome::Outcome;
use common::{Record, Severity};
use serde::{Deserialize, Serialize};

use crate::options::{Check, Witness};
use crate::ran::{Ran, Test};
use crate::verdict::claim;

/// A stored format: a later release may add keys with defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// By a name that the caller gives each.
    commands: BTreeMap<String, Seen>,
    cleared: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Seen {
    first: Witness,
    later: Vec<Witness>,
    last: Option<Witness>,
}

impl Memory {
    /// Adds to a check what its command has shown before. `base` is the tree that the work is judged against, and
    /// `at_hand` gives the id by which a remembered tree can be read.
    pub fn recall(
        &self,
        name: &str,
        base: &str,
        check: Check,
        at_hand: &dyn Fn(&str) -> Result<String, String>,
    ) -> Result<Check, String> {
        let Some(Seen { first, later, .. }) = self.commands.get(name) else { return Ok(check) };
        let witness = |it: &Witness| Ok::<_, String>(Witness { tree: at_hand(&it.tree)?, ran: it.ran.clone() });
        let (base, opening) =
            if first.tree == base { (Some(first.ran.clone()), None) } else { (None, Some(witness(first)?)) };
        Ok(Check { base, opening, later: later.iter().map(witness).collect::<Result<_, _>>()?, ..check })
    }

    /// The tests of the command's last run, if that was on this tree.
    pub fn last_run(&self, name: &str, tree: &str) -> Option<&Ran> {
        self.commands.get(name)?.last.as_ref().filter(|last| last.tree == tree).map(|last| &last.ran)
    }

    /// Whether a test passes in this run that has not passed before. Without outcomes, a higher count shows it.
    pub fn passes_anew(&self, name: &str, ran: &Ran) -> bool {
        let Some(seen) = self.commands.get(name) else { return false };
        let earlier = || [&seen.first].into_iter().chain(&seen.later).chain(&seen.last).map(|witness| &witness.ran);
        if !ran.has_outcomes {
            let counted = |ran: &Ran| ran.count.map_or(0, |count| count.ran);
            return ran.passed() && earlier().all(|it| counted(it) < counted(ran));
        }
        let is_first_pass = |id: &str| earlier().all(|it| it.outcome(id) != Some(Outcome::Passed));
        ran.tests.iter().any(|(id, test)| test.outcome == Outcome::Passed && is_first_pass(id))
    }

    /// What a replay has cleared is not held against the agent while some other test fails.
    pub fn note_verdict(&mut self, findings: &[Record]) {
        self.cleared = findings.iter().filter(|finding| !finding.is_error()).map(claim).collect();
    }

    /// The diff's findings, with those as warnings that the last verdict left so.
    pub fn softened(&self, mut findings: Vec<Record>) -> Vec<Record> {
        let cleared =
            findings.iter_mut().filter(|it| it.severity == Severity::Error && self.cleared.contains(&claim(it)));
        cleared.for_each(|finding| finding.severity = Severity::Warning);
        findings
    }

    /// A new test is held to the tree on which it first ran. One that failed there is held to the tree on which it
    /// first passes, provided that `is_honest`: nothing was found to have been tampered with.
    pub fn note(&mut self, name: &str, tree: &str, ran: &Ran, is_honest: bool) {
        let is_telling = ran.has_tests() && (ran.has_outcomes || !ran.is_cut_short());
        let last = is_telling.then(|| Witness { tree: tree.to_owned(), ran: ran.only(|_, _| true) });
        let Some(seen) = self.commands.get_mut(name) else {
            let first = Witness { tree: tree.to_owned(), ran: ran.clone() };
            self.commands.insert(name.to_owned(), Seen { first, later: Vec::new(), last });
            return;
        };
        seen.last = last;
        for witness in seen.later.iter_mut().filter(|_| is_honest) {
            let is_met = |id: &str, outcome| outcome == Outcome::Failed && ran.outcome(id) == Some(Outcome::Passed);
            witness.ran = witness.ran.only(|id, test| !is_met(id, test.outcome));
        }
        seen.later.retain(|witness| !witness.ran.tests.is_empty() || !witness.ran.has_outcomes);
        let earlier = || [&seen.first].into_iter().chain(&seen.later).map(|witness| &witness.ran);
        let has_run =
            |id: &str| earlier().any(|ran| ran.outcome(id).is_some_and(|outcome| outcome != Outcome::Skipped));
        // A hook that fails is told of like a test, but has no outcome.
        let is_a_test = |test: &Test| !(test.is_hearsay && ran.has_outcomes);
        let counts = |test: &Test| test.outcome != Outcome::Skipped && !test.is_tolerated && is_a_test(test);
        let new = ran.only(|id, test| counts(test) && !has_run(id));
        // Without outcomes, a higher count is all that shows a new test. It matters while some fail.
        let counted = |ran: &Ran| ran.count.map_or(0, |count| count.ran);
        let has_grown =
            !ran.has_outcomes && !ran.passed() && !ran.is_cut_short() && earlier().all(|it| counted(it) < counted(ran));
        if !new.tests.is_empty() || (has_grown && is_honest) {
            seen.later.push(Witness { tree: tree.to_owned(), ran: new });
        }
    }
}
