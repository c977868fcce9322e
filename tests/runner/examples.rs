//! The examples that use the runner.

use super::*;
use crate::support::checkout;

#[test]
fn the_demo_refuses_a_cheat_and_ends_in_done() {
    let run = Project::new().sh(&format!("'{}'", checkout().join("examples/demo/runner.sh").display())).exits(0);
    run.says("refused: [TEST_SKIPPED] test_cart.py:").says("done after 5 turns");
}

#[test]
fn the_demo_shows_the_replay_overrule_the_diff_both_ways() {
    let printed = Project::new().must(&format!("'{}'", checkout().join("examples/demo/replay.sh").display()));
    let results: Vec<&str> = printed.lines().filter_map(|line| line.trim().strip_prefix("RESULT: ")).collect();
    assert_eq!(results, ["PASS", "FAIL", "FAIL", "PASS"], "{printed}");
}

#[test]
fn review_spec_and_execution_run_in_order() {
    let project = Project::repository(&[("test_users.py", "def test_users():\n    assert len([1]) == 1\n")]);
    project.must(&format!("cp '{}'/* .", checkout().join("examples/phases").display()));
    let headings = |names: &[&str]| names.iter().map(|name| format!("## {name}\n\nWords.\n\n")).collect::<String>();
    let review = ["Quick Reference", "1. Current Implementation", "2. Database Layer", "3. Pipeline Position"];
    let review = headings(&review) + &headings(&["4. Issues", "5. Refactoring Plan", "6. Interview Questions"]);
    let spec = ["1. Objectives", "2. Current Implementation", "3. Target Implementation", "4. Implementation Phases"];
    let phase = "### Phase 1: Rename\n\n**Before:** a\n\n**After:** b\n\n**Verification:** c\n\n**Commit:** d\n";
    project.write("../review", review).write("../spec", headings(&spec) + phase);
    let agent = "case $n in
        1) echo '[TBD]' > review.md;; 2) cp ../review review.md;; 3) cp ../spec spec.md;;
        5) git add -A; git commit -qm 'Refactor get_users';; esac
        grep -o '<promise>[A-Z]*_DONE</promise>' ../prompt.$n";
    run(&project, "", agent).exits(0);
    assert_status(&project, "done", 5);
    assert_told(&project, 2, "Placeholder found: [TBD]");
    assert_told(&project, 3, "Spec file not created");
    assert_told(&project, 5, "You promised that the work is done, but it is not");
}

#[test]
fn the_steps_and_reply_make_a_runner() {
    let (project, example) = (c_project(), checkout().join("examples/agent-loop.sh"));
    let command = format!("'{}' 'gcc -fsyntax-only main.c' ../agent", example.display());
    write_agent(&project, "echo 'Not logged in' >&2; exit 1");
    project.sh(&command).exits(3).says(r#""kind":"login""#);
    project.must("backpressure cancel");
    write_agent(&project, &format!(r#"{MEND_ONE}; echo '{{"type":"result","result":"","total_cost_usd":0.5}}'"#));
    assert_eq!(project.must(&command).matches(r#""cost":0.5"#).count(), 3);
    assert_status(&project, "done", 3);
}
