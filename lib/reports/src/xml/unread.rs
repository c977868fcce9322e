//! Test reports in formats that are not read. One that holds a failure must still not pass.

use common::{Record, Severity, code};

use super::tag::{Elements, Tag};
use crate::item::{Item, Sink};

pub struct Unread;

pub fn format_of(root: &str) -> Option<&'static str> {
    match root {
        "test-run" | "test-results" | "test-suite" => Some("NUnit XML"),
        "assemblies" | "assembly" => Some("xUnit.net XML"),
        "testng-results" => Some("TestNG XML"),
        _ => None,
    }
}

impl Elements for Unread {
    fn open(&mut self, name: &str, tag: &Tag, sink: Sink) -> Result<(), String> {
        let is_failure = |word: &str| ["fail", "error"].iter().any(|it| word.to_ascii_lowercase().starts_with(it));
        if name == "failure" || tag.values(["result", "status"])?.iter().any(|word| is_failure(word)) {
            let message = "a test report holds failures; have it written as JUnit XML or TRX to get a record for each";
            sink(Item::Failed(Record::new(Severity::Error, code::CHECK_FAILED, message)));
        }
        Ok(())
    }

    fn text(&mut self, _parent: &str, _text: &str) {}

    fn close(&mut self, _name: &str, _sink: Sink) -> Result<(), String> {
        Ok(())
    }
}
