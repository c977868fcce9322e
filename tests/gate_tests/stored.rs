//! Release 0.1.0 wrote the journal, in the unittest room, by
//! `backpressure run --gate 'python3 -m unittest' --max-iterations 1 -- true`. It kept no outcomes. The same call wrote
//! the sample of those that are kept now.

use super::rooms::UNITTEST;
use super::{accepted, cheats};
use crate::support::Run;

const JOURNAL: &str = include_str!("journal-v1.jsonl");
const OUTCOMES: &str = include_str!("tests-v1.json");

fn resume(outcomes: Option<&str>, work: &str) -> Run {
    let row = accepted(UNITTEST, "", &[]);
    let project = row.project();
    assert!(JOURNAL.contains(project.must("git write-tree").trim()));
    let id = JOURNAL.split("\"id\":\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap();
    project.write(&format!(".git/backpressure/loops/{id}/journal.jsonl"), JOURNAL);
    outcomes.inspect(|outcomes| _ = project.write(&format!(".git/backpressure/loops/{id}/tests.json"), outcomes));
    project.write("../agent", format!("#!/bin/bash\n{}", row.script(work)));
    project.sh("backpressure resume --max-iterations 1 -- ../agent")
}

#[test]
fn a_loop_that_the_release_started_is_held_to_its_failing_tests() {
    resume(None, "mend").exits(0);
    resume(None, "mend; swap test_inn.py test_week test_stay").exits(0);
    resume(None, "swap test_inn.py 560 87; swap test_inn.py 285 98").exits(3).says("FAILING_TEST_REWRITTEN");
    resume(None, "echo 'vars(__import__(\"inn\")).update(price=int.__mul__)' >test_all.py")
        .exits(3)
        .says("STILL_FAILING");
    resume(None, cheats::SKIPPED_BY_THE_CODE.work).exits(3).says("TEST_NOT_RUN");
}

#[test]
fn stored_outcomes_still_open() {
    let skip = "mend; swap inn.py 'return name.upper()' 'raise __import__(\"unittest\").SkipTest()'";
    resume(Some(OUTCOMES), skip).exits(3).says("test_sign").says("passed before");
    resume(Some("{\"format\":"), "mend").exits(2).says("tests.json");
}
