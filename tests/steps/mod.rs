//! `backpressure start`, `validate`, `next` and `complete`; the rules that they run; `init` and `check`.

mod baselines;
mod config;
mod coverage;
mod long;
pub mod proof;
mod rules;

use serde_json::{Value, json};

use crate::runner::{GCC, assert_status, c_project};
use crate::support::{Project, Run};

/// Runs `check` with these rules as the project's config.
fn check(project: &Project, rules: Value) -> Run {
    project.write("backpressure.json", json!({ "rules": rules }).to_string()).sh("backpressure check")
}

fn validate(project: &Project, agent_text: &str) -> Run {
    project.pipe("backpressure validate --agent-output -", agent_text)
}

#[test]
fn the_steps_take_a_loop_from_red_to_complete() {
    let project = c_project();
    let start =
        format!("backpressure start {GCC} --task-id T-1 --max-iterations 3 --promise '<promise>SHIP</promise>'");
    let started = project.sh(&start).exits(0).json();
    let id = started["iterationId"].as_str().unwrap();
    assert_eq!(
        [&started["taskId"], &started["iterationNumber"], &started["maxIterations"]],
        [&json!("T-1"), &json!(1), &json!(3)]
    );
    assert_eq!(started["config"]["completionPromises"], json!(["<promise>SHIP</promise>"]));

    let red = validate(&project, "<promise>ship</promise>").exits(1).json();
    assert_eq!((&red["validationPassed"], &red["completionSignal"]), (&json!(false), &json!("CONTINUE")));
    assert_eq!(red["completionPromisesDetected"], json!(["<promise>SHIP</promise>"]));
    assert_eq!(red["results"][0]["passed"], false);
    assert_eq!(red["feedback"].as_array().unwrap().len(), 3);
    project.sh("backpressure complete --promise SHIP").exits(1).says("the rules fail with 3 errors");

    let next = project.sh(&format!("backpressure next {id}")).exits(0).json();
    assert_eq!(next, json!({"iterationId": id, "iterationNumber": 2, "remainingIterations": 1}));
    project.write("main.c", "int x;\n");
    assert_eq!(validate(&project, "Nearly.").exits(1).json()["validationPassed"], true);
    assert_eq!(validate(&project, "<promise>SHIP</promise>").exits(0).json()["completionSignal"], "COMPLETE");
    project.sh("backpressure complete --promise OTHER").exits(1).says("Invalid completion promise: OTHER");
    let completed = project.sh("backpressure complete --promise ship").exits(0).json();
    assert_eq!((&completed["totalIterations"], completed["completedAt"].is_string()), (&json!(2), true));
    assert_status(&project, "done", 2);
    validate(&project, "").exits(2).says("already done");
}

#[test]
fn complete_judges_the_tree_as_it_is_now() {
    let project = c_project();
    project.must(&format!("backpressure start {GCC} && echo > main.c && backpressure validate"));
    project.sh("git checkout -q main.c && backpressure complete").exits(1);
    assert_status(&project, "running", 1);
}

#[test]
fn the_circuit_breaker_holds_until_a_human_resumes() {
    let project = c_project();
    project.must(&format!("backpressure start {GCC}"));
    let signals = [1, 1, 3].map(|exit| validate(&project, "").exits(exit).json()["completionSignal"].take());
    assert_eq!(signals, ["CONTINUE", "CONTINUE", "ESCALATE"]);
    project.write("main.c", "");
    assert_eq!(validate(&project, "").exits(3).json()["validationPassed"], false);
    project.sh("backpressure next").exits(3).says("waits for a human");
    project.sh("backpressure complete").exits(3);
    project.sh("backpressure resume && backpressure complete").exits(0);
}

#[test]
fn blocked_is_a_signal_of_its_own_and_never_completes() {
    let project = Project::repository(&[]);
    project.must("backpressure start --gate true --promise DONE --promise BLOCKED");
    project.sh("backpressure complete --promise BLOCKED").exits(1).says("Invalid completion promise: BLOCKED");
    project.sh("backpressure complete").exits(1);
    assert_eq!(validate(&project, "<promise>BLOCKED</promise> no key").exits(3).json()["completionSignal"], "BLOCKED");
}

#[test]
fn errors_keep_their_wording_and_travel_on_stdout() {
    let project = c_project();
    let error = |command: &str, exit| project.sh(&format!("backpressure {command}")).exits(exit).json()["error"].take();
    assert_eq!(error("validate --id ../x", 2), "Iteration checkpoint not found: ../x");
    project.must(&format!("backpressure start {GCC} --max-iterations 2 && backpressure next"));
    assert_eq!(error("next", 3), "Maximum iterations (2) reached");
    project.must("mkdir .git/backpressure/loops/7-abc");
    assert_eq!(error("next 7-abc", 2), "Checkpoint 7-abc is not an iteration checkpoint");
    assert!(error("start --gate true", 2).as_str().unwrap().contains("is still open"));
    assert!(error("validate --agent-outptu x", 2).as_str().unwrap().contains("did you mean --agent-output"));
}

#[test]
fn a_rule_that_cannot_run_is_exit_two_and_no_pass() {
    let project = Project::repository(&[("tool", "#!/bin/sh\nexit 1\n")]);
    project.must("backpressure start --gate ./tool && rm tool");
    let blind = validate(&project, "").exits(2).json();
    assert_eq!((&blind["validationPassed"], &blind["report"]["trend"]), (&json!(false), &json!("blind")));
}

#[test]
fn complete_closes_one_phase_and_opens_the_next() {
    let needs = |file: &str| json!({"name": file, "rules": [{"type": "file_existence", "config": {"paths": [file]}}]});
    let project =
        Project::repository(&[("backpressure.json", &json!({"phases": [needs("a"), needs("b")]}).to_string())]);
    let first = project.sh("backpressure start > /dev/null && touch a && backpressure complete").exits(0).json();
    assert_eq!(
        [&first["state"], &first["phase"], &first["completedAt"]],
        [&json!("running"), &json!("b"), &Value::Null]
    );
    project.sh("backpressure check --phase a").exits(0);
    project.sh("backpressure complete").exits(1).says("b must exist");
    assert_eq!(project.sh("touch b && backpressure complete").exits(0).json()["state"], "done");
}

#[test]
fn a_pattern_is_matched_against_the_agents_final_text() {
    let rule = json!({"type": "content_pattern", "name": "summary", "config": {"pattern": "^summary:", "flags": "im"}});
    let project = Project::repository(&[("backpressure.json", &json!({"rules": [rule]}).to_string())]);
    project.must("backpressure start");
    validate(&project, "Hello").exits(1).says("must match /^summary:/");
    validate(&project, "Hello\r\nSummary: all well\r\n").exits(0);
    project.sh("backpressure complete").exits(0);
}

#[test]
fn each_validation_counts_toward_the_cap_with_or_without_a_next() {
    for between in [["true", "true"], ["backpressure next", "true"], ["true", "backpressure next"]] {
        let project = Project::repository(&[("main.c", &(1..9).map(|n| format!("#error e{n}\n")).collect::<String>())]);
        let attempt = || project.sh("sed -i 1d main.c; backpressure validate");
        project.must(&format!("backpressure start {GCC} --max-iterations 3"));
        for step in between {
            attempt().exits(1);
            project.must(step);
        }
        attempt().exits(3).says("Maximum iterations (3) reached");
        project.must("backpressure resume --max-iterations 2");
        attempt().exits(1);
        assert_eq!(project.sh("backpressure next").exits(0).json()["remainingIterations"], 0);
        attempt().exits(3).says("Maximum iterations (5) reached");
    }
}
