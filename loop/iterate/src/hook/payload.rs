//! What a host sends, in one shape. Any key but the event's name may be absent, null or of another type.
//!
//! ```json
//! {"session_id":"s","cwd":"/p","hook_event_name":"Stop","stop_hook_active":false,"last_assistant_message":"Done"}
//! ```

use std::collections::HashMap;
use std::path::PathBuf;

use common::paths;
use serde::Deserializer;
use serde::de::Visitor;
use serde_json::value::RawValue;

use super::host::Host;

const TASKS_THAT_END: [&str; 2] = ["subagent", "workflow"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The agent has finished its turn.
    Stop,
    /// Cursor hands over the agent's text, which its stop lacks.
    Response,
    /// A tool has run.
    Tool,
    Other,
}

pub struct Payload {
    pub host: Host,
    pub event: Event,
    /// The host and its id for the conversation.
    pub conversation: String,
    /// Where the agent is, then where its project is. Never empty.
    pub folders: Vec<PathBuf>,
    pub fields: Fields,
}

/// An object whose values are read only when asked for, so that a tool's result, however deep, cannot spoil the rest.
#[derive(Default)]
pub struct Fields(HashMap<String, Box<RawValue>>);

impl Payload {
    pub fn parse(text: &str) -> Result<Payload, String> {
        if text.trim().is_empty() {
            return Err("there is no payload on stdin".to_owned());
        }
        let fields = Fields::parse(text).map_err(|error| format!("the payload is not a JSON object ({error})"))?;
        let name = fields.text("hook_event_name").map(|name| name.trim().to_owned());
        let name = name.filter(|name| !name.is_empty()).ok_or("the payload has no hook_event_name")?;
        // Kiro's names are in lower case too, but it sends a folder and no conversation.
        let is_kiros = fields.raw("cwd").is_some() && fields.raw("conversation_id").is_none();
        let is_cursors_name = name.starts_with(char::is_lowercase) && !is_kiros;
        let host = if fields.raw("cursor_version").is_some() || is_cursors_name {
            Host::Cursor
        } else if name.starts_with("After") || name.starts_with("Before") {
            Host::Gemini
        } else if fields.raw("turn_id").is_some() {
            Host::Codex
        } else {
            Host::Claude
        };
        // A turn that the user or an outage cut short is no attempt, and neither is a subagent's part of one.
        let is_whole_turn =
            fields.raw("agent_id").is_none() && !matches!(fields.text("status").as_deref(), Some("aborted" | "error"));
        let event = match &*name.to_ascii_lowercase() {
            "stop" | "afteragent" if is_whole_turn => Event::Stop,
            "afteragentresponse" => Event::Response,
            "posttooluse" | "aftertool" => Event::Tool,
            _ => Event::Other,
        };
        let id = fields.text("conversation_id").or_else(|| fields.text("session_id")).unwrap_or_default();
        Ok(Payload {
            host,
            event,
            conversation: format!("{}:{id}", host.name()),
            folders: folders(host, &fields),
            fields,
        })
    }

    /// Whether the agent has only paused, for work of its own that will end and wake it. A shell or a monitor may be a
    /// server, which never ends.
    pub fn is_paused(&self) -> bool {
        let wakes_it = |task: Fields| {
            let is_over = matches!(task.text("status").as_deref(), Some("completed" | "failed" | "killed"));
            !is_over && task.text("type").is_some_and(|kind| TASKS_THAT_END.contains(&&*kind))
        };
        self.fields.list("background_tasks").into_iter().filter_map(|task| Fields::parse(task).ok()).any(wakes_it)
    }

    /// In all else it has Claude's shape.
    pub fn is_copilots_stop(&self) -> bool {
        let has = |key| self.fields.raw(key).is_some();
        self.host == Host::Claude && has("stop_reason") && !has("last_assistant_message")
    }
}

impl Fields {
    pub fn parse(text: &str) -> serde_json::Result<Fields> {
        serde_json::from_str(text).map(Fields)
    }

    /// The value as JSON text, unless it is null.
    pub fn raw(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|value| value.get()).filter(|value| *value != "null")
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.raw(key) == Some("true")
    }

    pub fn text(&self, key: &str) -> Option<String> {
        text_of(self.raw(key)?)
    }

    /// The texts of a list, or the one text.
    pub fn texts(&self, key: &str) -> Vec<String> {
        self.list(key).into_iter().chain(self.raw(key)).filter_map(text_of).collect()
    }

    /// A list's items as JSON text.
    pub fn list(&self, key: &str) -> Vec<&str> {
        let items = self.raw(key).and_then(|list| serde_json::from_str::<Vec<&RawValue>>(list).ok());
        items.into_iter().flatten().map(RawValue::get).collect()
    }

    /// An object, which some hosts send as a text that holds it.
    pub fn object(&self, key: &str) -> Fields {
        self.text(key).as_deref().or(self.raw(key)).and_then(|text| Fields::parse(text).ok()).unwrap_or_default()
    }
}

fn folders(host: Host, fields: &Fields) -> Vec<PathBuf> {
    let project = host.project_variable().and_then(std::env::var_os).map(PathBuf::from);
    let named = |key| fields.texts(key).into_iter().map(PathBuf::from);
    let mut folders = Vec::new();
    for folder in named("cwd").chain(project).chain(named("workspace_roots")) {
        folders.extend(folder.canonicalize().ok().filter(|folder| folder.is_dir() && !folders.contains(folder)));
    }
    if folders.is_empty() { vec![paths::current_dir()] } else { folders }
}

/// Read as bytes, since JavaScript writes half of a surrogate pair where it has cut a text, and a `String` refuses that.
fn text_of(json: &str) -> Option<String> {
    struct Lossy;
    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a text")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into_owned())
        }
    }
    serde_json::Deserializer::from_str(json).deserialize_bytes(Lossy).ok()
}
