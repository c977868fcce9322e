//! What a person does with a loop: takes its hand-over, resumes it, restores an attempt, and clears it away.

use super::shop::PYTHON;
use super::*;

/// Without the loop's id and the times, which differ on each run.
fn steady(project: &Project, text: &str) -> String {
    let text = text
        .replace(status(project)["id"].as_str().unwrap(), "{ID}")
        .replace(project.root().to_str().unwrap(), "{ROOT}");
    let lines = text.lines().map(|line| common::steady::scrub(line).split_whitespace().collect::<Vec<_>>().join(" "));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn an_escalation_hands_over_and_runs_the_users_command() {
    let project = c_project();
    let flags = format!("{GCC} --on-escalate 'cat > ../handover; echo \"$BACKPRESSURE_REASON\" > ../reason'");
    run(&project, &flags, &format!("((n > 1)) || {MEND_ONE}")).exits(3).says(project.read("../handover").trim());
    assert_eq!(project.read("../reason"), "no progress in 3 turns: stuck, turn 4 has the same errors as turn 1\n");
    insta::assert_snapshot!("handover", steady(&project, &project.must("backpressure status")));
    insta::assert_snapshot!("prompt", steady(&project, &prompt(&project, 3)));
}

#[test]
fn the_cap_is_not_done_and_can_be_resumed() {
    let project = c_project();
    run(&project, &format!("{GCC} --max-iterations 1"), MEND_ONE).exits(3).says("Maximum iterations (1) reached");
    project.sh("backpressure resume").exits(3).says("Maximum iterations (2) reached");
    project.sh("backpressure resume --max-iterations 5").exits(0);
    assert_eq!(project.read("../calls"), "1\n2\n3\n");
    project.sh("backpressure resume").exits(0).says("is done");
    insta::assert_snapshot!("log", steady(&project, &project.must("backpressure log")));
}

#[test]
fn a_humans_own_fix_needs_no_further_turn() {
    let project = c_project();
    run(&project, GCC, "").exits(3);
    project.sh("echo > main.c; backpressure resume").exits(0);
    assert_eq!(calls(&project), 3);
}

#[test]
fn resume_accepts_only_the_findings_that_are_named() {
    let project = PYTHON.project(2);
    let agent = format!("((n == 1)) || exit 0\n{}{}", PYTHON.delete_test(1), PYTHON.change_test(PYTHON.skip, 2));
    PYTHON.run(&project, "--max-iterations 1", &agent).exits(3).says("backpressure resume --allow TEST_");
    project.sh("backpressure resume --allow TEST_DELETE").exits(2).says("did you mean TEST_DELETED");
    project.sh("backpressure resume --allow TEST_DELETED:test_shop.py").exits(3).says("TEST_SKIPPED");
    project.sh("backpressure resume --allow TEST_SKIPPED").exits(0);
}

#[test]
fn restore_returns_to_the_best_attempt_and_first_saves_the_present() {
    let project = c_project();
    project.write(".gitignore", "*.env\n").write("secret.env", "kept");
    let agent = format!(
        "if ((n == 1)); then {MEND_ONE}; echo a > a.txt; else rm a.txt; echo '#error x' | tee b.txt >> main.c; fi"
    );
    run(&project, &format!("{GCC} --max-iterations 2"), &agent).exits(3);
    project.write("by hand.txt", "mine");
    let git_state = "git rev-parse HEAD; git stash list; git ls-files --stage";
    let before = project.must(git_state);
    let said = project.sh("backpressure restore").exits(0).says("Restored turn 1 (2 errors)").stdout;
    assert_eq!(project.must("ls; grep -c error main.c"), "a.txt\nmain.c\nsecret.env\n2\n");
    assert_eq!(project.must(git_state), before);
    project.must(said.split('`').nth(1).unwrap());
    assert_eq!((project.read("by hand.txt"), project.read("b.txt")), ("mine".to_owned(), "#error x\n".to_owned()));
    project.sh("git gc -q --prune=now; backpressure restore --turn 0; git diff --exit-code").exits(0);
    project.sh("backpressure restore --turn 9").exits(2).says("has no turn 9");
}

#[test]
fn a_new_loop_starts_from_one_and_old_ones_can_be_pruned() {
    let project = c_project();
    for _ in 0..2 {
        project.must("git checkout -q main.c");
        run(&project, GCC, MEND_ONE).exits(0);
        assert_status(&project, "done", 3);
    }
    run(&project, "--gate false", "").exits(3);
    let count = "git for-each-ref refs/backpressure | wc -l; ls .git/backpressure/loops | wc -l";
    assert_eq!(project.must(count).replace(' ', ""), "12\n3\n");
    project.sh("backpressure prune --keep 0").exits(0).says("Removed 2 loops");
    assert_eq!(project.must(count).replace(' ', ""), "4\n1\n");
    project.sh("backpressure cancel && backpressure resume").exits(2).says("cancelled");
    project.sh("backpressure prune --keep 0 && backpressure status").exits(2).says("there is no loop here");
}
