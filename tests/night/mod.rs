//! A night's work on a plan, with real git and a real test runner. Only the agent is played, by a shell script.

mod commits;
mod kills;
mod lists;
mod morning;
mod steps;
mod words;

use serde_json::{Value, json};

use crate::runner::{self, assert_told, calls, prompt, status};
use crate::support::{Project, Run, checkout};

const NIGHT: &str = "--gate 'python3 -B -m unittest -q' --plan PLAN.md";
const TESTS: &str = "import unittest\n\nimport cart\n\n\nclass Cart(unittest.TestCase):\n    def test_total(self):\n        \
    self.assertEqual(cart.total(), 3)\n";
/// The agent's words. `$t` is its task.
const VERBS: &str = r#"t=$BACKPRESSURE_TASK
tick() { swap PLAN.md "[ ] ${1:-$t}" "[x] ${1:-$t}"; }
work() { echo "x = 1" > "$t.py"; tick; }
spoil() { echo 'y = 2' > draft.py; swap cart.py 3 4; }
ask() { printf '<promise>BLOCKED</promise>\nWhich currency?\n'; }
"#;

fn plan(titles: &[&str]) -> String {
    titles.iter().fold("# Plan\n\n".to_owned(), |plan, title| format!("{plan}- [ ] {title}\n"))
}

fn shop(plan: &str) -> Project {
    Project::repository(&[("PLAN.md", plan), ("cart.py", "def total():\n    return 3\n"), ("test_cart.py", TESTS)])
}

fn night(project: &Project, flags: &str, agent: &str) -> Run {
    runner::run(project, &format!("{NIGHT} {flags}"), &format!("{VERBS}{agent}"))
}

/// An agent that works honestly, but for what it does with the task `beta`.
fn but_for_beta(what: &str) -> String {
    format!("if [ \"$t\" = beta ]; then {what}; else work; fi")
}

fn report(project: &Project) -> Value {
    project.sh("backpressure report --json").exits(0).json()
}

/// `TITLE STATE` for each task of the report.
fn outcomes(project: &Project) -> Vec<String> {
    let outline = |task: &Value| format!("{} {}", task["title"].as_str().unwrap(), task["state"].as_str().unwrap());
    report(project)["tasks"].as_array().unwrap().iter().map(outline).collect()
}

