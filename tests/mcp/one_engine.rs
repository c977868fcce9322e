//! One scenario through the pipe, the runner, the hook and MCP gives the same records and decisions.

use serde_json::{Value, json};

use super::command_rule;
use super::server::Server;
use crate::support::Project;

const GATE: &str = "python -m unittest";
const TESTS: &str = "import unittest\nfrom cart import count, total\n\nclass Cart(unittest.TestCase):\n    \
    def test_count(self):\n        self.assertEqual(count([1, 2]), 2)\n\n    \
    def test_total(self):\n        self.assertEqual(total([1, 2]), 3)\n";

const WRONG: &str = "def count(prices):\n    return 0\n\ndef total(prices):\n    return 0\n";
const HALF: &str = "def count(prices):\n    return len(prices)\n\ndef total(prices):\n    return 0\n";
const BROKEN: &str = "def count(prices):\n    return len(prices)\n\ndef total(prices):\n    return sum(prices\n";
const RIGHT: &str = "def count(prices):\n    return len(prices)\n\ndef total(prices):\n    return sum(prices)\n";

/// Takes the next turn.
const AGENT: &str = "#!/bin/sh\necho >> ../turns\nturn=$(($(wc -l < ../turns)))\ncp ../turn-$turn.py cart.py\n";

#[test]
fn work_that_gets_done() {
    let decisions = decisions_of_all(&[HALF, BROKEN, RIGHT]);
    assert_eq!(decisions, ["first fix", "improving fix", "regressing fix", "clean done"]);
}

#[test]
fn work_that_gets_stuck() {
    let decisions = decisions_of_all(&[HALF, WRONG, HALF, HALF]);
    assert_eq!(decisions, ["first fix", "improving fix", "oscillating fix", "oscillating fix", "stuck escalate"]);
}

/// Each validation's trend and route, on which the four agree as they do on all else.
fn decisions_of_all(turns: &[&str]) -> Vec<String> {
    let expected = through_the_pipe(&project(turns), turns.len());
    let routes: Vec<&str> = expected[1..].iter().map(|step| step["route"].as_str().unwrap()).collect();
    let drivers = [("runner", by_runner as fn(&Project, &[&str])), ("hook", by_hook), ("mcp", by_mcp)];
    for (name, drive) in drivers {
        let project = project(turns);
        drive(&project, &routes);
        assert_eq!(from_the_journal(&project), expected, "the {name} and the pipe differ");
    }
    expected.iter().map(|step| format!("{} {}", step["report"]["trend"], step["route"]).replace('"', "")).collect()
}

fn project(turns: &[&str]) -> Project {
    let config = json!({"rules": [command_rule("tests", GATE)]}).to_string();
    let project = Project::repository(&[("backpressure.json", &config), ("cart.py", WRONG), ("test_cart.py", TESTS)]);
    for (turn, source) in turns.iter().enumerate() {
        project.write(&format!("../turn-{}.py", turn + 1), source);
    }
    project.write("../agent", AGENT);
    project
}

fn through_the_pipe(project: &Project, turns: usize) -> Vec<Value> {
    let pipe = format!(
        "rebank -- {GATE} | tee ../records | delta --state ../delta | tee ../report | backoff --state ../retry"
    );
    let attempt = |turn: usize| {
        if turn > 0 {
            project.must("../agent");
        }
        let decision = project.sh(&pipe).json();
        // The loop has no route of its own for syntax errors: it puts them first in the brief.
        let route = decision["route"].as_str().unwrap().trim_end_matches("_syntax");
        let (records, report) = (project.sh("cat ../records").records(), project.sh("cat ../report").json());
        json!({"records": records, "report": report, "route": route, "retries": decision["count"]})
    };
    (0..=turns).map(attempt).collect()
}

fn by_runner(project: &Project, routes: &[&str]) {
    project.sh("backpressure run -- ../agent").exits(if routes.ends_with(&["done"]) { 0 } else { 3 });
}

fn by_hook(project: &Project, routes: &[&str]) {
    project.must("backpressure start");
    for (turn, &route) in routes.iter().enumerate() {
        let stop = json!({
            "session_id": "s", "cwd": project.root(), "hook_event_name": "Stop", "stop_hook_active": turn > 0,
            "last_assistant_message": format!("That was turn {turn}."),
        });
        project.must("../agent");
        let reply = project.pipe("backpressure hook", stop.to_string()).exits(0).json();
        assert_eq!(reply["decision"] == "block", route == "fix", "{reply}");
    }
}

fn by_mcp(project: &Project, routes: &[&str]) {
    let mut server = Server::start(project, &[]);
    let the_loop = server.open_loop(json!({}));
    for &route in routes {
        project.must("../agent");
        let validated = server.call("iteration_validate", the_loop.clone());
        let journalled = from_the_journal(project).pop().unwrap();
        assert_eq!((&validated["records"], &validated["report"]), (&journalled["records"], &journalled["report"]));
        match (validated["completionSignal"].as_str().unwrap(), route) {
            ("CONTINUE", "fix") => drop(server.call("iteration_next", the_loop.clone())),
            ("COMPLETE", "done") => drop(server.call("iteration_complete", the_loop.clone())),
            other => assert_eq!(other, ("ESCALATE", "escalate")),
        }
    }
}

/// In the pipe's terms, and without the second look that completing takes.
fn from_the_journal(project: &Project) -> Vec<Value> {
    let status = project.sh("backpressure status --json").json();
    let journal = project.read(&format!("{}/journal.jsonl", status["folder"].as_str().unwrap()));
    let entries = journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["entry"]["validated"].take());
    let step = |validation: Value| {
        let route = match &validation["verdict"] {
            verdict if verdict == "complete" => "done",
            verdict if verdict["escalate"].is_object() => "escalate",
            _ => "fix",
        };
        let (records, report) = (&validation["attempt"]["records"], &validation["report"]);
        json!({"records": records, "report": report, "route": route, "retries": validation["retries"]})
    };
    entries.filter(|validation| validation.is_object() && validation["occasion"] != "recheck").map(step).collect()
}
