//! `backpressure hook`. The payloads follow the hosts' published contracts; git and the checkers are real.

mod edits;
mod failures;
mod guests;
mod install;
mod messages;
mod stops;

use serde_json::{Value, json};

use crate::support::Project;

const HOSTS: [&str; 4] = ["claude", "codex", "gemini", "cursor"];
const DONE: &str = "All done.\n<promise>DONE</promise>";
const TESTS: &str = "\
import unittest
import calc


class Calc(unittest.TestCase):
    def test_one(self):
        self.assertEqual(calc.one(), 1)

    def test_two(self):
        self.assertEqual(calc.two(), 2)
";

/// An open loop over two failing tests.
fn red_loop(flags: &str) -> Project {
    let project = Project::repository(&[("test_calc.py", TESTS), ("calc.py", &calc(0, 0)), ("sub/keep", "")]);
    project.must(&format!("backpressure start --gate 'python3 -m unittest' {flags}"));
    project
}

/// An open loop that lacks only the promise.
fn green_loop() -> Project {
    let project = Project::repository(&[("notes.txt", "")]);
    project.must("backpressure start --gate 'test -f notes.txt' --max-retries 9");
    project
}

fn calc(one: u32, two: u32) -> String {
    format!("def one():\n    return {one}\n\n\ndef two():\n    return {two}\n")
}

/// A host's payload for the end of a turn. Cursor's has no text.
fn stop_payload(project: &Project, host: &str, conversation: &str, message: &str) -> Value {
    let root = project.root();
    match host {
        "claude" => json!({"session_id": conversation, "transcript_path": project.outside("t.jsonl"), "cwd": root,
            "hook_event_name": "Stop", "stop_hook_active": false, "last_assistant_message": message,
            "background_tasks": []}),
        "codex" => json!({"session_id": conversation, "turn_id": "t", "transcript_path": null, "cwd": root,
            "hook_event_name": "Stop", "model": "m", "stop_hook_active": false, "last_assistant_message": message}),
        "gemini" => json!({"session_id": conversation, "transcript_path": "t.json", "cwd": root,
            "hook_event_name": "AfterAgent", "timestamp": "2026-01-01T00:00:00Z", "prompt": "Fix it",
            "prompt_response": message, "stop_hook_active": false}),
        _ => json!({"conversation_id": conversation, "generation_id": "g", "hook_event_name": "stop",
            "cursor_version": "3.7.21", "workspace_roots": [root], "transcript_path": null, "status": "completed",
            "loop_count": 0}),
    }
}

fn with(mut payload: Value, changes: Value) -> Value {
    payload.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    payload
}

/// Calls the hook from outside the project, as a host may. Its exit must be 0, and its output one line of JSON.
#[track_caller]
fn send(project: &Project, payload: &Value) -> Value {
    send_with(project, "", payload.to_string())
}

#[track_caller]
fn send_with(project: &Project, variables: &str, payload: impl AsRef<[u8]>) -> Value {
    let unset = "-u CLAUDE_PROJECT_DIR -u GEMINI_PROJECT_DIR -u CURSOR_PROJECT_DIR";
    let run = project.pipe(&format!("cd .. && env {unset} {variables} backpressure hook"), payload).exits(0);
    assert_eq!(run.stdout.lines().count(), 1, "{}", run.transcript());
    run.json()
}

/// Ends a turn of the conversation `c` as the host would.
#[track_caller]
fn stop(project: &Project, host: &str, message: &str) -> Value {
    let payload = stop_payload(project, host, "c", message);
    if host == "cursor" {
        let response = with(payload.clone(), json!({"hook_event_name": "afterAgentResponse", "text": message}));
        assert_eq!(send(project, &response), json!({}));
    }
    send(project, &payload)
}

/// The text with which a reply blocks.
#[track_caller]
fn reason(reply: &Value) -> &str {
    let blocking = reply["reason"].as_str().filter(|_| reply["decision"] == "block");
    blocking.or(reply["followup_message"].as_str()).unwrap_or_else(|| panic!("it does not block: {reply}"))
}

/// The text for the user of a reply that lets go.
#[track_caller]
fn notice(reply: &Value) -> &str {
    assert_eq!(keys(reply), ["systemMessage"], "{reply}");
    reply["systemMessage"].as_str().unwrap()
}

fn keys(reply: &Value) -> Vec<&str> {
    reply.as_object().unwrap().keys().map(String::as_str).collect()
}

/// The loop's state and iteration: `running 2`.
fn standing(project: &Project) -> String {
    let status = project.sh("backpressure status --json").json();
    format!("{} {}", status["state"].as_str().unwrap(), status["iteration"])
}

fn journal(project: &Project) -> String {
    project.must("cat .git/backpressure/loops/*/journal.jsonl")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}
