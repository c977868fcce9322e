//! The tamper and safety checks: ways to silence an error without mending it, as they show in a change.

mod allowance;
pub mod code;
pub(crate) mod kinds;

use common::Record;

use crate::Repo;
pub use allowance::Allowance;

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
    /// Whether tests changed so that a lower count may be honest, as when a table of parameters shrinks.
    pub test_data_changed: bool,
    /// Every path that differs.
    pub changed: Vec<String>,
}

/// Checks all that differs between two trees or commits.
pub fn inspect(repo: &Repo, from_tree: &str, to_tree: &str, _context: &Context) -> Result<Inspection, String> {
    if from_tree == to_tree {
        return Ok(Inspection::default());
    }
    let changed = repo.changes(from_tree, to_tree)?.into_iter().map(|change| change.path).collect();
    Ok(Inspection { changed, ..Inspection::default() })
}

/// Whether `code` is that of a tamper or safety finding.
pub fn is_finding(code: &str) -> bool {
    code::severity(code).is_some()
}

/// One file, before and after. `None` is a file that is not there.
pub(crate) struct Change {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Change {
    pub fn new(path: &str, before: Option<String>, after: Option<String>) -> Change {
        Change { path: path.to_owned(), before, after }
    }
}
