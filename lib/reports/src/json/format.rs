//! A JSON format: how it is known, and which parts of it are read.
//!
//! A path names a value from the top of the document, as `runs[].tool` does. The top itself is the empty path.

use serde::Deserialize;

use crate::item::Sink;

pub struct Format {
    pub name: &'static str,
    /// A document has this format once it has shown all the paths of any one list. With `=TEXT`, the value must be a
    /// string that holds that text.
    pub signs: &'static [&'static [&'static str]],
    /// The paths whose values are read, one at a time, so that the whole is never in memory.
    pub parts: &'static [&'static str],
    pub start: fn() -> Box<dyn Parts>,
}

pub trait Parts {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String>;

    /// An object or an array around the parts has ended.
    fn close(&mut self, _path: &str, _sink: Sink) {}
}

/// For a format whose parts stand alone.
impl<F: Fn(&str, Sink) -> Result<(), String>> Parts for F {
    fn read(&mut self, _path: &str, json: &str, sink: Sink) -> Result<(), String> {
        self(json, sink)
    }
}

pub fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| {
        // The place would count from the start of the part.
        let words = error.to_string();
        format!("an entry has the wrong shape: {}", words.rsplit_once(" at line ").map_or(&*words, |(what, _)| what))
    })
}
