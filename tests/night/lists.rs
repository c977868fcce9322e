//! Plans in other formats and places, plans that get lost, and task lists in a loop that has no plan.

use super::*;

#[test]
fn a_story_comes_with_its_criteria() {
    let story = |n| json!({"id": format!("US-{n}"), "title": format!("story{n}"), "acceptanceCriteria": [format!("sign {n}")], "passes": false});
    let project = Project::repository(&[("prd.json", &format!("{:#}", json!({"userStories": [story(1), story(2)]})))]);
    runner::run(&project, "--gate true --plan prd.json", "touch $BACKPRESSURE_TASK; swap prd.json false true").exits(0);
    assert_told(&project, 2, "- sign 2");
}

#[test]
fn a_plan_that_cannot_be_read_at_the_start_is_refused() {
    let project = shop("# Plan\n");
    night(&project, "", "").exits(2).says("PLAN.md has no task");
    runner::run(&project, "--gate true --plan absent.md", "").exits(2).says("absent.md");
    project.sh("backpressure status").exits(2).says("no loop");
}

#[test]
fn a_plan_that_is_lost_in_mid_run_is_never_done_and_comes_back() {
    for is_ignored in [false, true] {
        for loss in ["rm -f PLAN.md", ": > PLAN.md", "printf 'a\\0b' > PLAN.md", "echo '- [x] alpha' > PLAN.md"] {
            let project = shop(&plan(&["alpha", "beta"]));
            is_ignored.then(|| {
                project.must("git rm -q --cached PLAN.md; echo PLAN.md > .gitignore; git add -A; git commit -qm ignore")
            });
            let cause = if loss.contains("[x]") { "was deleted" } else { "the plan is lost" };
            night(&project, "--max-iterations 1", &but_for_beta(&format!("touch beta.py; {loss}")))
                .exits(3)
                .says(cause);
            assert_eq!(project.read("PLAN.md"), plan(&["alpha", "beta"]).replacen("[ ]", "[x]", 1), "{loss}");
        }
    }
}

#[test]
fn a_plan_that_a_human_spoils_between_tasks_stops_the_resume() {
    let project = shop(&plan(&["beta"]));
    night(&project, "", "ask").exits(3);
    project.sh("mv PLAN.md ..; backpressure resume").exits(2).says("PLAN.md");
    project.sh("sed 's/\\[ \\]/[x]/' ../PLAN.md > PLAN.md; backpressure resume").exits(0);
    assert_eq!(calls(&project), 1);
}

#[test]
fn a_rule_that_gates_the_same_plan_holds_no_task_up() {
    night(&shop(&plan(&["alpha", "beta"])), "--gate 'gate-md --rules plan PLAN.md'", "work").exits(0);
}

#[test]
fn init_finds_a_plan_with_open_tasks() {
    let project = Project::with(&[
        ("Makefile", "test:\n\ttrue\n"),
        ("PLAN.md", "- [x] a\n"),
        ("specs/001-cart/tasks.md", "- [ ] b\n"),
    ]);
    project.sh("backpressure init").exits(0).says("specs/001-cart/tasks.md, with 1 open task");
    assert_eq!(project.must("jq -r .plan backpressure.json"), "specs/001-cart/tasks.md\n");
    runner::run(&project, "--no-plan", "echo '<promise>DONE</promise>'").exits(0);
}

#[test]
fn a_task_may_be_cleared_away_once_it_was_ticked() {
    for (first, code) in [("tick alpha", 0), ("true", 3)] {
        let project = shop(&plan(&["alpha"]));
        let agent = format!(
            "{VERBS}if [ $n = 1 ]; then touch a.py; {first}; git commit -qam 1; else sed -i /alpha/d PLAN.md; echo '<promise>DONE</promise>'; fi"
        );
        runner::run(&project, "--gate true --max-iterations 2", &agent).exits(code);
        project.sh("gate-git --allow-dirty --since $(git rev-list --max-parents=0 HEAD)").exits(code.min(1));
        project
            .sh("gate-tests --since $(git rev-list --max-parents=0 HEAD) -- python3 -B -m unittest")
            .exits(code.min(1));
    }
}

#[test]
fn rewording_a_task_is_no_progress() {
    let project = Project::new();
    let step = |plan: &str| {
        let report = project.write("a.md", plan).sh("gate-plan a.md | delta --state state").json();
        json!([report["trend"], report["fixed"], report["new"], report["progress"]])
    };
    step("- [ ] Send the invoices\n- [ ] Book payments\n");
    assert_eq!(step("- [ ] Send the invoices (try 2)\n- [ ] Book payments\n"), json!(["stuck", 0, 0, false]));
    assert_eq!(
        step("- [ ] Send all invoices (try 3)\n- [x] Book payments\n- [ ] Close the month\n"),
        json!(["changed", 1, 1, true])
    );
}
