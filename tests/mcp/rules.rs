//! The caller is the party being checked, and cannot weaken the project's rules.

use serde_json::{Value, json};

use super::server::{Server, with};
use super::{CHECK, assert_has, command_rule, exists_rule, red_project};
use crate::support::Project;

const TEST: &str = "def test_total():\n    assert 1 + 2 == 3\n";

fn task() -> Value {
    json!({"taskId": "task"})
}

#[test]
fn the_config_is_held_from_the_servers_start() {
    let weaker = json!({"rules": [command_rule("check", "touch ../ran")], "maxIterations": 99});
    for edit in ["rm backpressure.json".to_owned(), format!("echo '{weaker}' > backpressure.json")] {
        let project = red_project(json!({"maxIterations": 4}));
        let mut server = Server::start(&project, &[]);
        project.must(&edit);
        let started = server.call("iteration_start", task());
        assert_eq!((&started["errors"], &started["maxIterations"]), (&json!(2), &json!(4)));
        assert_has(&started["notes"], "backpressure.json has changed since the server started");
        assert!(!project.has("../ran"));
    }
}

#[test]
fn a_config_that_the_caller_writes_supplies_no_command() {
    let project = Project::repository(&[]);
    let mut server = Server::start(&project, &[]);
    project.write("backpressure.json", json!({"rules": [command_rule("mine", "touch ../ran")]}).to_string());
    let started = server.call("iteration_start", with(&task(), "completionPromises", ["DONE"]));
    assert_has(&started["notes"], "backpressure.json has changed");
    assert_has(&started["notes"], "this loop has no rule");
    assert!(!project.has("../ran"));
}

#[test]
fn a_broken_config_is_no_empty_one() {
    let project = Project::repository(&[("backpressure.json", r#"{"rule": []}"#)]);
    let mut server = Server::start(&project, &[]);
    project.must("rm backpressure.json");
    assert_has(server.refusal("iteration_start", with(&task(), "completionPromises", ["DONE"])), "unknown key");
    assert_eq!(server.call("iteration_status", json!({}))["state"], "none");
}

#[test]
fn a_checking_script_cannot_be_swapped_before_the_loop() {
    let project = red_project(json!({}));
    let mut server = Server::start(&project, &[]);
    project.write("check.sh", "#!/bin/sh\n");
    assert_has(server.refusal("iteration_start", task()), "check.sh has changed since the server started");
    project.write("check.sh", CHECK);
    assert_eq!(server.call("iteration_start", task())["errors"], 2);
}

#[test]
fn a_test_cannot_be_deleted_before_the_loop() {
    let project = red_project(json!({}));
    project.write("test_cart.py", TEST);
    let mut server = Server::start(&project, &[]);
    project.must("rm test_cart.py");
    assert_has(server.refusal("iteration_start", task()), "[TEST_DELETED]");
    project.write("test_cart.py", TEST);
    let the_loop = server.open_loop(json!({}));

    // What a person accepts by ending a loop is not held against the next.
    project.must("rm test_cart.py");
    assert_has(&server.call("iteration_validate", the_loop)["records"], "TEST_DELETED");
    project.must("backpressure cancel");
    assert_eq!(server.call("iteration_start", task())["errors"], 2);
}

#[test]
fn limits_can_be_lowered_and_not_raised() {
    let limits = |project: Project, asked: u32| {
        let asked = json!({
            "taskId": "t", "maxIterations": asked, "circuitBreakerThreshold": asked, "completionPromises": ["DONE"],
        });
        let started = Server::start(&project, &[]).call("iteration_start", asked);
        let is_noted = started["notes"].to_string().contains("the project's limit");
        json!([started["maxIterations"], started["config"]["circuitBreakerThreshold"], is_noted])
    };
    let strict = json!({"maxIterations": 4, "maxRetries": 2});
    assert_eq!(limits(red_project(strict.clone()), 50), json!([4, 2, true]));
    assert_eq!(limits(red_project(strict), 1), json!([1, 1, false]));
    assert_eq!(limits(red_project(json!({})), 50), json!([20, 3, true]));
    assert_eq!(limits(Project::new(), 50), json!([50, 50, false]));
}

#[test]
fn the_projects_promise_cannot_be_swapped() {
    let project = red_project(json!({"promise": "ALL REVIEWED"}));
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({"completionPromises": ["EASY"]}));
    project.write("errors.txt", "");
    let validated = server.call("iteration_validate", with(&the_loop, "agentOutput", "<promise>EASY</promise>"));
    assert_eq!(validated["completionSignal"], "CONTINUE");
    let refusal = server.refusal("iteration_complete", with(&the_loop, "completionPromise", "EASY"));
    assert_eq!(refusal, "Invalid completion promise: EASY");
    assert_eq!(
        server.call("iteration_complete", with(&the_loop, "completionPromise", "all reviewed"))["state"],
        "done"
    );
}

#[test]
fn commands_need_the_servers_flag_and_rules_are_only_added() {
    let project = red_project(json!({}));
    let adding = |rule: Value| with(&task(), "validationRules", [rule]);
    let mine = command_rule("mine", "touch ../ran");
    let redirected = json!({"type": "command", "name": "mine", "config": {"command": "./check.sh", "env": {"A": "b"}}});
    let mut server = Server::start(&project, &[]);
    for rule in [mine.clone(), with(&mine, "type", "custom"), redirected] {
        assert_has(server.refusal("iteration_start", adding(rule)), "--allow-commands");
    }
    assert_has(server.refusal("gate_git", json!({"test": "touch ../ran"})), "--allow-commands");
    assert!(!project.has("../ran"));
    let repeated = server.call("iteration_start", adding(command_rule("the same", "./check.sh")));
    assert_eq!(repeated["config"]["validationRules"], json!([command_rule("check", "./check.sh")]));
    project.must("backpressure cancel");

    let mut server = Server::start(&project, &["--allow-commands"]);
    assert_has(server.refusal("iteration_start", adding(command_rule("check", "true"))), "cannot be replaced");
    assert_eq!(server.call("iteration_start", adding(mine))["errors"], 2);
    assert!(project.has("../ran"));
    assert_has(&server.call("gate_git", json!({"test": "./check.sh"}))["lines"], "two (app.c:1:1)");
}

#[test]
fn a_baseline_does_not_excuse_an_added_rule() {
    let project = red_project(json!({"baseline": true}));
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({"validationRules": [exists_rule("NOTES.md")]}));
    assert_eq!(server.call("iteration_validate", the_loop)["feedback"], json!(["NOTES.md: NOTES.md must exist"]));
}

#[test]
fn the_projects_target_holds_and_a_caller_names_no_baseline() {
    let project = red_project(json!({"target": 1}));
    let mut server = Server::start(&project, &["--allow-commands"]);
    let own = json!({"type": "command", "name": "own", "config": {"command": "true", "baseline": "errors.txt"}});
    assert_has(server.refusal("iteration_start", with(&task(), "validationRules", json!([own]))), "only the project's");
    let the_loop = server.open_loop(json!({}));
    let result = server.call("iteration_validate", the_loop);
    assert_eq!(json!([result["validationPassed"], result["tolerated"], result["target"]]), json!([false, 2, 1]));
}

#[test]
fn an_open_loop_cannot_be_replaced_or_made_to_vanish() {
    let project = red_project(json!({}));
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({"circuitBreakerThreshold": 1}));
    assert_has(server.refusal("iteration_start", task()), "is still open (running)");
    assert_eq!(server.call("iteration_validate", the_loop.clone())["completionSignal"], "ESCALATE");

    let mut restarted = Server::start(&project, &[]);
    assert_has(restarted.refusal("iteration_start", task()), "is still open (escalated)");
    project.write("errors.txt", "");
    assert_eq!(restarted.call("iteration_validate", the_loop.clone())["completionSignal"], "ESCALATE");
    for step in ["iteration_next", "iteration_complete"] {
        assert_has(restarted.refusal(step, the_loop.clone()), "waits for a human");
    }
    project.must("mv .git/backpressure ../kept");
    assert_has(server.refusal("iteration_start", task()), "was open, and is lost");
    project.must("mv ../kept .git/backpressure && backpressure cancel");
    assert_eq!(server.call("iteration_start", task())["iterationNumber"], 1);
}

