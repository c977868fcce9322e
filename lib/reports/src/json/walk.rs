//! Follows a JSON document that arrives in pieces, and knows the path of each value.

use std::borrow::Cow;

use json_event_parser::{JsonEvent, LowLevelJsonParser};

use crate::syntax::{MAX_DEPTH, too_deep};

/// No format's path has a longer key.
const LONGEST_KEY: usize = 64;

#[derive(Default)]
pub struct Walk {
    parser: LowLevelJsonParser,
    /// The path of the value that was just given.
    pub path: String,
    /// For each open object and array, the length of its own path, and whether it is an array.
    open: Vec<(usize, bool)>,
}

pub enum Token<'a> {
    Open,
    Close,
    /// A string's text, or nothing for a number or a constant.
    Scalar(Cow<'a, str>),
}

impl Walk {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The next token and where it may start, unless the text ends first. `at` moves past what has been read.
    pub fn next<'a>(&mut self, text: &'a str, at: &mut usize) -> Result<Option<(Token<'a>, usize)>, String> {
        loop {
            let start = *at;
            let step = self.parser.parse_next(&text.as_bytes()[start..], false);
            *at += step.consumed_bytes;
            let token = match step.event {
                None if text.as_bytes()[*at..].contains(&b'\n') => return Err(malformed("a string has no end")),
                None => return Ok(None),
                Some(Err(error)) => return Err(malformed(error.message())),
                Some(Ok(JsonEvent::ObjectKey(key))) => {
                    self.enter(&key[..key.floor_char_boundary(LONGEST_KEY)]);
                    continue;
                }
                Some(Ok(JsonEvent::EndObject | JsonEvent::EndArray)) => {
                    self.path.truncate(self.open.pop().map_or(0, |(length, _)| length));
                    Token::Close
                }
                Some(Ok(value)) => self.begin(value)?,
            };
            return Ok(Some((token, start)));
        }
    }

    fn enter(&mut self, key: &str) {
        self.path.truncate(self.open.last().map_or(0, |(length, _)| *length));
        if self.open.len() > 1 {
            self.path.push('.');
        }
        self.path.push_str(key);
    }

    fn begin<'a>(&mut self, value: JsonEvent<'a>) -> Result<Token<'a>, String> {
        if let Some(&(length, true)) = self.open.last() {
            self.path.truncate(length);
            self.path.push_str("[]");
        }
        Ok(match value {
            JsonEvent::StartObject | JsonEvent::StartArray if self.open.len() == MAX_DEPTH => return Err(too_deep()),
            JsonEvent::StartObject | JsonEvent::StartArray => {
                self.open.push((self.path.len(), value == JsonEvent::StartArray));
                Token::Open
            }
            JsonEvent::String(text) => Token::Scalar(text),
            _ => Token::Scalar(Cow::Borrowed("")),
        })
    }
}

fn malformed(why: &str) -> String {
    format!("it is not valid JSON: {why}")
}
