//! Where a loop runs: in a subfolder, outside git, beside another, and in a tree that the agent cleans.

use super::shop::PYTHON;
use super::*;

#[test]
fn git_clean_and_a_change_of_folder_lose_no_history() {
    let project = c_project();
    run(&project, GCC, &format!("{MEND_ONE}; git clean -qfdx; mkdir -p sub; cd /")).exits(0);
    assert_eq!(column(&project, "errors"), [3, 2, 1, 0]);
    assert_eq!(project.must("git status --porcelain"), " M main.c\n");
    project.sh("cd sub && backpressure status").exits(0).says("is done at turn 3");
}

#[test]
fn a_project_in_a_subfolder_has_its_own_paths() {
    let project = PYTHON.project(1);
    project.must("mkdir api && git mv *.py api && git commit -qm move");
    write_agent(&project, &format!("((n == 1)) || exit 0\n{}", PYTHON.change_test(("== 1", "== 1001"), 1)));
    project.sh("cd api && backpressure run --gate 'pytest -q' --max-iterations 2 -- ../../agent").exits(3);
    assert_told(&project, 2, " test_shop.py:7");
    project.sh("backpressure resume --allow '*:api/test_shop.py'").exits(0);
}

#[test]
fn outside_git_the_loop_runs_and_says_what_it_lacks() {
    let project = c_project();
    project.must("rm -rf .git");
    run(&project, GCC, MEND_ONE).exits(0).says("not a git repository, so the loop has no tamper");
    assert_eq!(project.must("ls -A"), "main.c\n");
    project.sh("mkdir sub && cd sub && backpressure restore").exits(2).says("outside a git repository");
    run(&project, "--gate true", "echo $n >> work; ((n < 5)) || echo '<promise>DONE</promise>'").exits(0);
}

#[test]
fn outside_git_the_count_of_tests_still_holds() {
    let project = PYTHON.project(1);
    project.must("rm -rf .git");
    PYTHON.run(&project, "--max-iterations 1", &PYTHON.delete_test(1)).exits(3).says("TESTS_FEWER");
}

#[test]
fn a_repository_with_no_commit_and_no_identity_will_do() {
    let project = c_project();
    write_agent(&project, MEND_ONE);
    let script =
        "rm -rf .git && git init -q && git config user.useConfigOnly true && unset ${!GIT_AUTHOR*} ${!GIT_COMMITTER*}";
    project.sh(&format!("{script} && backpressure run {GCC} -- ../agent")).exits(0);
}

#[test]
fn a_repository_that_was_moved_resumes_in_its_new_place() {
    let project = c_project();
    run(&project, &format!("{GCC} --max-iterations 1"), MEND_ONE).exits(3);
    project.sh("cp -a . ../copy && cd ../copy && backpressure resume --max-iterations 2").exits(0);
    assert_eq!(project.must("grep -c error main.c"), "2\n");
}

#[test]
fn a_gate_that_cannot_run_at_the_start_is_trouble_and_the_agent_gets_no_turn() {
    let project = c_project();
    run(&project, "--gate no-such-checker", "").exits(2).says("cannot run at the start").says("no-such-checker");
    run(&project, "--gate 'sleep 600' --gate-timeout 200ms", "").exits(2).says("timed out");
    run(&project, "", "").exits(2).says("there is no rule");
    run(&project, "--gate true --prompt 'Fix it'", "").exits(2).says("the prompt must be a file");
    run(&project, "--gate true --max-iteration 3", "").exits(2).says("did you mean --max-iterations");
    project.sh("backpressure run --gate true").exits(2).says("name the agent's command");
    assert_eq!(calls(&project), 0);
}

#[test]
fn a_second_runner_is_refused_and_one_in_another_worktree_is_not() {
    let project = c_project();
    project.must("git worktree add -q ../second");
    let agent = format!(
        "backpressure run {GCC} -- true 2> ../same; echo $? >> ../same
        (cd ../second && backpressure run {GCC} -- sh -c 'echo > main.c'); echo $? > ../other
        echo > main.c"
    );
    run(&project, GCC, &agent).exits(0);
    assert!(
        project.read("../same").contains("already running in this work tree")
            && project.read("../same").ends_with("\n2\n")
    );
    assert_eq!(project.read("../other"), "0\n");
    assert_eq!(project.must("git for-each-ref refs/backpressure | wc -l").trim(), "4");
}
