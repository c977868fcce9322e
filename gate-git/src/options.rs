//! What to judge.

use std::path::PathBuf;
use std::time::Duration;

use crate::Allowance;

#[derive(Clone, Debug)]
pub struct Options {
    /// Any folder of the repository. The tests run there.
    pub dir: PathBuf,
    /// What the work is called: the last commit's subject should name it.
    pub name: Option<String>,
    pub phase: Option<u64>,
    /// A shell command that runs the tests.
    pub test: Option<String>,
    pub test_limit: Duration,
    /// Adds the tamper and safety checks, on all that changed since this revision.
    pub since: Option<String>,
    pub allow_dirty: bool,
    pub allow: Vec<Allowance>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            dir: PathBuf::from("."),
            name: None,
            phase: None,
            test: None,
            test_limit: Duration::from_secs(120),
            since: None,
            allow_dirty: false,
            allow: Vec::new(),
        }
    }
}
