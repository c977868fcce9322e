//! `pi --mode json`, which exits 0 after a failure too. Each message has a cost of its own.
//!
//! ```json
//! {"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":"Done."}],"stopReason":"stop"}}
//! {"type":"agent_settled","aborted":false}
//! ```

use serde_json::Value;

use super::fields::{self, text};
use crate::event::Event;
use crate::trouble::Failure;
use crate::usage::Usage;

pub fn read(event: &Value) -> Option<Vec<Event>> {
    let message = &event["message"];
    Some(match event["type"].as_str()? {
        "session" if event["version"].is_number() => Vec::new(),
        "agent_start" => vec![Event::Continues],
        "message_end" if message["role"] == "assistant" => answer(message),
        "tool_execution_start" => vec![fields::uses(&event["toolCallId"], &event["toolName"], &event["args"])],
        "compaction_end" => vec![bill(&event["result"]["usage"])],
        "agent_settled" => vec![Event::Ends(String::new())],
        _ => return None,
    })
}

fn answer(message: &Value) -> Vec<Event> {
    let mut events = vec![bill(&message["usage"])];
    match message["stopReason"].as_str() {
        Some(reason @ ("error" | "aborted")) => {
            let words = text(&message["errorMessage"]);
            events.push(Event::Fails(Failure::new(if words.is_empty() { reason } else { &words })));
        }
        _ => events.extend([Event::Recovers, Event::Says(fields::words(&message["content"]))]),
    }
    events
}

fn bill(usage: &Value) -> Event {
    Event::Spends(Usage::new(usage["cost"]["total"].as_f64(), fields::tokens(usage)))
}
