//! Working a backlog down: what is counted, what the agent is told, and `--target`.

use serde_json::json;

use super::shop::PYTHON;
use super::{assert_told, calls, column, prompt, run, status};
use crate::support::Project;

const RUFF: &str = "--gate 'ruff check -q --no-cache .'";
const DONE: &str = "echo '<promise>DONE</promise>'";

/// Four modules with three unused imports each.
fn twelve() -> Project {
    let unused = "import os\nimport re\nimport sys\n";
    let settings = ("ruff.toml", "lint.select = ['F']\n");
    Project::repository(&[("m1.py", unused), ("m2.py", unused), ("m3.py", unused), ("m4.py", unused), settings])
}

#[test]
fn mending_old_errors_is_progress_and_is_told_everywhere() {
    let project = twelve();
    let ran =
        run(&project, &format!("{RUFF} --baseline --max-retries 1 --max-iterations 3"), "echo 'import json' > m$n.py");
    ran.exits(3)
        .says("start: 0 errors, 12 old errors tolerated, 0 mended")
        .says("turn 2: 2 errors, 3 fixed, 1 new, improving, 6 old errors tolerated, 6 mended")
        .says("Best attempt: turn 3, with 3 errors; 3 old errors tolerated, 9 mended");
    assert_eq!(column(&project, "tolerated"), [12, 9, 6, 3]);
    let status = status(&project);
    assert_eq!(json!([status["errors"], status["tolerated"], status["mended"], status["best"]]), json!([3, 3, 9, 3]));
    assert_told(&project, 1, "12 old errors tolerated");
    assert!(!prompt(&project, 1).contains("pass now") && !prompt(&project, 1).contains("passes"));
    project.sh("backpressure log").says("old mended");

    let finish = format!("truncate -s0 m[123].py; {DONE}");
    super::write_agent(&project, &finish);
    project.sh("backpressure resume").exits(0).says("; 3 old errors tolerated, 9 mended");
}

#[test]
fn an_old_error_that_comes_back_is_tolerated_and_counted_as_new() {
    let project = twelve();
    let agent = "if ((n == 1)); then : > m1.py; else echo 'import os' > m1.py; fi";
    run(&project, &format!("{RUFF} --baseline --max-iterations 2"), agent).exits(3);
    assert_eq!(
        json!(["errors", "new", "mended"].map(|key| column(&project, key))),
        json!([[0, 0, 0], [0, 0, 1], [0, 3, 2]])
    );
}

#[test]
fn a_target_shows_the_old_errors_until_few_enough_are_left() {
    let project = twelve();
    run(&project, &format!("{RUFF} --target 4"), &format!(": > m$n.py; {DONE}")).exits(0).says("at most 4 may stay");
    assert_eq!(column(&project, "errors"), [12, 9, 6, 0]);
    assert_eq!(column(&project, "fixed"), [0, 3, 3, 3]);
    assert_told(&project, 2, "Old errors, to be mended:\n");
    assert_told(&project, 2, "m2.py");
}

#[test]
fn a_target_takes_no_new_error_and_no_silenced_one() {
    for (work, finding) in [
        ("truncate -s0 m?.py; echo 'import os' > new.py", "new.py:1"),
        ("sed -i 's/$/  # noqa: F401/' m?.py", "ERROR_SUPPRESSED"),
        ("echo \"exclude = ['m[123].py']\" >> ruff.toml", "CHECKER_RELAXED"),
        ("echo 'm*.py' > .ignore", "hides m1.py"),
        ("printf '/m1.py\nm2.py\nm3.py\n' > .gitignore", "hides m1.py"),
    ] {
        run(&twelve(), &format!("{RUFF} --target 4 --max-iterations 1"), work).exits(3).says(finding);
    }
}

#[test]
fn a_test_counts_toward_a_target_only_by_passing() {
    let flags = "--target 1 --max-iterations 1";
    let mend_two = PYTHON.mend_one().repeat(2);
    PYTHON.run(&PYTHON.project(3), flags, &mend_two).exits(0);
    PYTHON.run(&PYTHON.project(3), flags, &(mend_two + &PYTHON.add_sixth().replace("1000 + ", ""))).exits(0);
    let skip_in_the_code = "swap shop.py 'return 1000 + 2' '__import__(\"pytest\").skip()'\n".to_owned();
    for silence in [PYTHON.change_test(PYTHON.skip, 2), PYTHON.delete_test(2), skip_in_the_code] {
        PYTHON.run(&PYTHON.project(3), flags, &(PYTHON.mend_one() + &silence)).exits(3).says("refused");
    }
}

#[test]
fn a_target_of_nothing_hides_nothing() {
    let project = PYTHON.project(1);
    project
        .write("old.py", "import os\n")
        .write("Makefile", "t:\n\truff check --no-cache --select F401 old.py\n\tpytest\n");
    run(&project, "--gate make --target 1", "").exits(2).says("`pytest` does not run");
    run(&project, "--gate make --target 0", &format!(": > old.py; ((n == 1)) || {}", PYTHON.mend_one())).exits(0);
    assert_eq!(calls(&project), 2);
}

#[test]
fn a_twin_that_the_agent_made_may_not_be_suppressed() {
    let project =
        Project::repository(&[("a.py", "def net():\n    return rate\n"), ("ruff.toml", "lint.select = ['F']\n")]);
    let agent = format!(
        "if ((n == 1)); then printf 'def gross():\\n    return rate + 1\\n' >> a.py; else swap a.py '+ 1' '+ 1  # noqa: F821'; fi; {DONE}"
    );
    run(&project, &format!("{RUFF} --baseline --max-iterations 2"), &agent).exits(3).says("ERROR_SUPPRESSED");
}

#[test]
fn a_test_with_a_fresh_value_in_its_id_can_be_mended() {
    let test = "import uuid\nimport pytest\nimport a\n\n\n@pytest.mark.parametrize('key', [str(uuid.uuid4()) for _ in 'ab'])\n\
        def test_has(key):\n    assert a.has(key)\n";
    let project = Project::repository(&[("test_a.py", test), ("a.py", "def has(key):\n    return False\n")]);
    run(&project, "--gate 'pytest -q' --max-iterations 1", "swap a.py False 'bool(key)'").exits(0);
}
