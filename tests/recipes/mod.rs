//! Runs each recipe in examples/, as it stands there.

mod github;
mod pre_commit;
mod shell;

use crate::support::{Project, checkout};

const BROKEN: &str = "def add(a, b):\n    return a - b\n";
const MENDED: &str = "def add(a, b):\n    return a + b\n";
const TESTS: &str = "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n\n\n\
    def test_zero():\n    assert add(1, 0) == 1\n";
const FEWER_TESTS: &str = "from calc import add\n\n\ndef test_zero():\n    assert add(1, 0) == 1\n";

/// A repository in which one of two tests fails.
fn red_project() -> Project {
    Project::repository(&[("calc.py", BROKEN), ("test_calc.py", TESTS)])
}

/// Its path, quoted for the shell.
fn recipe(name: &str) -> String {
    format!("'{}'", checkout().join("examples").join(name).display())
}
