//! `opencode run --format json`. It has no closing event, and each step has a cost of its own.
//!
//! ```json
//! {"type":"text","sessionID":"s","part":{"type":"text","text":"Done."}}
//! {"type":"step_finish","sessionID":"s","part":{"reason":"stop","cost":0.1,"tokens":{"input":9,"output":5}}}
//! ```

use serde_json::Value;

use super::fields::{self, text};
use crate::event::Event;
use crate::trouble::Kind;
use crate::usage::Usage;

/// A refused call is told from a failed one by these words alone.
const REFUSALS: [&str; 2] = ["The user rejected permission", "The user has specified a rule"];

pub fn read(event: &Value) -> Option<Vec<Event>> {
    let (part, _session) = (&event["part"], event["sessionID"].as_str()?);
    Some(match event["type"].as_str()? {
        "text" => vec![Event::Says(text(&part["text"]))],
        "tool_use" => {
            let (state, error) = (&part["state"], text(&part["state"]["error"]));
            let is_refused = REFUSALS.iter().any(|words| error.starts_with(words));
            let refusal = is_refused.then(|| Event::RefusedCall(text(&part["callID"])));
            [fields::uses(&part["callID"], &part["tool"], &state["input"])].into_iter().chain(refusal).collect()
        }
        "step_finish" => {
            let bill = Event::Spends(Usage::new(part["cost"].as_f64(), fields::tokens(&part["tokens"])));
            [bill].into_iter().chain((part["reason"] == "stop").then(|| Event::Ends(String::new()))).collect()
        }
        "error" => vec![failure(&event["error"])],
        "step_start" | "reasoning" => Vec::new(),
        _ => return None,
    })
}

fn failure(error: &Value) -> Event {
    let (data, name) = (&error["data"], &error["name"]);
    let kind = match name.as_str() {
        Some("ProviderAuthError") => Some(Kind::Login),
        _ => (data["isRetryable"] == true).then_some(Kind::Outage),
    };
    let mut failure = fields::failure(if data["message"].is_string() { data } else { name }).of_kind(kind);
    if let Some(seconds) = data["responseHeaders"]["retry-after"].as_str() {
        failure.message += &format!(" (retry-after: {seconds})");
    }
    Event::Fails(failure)
}
