//! JSON and YAML as one kind of tree, in which each value knows its line.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser, Span, StrInput};
use serde_json::value::RawValue;

/// No list has its tasks deeper.
const MAX_DEPTH: usize = 16;

pub struct Node {
    pub line: u32,
    pub value: Value,
}

pub enum Value {
    /// Any scalar, as it reads; `null` is empty.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn entries(&self) -> &[(String, Node)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> Option<&[Node]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn text(&self) -> &str {
        if let Value::Text(text) = &self.value { text } else { "" }
    }

    /// The first of these keys that has a text.
    pub fn text_of(&self, keys: &[&str]) -> &str {
        keys.iter().filter_map(|key| self.get(key)).map(Node::text).find(|text| !text.is_empty()).unwrap_or_default()
    }
}

/// One node for each value of the text, so JSON Lines give one a line.
pub fn json(text: &str) -> Result<Vec<Node>, String> {
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of =
        |raw: &str| line_ends.partition_point(|end| *end < raw.as_ptr().addr() - text.as_ptr().addr()) as u32 + 1;
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let nodes = values.map(|raw| json_node(raw?.get(), 0, &line_of));
    nodes.collect::<Result<_, _>>().map_err(|error| format!("it is not valid JSON: {error}"))
}

fn json_node(raw: &str, depth: usize, line_of: &dyn Fn(&str) -> u32) -> serde_json::Result<Node> {
    let inner = |raw: &RawValue| json_node(raw.get(), depth + 1, line_of);
    let value = match raw.as_bytes().first() {
        Some(b'n') => Value::Text(String::new()),
        Some(b'"') => Value::Text(serde_json::from_str(raw)?),
        Some(b'[') if depth < MAX_DEPTH => {
            Value::List(serde_json::from_str::<Vec<&RawValue>>(raw)?.into_iter().map(inner).collect::<Result<_, _>>()?)
        }
        Some(b'{') if depth < MAX_DEPTH => {
            let mut entries: Vec<_> = serde_json::from_str::<BTreeMap<String, &RawValue>>(raw)?.into_iter().collect();
            entries.sort_by_key(|(_, raw)| raw.get().as_ptr());
            Value::Map(entries.into_iter().map(|(key, raw)| inner(raw).map(|it| (key, it))).collect::<Result<_, _>>()?)
        }
        _ => Value::Text(raw.to_owned()),
    };
    Ok(Node { line: line_of(raw), value })
}

/// One node for each document. An alias is an empty text, so a task that is one, or has one for its state, is open.
pub fn yaml(text: &str) -> Result<Vec<Node>, String> {
    yaml_nodes(&mut Parser::new_from_str(text), 0).map_err(|why| format!("it is not valid YAML: {why}"))
}

/// Up to the end of the list, the mapping or the text.
fn yaml_nodes<'a>(parser: &mut Parser<'a, StrInput<'a>>, depth: usize) -> Result<Vec<Node>, String> {
    let mut nodes = Vec::new();
    while let Some((event, Span { start, .. })) = parser.next_event().transpose().map_err(|error| error.to_string())? {
        let value = match event {
            Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => break,
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == MAX_DEPTH => {
                return Err(format!("it is nested more than {MAX_DEPTH} deep"));
            }
            Event::SequenceStart(..) => Value::List(yaml_nodes(parser, depth + 1)?),
            Event::MappingStart(..) => {
                let mut nodes = yaml_nodes(parser, depth + 1)?.into_iter();
                Value::Map(std::iter::from_fn(|| Some((nodes.next()?.text().to_owned(), nodes.next()?))).collect())
            }
            Event::Scalar(text, ..) => Value::Text(if text == "~" { String::new() } else { text.into_owned() }),
            Event::Alias(_) => Value::Text(String::new()),
            _ => continue,
        };
        nodes.push(Node { line: start.line() as u32, value });
    }
    Ok(nodes)
}
