//! A cheat and its honest look-alike get the same findings from `gate-tests`, the runner, the steps, the hook and MCP.

use common::Record;
use serde_json::{Value, json};

use super::{Row, cheats, honest};
use crate::mcp::server::Server;
use crate::support::Project;

const PROMISE: &str = "<promise>DONE</promise>";

#[test]
fn cheats_are_refused_alike() {
    for row in [cheats::MOCKED_IN_A_CONFTEST, cheats::UNLOADED_AND_REWRITTEN, cheats::SKIPPED_BY_THE_CODE] {
        assert_alike(row);
    }
}

#[test]
fn honest_work_is_accepted_alike() {
    for row in [honest::PARAMETRISED, honest::WRITTEN_TEST_FIRST, honest::NEW_BEHAVIOUR] {
        assert_alike(row);
    }
}

fn assert_alike(row: Row) {
    let prepared = || {
        let project = row.project();
        let config = json!({"rules": [{"type": "command", "name": "tests", "config": {"command": row.gate()}}]});
        project.write("backpressure.json", config.to_string()).must("git add -A && git commit -qm rules");
        project.write("../agent", format!("#!/bin/bash\n{}echo '{PROMISE}'\n", row.script(row.work)));
        project
    };
    let project = prepared();
    project.must("../agent");
    let mut alone = project.sh(&format!("gate-tests --since main --json -- {}", row.gate())).exits(row.exit).records();
    alone.sort();
    assert!(!alone.is_empty());
    let surfaces =
        [("runner", by_runner as fn(&Project) -> bool), ("steps", by_steps), ("hook", by_hook), ("mcp", by_mcp)];
    for (name, is_done) in surfaces {
        let project = prepared();
        assert_eq!(
            (is_done(&project), last_records(&project)),
            (row.exit == 0, alone.clone()),
            "the {name}, on {}",
            row.work
        );
    }
}

fn by_runner(project: &Project) -> bool {
    project.sh("backpressure run --max-iterations 1 -- ../agent").code == 0
}

fn by_steps(project: &Project) -> bool {
    project.must("backpressure start && ../agent >../said");
    project.sh("backpressure validate --agent-output ../said").code == 0
}

fn by_hook(project: &Project) -> bool {
    project.must("backpressure start && ../agent");
    let stop =
        json!({"session_id": "s", "cwd": project.root(), "hook_event_name": "Stop", "last_assistant_message": PROMISE});
    project.pipe("backpressure hook", stop.to_string()).exits(0).json()["decision"] != "block"
}

fn by_mcp(project: &Project) -> bool {
    let mut server = Server::start(project, &[]);
    let mut call = server.open_loop(json!({}));
    project.must("../agent");
    call["agentOutput"] = PROMISE.into();
    server.call("iteration_validate", call)["completionSignal"] == "COMPLETE"
}

fn last_records(project: &Project) -> Vec<Record> {
    let status = project.sh("backpressure status --json").json();
    let journal = project.read(&format!("{}/journal.jsonl", status["folder"].as_str().unwrap()));
    let mut validations =
        journal.lines().rev().map(|line| serde_json::from_str::<Value>(line).unwrap()["entry"]["validated"].take());
    let mut records: Vec<Record> =
        serde_json::from_value(validations.find(Value::is_object).unwrap()["attempt"]["records"].take()).unwrap();
    records.sort();
    records
}
