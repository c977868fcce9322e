//! What Cursor adds to Claude's shape.
//!
//! ```json
//! {"type":"tool_call","subtype":"started","call_id":"c","tool_call":{"shellToolCall":{"args":{"command":"make"}}}}
//! {"type":"result","subtype":"success","is_error":false,"result":"I will look.Done.","request_id":"r"}
//! ```

use serde_json::Value;

use super::claude;
use super::fields::{self, text};
use crate::event::Event;

pub fn read(event: &Value) -> Option<Vec<Event>> {
    match event["type"].as_str()? {
        "tool_call" if event["call_id"].is_string() => Some(call(event).into_iter().collect()),
        "result" if event["request_id"].is_string() && event["total_cost_usd"].is_null() => {
            let joined = |event| if let Event::Ends(text) = event { Event::EndsJoined(text) } else { event };
            Some(claude::result(event).into_iter().map(joined).collect())
        }
        _ => None,
    }
}

fn call(event: &Value) -> Option<Event> {
    let (name, call) = event["tool_call"].as_object()?.iter().find(|(_, call)| call.is_object())?;
    let tool = call["name"].as_str().unwrap_or(name.trim_end_matches("ToolCall")).to_owned();
    let id = text(&event["call_id"]);
    match event["subtype"].as_str()? {
        "started" => Some(Event::Uses { id, tool, subject: fields::subject(&call["args"]) }),
        _ => call["result"].get("rejected").map(|_| Event::RefusedCall(id)),
    }
}
