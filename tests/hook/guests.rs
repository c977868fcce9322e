//! Stops that are not as they seem: a pause for background work, and hosts that call the hook unasked.

use super::*;

fn with_tasks(project: &Project, tasks: Value) -> Value {
    send(project, &with(stop_payload(project, "claude", "c", DONE), json!({ "background_tasks": tasks })))
}

fn copilot_stop(project: &Project) -> Value {
    send(
        project,
        &json!({"hook_event_name": "Stop", "session_id": "s", "timestamp": "2027-01-01T00:00:00.000Z",
        "cwd": project.root(), "transcript_path": project.outside("events.jsonl"), "stop_reason": "end_turn"}),
    )
}

#[test]
fn a_task_that_may_never_end_does_not_turn_the_hook_off() {
    let project = red_loop("--max-retries 9");
    let server = json!({"id": "1", "type": "shell", "status": "running", "command": "npm run dev"});
    for task in [
        &server,
        &json!({"type": "monitor"}),
        &json!({"type": "new"}),
        &json!({"type": "subagent", "status": "completed"}),
    ] {
        assert_has(reason(&with_tasks(&project, json!([task]))), "test_one");
    }
    project.write("calc.py", calc(1, 2));
    assert_has(
        notice(&with_tasks(&project, json!([server, {"type": "workflow", "status": "running"}]))),
        "is unfinished",
    );
    assert_has(notice(&with_tasks(&project, json!([server]))), "is done");
}

#[test]
fn copilot_is_judged_where_no_promise_is_needed() {
    let project = red_loop("");
    assert_has(reason(&copilot_stop(&project)), "test_one");
    project.write("calc.py", calc(1, 2));
    assert_has(notice(&copilot_stop(&project)), "is done");
}

#[test]
fn copilot_spends_no_turn_on_a_promise_that_cannot_be_seen() {
    let project = green_loop();
    let before = journal(&project);
    assert_has(notice(&copilot_stop(&project)), "needs a promise");
    assert_eq!(journal(&project), before);
}

#[test]
fn copilots_promise_is_its_latest_message_in_the_transcript() {
    let project = green_loop();
    let event = |kind: &str, year: u32, data: Value| {
        format!("{}\n", json!({"type": kind, "timestamp": format!("{year}-01-01T00:00:00.000Z"), "data": data}))
    };
    let done = |year| event("assistant.message", year, json!({ "content": DONE }));
    let of_subagent = event("assistant.message", 2999, json!({"content": DONE, "parentToolCallId": "t"}));
    for transcript in [done(2001), done(2999) + &event("user.message", 2999, json!({})) + &of_subagent] {
        project.write("../events.jsonl", transcript);
        reason(&copilot_stop(&project));
    }
    project.write("../events.jsonl", done(2999) + &event("assistant.turn_end", 2999, json!({})));
    assert_has(notice(&copilot_stop(&project)), "is done");
}

#[test]
fn kiros_lower_case_stop_is_not_taken_for_cursors() {
    let project = red_loop("");
    assert_eq!(send(&project, &json!({"hook_event_name": "stop", "cwd": project.root()}))["decision"], "block");
}
