//! GitHub Copilot CLI's `--output-format json`. Its `cost` is a count of premium requests, and no sum of money.
//!
//! ```json
//! {"type":"assistant.message","data":{"messageId":"m","content":"Done.","toolRequests":[]}}
//! {"type":"result","sessionId":"s","exitCode":0,"usage":{"premiumRequests":1}}
//! ```

use serde_json::Value;

use super::fields::{self, text};
use crate::event::Event;
use crate::trouble::Kind;
use crate::usage::Usage;

const FAMILIES: [&str; 4] = ["assistant", "session", "tool", "user"];

pub fn read(event: &Value) -> Option<Vec<Event>> {
    let (name, data) = (event["type"].as_str()?, &event["data"]);
    if name == "result" && event["exitCode"].is_number() {
        return Some(vec![Event::Ends(String::new())]);
    }
    if !data.is_object() || !FAMILIES.contains(&name.split_once('.')?.0) {
        return None;
    }
    let is_main = data["parentToolCallId"].is_null() && event["agentId"].is_null();
    Some(match name {
        "assistant.message" if is_main => {
            let calls = fields::items(&data["toolRequests"]);
            let calls = calls.map(|call| fields::uses(&call["toolCallId"], &call["name"], &call["arguments"]));
            [Event::Recovers, Event::Says(text(&data["content"]))].into_iter().chain(calls).collect()
        }
        "assistant.usage" => {
            // Its input includes what came from the cache.
            let counts = ["inputTokens", "outputTokens"].into_iter().filter_map(|key| data[key].as_u64());
            vec![Event::Spends(Usage::new(None, counts.reduce(u64::saturating_add)))]
        }
        "tool.execution_start" => vec![fields::uses(&data["toolCallId"], &data["toolName"], &data["arguments"])],
        "tool.execution_complete" if is_refusal(&data["error"]) => vec![Event::RefusedCall(text(&data["toolCallId"]))],
        "session.error" if is_main => vec![Event::Fails(fields::failure(data).of_kind(kind(&data["errorType"])))],
        _ => Vec::new(),
    })
}

fn is_refusal(error: &Value) -> bool {
    error["code"] == "denied" || text(&error["message"]).starts_with("Permission denied and could not request")
}

fn kind(error: &Value) -> Option<Kind> {
    match error.as_str()? {
        "authentication" => Some(Kind::Login),
        "quota" | "rate_limit" => Some(Kind::Outage),
        _ => None,
    }
}
