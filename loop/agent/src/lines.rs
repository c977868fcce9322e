//! Tells the events on an agent's stdout from its plain words.

use std::sync::LazyLock;

use common::text;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::event::Event;
use crate::readers;

/// These repeat what came before them, so nothing that was said is lost with one.
const REPEATS: [&str; 3] = [r#"{"type":"result""#, r#"{"type":"turn_end""#, r#"{"type":"agent_end""#];

/// A pair of surrogates, half of one, or any other escape.
static ESCAPE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i-u)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\\\").ok());

pub enum Line {
    Events(Vec<Event>),
    Words(String),
}

#[derive(Default)]
pub struct Sorter {
    in_stream: bool,
    /// An agent that answers in plain text may quote events.
    in_fence: bool,
}

impl Sorter {
    pub fn sort(&mut self, raw: &str) -> Line {
        let mut line = String::new();
        text::strip_escapes(raw, &mut line);
        self.in_fence ^= !self.in_stream && is_fence(&line);
        let may_be_json = line.starts_with(['{', '[']) && !self.in_fence;
        match may_be_json.then(|| parse(&line)).flatten().and_then(|value| readers::read(&value, self.in_stream)) {
            Some(events) => {
                self.in_stream = true;
                Line::Events(events)
            }
            // An event that is cut short may have been the last message, and have taken back the one before.
            None if self.in_stream && line.starts_with("{\"") => {
                let is_repeat = REPEATS.iter().any(|start| line.replacen(": ", ":", 1).starts_with(start));
                Line::Events(if is_repeat { Vec::new() } else { vec![Event::Continues] })
            }
            None => Line::Words(line),
        }
    }
}

pub fn is_fence(line: &str) -> bool {
    ["```", "~~~"].iter().any(|marks| line.trim_start().strip_prefix(marks).is_some_and(|rest| !rest.contains("``")))
}

/// The events of one indented value that ends the output.
pub fn indented_events(output: &str) -> Option<Vec<Event>> {
    let start = ["\n{\n", "\n[\n"].iter().filter_map(|start| output.rfind(start)).max().unwrap_or(0);
    readers::read(&parse(&output[start..])?, false)
}

/// JavaScript writes half of a surrogate pair where it has cut a text, and a `String` refuses that.
fn parse(json: &str) -> Option<Value> {
    let mended = |found: &Captures| if found.get(1).is_some() { "\u{fffd}".to_owned() } else { found[0].to_owned() };
    serde_json::from_str(json).ok().or_else(|| {
        let escapes = json.contains("\\u").then(|| ESCAPE.as_ref())??;
        serde_json::from_str(&escapes.replace_all(json, mended)).ok()
    })
}
