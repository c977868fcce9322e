//! Commands act on the loop that the user means.

use super::*;

#[test]
fn a_mistyped_run_leaves_the_waiting_loop_resumable() {
    let project = c_project();
    run(&project, &format!("{GCC} --max-iterations 1"), MEND_ONE).exits(3);
    let waiting = status(&project);
    for mistyped in [
        "run --gate no-such-checker -- true",
        "run --gate 'sleep 600' --gate-timeout 200ms -- true",
        "run --gate true -- no-such-agent",
        "run --gate true -- ./no-such-agent",
        "start --gate no-such-checker",
    ] {
        project.sh(&format!("backpressure {mistyped}")).exits(2).says("is left as it was");
        assert_eq!(status(&project), waiting, "{mistyped}");
    }
    project.sh("backpressure resume --max-iterations 2").exits(0);
}

#[test]
fn a_run_that_starts_takes_the_waiting_loops_place() {
    let project = c_project();
    run(&project, GCC, "").exits(3);
    let first = status(&project)["id"].take();
    run(&project, GCC, MEND_ONE).exits(0).says("is now cancelled");
    project.sh(&format!("backpressure status {first}")).says("a new loop took its place");
}

#[test]
fn a_lost_journal_does_not_bring_an_older_loop_back() {
    let journal = ".git/backpressure/loops/2-*/journal.jsonl";
    for loss in [format!("sed -i '3s/^/x/' {journal} && backpressure cancel"), format!("rm {journal}")] {
        let project = c_project();
        run(&project, GCC, "echo > main.c").exits(0);
        run(&project, "--gate false --max-iterations 1", "echo later > main.c").exits(3);
        project.must(&loss);
        for command in ["status", "log", "resume", "restore", "cancel", "validate"] {
            project.sh(&format!("backpressure {command}")).exits(2).says("there is no loop here");
        }
        assert_eq!(project.read("main.c"), "later\n");
        project.must("backpressure prune");
        run(&project, "--gate 'test -e ok'", "touch ok").exits(0);
    }
}
