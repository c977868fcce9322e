//! A reader for each agent. Agents are told apart by the shape of what they print, so a wrapper script is read too.

pub mod aider;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod fields;
pub mod gemini;
mod kiro;
mod opencode;
mod pi;

use serde_json::Value;

use crate::event::Event;
pub use aider::is_agents_own_file;

/// `None` for a value that is not its agent's.
type Reader = fn(&Value) -> Option<Vec<Event>>;

/// Where two use one name for an event, the one that asks for more comes first.
const READERS: [Reader; 8] =
    [opencode::read, copilot::read, cursor::read, claude::read, codex::read, gemini::read, kiro::read, pi::read];

/// `in_stream` says that events came before. A list of events gives those of its items.
pub fn read(value: &Value, in_stream: bool) -> Option<Vec<Event>> {
    if let Value::Array(items) = value {
        return items.iter().filter_map(|item| read(item, in_stream)).reduce(|mut all, more| {
            all.extend(more);
            all
        });
    }
    let claimed = READERS.iter().find_map(|reader| reader(value));
    claimed.or_else(|| in_stream.then(|| bare_error(value).into_iter().collect()))
}

/// codex and gemini print `{"type":"error","message":"…"}`, which on its own could be any program's.
fn bare_error(value: &Value) -> Option<Event> {
    match (value["type"].as_str()?, value["severity"].as_str()) {
        ("error", Some("warning")) => Some(Event::Remarks(fields::text(&value["message"]))),
        ("error", _) => Some(Event::Fails(fields::failure(value))),
        _ => None,
    }
}
