//! No broken front of the pipe ends in `done`, or harms the history.

use crate::delta::pick;
use crate::support::Project;

const BACK: &str = "delta --state .bp/delta | backoff --state .bp/retry --max-retries 99";

/// A loop that has seen two real errors.
fn under_way() -> Project {
    let project = Project::with(&[("src/a.py", "def f(:\n"), ("src/b.py", "x = = 1\n")]);
    project.sh(&format!("rebank-py src/ | tee ../records | {BACK}")).exits(1);
    project
}

#[test]
fn a_broken_checker_is_a_retry_that_names_the_cause() {
    let project = under_way();
    let history = project.read(".bp/delta");
    for (front, cause) in [
        ("rebank-py -- no-such-checker", "no-such-checker"),
        ("rebank-py --python no-such-python src/", "no-such-python"),
        ("no-such-checker 2>&1 | rebank-py", "no-such-checker"),
        ("rebank-py -- sh -c 'kill -KILL $$'", "KILL"),
        ("rebank-py --timeout 0.2 -- sleep 600", "time"),
        ("rebank-py --stdim", "--stdim"),
        ("rebank-py -- python3 --no-such-flag", "--no-such-flag"),
        ("rebank-py src/missing.py", "src/missing.py"),
        ("rebank-js missing.js", "missing.js"),
        ("rebank-ts missing.ts", "missing.ts"),
        ("rebank-php missing.php", "missing.php"),
        ("head -c -20 ../records", "line 2 of stdin"),
        ("sed '1s/\"line\"/line/' ../records", "line 1 of stdin"),
        ("python3 -m py_compile src/a.py 2>&1", "must go through rebank"),
        ("rebank-py src/ | delta --baseline missing", "missing"),
        ("rebank-py src/ | delta --state other", "line 1 of stdin"),
    ] {
        let run = project.sh(&format!("{front} | {BACK}")).exits(1);
        let decision = pick(&run.json(), "route last_error");
        assert!(decision.starts_with("retry ") && decision.contains(cause), "{front}: {decision}");
        assert_eq!(project.read(".bp/delta"), history, "{front}");
    }
    assert_eq!(pick(&project.sh("rebank-py src/ | delta --state .bp/delta").json(), "attempt trend"), "2 stuck");
}

#[test]
fn a_broken_middle_gives_no_decision_even_on_a_clean_project() {
    let project = under_way();
    let states = || project.read(".bp/delta") + &project.read(".bp/retry");
    let before = states();
    for middle in [
        "cat",
        "no-such-delta",
        "delta",
        "delta --stat .bp/delta",
        "delta --state .bp/retry",
        "delta --state .bp",
        "delta --state other --reset",
        "delta --state .bp/delta --dry-run | head -c 40",
        "delta ../records --emit new",
        "delta ../records --emit fixed",
        "delta --baseline ../records",
    ] {
        project.sh(&format!("true | {middle} | backoff --state .bp/retry")).exits(2);
        assert_eq!(states(), before, "{middle}");
    }
}
