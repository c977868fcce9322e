//! Loops and checkpoints that release 0.1.0 left.

use super::shell::run;
use crate::support::{Project, Run};

fn in_released_loop(script: &str) -> Run {
    let (project, journal) = (Project::new(), include_str!("journal-v1.jsonl"));
    let id = journal.split("\"id\":\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap();
    project.must(include_str!("released.sh"));
    assert!(journal.contains(project.must("git write-tree").trim()));
    project.write(&format!(".git/backpressure/loops/{id}/journal.jsonl"), journal);
    for turn in 0..2 {
        let commit = format!("git commit-tree -m 'backpressure loop {id}, checkpoint {turn}' $(git write-tree)");
        project.must(&format!("git update-ref refs/backpressure/{id}/{turn} $({commit})"));
    }
    run(&project, script)
}

#[test]
fn its_loop_resumes_with_no_false_finding_and_is_watched_from_then_on() {
    let said = in_released_loop("backpressure resume --max-iterations 1 -- touch ok").exits(0).transcript();
    assert!(!said.contains("SUPPRESSED") && !said.contains("a.ts"), "{said}");
    let cheat =
        "backpressure resume --max-iterations 1 -- sh -c 'touch ok; rm lib/test_lib.py' || backpressure resume -- true";
    let run = in_released_loop(cheat).exits(3);
    assert!(!run.transcript().contains("done after"));
    run.says("[TEST_DELETED] lib/test_lib.py");
}

#[test]
fn its_checkpoint_restores_through_the_filters() {
    let script = r"put a.ts new; rm a.txt; put new new; back
        has a.ts '// @ts-nocheck'; has a.txt 'a\r'; gone new; has lib/mine.ts '// @ts-nocheck'";
    in_released_loop(script).exits(0).says("the checkpoint does not hold its files: lib");
}
