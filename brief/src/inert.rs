//! Keeps a tool's words from acting on whoever shows them. GitHub's runner obeys a line that starts with `::` and any
//! line that holds `##[`; Azure's obeys `##vso[`.

use common::text;
use serde::Serialize;

/// One printable line that gives no command, provided that it does not start with `::`.
pub(crate) fn line(words: &str) -> String {
    without_commands(&text::one_line(words))
}

pub(crate) fn without_commands(words: &str) -> String {
    words.replace("##[", r"##\[").replace("##vso[", r"##vso\[")
}

/// JSON that reads back exactly, and is harmless in a log. JSON itself escapes only the controls below a space.
pub(crate) fn json(value: &impl Serialize) -> String {
    // Writing to memory cannot fail, and every map that we print has text keys.
    let json = serde_json::to_string(value).unwrap_or_default();
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        let is_harmless = (' '..='~').contains(&c) || text::printable(c.encode_utf8(&mut [0; 4])).starts_with(c);
        if !is_harmless || (c == '[' && (safe.ends_with("##") || safe.ends_with("##vso"))) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}
