//! Kiro CLI's `stream-json`, which wraps the updates of the Agent Client Protocol.
//!
//! ```json
//! {"type":"sessionUpdate","data":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"Done."}}}}
//! {"type":"runFinished","data":{"status":"success","finalText":"Done.","finalTextTruncated":false}}
//! ```

use serde_json::Value;

use super::fields::{self, text};
use crate::event::Event;
use crate::trouble::Failure;

pub fn read(event: &Value) -> Option<Vec<Event>> {
    let data = Some(&event["data"]).filter(|data| data.is_object())?;
    let failed = |failure| vec![Event::Fails(failure), Event::Ends(String::new())];
    Some(match (event["type"].as_str()?, data["status"].as_str().unwrap_or("success")) {
        ("runStarted", _) => Vec::new(),
        ("sessionUpdate", _) => update(&data["update"]).into_iter().collect(),
        ("runError", _) => failed(fields::failure(data)),
        // What was cut off may take a promise back.
        ("runFinished", "success") if data["finalTextTruncated"] == true => vec![Event::Ends(String::new())],
        ("runFinished", "success") => vec![Event::Ends(text(&data["finalText"]))],
        ("runFinished", status) => failed(Failure::new(&format!("{status} {}", text(&data["stopReason"])))),
        _ => return None,
    })
}

fn update(update: &Value) -> Option<Event> {
    let tool = if update["kind"].is_string() { &update["kind"] } else { &update["title"] };
    match update["sessionUpdate"].as_str()? {
        "agent_message_chunk" => Some(Event::GoesOn(text(&update["content"]["text"]))),
        "tool_call" => Some(fields::uses(&update["toolCallId"], tool, &update["rawInput"])),
        _ => None,
    }
}
