//! What a human says to a loop, and what its agent may not.

use super::*;

#[test]
fn an_answer_reopens_the_parked_tasks_and_stays_in_the_prompts() {
    let project = shop(&plan(&["beta", "gamma"]));
    let agent = but_for_beta("grep -q 'use EUR' ../prompt.$n && work || ask");
    night(&project, "--on-done 'cat > ../done'", &agent).exits(3);
    assert!(!project.has("../done") && !prompt(&project, 2).contains("currency"));
    project.write("PLAN.md", project.read("PLAN.md") + "- [ ] delta\n");
    project.sh("backpressure resume --say ' '").exits(2).says("empty");
    project.sh("backpressure resume --say 'use EUR'").exits(0);
    assert_told(&project, 4, "You asked: Which currency?\nThe answer: use EUR");
    assert!(project.read("../done").contains("accepted: gamma; beta; delta"), "{}", project.read("../done"));
}

#[test]
fn without_a_plan_the_question_is_remembered_too() {
    let project = shop("");
    runner::run(&project, "--gate true", &format!("{VERBS}ask")).exits(3);
    project.sh("backpressure resume").exits(3);
    assert_told(&project, 2, "Which currency?");
    project.sh("backpressure resume --say EUR").exits(3);
    assert_told(&project, 3, "The answer: EUR");
}

#[test]
fn a_word_reaches_the_next_turn_and_a_pause_comes_after_this_one() {
    let project = shop(&plan(&["alpha", "beta", "gamma"]));
    runner::write_agent(&project, &format!("{VERBS}until [ -e ../told ]; do sleep 0.05; done; work"));
    let told = "backpressure say keep the '<old>' names && backpressure pause; touch ../told";
    let start = format!("backpressure run {NIGHT} --on-escalate 'touch ../called' -- ../agent");
    project
        .sh(&format!("{start} & until [ -e ../prompt.1 ]; do sleep 0.05; done; {told}; wait $!"))
        .exits(3)
        .says("paused");
    assert_eq!((calls(&project), project.has("../called")), (1, false));
    project.sh("backpressure pause").exits(2);
    project.sh("backpressure resume").exits(0);
    assert_told(&project, 2, "The human says: keep the <old> names");
    assert!(!prompt(&project, 3).contains("names"));
    project.sh("backpressure say more").exits(2).says("is done");
}

#[test]
fn the_humans_commands_refuse_the_loops_own_agent() {
    let project = shop(&plan(&["alpha"]));
    let commands = "for c in resume 'say x' pause cancel restore prune; do backpressure $c; env -u BACKPRESSURE_RUN backpressure $c; done";
    let elsewhere = "(cd $(mktemp -d -p ..) && backpressure start --gate true && backpressure cancel)";
    night(&project, "", &format!("{{ {commands}; }} 2> ../refusals; {elsewhere} && work")).exits(0);
    assert_eq!(project.read("../refusals").matches("is for a human").count(), 12);
}
