//! A JSON file, changed in place. Only the bytes of what is added or removed change, so the user's order, layout, line
//! ends and spelling of numbers all stay, and a removal undoes the matching addition exactly.

use std::ops::Range;

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::value::RawValue;

const BOM: char = '\u{feff}';

pub struct Document {
    text: String,
}

/// A value's place in the text. An edit makes every `Node` stale.
#[derive(Clone)]
pub struct Node {
    /// Where its key starts, or in a list the value.
    start: usize,
    key: Option<String>,
    value: Range<usize>,
}

impl Document {
    pub fn parse(text: &str) -> serde_json::Result<Document> {
        serde_json::from_str::<Value>(text.trim_start_matches(BOM))?;
        Ok(Document { text: text.to_owned() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The value that these keys lead to from the top.
    pub fn at(&self, keys: &[&str]) -> Option<Node> {
        let start = self.text.len() - self.text.trim_start_matches(BOM).trim_start().len();
        let top = Node { start, key: None, value: start..self.text.trim_end().len() };
        keys.iter().try_fold(top, |node, key| self.member(&node, key))
    }

    /// Of a key that is there twice, readers take the last.
    pub fn member(&self, object: &Node, key: &str) -> Option<Node> {
        self.children(object).into_iter().rfind(|child| child.key.as_deref() == Some(key))
    }

    /// An object's members or a list's items.
    pub fn children(&self, node: &Node) -> Vec<Node> {
        let is_object = self.text[node.value.clone()].starts_with('{');
        let (mut children, mut at) = (Vec::new(), node.value.start + 1);
        if is_object || self.text[node.value.clone()].starts_with('[') {
            while let Some(first) = self.next_value(at) {
                let key = is_object.then(|| serde_json::from_str(&self.text[first.clone()]).unwrap_or_default());
                let value = self.next_value(first.end).filter(|_| is_object).unwrap_or(first.clone());
                at = value.end;
                children.push(Node { start: first.start, key, value });
            }
        }
        children
    }

    pub fn value(&self, node: &Node) -> Value {
        serde_json::from_str(&self.text[node.value.clone()]).unwrap_or_default()
    }

    /// Adds a last member or item, laid out as the file is.
    pub fn append(&mut self, container: &Node, key: Option<&str>, value: &Value) {
        let last = self.children(container).pop();
        let is_on_lines = match &last {
            Some(last) => self.starts_line(last.start),
            None => {
                self.at(&[]).is_some_and(|top| self.children(&top).first().is_none_or(|it| self.starts_line(it.start)))
            }
        };
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let (step, outer) = (self.indent_step(), self.indent_at(container.start));
        let indent =
            last.as_ref().map_or_else(|| format!("{outer}{step}"), |last| self.indent_at(last.start).to_owned());
        let key =
            key.map(|key| format!("{}:{}", Value::from(key), if is_on_lines { " " } else { "" })).unwrap_or_default();
        let (entry, closing) = if is_on_lines {
            let entry = format!("\n{key}{}", pretty(value, step));
            (entry.replace('\n', &format!("{line_end}{indent}")), format!("{line_end}{outer}"))
        } else {
            (format!("{key}{value}"), String::new())
        };
        match last {
            Some(last) => self.text.insert_str(last.value.end, &format!(",{entry}")),
            None => self.text.replace_range(inside(container), &(entry + &closing)),
        }
    }

    pub fn replace(&mut self, node: &Node, value: &Value) {
        self.text.replace_range(node.value.clone(), &value.to_string());
    }

    pub fn remove(&mut self, container: &Node, child: &Node) {
        let children = self.children(container);
        let before = children.iter().rfind(|other| other.start < child.start);
        let span = match (before, children.iter().find(|other| other.start > child.start)) {
            (Some(before), _) => before.value.end..child.value.end,
            (None, Some(after)) => child.start..after.start,
            (None, None) => inside(container),
        };
        self.text.replace_range(span, "");
    }

    /// The key or value that follows `at`, unless a bracket closes first.
    fn next_value(&self, at: usize) -> Option<Range<usize>> {
        let rest = self.text[at..].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let value: &RawValue = serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?;
        let start = self.text.len() - rest.len();
        Some(start..start + value.get().len())
    }

    fn starts_line(&self, at: usize) -> bool {
        self.text[..at].trim_end_matches([' ', '\t']).ends_with('\n')
    }

    fn indent_at(&self, at: usize) -> &str {
        let line = self.text[..at].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn indent_step(&self) -> &str {
        let first = self.at(&[]).and_then(|top| self.children(&top).into_iter().next());
        first.map(|first| self.indent_at(first.start)).filter(|step| !step.is_empty()).unwrap_or("  ")
    }
}

fn inside(container: &Node) -> Range<usize> {
    container.value.start + 1..container.value.end - 1
}

fn pretty(value: &Value, step: &str) -> String {
    let mut bytes = Vec::new();
    let _ = value.serialize(&mut Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(step.as_bytes())));
    String::from_utf8_lossy(&bytes).into_owned()
}
