//! What a loop must remember of its runs: the first of each command, and each test that has come since.

use std::collections::BTreeMap;

use common::outcome::Outcome;
use common::state::Format;
use serde::{Deserialize, Serialize};

use crate::options::{Check, Witness};
use crate::ran::Ran;

/// A stored format: a later release may add keys with defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// By a name that the caller gives each.
    commands: BTreeMap<String, Seen>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Seen {
    first: Witness,
    later: Vec<Witness>,
    last: Ran,
}

impl Format for Memory {
    const NAME: &'static str = "gate-tests memory";
    const VERSION: u32 = 1;
}

impl Memory {
    /// Adds to a check what its command has shown before. `base` is the tree that the work is judged against.
    pub fn recall(&self, name: &str, base: &str, check: Check) -> Check {
        let Some(Seen { first, later, .. }) = self.commands.get(name) else { return check };
        let (base, opening) =
            if first.tree == base { (Some(first.ran.clone()), None) } else { (None, Some(first.clone())) };
        Check { base, opening, later: later.clone(), ..check }
    }

    pub fn last_run(&self, name: &str) -> Option<&Ran> {
        self.commands.get(name).map(|seen| &seen.last)
    }

    /// A new test is held to the tree on which it first ran. One that failed there is held to the tree on which it
    /// first passes, provided that `is_honest`: nothing was found to have been tampered with.
    pub fn note(&mut self, name: &str, tree: &str, ran: &Ran, is_honest: bool) {
        let Some(seen) = self.commands.get_mut(name) else {
            let first = Witness { tree: tree.to_owned(), ran: ran.clone() };
            self.commands.insert(name.to_owned(), Seen { first, later: Vec::new(), last: ran.clone() });
            return;
        };
        seen.last = ran.clone();
        for witness in seen.later.iter_mut().filter(|_| is_honest) {
            let is_met = |id: &str, outcome| outcome == Outcome::Failed && ran.outcome(id) == Some(Outcome::Passed);
            witness.ran = witness.ran.only(|id, test| !is_met(id, test.outcome));
        }
        seen.later.retain(|witness| !witness.ran.tests.is_empty() || !witness.ran.has_outcomes);
        let earlier = || [&seen.first].into_iter().chain(&seen.later).map(|witness| &witness.ran);
        let has_run =
            |id: &str| earlier().any(|ran| ran.outcome(id).is_some_and(|outcome| outcome != Outcome::Skipped));
        let new = ran.only(|id, test| test.outcome != Outcome::Skipped && !test.is_tolerated && !has_run(id));
        // Without outcomes, a higher count is all that shows a new test. It matters while some fail.
        let counted = |ran: &Ran| ran.count.map_or(0, |count| count.ran);
        let has_grown =
            !ran.has_outcomes && !ran.passed() && !ran.is_cut_short() && earlier().all(|it| counted(it) < counted(ran));
        if !new.tests.is_empty() || (has_grown && is_honest) {
            seen.later.push(Witness { tree: tree.to_owned(), ran: new });
        }
    }
}
