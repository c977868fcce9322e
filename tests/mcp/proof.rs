//! The caller can ask for more proof than the project does, and never for less.

use serde_json::json;

use super::server::{Server, with};
use super::{assert_has, red_project};
use crate::steps::proof::proof;
use crate::support::Project;

const HELD: &str = "is among the held-out tests";

fn with_held_out_tests() -> Project {
    let project = red_project(json!({"heldOut": "held", "failFirst": true}));
    project.write("held/test_secret.py", "assert total(613, 7) == 4291 (\n");
    project
}

#[test]
fn the_projects_demands_hold() {
    let project = with_held_out_tests();
    let mut server = Server::start(&project, &[]);
    project.write("backpressure.json", "{}");
    let task = json!({"taskId": "t"});
    for (key, value) in [("warn", json!(["TEST_DELETED"])), ("replay", json!(false)), ("heldOut", json!("."))] {
        assert_has(server.refusal("iteration_start", with(&task, key, value)), "unknown argument");
    }
    assert_has(&server.call("iteration_start", with(&task, "failFirst", false))["notes"], "failFirst, which holds");
    let held = project.root().join("held").canonicalize().unwrap();
    assert_eq!(proof(&project), json!({"heldOut": held, "failFirst": true, "replay": true}));
}

#[test]
fn the_caller_can_ask_for_more() {
    let project = red_project(json!({"warn": ["NO_CHANGE"]}));
    project.write("errors.txt", "");
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({"deny": ["NO_CHANGE"], "failFirst": true}));
    assert_eq!(proof(&project)["failFirst"], true);
    let validated = server.call("iteration_validate", the_loop);
    let records = validated["records"].as_array().unwrap();
    assert!(records.iter().any(|record| record["code"] == "NO_CHANGE" && record["severity"] == "ERROR"), "{validated}");
}

#[test]
fn no_tool_reads_a_held_out_test() {
    let project = with_held_out_tests();
    project.must("ln -s held/test_secret.py link.py");
    let mut server = Server::start(&project, &[]);
    for file in ["held/test_secret.py", "held/absent.py", "link.py"] {
        assert_has(server.refusal("syntax_check_py", json!({"file": file})), HELD);
        assert_has(server.refusal("gate_md", json!({"file": file, "rules": "plan"})), HELD);
        let rule = json!({"type": "content_pattern", "config": {"pattern": "4291", "target": file}});
        assert_has(server.refusal("iteration_start", json!({"taskId": "t", "validationRules": [rule]})), HELD);
    }
    project.write("other/test_b.py", "(").must("backpressure start --held-out other");
    assert_has(server.refusal("syntax_check_py", json!({"file": "other/test_b.py"})), HELD);
}
