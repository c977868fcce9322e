//! Where each agent puts an error, and what kind it is. The kinds are model-labelled.

use super::*;

#[track_caller]
fn check(stdout: &str, stderr: &str, status: i32, kind: &str, words: &str) {
    let project = Project::with(&[("out", stdout), ("err", stderr)]);
    let trouble =
        project.sh(&format!("backpressure reply --status {status} --stderr err out")).json()["trouble"].take();
    let is_right = trouble["kind"] == kind && trouble["message"].as_str().is_some_and(|said| said.contains(words));
    assert!(is_right, "expected {kind}, {words:?}; got {trouble} from\n{stdout}{stderr}");
}

#[test]
fn an_error_in_an_agents_own_fields_is_a_failure_at_exit_0() {
    let claude = |error: &str| {
        let message = json!({"content": [{"type": "text", "text": "No."}]});
        vec![
            json!({"type": "assistant", "message": message, "error": error}),
            json!({"type": "result", "is_error": true, "result": "No."}),
        ]
    };
    let result =
        |key: &str, value: Value| vec![json!({"type": "result", "subtype": "error_during_execution", key: value})];
    let opencode = |name, data| json!({"type": "error", "sessionID": "s", "error": {"name": name, "data": data}});
    let copilot = |kind| vec![json!({"type": "session.error", "data": {"errorType": kind, "message": "No."}})];
    let late_text = json!({"type": "text", "sessionID": "s", "part": {"text": "Half a"}});
    let pi = json!({"role": "assistant", "stopReason": "error", "errorMessage": "529 overloaded"});
    let started = json!({"type": "init", "session_id": "s"});
    for (events, kind, words) in [
        (claude("overloaded"), "outage", "No."),
        (claude("authentication_failed"), "login", "No."),
        (claude("model_not_found"), "failed", "No."),
        (vec![json!({"type": "result", "is_error": true, "result": "No.", "api_error_status": 503})], "outage", "503"),
        (vec![json!({"type": "result", "subtype": "error_max_turns", "errors": []})], "failed", "error_max_turns"),
        (result("errors", json!(["One.", "Two."])), "failed", "One. Two."),
        (result("error", json!("Out of credits.")), "outage", "credits"),
        (result("error", json!({"message": "Quota exceeded."})), "outage", "Quota"),
        (
            vec![json!({"type": "turn.failed", "error": {"message": "Please log out and sign in again."}})],
            "login",
            "sign",
        ),
        (
            vec![
                started,
                json!({"type": "error", "message": "Bad turn"}),
                json!({"type": "result", "status": "error"}),
            ],
            "failed",
            "Bad turn",
        ),
        (vec![json!({"session_id": "s", "error": {"message": "No.", "code": 429}})], "outage", "No. (HTTP 429)"),
        (vec![opencode("APIError", json!({"message": "No.", "isRetryable": true})), late_text], "outage", "No."),
        (vec![opencode("ProviderAuthError", json!({"message": "No."}))], "login", "No."),
        (vec![opencode("MessageOutputLengthError", json!({}))], "failed", "OutputLength"),
        (copilot("rate_limit"), "outage", "No."),
        (copilot("authentication"), "login", "No."),
        (vec![json!({"type": "runError", "data": {"message": "The request was throttled"}})], "outage", "throttled"),
        (vec![json!({"type": "runFinished", "data": {"status": "cancelled"}})], "failed", "cancelled"),
        (vec![json!({"type": "message_end", "message": pi})], "outage", "529"),
    ] {
        check(&lines(&events), "", 0, kind, words);
    }
    check("Aider v0.86.2\nlitellm.APIConnectionError: no route\n", "", 0, "outage", "no route");
    check(
        "Aider v0.86.2\nTokens: 9 sent, 1 received.\nlitellm.AuthenticationError: bad key\n",
        "",
        0,
        "login",
        "bad key",
    );
}

