//! Gemini CLI's `stream-json`, which echoes the prompt and sends messages in pieces, and its `json`.
//!
//! ```json
//! {"type":"message","role":"assistant","content":"Done.","delta":true}
//! {"type":"result","status":"success","stats":{"total_tokens":14}}
//! {"session_id":"s","response":"Done.","stats":{"models":{"m":{"tokens":{"total":14}}}}}
//! ```

use serde_json::Value;

use super::fields::{self, text};
use crate::event::Event;
use crate::trouble::Failure;
use crate::usage::Usage;

pub fn read(event: &Value) -> Option<Vec<Event>> {
    let Some(kind) = event["type"].as_str() else { return whole(event) };
    Some(match kind {
        "init" if event["session_id"].is_string() => Vec::new(),
        "message" if event["role"] == "assistant" => vec![Event::GoesOn(text(&event["content"]))],
        "message" if event["role"] == "user" => vec![Event::Continues],
        "tool_use" if event["tool_name"].is_string() => {
            vec![fields::uses(&event["tool_id"], &event["tool_name"], &event["parameters"])]
        }
        "tool_result" if event["tool_id"].is_string() => {
            let is_refused = event["error"]["type"] == "policy_violation";
            is_refused.then(|| Event::RefusedCall(text(&event["tool_id"]))).into_iter().collect()
        }
        "result" if event["status"].is_string() => {
            closing(event, event["status"] != "success", fields::tokens(&event["stats"]))
        }
        _ => return None,
    })
}

fn whole(output: &Value) -> Option<Vec<Event>> {
    let has_outcome = output["response"].is_string() || output["error"]["message"].is_string();
    let is_geminis = output["session_id"].is_string() || output["stats"].is_object();
    let tokens = fields::tokens_of_models(&output["stats"]["models"], |model| &model["tokens"]);
    (has_outcome && is_geminis).then(|| closing(output, output["error"].is_object(), tokens))
}

fn closing(event: &Value, has_failed: bool, tokens: Option<u64>) -> Vec<Event> {
    let outcome = if has_failed { Event::Fails(fields::failure(&event["error"])) } else { Event::Recovers };
    vec![Event::Spends(Usage::new(None, tokens)), outcome, Event::Ends(text(&event["response"]))]
}

/// The JSON of a fatal error, which ends its stderr, perhaps after `[ERROR] `.
pub fn fatal_error(stderr: &str) -> Option<Failure> {
    let start = ["\n{", "[ERROR] {"].iter().filter_map(|lead| Some(stderr.rfind(lead)? + lead.len() - 1)).max();
    let output: Value = serde_json::from_str(&stderr[start.unwrap_or(0)..]).ok()?;
    output["error"]["message"].is_string().then(|| fields::failure(&output["error"]))
}
