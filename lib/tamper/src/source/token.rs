//! The pieces that source code is read into.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Php,
    Rust,
    Go,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
    /// The matching bracket; any other token is its own partner.
    pub(super) partner: u32,
    /// The opening bracket around it.
    pub(super) parent: Option<u32>,
}

pub struct Comment<'a> {
    pub text: &'a str,
    pub line: u32,
    /// The token that follows.
    pub next: usize,
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
}

pub fn is_string(text: &str) -> bool {
    text.len() > 1 && (text.starts_with(['"', '\'', '`', '/']) || text.starts_with("<<<"))
}

pub fn is_literal(text: &str) -> bool {
    is_string(text)
        || text.starts_with(|c: char| c.is_ascii_digit())
        || matches!(text, "True" | "False" | "None" | "true" | "false" | "null" | "nil" | "undefined")
}

pub fn unquoted(text: &str) -> &str {
    match text.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) => text.trim_matches(quote),
        _ => text,
    }
}