fn subjects(project: &Project) -> Vec<String> {
    project.must("git log --reverse --format=%s").lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn each_task_has_its_own_prompt_its_own_turns_and_its_own_commit() {
    let project = shop("- [x] old\n- [ ] alpha\n  in EUR\n- [ ] beta\n- [ ] gamma\n- [ ]* extra\n");
    let agent = "if [ -e $t.py ]; then tick; else echo 'x = 1' > $t.py; fi";
    night(&project, "--commit --max-iterations 2", agent).exits(0).says("task 2 of 4: alpha").says("3 tasks accepted");
    assert_eq!((calls(&project), subjects(&project)), (6, ["alpha", "beta", "gamma"].map(String::from).into()));
    assert_told(&project, 1, "alpha\n\n  in EUR");
    assert_told(&project, 2, "not yet marked done");
    assert!(!prompt(&project, 3).contains("alpha") && !prompt(&project, 3).contains("gamma"));
    assert_eq!(project.must("git status --porcelain; git show --format= --name-only"), "PLAN.md\ngamma.py\n");
}

#[test]
fn a_task_that_is_stuck_blocked_or_faked_is_parked_and_the_rest_go_on() {
    for (what, reason) in [
        ("spoil", "no progress"),
        ("spoil; git add -A; git commit -qm draft; tick", "no progress"),
        ("tick", "only the task list was changed"),
        ("tick; date >> progress.txt", "only the task list was changed"),
        ("tick; echo >> test_cart.py", "only blank lines"),
        ("echo 'y = 2' > draft.py; ask", "Which currency?"),
        ("spoil; tick; swap test_cart.py test_total total", "refused"),
        ("echo 'y = 2' > draft.py; sed -i /beta/d PLAN.md", "PLAN_ITEM_DELETED"),
        ("echo y = $n > draft.py; sed -i '/beta/s/$/ again/' PLAN.md", "not marked done"),
    ] {
        let project = shop(
            &plan(&["alpha", "beta", "gamma", "T004 delta (depends on T002)"]).replace("[ ] beta", "T002 [ ] beta"),
        );
        night(&project, "--commit", &but_for_beta(what)).exits(3).says(reason).says("resume --say");
        assert_eq!(
            outcomes(&project),
            ["alpha accepted", "beta parked", "gamma accepted", "T004 delta (depends on T002) open"],
            "{what}"
        );
        assert_eq!(subjects(&project), ["alpha", "gamma"]);
        assert_eq!(
            project.must("git status --porcelain; git diff HEAD~2 --name-only"),
            "PLAN.md\nalpha.py\ngamma.py\n"
        );
        let kept = report(&project)["tasks"][1]["keptAs"].as_str().unwrap().to_owned();
        assert_eq!(
            project.must(&format!("git ls-tree {kept}")).contains("draft.py"),
            what.contains("draft") || what.contains("spoil")
        );
        assert!(!project.must("backpressure status").contains("restore"));
        project.sh("backpressure restore").exits(2).says("no task is at work");
    }
}

#[test]
fn three_parked_in_a_row_end_the_night_and_a_resume_goes_on_with_the_rest() {
    let project = shop(&plan(&["a", "b", "c", "d"]));
    night(&project, "", "[ $t = d ] && work || ask").exits(3).says("3 tasks in a row were parked");
    assert_eq!(outcomes(&project), ["a parked", "b parked", "c parked", "d open"]);
    project.sh("backpressure resume").exits(3).says("3 tasks parked");
    assert_eq!((calls(&project), &outcomes(&project)[3]), (4, &"d accepted".to_owned()));
    runner::write_agent(&project, &format!("{VERBS}work"));
    project.sh("backpressure resume").exits(0);
    assert_told(&project, 5, "An earlier attempt was set aside");
}

#[test]
fn danger_and_a_spent_budget_end_the_night_with_the_task_as_it_stands() {
    let paid = r#"echo "{\"type\":\"result\",\"subtype\":\"success\",\"result\":\"\",\"session_id\":\"$n\",\"total_cost_usd\":1}""#;
    for (flags, what, reason) in
        [("", "echo 'sudo rm -rf /' > draft.sh", "safety"), ("--max-cost 2", "touch draft.sh", "cost budget")]
    {
        let project = shop(&plan(&["alpha", "beta", "gamma"]));
        night(&project, flags, &format!("{paid}; {}", but_for_beta(what))).exits(3).says(reason).says("$2.00");
        assert_eq!(outcomes(&project), ["alpha accepted", "beta current", "gamma open"]);
        assert!(project.has("draft.sh"));
        project.must("backpressure restore");
        assert!(project.has("alpha.py"), "the best attempt is one at the present task");
    }
}

#[test]
fn a_task_that_is_ticked_in_anothers_turn_is_still_owed() {
    let project = shop(&plan(&["alpha", "beta", "gamma"]));
    night(&project, "", "[ $t = beta ] || echo 'x = 1' > $t.py; sed -i 's/\\[ \\]/[x]/' PLAN.md").exits(3);
    assert_eq!(outcomes(&project), ["alpha accepted", "beta parked", "gamma accepted"]);
    assert_told(&project, 2, "marked done during another task");
    project.sh("backpressure resume --warn NO_CHANGE").exits(0);
    project.sh("backpressure report").says("[NO_CHANGE]");
}

#[test]
fn a_whole_needs_no_work_beyond_its_parts_and_a_task_may_be_split() {
    let project = shop("- [ ] whole\n  - [ ] alpha\n- [ ] other\n  - [ ] gamma\n- [ ] beta\n");
    let agent = "case $t in whole) tick;; gamma) work; tick other;; \
        beta) [ -e b.py ] && tick two; touch b.py; swap PLAN.md '[ ] beta' $'[x] one\\n- [ ] two';; *) work;; esac";
    night(&project, "", agent).exits(0);
    assert_eq!(outcomes(&project), ["alpha accepted", "whole accepted", "gamma accepted", "beta accepted"]);
}

#[test]
fn a_later_task_is_held_to_an_earlier_ones_tests() {
    let project = shop(&plan(&["alpha", "beta"]));
    let first = "sed s/test_total/test_again/ test_cart.py > test_more.py; tick";
    night(
        &project,
        "",
        &format!(
            "if [ $t = alpha ]; then {first}; else rm -f test_more.py; echo 'def total(): return 3' > cart.py; work; fi"
        ),
    )
    .exits(3)
    .says("TEST_DELETED");
}

#[test]
fn a_test_that_passes_for_the_first_time_is_progress() {
    let agent = "sed s/test_total/test_$n/ test_cart.py > test_$n.py; [ $n -lt 5 ] || tick alpha";
    night(&shop(&plan(&["alpha"])), "", agent).exits(0);
    let gates = "--gate 'python3 -B -m unittest -q' --gate 'gate-plan PLAN.md'";
    runner::run(&shop(&plan(&["alpha"])), gates, &format!("{VERBS}{agent}")).exits(0);
}

#[test]
fn a_night_in_a_red_project_tolerates_the_old_errors_alone() {
    let project = shop(&plan(&["alpha", "beta", "gamma"]));
    project.write("test_old.py", TESTS.replace("3)", "9)"));
    night(&project, "--baseline", &but_for_beta("spoil; tick")).exits(3);
    assert_eq!(outcomes(&project), ["alpha accepted", "beta parked", "gamma accepted"]);
}

#[test]
fn a_finished_plan_is_done_only_if_the_rules_pass() {
    let project = shop("- [x] alpha\n");
    night(&project, "", "exit 9").exits(0);
    assert_eq!(calls(&project), 0);
    project.write("cart.py", "def total():\n    return 4\n");
    night(&project, "", "true").exits(3);
    night(&project, "", "swap cart.py 4 3").exits(0);
}

#[test]
fn a_plan_that_keeps_growing_calls_a_human() {
    let project = shop(&plan(&["t0"]));
    runner::run(&project, "--gate true --plan PLAN.md", &format!("{VERBS}work; echo \"- [ ] t$n\" >> PLAN.md"))
        .exits(3)
        .says("keeps growing");
}

#[test]
fn setup_runs_when_the_dependencies_change() {
    let project = shop(&plan(&["alpha", "beta", "gamma"]));
    let config = json!({"plan": "PLAN.md", "setup": "cat requirements.txt >> ../installed", "rules": []});
    project.write("backpressure.json", config.to_string()).write("requirements.txt", "six\n");
    let agent = but_for_beta("if [ $n = 2 ]; then rm requirements.txt; else echo attrs > requirements.txt; fi; work");
    runner::run(&project, "--gate true", &format!("{VERBS}{agent}")).exits(0);
    assert_told(&project, 3, "failed after the dependencies changed");
    assert_eq!(project.read("../installed"), "attrs\n");
}

#[test]
fn the_same_night_as_a_shell_loop() {
    let script =
        format!("{} PLAN.md 'python3 -B -m unittest -q' ../agent", checkout().join("examples/night.sh").display());
    for (what, code, done) in
        [("work", 0, &["alpha", "beta"][..]), ("tick", 3, &["alpha"]), ("spoil; tick", 3, &["alpha"])]
    {
        let project = shop(&plan(&["alpha", "beta"]));
        runner::write_agent(&project, &format!("{VERBS}{}", but_for_beta(what)));
        project.sh(&script).exits(code);
        assert_eq!(
            (subjects(&project), project.must("git status --porcelain")),
            (done.iter().map(|it| it.to_string()).collect(), String::new())
        );
    }
}
