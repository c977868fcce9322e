//! A saved baseline that a rule names, and `check` before a `delta --baseline`.

use serde_json::json;

use crate::support::Project;

const RUFF: &str = "ruff check -q --isolated --no-cache --select F .";
const TEST: &str = "import a\n\n\ndef test_old():\n    assert 0\n\n\ndef test_one():\n    assert a.one == 1\n";

fn saved() -> Project {
    let rules = json!([
        {"type": "command", "name": "lint", "config": {"command": RUFF, "baseline": "lint-baseline.jsonl"}},
        {"type": "command", "name": "test", "config": {"command": "pytest -qx", "baseline": "tests.jsonl"}},
    ]);
    let config = json!({"rules": rules}).to_string();
    let files = [("a.py", "import os\nimport re\none = 1\n"), ("test_a.py", TEST), ("backpressure.json", &config)];
    let project = Project::repository(&files);
    project.sh("backpressure check").exits(2).says("`backpressure check --save` writes it");
    project.sh("backpressure check --save").exits(0).says("lint-baseline.jsonl now holds 2 errors");
    project.must("git add -A && git commit -qm baselines");
    project
}

#[test]
fn check_and_the_loop_agree_on_a_saved_baseline() {
    let project = saved();
    project.sh("backpressure check").exits(0).says("PASS lint: passed (2 tolerated by the baseline, 0 mended)");
    project.write("a.py", "import os\nimport sys\none = 2\n");
    let checked = project.sh("backpressure check").exits(1).records();
    assert_eq!(checked.len(), 2);
    // The file stands for the start, whatever the start has.
    let started = project.sh("backpressure start --baseline").exits(0).json();
    assert_eq!(json!([started["errors"], started["tolerated"], started["mended"]]), json!([2, 2, 1]));
    assert_eq!(project.sh("backpressure validate").exits(1).json()["records"], json!(checked));
}

#[test]
fn in_a_loop_the_file_may_shrink_and_never_grow() {
    let project = saved();
    project.must("backpressure start");
    project.write("a.py", "import os\none = 1\n");
    project.sh("backpressure check --shrink").exits(0).says("1 dropped from lint-baseline.jsonl");
    assert_eq!(project.sh("backpressure validate").json()["validationPassed"], true);
    project.write("a.py", "import os\none = 2\n").must("backpressure check --save");
    project.sh("backpressure validate").exits(1).says("test_one").says("tests.jsonl has changed");
}

#[test]
fn a_run_that_shows_too_little_changes_no_file() {
    let project = saved();
    project.write("a.py", "def (\n").sh("backpressure check --shrink").exits(1).says("is left as it was");
    project.must("git checkout -q a.py && sed -i 's/ruff check/no-ruff/' backpressure.json");
    project.sh("backpressure check --save").exits(2).says("lint-baseline.jsonl is left as it was");
    assert_eq!(project.must("git diff --name-only"), "backpressure.json\n");
    project.must("sed -i 's/tests.jsonl/lint-baseline.jsonl/' backpressure.json");
    project.sh("backpressure check --save").exits(2).says("two rules name the baseline");
    project.sh("backpressure check --no-config --gate true --shrink").exits(2).says("no rule names a baseline");
}

#[test]
fn what_check_did_not_run_is_no_pass_behind_a_baseline() {
    let files = [("legacy.py", "print 'old'\n"), ("a.py", "one = 1\n"), ("test_a.py", TEST)];
    let (in_git, outside) = (Project::repository(&files), Project::with(&files));
    let gate = |project: &Project, check: &str, flags: &str| {
        project.sh(&format!(
            "backpressure check {check} > ../known; backpressure check {check} | delta --baseline ../known {flags}"
        ))
    };
    let two_rules = "--gate 'rebank-py .' --gate pytest";
    gate(&in_git, two_rules, "").exits(0);
    in_git.write("a.py", "one = 2\n");
    in_git.sh(&format!("backpressure check {two_rules} | delta --baseline ../known")).exits(1).says("test_one");
    gate(&outside, two_rules, "").exits(1).says("it waits for a syntax error");
    gate(&outside, "--gate 'pytest -x'", "").exits(1).says("drop -x");
    gate(&outside, "--gate 'pytest -x'", "--allow-hidden").exits(0);
}
