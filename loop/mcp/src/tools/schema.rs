//! The words that the tools' JSON schemas are written in.

use serde_json::{Value, json};

use crate::budget::OMITTED;

/// The arguments of a tool. An unknown one is refused, since it may have been meant to change the verdict.
pub fn input(required: &[&str], properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// The result of a tool, which always has the `properties` and may have the `optional` ones.
pub fn output(properties: Value, optional: Value) -> Value {
    let mut schema = object(properties);
    for (key, property) in optional.as_object().into_iter().flatten() {
        schema["properties"][key] = property.clone();
    }
    schema["properties"][OMITTED] = json!({
        "type": "object",
        "additionalProperties": {"type": "integer"},
        "description": "What did not fit: for each key, how many items of its list or bytes of its text",
    });
    schema
}

/// An object that has all of these.
pub fn object(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|map| map.keys()).collect();
    json!({"type": "object", "required": required, "properties": properties})
}

pub fn of(kind: &str, description: &str) -> Value {
    json!({"type": kind, "description": description})
}

pub fn or_null(kind: &str, description: &str) -> Value {
    json!({"type": [kind, "null"], "description": description})
}

/// A name, a path or a revision.
pub fn short_text(description: &str) -> Value {
    json!({"type": "string", "minLength": 1, "maxLength": 4096, "description": description})
}

pub fn count_from(minimum: u32, description: &str) -> Value {
    json!({"type": "integer", "minimum": minimum, "maximum": u32::MAX, "description": description})
}

pub fn choice(choices: &[&str], description: &str) -> Value {
    json!({"type": "string", "enum": choices, "description": description})
}

pub fn texts(description: &str) -> Value {
    json!({"type": "array", "items": {"type": "string"}, "description": description})
}

pub fn records() -> Value {
    let record = object(json!({
        "file": {"type": ["string", "null"]},
        "line": {"type": ["integer", "null"]},
        "column": {"type": ["integer", "null"]},
        "message": {"type": "string"},
        "code": {"type": ["string", "null"]},
        "severity": {"type": "string", "enum": ["FATAL_SAFETY", "FATAL_TOOL", "FATAL_SYNTAX", "ERROR", "WARNING"]},
    }));
    json!({"type": "array", "items": record, "description": "One for each problem, the errors first"})
}
