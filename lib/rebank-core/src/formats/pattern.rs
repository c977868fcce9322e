//! A line format of the user's own.

use common::Record;
use regex::bytes::Regex;

use super::found::Found;
use crate::Out;

#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(pattern: &str) -> Result<Pattern, String> {
        if pattern.trim().is_empty() {
            return Err("a pattern is empty".to_owned());
        }
        let regex = Regex::new(pattern).map_err(|error| format!("the pattern `{pattern}` is not valid: {error}"))?;
        // A misspelt group would lose its part of every record without a word.
        if let Some(name) = regex.capture_names().flatten().find(|name| !Found::GROUPS.contains(name)) {
            let known = Found::GROUPS.join(", ");
            return Err(format!("the pattern `{pattern}` has a group `{name}`; the groups are {known}"));
        }
        Ok(Pattern(regex))
    }

    pub(crate) fn read(&self, line: &str, out: &Out) -> Option<Record> {
        let mut found = Found::default();
        if line.trim_ascii().is_empty() || !found.take(&self.0, line) {
            return None;
        }
        if found.message.is_empty() {
            line.trim_ascii().clone_into(&mut found.message);
        }
        Some(found.place(found.record(), out))
    }
}
