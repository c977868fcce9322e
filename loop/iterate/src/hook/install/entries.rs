//! Our entries in a host's settings: what they are, and how they go in and come out. Nothing here does any I/O.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use serde_json::{Value, json};

use super::document::{Document, Node};
use crate::hook::edit;
use crate::hook::host::Host;

const HOOKS: &str = "hooks";
/// Gemini takes the shell's "not found" for a block, which would trap a teammate who lacks the program.
const GEMINI_GUARD: &str = " || exit 1";
/// A command that runs the hook in any way, and one that does nothing else.
static RUNS_US: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"\bbackpressure['"]?\s+hook\b"#).ok());
static IS_OURS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"^(?:(?:(?:'[^']*'|"[^"]*"|\\.|[^\s'";&|])*/)?backpressure|'.*/backpressure'|"[^"]*/backpressure") hook(?: \|\| exit 1)?$"#).ok()
});

pub struct Entry {
    event: &'static str,
    /// In the host's unit.
    timeout: u64,
    /// The item of the event's list.
    item: Value,
}

/// A command of the settings, and what holds it.
struct Handler {
    list: Node,
    node: Node,
    /// The item of the event's list that it is in, with its matcher. Cursor has none.
    group: Option<Node>,
}

pub fn of(host: Host, program: &str, stop_limit: Duration) -> Vec<Entry> {
    let command = format!("{program} hook{}", if host == Host::Gemini { GEMINI_GUARD } else { "" });
    let entry = |event, matcher: Option<&str>, limit: Duration| {
        let timeout = limit.as_secs() * if host == Host::Gemini { 1000 } else { 1 };
        let mut item = matcher.map_or(json!({}), |matcher| json!({ "matcher": matcher }));
        if host == Host::Cursor {
            (item["command"], item["timeout"]) = (command.as_str().into(), timeout.into());
        } else {
            item[HOOKS] = json!([{ "type": "command", "command": command, "timeout": timeout }]);
        }
        Entry { event, timeout, item }
    };
    let (stop, editors) = match host {
        Host::Claude => ("Stop", "Edit|Write|MultiEdit"),
        Host::Codex => ("Stop", "apply_patch"),
        Host::Gemini => ("AfterAgent", "write_file|replace"),
        Host::Cursor => ("stop", "Write"),
    };
    let short_limit = edit::LIMIT * (rebank::LANGUAGES.len() as u32 + 2);
    let mut entries = vec![entry(stop, None, stop_limit), entry(host.tool_event(), Some(editors), short_limit)];
    if host == Host::Cursor {
        // The loop keeps its own count.
        entries[0].item["loop_limit"] = Value::Null;
        entries.push(entry("afterAgentResponse", None, short_limit));
    }
    entries
}

/// The settings of a project that has none.
pub fn blank(host: Host) -> &'static str {
    if host == Host::Cursor { "{\n  \"version\": 1\n}\n" } else { "{}\n" }
}

/// Adds the entries that are missing. Of one that is there, only a time-out that is too short is changed.
pub fn add(document: &mut Document, host: Host, entries: &[Entry]) -> Result<(), String> {
    let top = container(document, &[], &json!({}))?;
    if host == Host::Cursor && document.member(&top, "version").is_none() {
        document.append(&top, Some("version"), &json!(1));
    }
    container(document, &[HOOKS], &json!({}))?;
    for Entry { event, timeout, item } in entries {
        let list = container(document, &[HOOKS, event], &json!([]))?;
        let Some(Handler { node, .. }) = find(document, &list, &RUNS_US) else {
            document.append(&list, None, item);
            continue;
        };
        match document.member(&node, "timeout") {
            Some(present) if document.value(&present).as_f64() >= Some(*timeout as f64) => {}
            Some(present) => document.replace(&present, &json!(timeout)),
            None => document.append(&node, Some("timeout"), &json!(timeout)),
        }
    }
    Ok(())
}

/// Removes our commands, and the lists and objects that held nothing else.
pub fn remove(document: &mut Document) {
    while let Some((event, handler)) = find_anywhere(document, &IS_OURS) {
        let (Some(top), Some(hooks)) = (document.at(&[]), document.at(&[HOOKS])) else { return };
        let mut holders = vec![(handler.list, handler.node)];
        holders.extend(handler.group.map(|group| (event.clone(), group)));
        holders.push((hooks.clone(), event));
        let shared = holders.into_iter().find(|(holder, _)| document.children(holder).len() > 1);
        let (holder, child) = shared.unwrap_or((top, hooks));
        document.remove(&holder, &child);
    }
}

/// Whether any command runs the hook, one that the user wrote around it included.
pub fn runs_us(document: &Document) -> bool {
    find_anywhere(document, &RUNS_US).is_some()
}

/// The object or list at `keys`, which is added as `empty` if it is not there.
fn container(document: &mut Document, keys: &[&str], empty: &Value) -> Result<Node, String> {
    if let Some((key, above)) = keys.split_last().filter(|_| document.at(keys).is_none())
        && let Some(parent) = document.at(above)
    {
        document.append(&parent, Some(key), empty);
    }
    let is_same_kind = |node: &Node| std::mem::discriminant(&document.value(node)) == std::mem::discriminant(empty);
    document.at(keys).filter(is_same_kind).ok_or_else(|| {
        let name = if keys.is_empty() { "it".to_owned() } else { format!("\"{}\"", keys.join(".")) };
        format!("{name} is not {}", if empty.is_array() { "a list" } else { "an object" })
    })
}

fn find_anywhere(document: &Document, command: &Option<Regex>) -> Option<(Node, Handler)> {
    let events = document.children(&document.at(&[HOOKS])?);
    events.into_iter().find_map(|event| find(document, &event, command).map(|handler| (event, handler)))
}

fn find(document: &Document, event: &Node, command: &Option<Regex>) -> Option<Handler> {
    let command = command.as_ref()?;
    let matches = |node: &Node| document.value(node)["command"].as_str().is_some_and(|it| command.is_match(it.trim()));
    document.children(event).into_iter().find_map(|item| match document.member(&item, HOOKS) {
        Some(list) => {
            let node = document.children(&list).into_iter().find(matches)?;
            Some(Handler { list, node, group: Some(item) })
        }
        None => matches(&item).then(|| Handler { list: event.clone(), node: item, group: None }),
    })
}
