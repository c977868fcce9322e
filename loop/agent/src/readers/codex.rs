//! `codex exec --json`.
//!
//! ```json
//! {"type":"item.completed","item":{"id":"i","type":"agent_message","text":"Done."}}
//! {"type":"turn.completed","usage":{"input_tokens":9,"cached_input_tokens":0,"output_tokens":5}}
//! ```

use serde_json::Value;

use super::fields::{self, items, text};
use crate::event::Event;
use crate::usage::Usage;

pub fn read(event: &Value) -> Option<Vec<Event>> {
    let (item, end) = (&event["item"], Event::Ends(String::new()));
    Some(match event["type"].as_str()? {
        "thread.started" | "item.updated" => Vec::new(),
        "turn.started" => vec![Event::Continues],
        "item.started" => call(item).into_iter().collect(),
        "item.completed" => completed(item),
        "turn.completed" => {
            vec![Event::Spends(Usage::new(None, fields::tokens(&event["usage"]))), Event::Recovers, end]
        }
        "turn.failed" => vec![Event::Fails(fields::failure(&event["error"])), end],
        _ => return None,
    })
}

fn completed(item: &Value) -> Vec<Event> {
    match item["type"].as_str().unwrap_or_default() {
        "agent_message" => vec![Event::Recovers, Event::Says(text(&item["text"]))],
        "error" => vec![Event::Remarks(text(&item["message"]))],
        _ => {
            let refusal = (item["status"] == "declined").then(|| Event::RefusedCall(text(&item["id"])));
            call(item).into_iter().chain(refusal).collect()
        }
    }
}

fn call(item: &Value) -> Option<Event> {
    let paths = || items(&item["changes"]).map(|change| text(&change["path"])).collect::<Vec<_>>().join(" ");
    let (tool, subject) = match item["type"].as_str()? {
        "command_execution" => ("shell".to_owned(), text(&item["command"])),
        "file_change" => ("edit".to_owned(), paths()),
        "web_search" => ("search".to_owned(), text(&item["query"])),
        "mcp_tool_call" => (text(&item["tool"]), fields::subject(&item["arguments"])),
        _ => return None,
    };
    Some(Event::Uses { id: text(&item["id"]), tool, subject })
}
