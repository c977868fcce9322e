//! Long calls: progress, cancellation, and the ways that a server ends.

use serde_json::{Value, json};

use super::server::{Server, request, tool_call, wait_until};
use super::{assert_has, command_rule, red_project};
use crate::support::Project;

/// While `../hold` exists, it waits, and leaves its process id beside it.
const HOLD: &str = "echo noise; test ! -e ../hold || echo $$ > ../pid; while test -e ../hold; do sleep 0.05; done";

struct Held {
    server: Server,
    project: Project,
    the_loop: Value,
}

impl Held {
    /// A server in the midst of a validation, whose id is 1.
    fn start(meta: Value) -> Held {
        let project = red_project(json!({"rules": [command_rule("quick", "true"), command_rule("slow", HOLD)]}));
        let mut server = Server::start(&project, &[]);
        let the_loop = server.open_loop(json!({}));
        project.write("../hold", "");
        server.send(request(
            1,
            "tools/call",
            json!({"name": "iteration_validate", "arguments": the_loop, "_meta": meta}),
        ));
        wait_until(|| project.has("../pid") && project.read("../pid").ends_with('\n'));
        Held { server, project, the_loop }
    }

    fn cancel(&mut self, id: u32) {
        self.server.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}));
    }
}

fn is_child_alive(project: &Project) -> bool {
    project.sh("kill -0 $(cat ../pid)").code == 0
}

fn validations(project: &Project) -> usize {
    project.must("backpressure log --json").lines().count() - 1
}

#[test]
fn progress_names_each_rule_and_rises_while_one_runs() {
    let Held { server, project, .. } = Held::start(json!({"progressToken": "p"}));
    let mut told: Vec<Value> = Vec::new();
    while told.iter().filter(|params| params["message"] == "slow").count() < 2 {
        told.push(server.read()["params"].take());
    }
    project.must("rm ../hold");
    let mut message = server.read();
    while message["method"] == "notifications/progress" {
        told.push(message["params"].take());
        message = server.read();
    }
    assert_eq!(message["result"]["structuredContent"]["validationPassed"], true);
    assert!(told.iter().any(|params| params["message"] == "quick"));
    assert!(told.iter().all(|params| params["progressToken"] == "p"));
    assert!(told.is_sorted_by(|a, b| a["progress"].as_u64() < b["progress"].as_u64()));
    assert_eq!(server.finish(), (vec![], Some(0)));
}

#[test]
fn other_calls_are_answered_meanwhile_and_steps_wait_their_turn() {
    let Held { mut server, project, the_loop } = Held::start(json!({}));
    server.send(tool_call(2, "iteration_next", &the_loop));
    assert_eq!(server.call("iteration_status", json!({}))["iteration"], 1);
    server.send(tool_call(1, "iteration_status", &json!({})));
    assert_eq!(server.read()["error"]["code"], -32600);
    project.must("rm ../hold");
    let numbered = |reply: Value| json!([reply["id"], reply["result"]["structuredContent"]["iterationNumber"]]);
    assert_eq!([server.read(), server.read()].map(numbered), [json!([1, 1]), json!([2, 2])]);
}

#[test]
fn cancellation_ends_the_child_and_nothing_more_is_sent() {
    let mut held = Held::start(json!({"progressToken": 5}));
    held.server.send(tool_call(2, "iteration_next", &held.the_loop));
    held.cancel(2);
    held.cancel(1);
    held.server.send(request(3, "ping", json!({})));
    let Held { mut server, project, the_loop } = held;
    let first_reply = std::iter::repeat_with(|| server.read()).find(|message| message["method"].is_null());
    assert_eq!(first_reply.unwrap()["id"], 3);
    assert_eq!(server.call("iteration_next", the_loop)["iterationNumber"], 2);
    assert!(!is_child_alive(&project));
    assert_eq!((server.finish(), validations(&project)), ((vec![], Some(0)), 0));
}

#[test]
fn a_batch_does_not_wait_for_a_cancelled_call() {
    let mut held = Held::start(json!({}));
    held.server.send(json!([tool_call(2, "iteration_next", &held.the_loop), request(3, "ping", json!({}))]));
    held.cancel(2);
    assert_eq!(held.server.read(), json!([{"jsonrpc": "2.0", "id": 3, "result": {}}]));
}

#[test]
fn the_end_of_stdin_ends_the_child() {
    let Held { server, project, .. } = Held::start(json!({}));
    let (lines, code) = server.finish();
    assert_has(lines.concat(), r#""the call was interrupted, so there is no verdict"}],"isError":true"#);
    assert_eq!((code, is_child_alive(&project), validations(&project)), (Some(0), false, 0));
}

#[test]
fn a_signal_ends_the_child_and_the_server() {
    let Held { mut server, project, .. } = Held::start(json!({}));
    project.must(&format!("kill -TERM {}", server.child.id()));
    // Stdin stays open, so only the signal can end it.
    while server.line().is_some() {}
    assert!(!server.child.wait().unwrap().success());
    assert_eq!((is_child_alive(&project), validations(&project)), (false, 0));
}
