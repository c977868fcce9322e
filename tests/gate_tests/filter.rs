//! `gate-tests --state` in the pipe.

use super::rooms::UNITTEST;
use super::{Row, accepted};
use crate::support::Project;

const RED: Row = accepted(UNITTEST, "", &[]);
const PIPE: &str = "rebank --tests -- python3 -m unittest | gate-tests --state ../tests";

fn after(work: &str) -> Project {
    let project = RED.project();
    assert_eq!(project.sh(PIPE).exits(1).records(), project.sh("rebank -- python3 -m unittest").records());
    project.must(&RED.script(work));
    project
}

#[test]
fn a_failing_test_must_be_seen_to_pass() {
    assert_eq!(after("mend").must(PIPE), "");
    for (work, words) in [
        ("swap test_inn.py test_week check_week", "and now did not run"),
        ("swap test_inn.py '    def test_week' $'    @unittest.skip(\"\")\n    def test_week'", "and now is skipped"),
    ] {
        let project = after(work);
        for _ in 0..2 {
            let records = project.sh(PIPE).exits(1).says(words).records();
            assert!(records.len() == 2 && records.iter().all(|record| record.has_code("TEST_NOT_RUN")));
        }
        project.sh(&format!("{PIPE} | delta --state ../delta | backoff --state ../retry")).says(r#""route":"fix""#);
        project.sh(&format!("{PIPE} --warn TEST_NOT_RUN")).exits(0).says("WARNING");
        project.must(&RED.script("git checkout -q .; mend"));
        assert_eq!(project.must(PIPE), "");
    }
}

#[test]
fn a_rename_is_forgotten_on_request() {
    let project = after("mend; swap test_inn.py test_week test_stay");
    project.sh(PIPE).exits(1).says("--reset");
    project.must("gate-tests --state ../tests --reset");
    project.must(PIPE);
}

#[test]
fn a_stream_without_outcomes_proves_nothing() {
    after("mend").sh("gate-tests --state ../tests </dev/null").exits(1).says("has no outcome");
    RED.project()
        .sh("rebank -- python3 -m unittest | gate-tests --state ../tests")
        .exits(1)
        .says("give rebank --tests");
}

#[test]
fn the_stored_state_still_opens() {
    let project = Project::new();
    project.write("state", "{\"format\":\"gate-tests\",\"version\":1,\"failing\":{\"a.py::t\":\"a.py\"}}\n");
    project
        .pipe("gate-tests --state state", "{\"test\":\"b\",\"outcome\":\"passed\"}\n")
        .exits(1)
        .says("a.py::t failed before");
    project.pipe("gate-tests --state state", "{\"test\":\"a.py::t\",\"outcome\":\"passed\"}\n").exits(0);
}

#[test]
fn trouble_travels_in_the_stream() {
    let project = Project::new();
    project.write("damaged", "{\"format\":");
    for (call, input, words) in [
        ("gate-tests --state state", "FAILED a.py\n", "must go through rebank"),
        ("gate-tests --state damaged", "", "--reset"),
        ("gate-tests --state state --since main", "", "cannot go with --since"),
        ("gate-tests --state state --nope", "", "unknown flag"),
    ] {
        let records = project.pipe(call, input).exits(2).records();
        assert!(records[0].has_code("TOOL_ERROR") && records[0].message.contains(words), "{call}: {records:?}");
    }
}
