//! A call's arguments, checked against the very schema that the tool lists, so that the two cannot drift apart.

use common::text;
use serde_json::Value;

pub struct Arguments(Value);

impl Arguments {
    /// An argument that is `null` counts as absent.
    pub fn check(given: Value, schema: &Value) -> Result<Arguments, String> {
        let known = &schema["properties"];
        for (name, value) in given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            let Some(property) = known.get(name) else {
                let names: Vec<&str> = known.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
                return Err(format!("unknown argument {}; the tool takes {}", text::cut(name, 200), names.join(", ")));
            };
            check_value(value, property).map_err(|wanted| format!("{name} must be {wanted}"))?;
        }
        match words(&schema["required"]).find(|name| given[name].is_null()) {
            Some(name) => Err(format!("the argument {name} is missing")),
            None => Ok(Arguments(given)),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !value.is_null())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// A text that the schema requires.
    pub fn required(&self, name: &str) -> &str {
        self.text(name).unwrap_or_default()
    }

    /// To JSON Schema `3.0` is an integer too.
    pub fn count(&self, name: &str) -> Option<u32> {
        self.get(name)?.as_f64().map(|count| count as u32)
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

/// The error says what is wanted. What is inside an object is left to its reader.
fn check_value(value: &Value, schema: &Value) -> Result<(), String> {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.as_f64().is_some_and(|number| number.fract() == 0.0) => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let listed = |key: &str| words(&schema[key]).collect::<Vec<_>>().join(" or ");
    if !words(&schema["type"]).any(|wanted| wanted == kind) {
        return Err(format!("of type {}, not {kind}", listed("type")));
    }
    if schema["enum"].as_array().is_some_and(|choices| !choices.contains(value)) {
        return Err(listed("enum"));
    }
    let (size, least, most, unit) = match value {
        Value::String(text) => (text.chars().count() as f64, "minLength", "maxLength", " characters long"),
        Value::Array(items) => (items.len() as f64, "minItems", "maxItems", " items long"),
        _ => (value.as_f64().unwrap_or_default(), "minimum", "maximum", ""),
    };
    let (least, most) = (schema[least].as_f64().unwrap_or_default(), schema[most].as_f64());
    if let Some(most) = most.filter(|&most| size < least || size > most) {
        return Err(format!("from {least} to {most}{unit}"));
    }
    let mut items = value.as_array().into_iter().flatten();
    items
        .try_for_each(|item| check_value(item, &schema["items"]))
        .map_err(|wanted| format!("a list, each item {wanted}"))
}

/// A keyword's one word, or its several.
fn words(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().chain([value]).filter_map(Value::as_str)
}