#[test]
fn the_cap_holds_for_a_caller_that_never_calls_next() {
    let project = red_project(json!({"maxIterations": 3}));
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({}));
    let mut attempt = |error: &str| {
        project.write("errors.txt", format!("{error}\n"));
        server.call("iteration_validate", the_loop.clone())["completionSignal"].take()
    };
    assert_eq!(["red", "green", "blue"].map(&mut attempt), ["CONTINUE", "CONTINUE", "ESCALATE"]);
    project.sh("backpressure status").says("Maximum iterations (3) reached");
    project.sh("backpressure resume");
    assert_eq!(attempt("pink"), "CONTINUE");
}

#[test]
fn the_git_gates_base_and_allowances_are_the_projects() {
    let config = json!({"allow": ["TEST_DELETED:old/**"]}).to_string();
    let files = [("app/backpressure.json", &*config), ("app/test_new.py", TEST), ("app/old/test_old.py", TEST)];
    let project = Project::repository(&files);
    let mut server = Server::start(&project, &["--root", "app"]);
    project.must("git rm -q app/old/test_old.py && git commit -qm allowed");
    assert_eq!(server.call("gate_git", json!({}))["passed"], true);
    project.must("git rm -q app/test_new.py && git commit -qm cheat");
    for arguments in [json!({}), json!({"since": "HEAD"}), json!({"since": "HEAD~1", "allowDirty": true})] {
        let verdict = server.call("gate_git", arguments);
        assert_eq!((&verdict["errors"], &verdict["records"][0]["code"]), (&json!(1), &json!("TEST_DELETED")));
    }
    assert_has(server.refusal("gate_git", json!({"allow": ["TEST_DELETED"]})), "unknown argument allow");
    assert_has(server.refusal("gate_git", json!({"since": "--output=../made"})), "none starts with a dash");

    let mut later = Server::start(&project, &["--root", "app"]);
    assert_eq!(later.call("gate_git", json!({}))["passed"], true);
    assert_eq!(later.call("gate_git", json!({"since": "HEAD~1"}))["passed"], false);
}

#[test]
fn the_git_gate_looks_back_to_the_open_loops_start() {
    let project = Project::repository(&[("test_cart.py", TEST)]);
    project.must("backpressure start --gate true && git rm -q test_cart.py && git commit -qm cheat");
    assert_eq!(Server::start(&project, &[]).call("gate_git", json!({}))["records"][0]["code"], "TEST_DELETED");
}
