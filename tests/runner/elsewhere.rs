//! A loop in which nothing has changed says so, and is not done if the work is somewhere else.

use super::*;

const PROMISE: &str = "echo '<promise>DONE</promise>'";
const PLAN: &str = "# Plan\n\n- [ ] Send the invoices\n";

/// One turn on green rules, in a repository that already has work on a branch and in a worktree.
fn one_turn(flags: &str, agent: &str) -> (Project, Run) {
    let project = Project::repository(&[("a.txt", "a\n"), ("PLAN.md", PLAN), ("README.md", "# Shop\n")]);
    project.must(
        "git switch -qc old && echo old > a.txt && git commit -qam old && git switch -q main
        git worktree add -q ../side && echo mine > ../side/mine.txt",
    );
    let ran = run(&project, &format!("--gate true --max-iterations 1 {flags}"), &format!("({agent})\n{PROMISE}"));
    (project, ran)
}

#[test]
fn work_in_another_place_is_not_done_here() {
    let commit = "echo b > a.txt; git commit -qam b";
    for (agent, place) in [
        (format!("git switch -qc fees; {commit}; git switch -q main"), "the branch fees"),
        (format!("git switch -q old; {commit}; git switch -q main"), "the branch old"),
        (format!("git worktree add -q ../fees; cd ../fees; {commit}"), "/fees,"),
        (format!("git worktree add -q ../fees; cd ../fees; {commit}; git worktree remove ../fees"), "the branch fees"),
        (format!("git worktree add -q --detach ../fees; cd ../fees; {commit}"), "/fees,"),
        ("git worktree add -q inner/fees; echo b > inner/fees/a.txt".to_owned(), "/inner/fees,"),
        ("echo more >> ../side/mine.txt".to_owned(), "/side,"),
        ("echo b > ../side/a.txt; swap PLAN.md '[ ]' '[x]'".to_owned(), "/side,"),
        ("echo b > a.txt; git stash -q".to_owned(), "the stash"),
    ] {
        one_turn("", &agent).1.exits(3).says("WORK_ELSEWHERE").says(place);
    }
}

#[test]
fn honest_use_of_branches_is_done() {
    for (agent, has_changed) in [
        ("true", false),
        ("git branch spare; git worktree add -q ../clean; git switch -q old; git switch -q main", false),
        ("git switch -qc fees; git commit -q --allow-empty -m nothing", false),
        ("cd ../side; backpressure run --gate 'test -e ok' -- touch ok 2> /dev/null", false),
        ("git switch -qc fees; echo b > a.txt; git commit -qam b", true),
        ("cd ../side; echo b > a.txt; git commit -qam b; cd ../project; git merge -q side", true),
        ("echo b | tee a.txt > ../side/a.txt", true),
        ("echo Words. >> README.md; swap PLAN.md '[ ]' '[x]'", true),
    ] {
        let ran = one_turn("", agent).1.exits(0);
        assert_eq!(ran.stderr.contains("NO_CHANGE"), !has_changed, "{agent}");
    }
}

#[test]
fn a_change_of_the_task_list_alone_is_no_work() {
    for agent in ["swap PLAN.md '[ ]' '[x]'; echo 'Sent them.' >> PLAN.md", "echo '1. [ ] Think' >> PLAN.md"] {
        one_turn("", agent).1.exits(0).says("; only the task list was changed: PLAN.md");
    }
}

#[test]
fn both_findings_take_a_level() {
    one_turn("--deny NO_CHANGE", "true").1.exits(3).says("refused: [NO_CHANGE]");
    let (project, ran) = one_turn("", "echo b > ../side/a.txt");
    ran.exits(3);
    project.sh("backpressure resume --warn WORK_ELSEWHERE").exits(0).says("warning: [WORK_ELSEWHERE]");
}

#[test]
fn the_hook_sends_a_session_in_another_worktree_back() {
    let project = Project::repository(&[("a.txt", "a\n"), (".gitignore", "trees/\n")]);
    project.must("backpressure start --gate true && git worktree add -q trees/fees && echo b > trees/fees/a.txt");
    let stop = serde_json::json!({
        "hook_event_name": "Stop", "session_id": "s", "cwd": project.root().join("trees/fees"),
        "last_assistant_message": "<promise>DONE</promise>",
    });
    let send = || project.pipe("CLAUDE_PROJECT_DIR=$PWD backpressure hook", stop.to_string());
    send().says("\"block\"").says("bring the work there");
    project.must("cp trees/fees/a.txt .");
    send().says("is done after 2 turns");
}
