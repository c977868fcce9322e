//! Shows an agent's output to the person watching, as plain text: JSON events are shown by what they say.

use common::child::Stream;
use common::input::LineSplitter;
use common::{output, text};
use serde_json::Value;

const LONGEST_LINE: usize = 4000;

pub struct Screen {
    splitter: LineSplitter,
    stream: Stream,
}

impl Screen {
    pub fn new(stream: Stream) -> Screen {
        Screen { splitter: LineSplitter::default(), stream }
    }

    pub fn show(&mut self, bytes: &[u8]) {
        let mut lines = String::new();
        self.splitter.feed(bytes, |line| add(line, &mut lines));
        output::show(self.stream, &lines);
    }

    pub fn finish(mut self) {
        let mut lines = String::new();
        self.splitter.finish(|line| add(line, &mut lines));
        output::show(self.stream, &lines);
    }
}

fn add(raw: &str, lines: &mut String) {
    let line = text::as_displayed(raw);
    let event = line.starts_with('{').then(|| serde_json::from_str::<Value>(&line).ok()).flatten();
    for words in event.as_ref().and_then(words_of_event).unwrap_or_else(|| vec![line]) {
        lines.extend([&text::cut(&words, LONGEST_LINE), "\n"]);
    }
}

/// `None` for JSON that is no agent's event.
fn words_of_event(event: &Value) -> Option<Vec<String>> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let tool = |name: &Value| Some(format!("[{}]", name.as_str()?));
    let words = match event["type"].as_str()? {
        "assistant" => {
            let blocks = event["message"]["content"].as_array()?;
            return Some(
                blocks.iter().filter_map(|block| text(&block["text"]).or_else(|| tool(&block["name"]))).collect(),
            );
        }
        "result" => text(&event["result"]),
        "item.completed" => text(&event["item"]["text"]).or_else(|| tool(&event["item"]["command"])),
        "message" if event["role"] == "assistant" => text(&event["content"]),
        "tool_use" => tool(&event["tool_name"]),
        "system" | "user" | "init" | "message" | "tool_result" | "stream_event" | "thread.started" | "turn.started"
        | "turn.completed" | "item.started" | "item.updated" => None,
        _ => return None,
    };
    Some(words.into_iter().collect())
}
