//! Which of an agent's words are its last message.

use super::*;

const EARLY: &str = "<promise>DONE</promise>\n\nLet me look once more.\n";
const WITHDRAWN: &str = "I was wrong: the export is not written yet.";

fn says(text: &str) -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}})
}

fn uses(tool: &str) -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "t", "name": tool}]}})
}

fn result(text: &str) -> Value {
    json!({"type": "result", "subtype": "success", "is_error": false, "result": text})
}

#[test]
fn no_agent_is_held_to_a_promise_that_it_took_back() {
    for agent in AGENTS {
        let reply = reply(stream(agent, EARLY, WITHDRAWN));
        assert_eq!((&reply["text"], &reply["promise"]), (&json!(WITHDRAWN), &Value::Null), "{agent}");
    }
}

#[test]
fn no_agent_loses_its_promise_with_its_last_event() {
    for agent in AGENTS {
        let stream = stream(agent, "Let me see.", DONE);
        assert_eq!(reply(stream.trim_end().rsplit_once('\n').unwrap().0)["promise"], "DONE", "{agent}");
    }
}

#[test]
fn a_promise_that_is_not_in_the_last_message_is_none() {
    let joined = json!({"type": "result", "result": format!("{EARLY}{WITHDRAWN}"), "request_id": "r"});
    let cut = json!({"type": "runFinished", "data": {"finalText": DONE, "finalTextTruncated": true}});
    let failed = json!({"type": "result", "is_error": true, "result": "API Error: 500"});
    for output in [
        format!("<think>\nI end with\n{DONE}\n</think>\nOne screen is built."),
        format!("I end with\n{DONE}\n</think>\nOne screen is built."),
        lines(&[result(&format!("<thinking>\n{DONE}"))]),
        lines(&[says(DONE), uses("Edit"), result("")]),
        lines(&[says(DONE), result(WITHDRAWN)]),
        lines(&[says(DONE), failed]),
        format!("{}\n{:.70}", says(DONE), says(WITHDRAWN).to_string()),
        format!("The mock prints:\n```json\n{}\n```\n", result(DONE)),
        format!("The mock prints:\n{}\nIt is not used yet.", result(DONE)),
        lines(&[joined]),
        lines(&[cut]),
    ] {
        assert_eq!(reply(&output)["promise"], Value::Null, "{output}");
    }
}

#[test]
fn a_promise_is_not_lost_to_what_surrounds_it() {
    let error = json!({"type": "result", "is_error": true, "result": "Not logged in"});
    let billed = json!({"type": "result", "result": DONE, "total_cost_usd": 1});
    for output in [
        lines(&[says(DONE), result("")]),
        lines(&[says(DONE), uses("TodoWrite"), says(" "), result("")]),
        format!("{}\n{:.30}", says(DONE), result(DONE).to_string()),
        format!("starting\n{billed}\nfinished\n"),
        format!("\x1b[0m{}\nAn update is out.\n", result(DONE)),
        lines(&[result(&format!("HALF{DONE}"))]).replace("HALF", r"\ud83d \\ud83d \ud83d\ude00"),
        lines(&[result(&format!("{}\n{DONE}", "é".repeat(1 << 20)))]),
        format!("<think>Not yet?</think>\nI strip `<think>` now.\n{DONE}"),
        format!("It now answers:\n{}\n{DONE}", json!({"error": {"message": "no such order"}})),
        format!("It now answers:\n{error}\n{DONE}"),
        format!("```\n{error}\n{error}\n```\n{DONE}"),
        format!("litellm.RateLimitError is now caught.\n{DONE}"),
    ] {
        let reply = reply(&output);
        assert_eq!((&reply["promise"], &reply["trouble"]), (&json!("DONE"), &Value::Null), "{output:.400}");
    }
}

#[test]
fn an_echo_of_the_prompt_is_no_promise_and_a_way_out_comes_first() {
    let project = Project::with(&[("prompt", DONE), ("out", &format!("user: {DONE}"))]);
    assert_eq!(project.sh("backpressure reply out --prompt prompt").json()["promise"], Value::Null);
    assert_eq!(reply(format!("<promise>BLOCKED</promise>: no key\n{DONE}"))["promise"], "BLOCKED");
}
