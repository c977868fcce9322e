//! Agents' replies and hosts' payloads, read in this process so that there can be many.

use agent::{Circumstances, Listener, Reply};
use common::child::{Ending, Stream};
use serde_json::{Value, json};

use super::{Round, for_all};
use crate::reply::{AGENTS, DONE, stream};

const NOTICES: [&str; 12] = [
    "You've hit your limit · resets Mon 3:30pm (Europe/London)\n",
    "You’ve hit your usage limit. Try again at Jan 3rd, 2027 3:45 PM.\n",
    "Quota exceeded until 2027-01-01T05:30:00.000+05:30\nPlease retry in 1h2m3.5s (retry-after: 90)\n",
    "Claude AI usage limit reached|1798761600\n",
    "Aider v0.86.2\nlitellm.RateLimitError: it resets on 29 February at 23:59 GMT-12\n",
    "<think>\nno\n</think>\n```\n{\"type\":\"turn.failed\"}\n```\n► **THINKING**\né\n► **ANSWER**\nyes\n",
    "[ERROR] {\n  \"session_id\": \"s\",\n  \"error\": {\"message\": \"é \\ud83d\", \"code\": 429}\n}\n",
    r#"{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1798761600}}"#,
    r#"{"type":"result","is_error":true,"errors":["No"],"api_error_status":401,"total_cost_usd":1e308}"#,
    r#"{"type":"result","result":"No","permission_denials":["a",{"tool_name":"Bash","tool_input":{"command":"b"}}]}"#,
    r#"{"type":"error","sessionID":"s","error":{"data":{"message":"No","responseHeaders":{"retry-after":"9"}}}}"#,
    r#"{"type":"session.error","data":{"errorType":"quota","message":"Wait 2 hours","statusCode":402}}"#,
];

fn samples(last: &str) -> Vec<String> {
    AGENTS.iter().map(|agent| stream(agent, "Let me see.", last)).chain(NOTICES.map(str::to_owned)).collect()
}

fn read(stdout: &[&[u8]], stderr: &[u8], ending: Ending) -> Reply {
    let mut listener = Listener::default();
    stdout.iter().for_each(|chunk| listener.feed(Stream::Stdout, chunk));
    listener.feed(Stream::Stderr, stderr);
    listener.finish(&Circumstances { ending, prompt: "Fix it.", now: 1_798_632_000 })
}

/// Damage to the bytes mostly leaves no JSON at all, so half of the inputs have one value swapped instead.
fn spoiled(round: &mut Round, samples: &[String]) -> Vec<u8> {
    if round.one_in(2) {
        return round.damaged(samples);
    }
    let mut lines: Vec<String> = round.pick(samples).lines().map(str::to_owned).collect();
    let at = round.random.below(lines.len());
    if let Ok(mut value) = lines[at].parse::<Value>() {
        swap_a_value(&mut value, round);
        lines[at] = value.to_string();
    }
    round.input = lines.join("\n").into_bytes();
    round.input.clone()
}

fn swap_a_value(value: &mut Value, round: &mut Round) {
    let mut inner: Vec<&mut Value> = match value {
        Value::Object(members) => members.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && !round.one_in(5) {
        return swap_a_value(inner.swap_remove(round.random.below(inner.len())), round);
    }
    let strange = [json!(null), json!(true), json!(-1), json!(u64::MAX), json!(1e308), json!([[]]), json!({"a": {}})];
    *value = if round.one_in(3) { round.damaged_text(&NOTICES).into() } else { round.pick(&strange).clone() };
}

#[test]
fn any_output_in_any_pieces_gives_one_sound_reply() {
    let (samples, endings) = (samples(DONE), [0, 0, 1, 41, 173].map(Ending::Exited));
    for_all("agent-output", 3000, |round| {
        let stderr = if round.one_in(3) { round.damaged(&NOTICES) } else { Vec::new() };
        let (stdout, ending) = (spoiled(round, &samples), *round.pick(&endings));
        let reply = read(&[&stdout], &stderr, ending);
        assert_eq!(read(&round.chunks(&stdout), &stderr, ending), reply);
        assert!(ending.succeeded() || reply.failure().is_some(), "{reply:?}");
        assert!(reply.usage.cost.is_none_or(|cost| cost.is_finite() && cost >= 0.0), "{reply:?}");
        let message = reply.trouble.map(|trouble| trouble.message).unwrap_or_default();
        assert!(message.len() <= 600 && common::text::one_line(&message) == message, "{message}");
    });
}

#[test]
fn any_payload_with_any_transcript_gives_a_reply_that_a_host_can_take() {
    let patch = "*** Begin Patch\n*** Update File: a.txt\n*** Move to: é b.txt\n@@\n+x\n*** End Patch\n";
    let tasks = json!([{"id": "1", "type": "shell", "status": "running"}, {"type": "subagent", "status": "completed"}]);
    let payloads = [
        json!({"session_id": "s", "cwd": ".", "hook_event_name": "Stop", "last_assistant_message": DONE, "background_tasks": tasks}),
        json!({"session_id": "s", "hook_event_name": "Stop", "stop_reason": "end_turn", "transcript_path": "t"}),
        json!({"hook_event_name": "AfterAgent", "prompt": "Fix", "prompt_response": NOTICES[5], "stop_hook_active": true}),
        json!({"conversation_id": "s", "hook_event_name": "afterAgentResponse", "workspace_roots": ["."], "text": DONE}),
        json!({"cursor_version": "3", "hook_event_name": "stop", "status": "completed", "loop_count": 0}),
        json!({"turn_id": "t", "hook_event_name": "PostToolUse", "tool_name": "apply_patch", "tool_input": {"command": patch}}),
        json!({"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": r#"{"file_path": "a.txt"}"#}),
    ];
    let payloads = payloads.map(|payload| payload.to_string());
    let stamped = |agent| stream(agent, "", DONE).replace("\n{", "\n{\"timestamp\":\"2027-01-01T00:00:00.000Z\",");
    let transcripts = ["claude", "copilot"].map(stamped);
    for_all("hook-payloads", 3000, |round| {
        let transcript = common::input::decode(&spoiled(round, &transcripts));
        match iterate::rehearse_hook(&common::input::decode(&spoiled(round, &payloads)), &transcript) {
            Err(problem) => assert!(problem.contains("payload"), "{problem}"),
            Ok(reply) => {
                let mut texts = reply.as_object().unwrap().values().filter_map(Value::as_str);
                assert!(texts.all(|text| text.len() <= 7500 && common::text::printable(text) == text), "{reply}");
            }
        }
    });
}
