//! Finds task boxes. It goes by lines, not by list items, so that a box which a renderer would miss (in an HTML
//! block, under a paragraph, in a table) is still a task. Only a tick closes one: `[~]` and `[-]` are open.

use common::text;

use crate::document::MASK;

pub struct Task {
    pub is_open: bool,
    pub text: String,
    /// Of its line, from the start of the text given.
    pub offset: usize,
}

/// The tasks in `source`, of which `written` is the same with code and comments masked.
pub fn find(written: &str, source: &str) -> Vec<Task> {
    let (mut tasks, mut offset) = (Vec::new(), 0);
    for line in written.split_inclusive('\n') {
        let original = &source[offset..offset + line.len()];
        let (content, in_list) = after_markers(line);
        let mut push = |is_open: bool, words: &str| {
            let words = text::cut(words.trim(), 300);
            let text = if words.is_empty() {
                "(no text)".into()
            } else {
                words.split_whitespace().collect::<Vec<_>>().join(" ")
            };
            tasks.push(Task { is_open, text, offset });
        };
        if content.starts_with('[') {
            if let Some((is_open, words)) = task_box(&original[line.len() - content.len()..], in_list) {
                push(is_open, words);
            }
        } else if content.contains('|') {
            let boxes = content.split('|').filter_map(|cell| task_box(cell.trim_start(), false));
            if let Some(is_open) = boxes.map(|(is_open, _)| is_open).max() {
                let cells =
                    original.split('|').map(|cell| task_box(cell.trim(), false).map_or(cell, |(_, words)| words));
                push(is_open, &cells.collect::<Vec<_>>().join(" "));
            }
        }
        offset += line.len();
    }
    tasks
}

/// The line without its quote, list, heading and emphasis marks, and whether it is a list item.
fn after_markers(mut line: &str) -> (&str, bool) {
    let mut in_list = false;
    loop {
        line = line.trim_start_matches(|c: char| c.is_whitespace() || ['>', '#', '\\', MASK].contains(&c));
        let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let marks: &[char] = if after_digits.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '_'] };
        let Some(rest) = after_digits.strip_prefix(marks) else { return (line, in_list) };
        in_list |= rest.starts_with([' ', '\t']);
        line = rest;
    }
}

/// Whether the box that the text starts with is open, and the words after it.
fn task_box(text: &str, in_list: bool) -> Option<(bool, &str)> {
    let rest = text.strip_prefix('[')?;
    let close = rest.bytes().take(8).position(|byte| byte == b']')?;
    let (mark, words) = (&rest[..close], &rest[close + 1..]);
    let is_link = words.starts_with('(') && words.split(')').next().is_some_and(|target| !target.contains(' '));
    match mark.trim_end_matches('\\').trim() {
        _ if is_link => None,
        "x" | "X" | "✓" | "✔" | "✅" => Some((false, words)),
        "" => (in_list || !mark.is_empty()).then_some((true, words)),
        "~" | "-" | "/" | ">" | "?" | "!" | "." | "_" => in_list.then_some((true, words)),
        _ => None,
    }
}
