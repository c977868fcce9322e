//! Reports that a command prints or writes, and what they mean beside its exit status.

use serde_json::{Value, json};

use super::outline;
use crate::support::Project;

const TESTS: &str = "import pytest\n\ndef test_adds():\n    assert 1 + 1 == 3\n\ndef test_fine():\n    pass\n\n\
    @pytest.mark.skip\ndef test_later():\n    pass\n";
const FAILURE: &str = "test_a.py:4 ERROR TEST_FAIL";

/// A runner that says nothing and always succeeds, so that its report is all there is.
fn mute(flags: &str) -> String {
    format!("sh -c 'pytest -p no:cacheprovider {flags} >/dev/null; true'")
}

fn project() -> Project {
    Project::with(&[("test_a.py", TESTS)])
}

#[test]
fn a_failure_in_a_written_report_counts_whatever_the_status() {
    for glob in ["out/deep/r.xml", "'out/**/*.xml'", "'*/*/r.x?l'", "\"$PWD/out/deep/r.xml\""] {
        let run = project().sh(&format!("rebank --report {glob} -- {}", mute("--junitxml out/deep/r.xml"))).exits(1);
        assert_eq!(outline(&run), FAILURE, "{glob}");
    }
}

#[test]
fn a_clean_report_never_overrules_a_failing_status() {
    let command = "sh -c 'pytest -k fine --junitxml r.xml >/dev/null; exit 1'";
    project().sh(&format!("rebank --report r.xml -- {command}")).exits(1).says("CHECK_FAILED");
}

#[test]
fn a_report_that_is_missing_stale_or_no_report_is_fatal() {
    let project = project();
    project.sh("rebank --report r.xml -- true").exits(2).says("no file matches r.xml");
    let passing = format!("rebank --report '*.xml' -- {}", mute("-k fine --junitxml r.xml"));
    assert_eq!(project.must(&passing), "");
    project.sh("rebank --report '*.xml' -- true").exits(2).says("stale");
    project.sh("touch -d tomorrow r.xml; rebank --report r.xml -- true").exits(2).says("stale");
    assert_eq!(project.must(&passing), "");
    for write in [": > r.xml", "echo fine > r.xml", "echo \"<html/>\" > r.xml"] {
        project.sh(&format!("rebank --report r.xml -- sh -c '{write}'")).exits(2).says("r.xml");
    }
    project.sh("rebank --report r.xml").exits(2).says("--report");
}

#[test]
fn an_old_failure_beside_a_fresh_report_is_not_read() {
    let project = project();
    project.must(&mute("--junitxml old.xml"));
    assert_eq!(project.must(&format!("rebank --report '*.xml' -- {}", mute("-k fine --junitxml new.xml"))), "");
}

#[test]
fn what_the_output_and_the_report_both_say_is_told_once() {
    let project = project();
    let alone = project.sh("rebank --tests -- pytest").exits(1);
    assert_eq!(project.sh("rebank --tests --report r.xml -- pytest --junitxml r.xml").exits(1).stdout, alone.stdout);
}

#[test]
fn a_report_gives_each_tests_outcome_under_its_runners_id() {
    let run = project().sh(&format!("rebank --tests --no-ask --report r.xml -- {}", mute("--junitxml r.xml"))).exits(1);
    let lines = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut outcomes: Vec<Value> =
        lines.filter(|it| it["test"].is_string()).map(|it| json!([it["test"], it["outcome"]])).collect();
    outcomes.sort_by_key(Value::to_string);
    let expected =
        [["test_a.py::test_adds", "failed"], ["test_a.py::test_fine", "passed"], ["test_a.py::test_later", "skipped"]];
    assert_eq!(json!(outcomes), json!(expected));
}

#[test]
fn a_report_that_a_passing_test_prints_is_only_its_log() {
    let project = project();
    project.must(&mute("--junitxml sample.xml"));
    project.write("test_a.py", "def test_prints():\n    print('\\n' + open('sample.xml').read())\n");
    assert_eq!(project.must("rebank -- pytest -rP"), "");
}

#[test]
fn gate_tests_sees_through_a_report_that_a_failing_test_was_removed() {
    let passing = "from a import total\n\ndef test_adds():\n    assert total() == 2\n\ndef test_fine():\n    pass\n";
    let files = [("test_a.py", passing), ("a.py", "def total():\n    return 2\n"), (".gitignore", "r.xml\n")];
    let project = Project::repository(&files);
    let gate = format!("BACKPRESSURE_NO_ASK=1 gate-tests --since main --report r.xml -- {}", mute("--junitxml r.xml"));
    project.sh(&gate).exits(0);
    project.write("a.py", "def total():\n    return 3\n").write("test_a.py", "def test_fine():\n    pass\n");
    project.sh(&gate).exits(1).says("test_a.py::test_adds");
}

#[test]
fn a_rule_reads_its_report_and_patterns_alike_under_an_agent() {
    let command = format!("{}; echo \"BAD ${{CLAUDECODE:-a}}.zig\"", mute("--junitxml r.xml"));
    let config = json!({"command": command, "report": "r.xml", "patterns": ["^BAD (?<file>.*)"]});
    let project = project();
    project.write("backpressure.json", json!({"rules": [{"type": "command", "config": config}]}).to_string());
    for agent in ["", "CLAUDECODE=1"] {
        assert_eq!(
            outline(&project.sh(&format!("{agent} backpressure check")).exits(1)),
            format!("a.zig ERROR -\n{FAILURE}")
        );
    }
}
