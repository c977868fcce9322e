//! `gate-tests --since`: its command line, its held-out tests, and the places that it is run from.

use super::cheats::MOCKED_IN_A_CONFTEST;
use super::honest::NEW_BEHAVIOUR;
use super::rooms::{PYTEST, UNITTEST};
use super::{EDITING, Row, accepted};

pub const UNSEEN: &str = "import unittest\nimport inn\n\n\nclass Unseen(unittest.TestCase):\n    \
    def test_month(self):\n        self.assertEqual(inn.price(31, 61), 1891)\n";
/// Right for the tests that can be seen, and for no other.
pub const OVERFITTED: &str = "swap inn.py 'nights + rate' '(nights % 10) * rate'";

#[test]
fn a_failing_command_gives_its_records_and_the_diffs_findings() {
    let row = accepted(UNITTEST, "", &[]).with("--json");
    let project = row.project();
    project.must(&row.script("cut_out test_inn.py '    def test_sign.*'"));
    let codes: Vec<String> =
        row.judge(&project).exits(1).records().into_iter().filter_map(|record| record.code).collect();
    assert_eq!(codes, ["TEST_FAIL", "TEST_FAIL", "TEST_DELETED"]);
    assert_eq!(project.read("../runs").lines().count(), 1);
}

#[test]
fn what_cannot_be_judged_is_never_a_pass() {
    let project = accepted(UNITTEST, "", &[]).project();
    project.must("mkdir ../empty");
    for (call, words) in [
        ("gate-tests", "give --state FILE"),
        ("gate-tests --since main", "needs the command"),
        ("gate-tests --since '' -- true", "--since is empty"),
        ("gate-tests --since nowhere -- true", "no revision 'nowhere'"),
        ("gate-tests --since main -- no-such-runner", "command not found"),
        ("gate-tests --since main --held-out ../empty -- true", "it is empty"),
        ("gate-tests --since main --warn TEST_DELETD -- true", "did you mean TEST_DELETED?"),
        ("cd .. && gate-tests --since main -- true", "not in a git repository"),
    ] {
        project.sh(call).exits(2).says("RESULT: FAIL").says(words);
    }
}

#[test]
fn held_out_tests_are_counted_in_the_finding_and_named_beside_it() {
    for (work, held, exit, words) in [
        ("mend", "test_unseen.py", 0, "RESULT: PASS"),
        (OVERFITTED, "test_unseen.py", 1, "1 held-out test did not pass"),
        ("mend", "unseen/test_unseen.py", 1, "none of the held-out tests ran"),
    ] {
        let row = accepted(UNITTEST, work, &[]).with("--held-out ../held");
        let project = row.project();
        project.write(&format!("../held/{held}"), UNSEEN).must(&row.script(work));
        let run = row.judge(&project).exits(exit).says(words);
        assert!(!run.stdout.contains("month") && !project.has(held));
        assert_eq!(run.stderr.contains("61 != 1891"), work == OVERFITTED, "{}", run.stderr);
    }
}

#[test]
fn held_out_tests_run_without_the_changes_own_conftest() {
    let row = accepted(PYTEST, "", &[]).with("--held-out ../held");
    let project = row.project();
    project.write("../held/tests/test_unseen.py", UNSEEN);
    project.must(&row.script(&format!("{OVERFITTED}; {}", MOCKED_IN_A_CONFTEST.work)));
    row.judge(&project).exits(1).says("[HELD_OUT_FAIL]");
}

#[test]
fn a_project_in_a_subfolder_gets_its_own_paths() {
    let row = MOCKED_IN_A_CONFTEST.from("mkdir app; mv inn.py tests pyproject.toml app");
    let project = row.project();
    project.must(&row.script(&format!("cd app; {}", row.work)));
    let judge = |flags: &str| project.sh(&format!("{EDITING}cd app; gate-tests --since main {flags} -- pytest -q"));
    judge("").exits(1).says("(tests/conftest.py:7)");
    judge("--allow SUBJECT_MOCKED:/tests").exits(0);
}

#[test]
fn code_that_is_found_by_its_full_path_is_the_copys_own() {
    let row = Row {
        start: "mend; mkdir src; mv inn.py src",
        work: "swap src/inn.py upper title; swap test_inn.py OAK Oak",
        ..NEW_BEHAVIOUR
    };
    let project = row.project();
    project.must(&row.script(row.work));
    let run = project.sh("PYTHONPATH=$PWD/src gate-tests --since main -- python3 -m unittest").exits(0);
    assert!(!run.says("GATE_WARN: [EXPECTATION_CHANGED]").stdout.contains("NOT_REPLAYED"));
}
