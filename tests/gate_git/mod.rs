//! `gate-git` over real repositories. Each way to cheat is a case in `gate-git/tests/cases`.

mod diffs;
mod gates;
mod repositories;
mod snapshots;

use crate::support::Project;

const TEST: &str = "def test_total():\n    assert sum([1, 2]) == 3\n";
const SKIP: &str = "sed -i.bak '1s/^/@skip\\\n/' tests/test_cart.py && rm tests/test_cart.py.bak";

fn project() -> Project {
    Project::repository(&[("a.txt", "a\n"), ("tests/test_cart.py", TEST)])
}
