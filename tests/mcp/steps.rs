//! The loop's steps, as a caller meets them.

use serde_json::json;

use super::server::{Server, with};
use super::{assert_has, exists_rule, red_project};

#[test]
fn completion_needs_the_tree_as_it_is_now_and_next_stops_at_the_cap() {
    let project = red_project(json!({}));
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({"maxIterations": 2}));
    project.write("errors.txt", "");
    assert_eq!(server.call("iteration_validate", the_loop.clone())["completionSignal"], "COMPLETE");
    project.write("errors.txt", "back\n");
    assert_has(server.refusal("iteration_complete", the_loop.clone()), "not complete: the rules fail with 1 error");
    let deep = (0..120).fold(json!({}), |inner, _| json!({"a": inner}));
    assert_eq!(server.call("iteration_next", with(&the_loop, "agentContext", deep))["remainingIterations"], 0);
    assert_eq!(server.refusal("iteration_next", the_loop), "Maximum iterations (2) reached");
}

#[test]
fn a_blocked_agent_stops_the_loop_for_a_human() {
    let project = red_project(json!({"onEscalate": "echo called; touch ../called"}));
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({}));
    let said = "<promise>BLOCKED</promise> I need the API key.";
    assert_eq!(server.call("iteration_validate", with(&the_loop, "agentOutput", said))["completionSignal"], "BLOCKED");
    assert_eq!(server.call("iteration_status", json!({})), project.sh("backpressure status --json").json());
    assert!(project.has("../called"));
}

#[test]
fn phases_are_completed_one_by_one_and_added_rules_hold_in_each() {
    let phases = json!([{"name": "mend", "promise": "MENDED"}, {"name": "tell", "rules": [exists_rule("NEWS.md")]}]);
    let project = red_project(json!({"phases": phases}));
    let mut server = Server::start(&project, &[]);
    let mine = with(&exists_rule("mine"), "name", "mine");
    let the_loop = server.open_loop(json!({"completionPromises": ["TOLD"], "validationRules": [mine]}));
    let promising = |promise: &str| with(&the_loop, "completionPromise", promise);
    project.write("errors.txt", "").write("mine", "");
    assert_has(server.refusal("iteration_complete", promising("TOLD")), "Invalid completion promise");
    let first = server.call("iteration_complete", promising("MENDED"));
    assert_eq!(json!([first["state"], first["phase"], first["completedAt"]]), json!(["running", "tell", null]));
    project.must("mv mine NEWS.md");
    assert_has(server.refusal("iteration_complete", promising("TOLD")), "mine must exist");
    project.write("mine", "");
    assert_eq!(server.call("iteration_complete", promising("TOLD"))["state"], "done");
}

#[test]
fn a_loop_that_a_person_started_is_driven_from_a_subfolder() {
    let project = red_project(json!({}));
    project.write("src/a.txt", "").must("backpressure start --gate 'test -e made'");
    let mut server = Server::start(&project, &["--root", "src"]);
    let the_loop = json!({"iterationId": server.call("iteration_status", json!({}))["id"]});
    assert_eq!(server.call("iteration_validate", the_loop.clone())["report"]["errors"], 3);
    project.write("errors.txt", "").write("made", "");
    assert_eq!(server.call("iteration_complete", the_loop)["state"], "done");
}
