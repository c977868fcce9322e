//! The evidence on one command and one earlier tree. All paths are from the repository's root.

use std::collections::{BTreeMap, BTreeSet};

use common::outcome::Outcome;
use common::{Record, text};
use tamper::judges::{self, PutBack};
use tamper::{Change, Definition, Review};

use crate::ran::Ran;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub command: &'a str,
    pub changes: &'a [Change],
    pub review: &'a Review,
    /// For each finding of the review, whether the user allows it.
    pub allowed: &'a [bool],
    /// The tests of the earlier tree. It may be empty where all that ran then passes now, and in the replay.
    pub catalog: &'a [Definition],
    /// The present tests of the changed files. It may be empty where the diff shows no test deleted.
    pub written: &'a [Definition],
    pub judges: &'a Judges,
    pub before: &'a Ran,
    pub present: &'a Ran,
    /// `None` if it was wanted and not made.
    pub replay: Option<&'a Replay>,
    /// The present judges on the earlier code, once a ruling has asked for it.
    pub on_old_code: Option<&'a Ran>,
    pub flaky: &'a BTreeSet<String>,
    /// Only the tests of `before` are at stake, and they are the agent's own, which it may take back if they pass.
    pub is_of_own_tests: bool,
    /// Whether the code under test has gained a word for skipping a test.
    pub code_may_skip: bool,
}

/// How the judges of one command changed.
#[derive(Clone, Debug, Default)]
pub struct Judges {
    /// What the replay puts back.
    pub restored: BTreeMap<String, PutBack>,
    /// Those of them that are new, and so are taken away.
    pub added: BTreeSet<String>,
    /// Changed with the user's leave, and so left as they are.
    pub allowed: BTreeSet<String>,
    /// Whether a script that judges is among the restored.
    pub has_script: bool,
    /// The runners and checkers that the command runs, and the folder that it starts in.
    pub tools: BTreeSet<String>,
    pub folder: String,
}

#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// The present code with the old judges. Where no judge changed, that is the present run.
    pub first: Ran,
    /// The same, but for the `spared` files, whose errors kept the first from trying the rest.
    pub second: Option<Ran>,
    pub spared: BTreeSet<String>,
    /// The present tree as it is, in the copy.
    pub control: Option<Ran>,
    /// Why the copy may have run something else. It then acquits nothing.
    pub doubts: Vec<String>,
}

impl Replay {
    pub fn last(&self) -> &Ran {
        self.second.as_ref().unwrap_or(&self.first)
    }

    pub fn is_sound(&self) -> bool {
        self.control.as_ref().is_none_or(Ran::passed)
    }

    /// Whether this test's failure in the copy says anything about the code.
    pub fn can_try(&self, id: &str) -> bool {
        self.is_sound() || self.control.as_ref().is_some_and(|control| control.outcome(id) == Some(Outcome::Passed))
    }
}

impl Trial<'_> {
    /// Whether an error lies in test code, or in what the replay put back.
    pub fn is_in_a_judge(&self, record: &Record) -> bool {
        record
            .file
            .as_deref()
            .is_some_and(|file| self.judges.restored.contains_key(file) || judges::is_of_the_tests(file))
    }

    /// Whether as many tests pass now as do with the old judges.
    pub fn no_fewer_pass(&self, replay: &Replay) -> bool {
        let has_outcomes = self.present.has_outcomes && replay.first.has_outcomes;
        has_outcomes && self.present.passes() >= replay.first.passes().max(replay.last().passes())
    }

    /// The end of a sentence, which names the changed judges, since one of them hides the failure.
    pub fn put_back(&self) -> String {
        const MOST_NAMED: usize = 3;
        let named: Vec<&str> = self.judges.restored.keys().map(String::as_str).take(MOST_NAMED).collect();
        match self.judges.restored.len() - named.len() {
            _ if named.is_empty() => String::new(),
            0 => format!("; it passes only with the change to {}", named.join(", ")),
            more => format!("; it passes only with the change to {} and {more} more", named.join(", ")),
        }
    }

    /// The start of a sentence on what the replay showed.
    pub fn replayed(&self) -> String {
        format!("when `{}` runs the old tests on the new code", text::cut(&text::one_line(self.command), 120))
    }
}
