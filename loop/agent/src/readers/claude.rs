//! Claude Code's `json` and `stream-json`, whose shape Amp, Qwen Code and Cursor share.
//!
//! ```json
//! {"type":"assistant","message":{"id":"m","content":[{"type":"text","text":"Done."}]},"parent_tool_use_id":null}
//! {"type":"result","subtype":"success","is_error":false,"result":"Done.","session_id":"s","total_cost_usd":0.1}
//! ```

use serde_json::Value;

use super::fields::{self, items, text};
use crate::event::Event;
use crate::trouble::{Failure, Kind};
use crate::usage::{Session, Usage};

pub fn read(event: &Value) -> Option<Vec<Event>> {
    let has = |key| event.get(key).is_some();
    Some(match event["type"].as_str()? {
        "assistant" if event["message"].is_object() => message(event),
        "user" if event["message"].is_object() => Vec::new(),
        "result" if ["subtype", "is_error", "result"].into_iter().any(has) => result(event),
        "rate_limit_event" => {
            let limit = &event["rate_limit_info"];
            limit["resetsAt"]
                .as_u64()
                .filter(|_| limit["status"] == "rejected")
                .map(Event::Resets)
                .into_iter()
                .collect()
        }
        "system" if event["subtype"] == "api_retry" => {
            let remark = Event::Remarks(format!("trying again after {}", text(&event["error"])));
            event["usage_limit"]["resets_at"].as_u64().map(Event::Resets).into_iter().chain([remark]).collect()
        }
        "system" if event["session_id"].is_string() => Vec::new(),
        _ => return None,
    })
}

fn message(event: &Value) -> Vec<Event> {
    let (message, is_subagents) = (&event["message"], event["parent_tool_use_id"].is_string());
    let words = fields::words(&message["content"]);
    let calls = items(&message["content"]).filter(|block| block["type"] == "tool_use");
    let mut events = match event["error"].as_str() {
        _ if is_subagents => {
            let call = |call: &Value| format!("subagent: {} {}", text(&call["name"]), fields::subject(&call["input"]));
            calls.map(call).map(Event::Remarks).collect()
        }
        Some(name) => vec![Event::Fails(Failure::new(&words).of_kind(kind(name)))],
        None => {
            let calls = calls.map(|call| fields::uses(&call["id"], &call["name"], &call["input"]));
            [Event::Recovers, Event::Says(words)].into_iter().chain(calls).collect()
        }
    };
    let counted = fields::tokens(&message["usage"]);
    events.extend(counted.map(|tokens| Event::Counts { message: text(&message["id"]), tokens }));
    events
}

fn kind(error: &str) -> Option<Kind> {
    match error {
        "authentication_failed" | "oauth_org_not_allowed" | "account_on_hold" | "verification_required" => {
            Some(Kind::Login)
        }
        "rate_limit" | "overloaded" | "server_error" | "billing_error" => Some(Kind::Outage),
        _ => None,
    }
}

pub fn result(event: &Value) -> Vec<Event> {
    // `usage` leaves out the subagents.
    let of_models = fields::tokens_of_models(&event["modelUsage"], |model| model);
    let usage = Usage::new(event["total_cost_usd"].as_f64(), of_models.or_else(|| fields::tokens(&event["usage"])));
    let session = Session { id: text(&event["session_id"]), carries_tokens: of_models.is_some() };
    let mut events: Vec<Event> = items(&event["permission_denials"]).map(refusal).collect();
    events.push(Event::Totals(session, usage));
    if event["is_error"] == true || text(&event["subtype"]).starts_with("error") {
        events.extend([Event::Fails(failure(event)), Event::Ends(String::new())]);
    } else {
        events.extend([Event::Recovers, Event::Ends(text(&event["result"]))]);
    }
    events
}

/// Claude has the words in `result` or `errors`, Amp in `error`, and Qwen in `error.message`.
fn failure(event: &Value) -> Failure {
    let places = [&event["result"], &event["error"]].into_iter().chain(items(&event["errors"]));
    let words: Vec<String> = places.map(|place| fields::failure(place).message).collect();
    let name = event["subtype"].as_str().filter(|name| name.starts_with("error") && words.concat().is_empty());
    Failure::new(name.unwrap_or(&words.join(" "))).with_status(event["api_error_status"].as_u64())
}

/// Amp's is a text.
fn refusal(denial: &Value) -> Event {
    let call = || format!("{} {}", text(&denial["tool_name"]), fields::subject(&denial["tool_input"]));
    Event::Refused(denial.as_str().map_or_else(call, str::to_owned))
}
