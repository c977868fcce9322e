//! Each official client, in each era, calls every tool and drives a loop from red to complete.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{assert_has, command_rule, exists_rule};
use crate::support::{Project, tools};

const TEST: &str = "import unittest\nfrom cart import total\n\nclass Cart(unittest.TestCase):\n    \
    def test_total(self):\n        self.assertEqual(total([1, 2]), 3)\n";

#[test]
fn the_npm_client_with_a_handshake() {
    drive("node ../client.mjs handshake", "2025-11-25");
}

#[test]
fn the_npm_client_without_state() {
    drive("node ../client.mjs stateless", "2026-07-28");
}

#[test]
fn the_pypi_client_with_a_handshake() {
    drive("python ../client.py handshake", "2025-11-25");
}

#[test]
fn the_pypi_client_without_state() {
    drive("python ../client.py stateless", "2026-07-28");
}

fn drive(client: &str, revision: &str) {
    let project = Project::repository(&[
        ("backpressure.json", &json!({"rules": [command_rule("tests", "python -m unittest")]}).to_string()),
        ("cart.py", "def total(prices):\n    return 0\n"),
        ("test_cart.py", TEST),
        ("bad/a.js", "let x = ;\n"),
        ("bad/a.ts", "export const x: number = 'one';\n"),
        ("bad/a.py", "def f(:\n"),
        ("bad/a.php", "<?php\necho 1 +;\n"),
        ("PLAN.md", "- [ ] Add up the prices\n"),
    ]);
    let crash = project.sh("python -c 'import nowhere'").exits(1).stderr;
    let steps = steps(&crash);
    project.write("../client.mjs", include_str!("client.mjs")).write("../client.py", include_str!("client.py"));
    project.write("../steps.json", json!(steps).to_string());
    std::os::unix::fs::symlink(tools("node_modules"), project.outside("node_modules")).unwrap();

    let seen = project.sh(&format!("{client} ../steps.json")).exits(0).json();
    assert_eq!((&seen["revision"], &seen["server"]), (&json!(revision), &json!("backpressure")));
    let calls: Vec<&Value> = steps.iter().filter(|step| step["call"].is_string()).collect();
    let listed: BTreeSet<_> = seen["tools"].as_array().unwrap().iter().map(Value::as_str).collect();
    assert_eq!(listed, calls.iter().map(|step| step["call"].as_str()).collect());
    assert_eq!(seen["results"].as_array().unwrap().len(), calls.len());
    for (step, result) in calls.iter().zip(seen["results"].as_array().unwrap()) {
        for (pointer, wanted) in step["expect"].as_object().unwrap() {
            match wanted.as_str().filter(|_| pointer == "/refused") {
                Some(part) => assert_has(&result["refused"], part),
                None => assert_eq!(result.pointer(pointer), Some(wanted), "{} gave {result}", step["call"]),
            }
        }
    }
    assert_has(&seen["progress"], "\"tests\"");
    assert_eq!(project.sh("backpressure status --json").json()["state"], "done");
}

/// The client fills in `iterationId`.
fn steps(crash: &str) -> Vec<Value> {
    let call =
        |tool: &str, arguments: Value, expect: Value| json!({"call": tool, "arguments": arguments, "expect": expect});
    let fails = |file: &str, code: &str| json!({"/passed": false, "/records/0/file": file, "/records/0/code": code});
    let syntax = |kind: &str, code: &str| {
        let file = format!("bad/a.{kind}");
        call(&format!("syntax_check_{kind}"), json!({"file": file}), fails(&file, code))
    };
    let start = json!({
        "taskId": "cart", "maxIterations": 5, "completionPromises": ["<promise>SUMMED</promise>"],
        "validationRules": [exists_rule("NOTES.md")], "circuitBreakerThreshold": 2,
    });
    let complete = json!({"iterationId": "", "completionPromise": "summed", "workProductId": "cart.py"});
    vec![
        syntax("js", "JS_SYNTAX"),
        syntax("ts", "TS2322"),
        syntax("py", "PY_SYNTAX"),
        syntax("php", "PHP_PARSE"),
        call("syntax_check_py", json!({"file": "cart.py"}), json!({"/passed": true, "/records": []})),
        call("rebank_errors", json!({"language": "py", "raw_output": crash}), json!({"/errors": 1})),
        call("gate_md", json!({"file": "PLAN.md", "rules": "plan"}), fails("PLAN.md", "GATE_FAIL")),
        call("gate_git", json!({}), json!({"/passed": true})),
        call("iteration_status", json!({}), json!({"/state": "none"})),
        call("iteration_start", start, json!({"/iterationNumber": 1, "/maxIterations": 5, "/errors": 2})),
        call(
            "iteration_validate",
            json!({"iterationId": "", "agentOutput": "<promise>SUMMED</promise>"}),
            json!({"/completionSignal": "CONTINUE", "/validationPassed": false, "/results/0/passed": false}),
        ),
        call("iteration_complete", complete.clone(), json!({"/refused": "not complete"})),
        call(
            "iteration_next",
            json!({"iterationId": "", "validationResult": {"validationPassed": true}, "agentContext": {"plan": "sum"}}),
            json!({"/iterationNumber": 2, "/remainingIterations": 3}),
        ),
        json!({"write": "cart.py", "text": "def total(prices):\n    return sum(prices)\n"}),
        json!({"write": "NOTES.md", "text": "It adds up.\n"}),
        call("gate_git", json!({}), json!({"/passed": false, "/errors": 1})),
        call(
            "iteration_validate",
            json!({"iterationId": "", "agentOutput": "It adds up.\n<promise>SUMMED</promise>"}),
            json!({"/completionSignal": "COMPLETE", "/completionPromisesDetected": ["<promise>SUMMED</promise>"]}),
        ),
        call("iteration_complete", complete, json!({"/state": "done", "/totalIterations": 2, "/taskId": "cart"})),
        call("iteration_status", json!({"iterationId": ""}), json!({"/state": "done", "/errors": 0})),
    ]
}