#[test]
fn a_failing_exit_is_a_failure_whatever_the_words() {
    let help =
        format!("error: unknown option '--fast'\n{}", "  --timeout  how long to wait if not logged in\n".repeat(20));
    let stack = format!("TypeError: x is null\n{}", "    at main (cli.js:1)\n".repeat(50));
    let talk = "Invalid API key errors come from the fee table.\nOne.\nTwo.\nThen I crashed.\n";
    for (stdout, stderr, status, kind, words) in [
        ("", "", 1, "failed", "exited with status 1 and said nothing"),
        ("There is no model called tiny-9.\n", "", 1, "failed", "tiny-9"),
        (talk, "", 1, "failed", "I crashed"),
        ("", &help, 2, "failed", "--fast"),
        ("No model.\n", "Warning: an MCP server is not logged in\n", 1, "failed", "No model."),
        ("", "test a: 401 Unauthorized\n1\n2\n3\nKilled\n", 1, "failed", "Killed"),
        ("", "Your quota is used up\n  cause: {\n  a: 1\n  }\nAn unexpected end\n", 1, "outage", "quota"),
        ("", &stack, 1, "failed", "x is null"),
        ("API Error: 529\n", "warning: an MCP server is not logged in\n", 1, "outage", "529"),
        ("You’ve hit your session limit\n", "", 1, "outage", "session limit"),
        ("Failed to authenticate: OAuth session expired\n", "", 1, "login", "OAuth"),
        ("", "exceeded retry limit, last status: 401\n", 1, "login", "401"),
        ("", "No account.\n", 41, "login", "No account."),
        ("", "[ERROR] {\n  \"error\": {\n    \"message\": \"No.\",\n    \"code\": 503\n  }\n}\n", 247, "outage", "No."),
        ("{\"type\":\"turn.started\"}\n", "panicked at main.rs\n", 101, "failed", "panicked"),
    ] {
        check(stdout, stderr, status, kind, words);
    }
}

#[test]
fn a_refusal_is_named_with_its_command() {
    let call = json!({"command": "npm install dayjs"});
    let denials = |denials| json!({"type": "result", "result": "I could not.", "permission_denials": denials});
    let refused = json!({"status": "error", "input": call, "error": "The user rejected permission to use this"});
    let declined =
        json!({"id": "t", "type": "command_execution", "command": "npm install dayjs", "status": "declined"});
    let cursor = |subtype, call| json!({"type": "tool_call", "subtype": subtype, "call_id": "t", "tool_call": {"shellToolCall": call}});
    for events in [
        vec![denials(json!([{"tool_name": "Bash", "tool_input": call}]))],
        vec![denials(json!(["npm install dayjs"]))],
        vec![json!({"type": "item.completed", "item": declined})],
        vec![json!({"type": "tool_use", "sessionID": "s", "part": {"callID": "t", "tool": "bash", "state": refused}})],
        vec![cursor("started", json!({"args": call})), cursor("completed", json!({"result": {"rejected": {}}}))],
        vec![
            json!({"type": "tool_use", "tool_name": "run_shell_command", "tool_id": "t", "parameters": call}),
            json!({"type": "tool_result", "tool_id": "t", "status": "error", "error": {"type": "policy_violation"}}),
        ],
        vec![
            json!({"type": "tool.execution_start", "data": {"toolCallId": "t", "toolName": "bash", "arguments": call}}),
            json!({"type": "tool.execution_complete", "data": {"toolCallId": "t", "error": {"code": "denied"}}}),
        ],
    ] {
        check(&lines(&events), "", 0, "denied", "npm install dayjs");
    }
}

#[test]
fn a_reset_comes_from_a_field_or_from_the_words() {
    let limit =
        |status| json!({"type": "rate_limit_event", "rate_limit_info": {"status": status, "resetsAt": 4102444800u64}});
    let failed = |words| json!({"type": "result", "is_error": true, "result": words});
    let answered = json!({"type": "assistant", "message": {"content": []}});
    for (events, resets) in [
        (vec![limit("rejected"), failed("No.")], Some(4102444800u64)),
        (vec![failed("You've hit your limit · resets 2100-01-01 00:00 UTC")], Some(4102444800)),
        (vec![failed("You’ve hit your usage limit. Try again at Jan 1st, 2100 9:00 AM.")], Some(4102444800)),
        (vec![limit("allowed"), failed("API Error: 500")], None),
        (vec![limit("rejected"), answered, failed("API Error: 500")], None),
    ] {
        let reply = Project::new().pipe("TZ=Asia/Tokyo backpressure reply", lines(&events)).json();
        assert_eq!(
            (&reply["trouble"]["kind"], &reply["trouble"]["resets"]),
            (&json!("outage"), &json!(resets)),
            "{events:?}"
        );
    }
}
