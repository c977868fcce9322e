//! The values that agents' events have in common. Any may be absent, or of another type.

use serde_json::Value;

use crate::event::Event;
use crate::trouble::Failure;

/// The arguments that say what a call of a tool is about, the most telling first.
const SUBJECTS: [&str; 10] =
    ["command", "cmd", "file_path", "filePath", "path", "pattern", "url", "query", "dir_path", "description"];
const TOTALS: [&str; 3] = ["total_tokens", "totalTokens", "total"];
/// codex's `cached_input_tokens` and `reasoning_output_tokens` are within its input and output.
const PARTS: [&str; 15] = [
    "/input_tokens",
    "/output_tokens",
    "/cache_read_input_tokens",
    "/cache_creation_input_tokens",
    "/inputTokens",
    "/outputTokens",
    "/cacheReadInputTokens",
    "/cacheCreationInputTokens",
    "/cacheReadTokens",
    "/cacheWriteTokens",
    "/input",
    "/output",
    "/reasoning",
    "/cache/read",
    "/cache/write",
];

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The words of a message's content, without its thinking and its calls of tools.
pub fn words(content: &Value) -> String {
    let blocks = items(content).filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str());
    blocks.chain(content.as_str()).collect::<Vec<_>>().join("\n")
}

pub fn uses(id: &Value, tool: &Value, arguments: &Value) -> Event {
    Event::Uses { id: text(id), tool: text(tool), subject: subject(arguments) }
}

pub fn subject(arguments: &Value) -> String {
    SUBJECTS.iter().find_map(|key| arguments[key].as_str()).unwrap_or_default().to_owned()
}

/// An error that is a text, or an object with a message and perhaps an HTTP status.
pub fn failure(error: &Value) -> Failure {
    let message = error.as_str().or(error["message"].as_str()).unwrap_or_default();
    Failure::new(message).with_status(error["code"].as_u64().or(error["statusCode"].as_u64()))
}

pub fn tokens(usage: &Value) -> Option<u64> {
    let parts = || PARTS.iter().filter_map(|key| usage.pointer(key)?.as_u64()).reduce(u64::saturating_add);
    TOTALS.iter().find_map(|key| usage[key].as_u64()).or_else(parts)
}

/// Of an object with an entry for each model.
pub fn tokens_of_models(models: &Value, usage_of: fn(&Value) -> &Value) -> Option<u64> {
    models.as_object()?.values().filter_map(|model| tokens(usage_of(model))).reduce(u64::saturating_add)
}
