//! Reads a stream of records, outcomes and gate lines. Anything else is a `FATAL_TOOL` record that names its line: a
//! reader that dropped what it could not read would take a crash for a clean run.

use std::io::Read;

use crate::gate::{self, GateLine};
use crate::input::{LineSplitter, MAX_LINE, NotText, read_chunks};
use crate::outcome::{Outcome, TestOutcome};
use crate::{Record, text};

/// Raw tool output piped in by mistake would otherwise give a record for each of its lines.
const MAX_UNREADABLE_LINES: usize = 5;

/// What a line of the stream holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Item {
    Record(Record),
    Test(TestOutcome),
}

/// Calls `on_record` for each record. `source` names the stream in errors.
pub fn read(reader: impl Read, source: &str, on_record: impl FnMut(Record)) {
    read_items(reader, source, records_only(on_record));
}

/// The same, with the tests' outcomes too.
pub fn read_items(reader: impl Read, source: &str, mut on_item: impl FnMut(Item)) {
    let mut parser = RecordParser::new(source);
    if let Err(error) = read_chunks(reader, |chunk, _| parser.feed_items(chunk, &mut on_item)) {
        on_item(Item::Record(Record::tool_error(format!("cannot read {source}: {error}"))));
    }
    parser.finish_items(on_item);
}

pub fn read_all(reader: impl Read, source: &str) -> Vec<Record> {
    let mut records = Vec::new();
    read(reader, source, |record| records.push(record));
    records
}

/// The same, for a caller that has the bytes in chunks.
pub struct RecordParser {
    splitter: LineSplitter,
    lines: Lines,
}

impl RecordParser {
    pub fn new(source: &str) -> RecordParser {
        RecordParser { splitter: LineSplitter::default(), lines: Lines { source: source.into(), ..Lines::default() } }
    }

    pub fn feed(&mut self, chunk: &[u8], on_record: impl FnMut(Record)) {
        self.feed_items(chunk, records_only(on_record));
    }

    pub fn finish(self, on_record: impl FnMut(Record)) {
        self.finish_items(records_only(on_record));
    }

    fn feed_items(&mut self, chunk: &[u8], mut on_item: impl FnMut(Item)) {
        self.splitter.feed(chunk, |line| self.lines.read_each(line, &mut on_item));
    }

    fn finish_items(mut self, mut on_item: impl FnMut(Item)) {
        self.splitter.finish(|line| self.lines.read_each(line, &mut on_item));
        let Lines { source, unreadable, gates, first_failed_test, has_error, .. } = self.lines;
        let unread = match self.splitter.not_text().filter(NotText::is_certain) {
            Some(why) => vec![Record::tool_error(format!("cannot read {source}: {why}"))],
            None => unreadable,
        };
        let unexplained = first_failed_test.filter(|_| !has_error);
        let unexplained =
            unexplained.map(|test| Record::test_failure(&test, "its outcome says so, and no record says why"));
        unread.into_iter().chain(gates.loose_end(&source)).chain(unexplained).map(Item::Record).for_each(on_item);
    }
}

fn records_only(mut on_record: impl FnMut(Record)) -> impl FnMut(Item) {
    move |item| {
        if let Item::Record(record) = item {
            on_record(record);
        }
    }
}

/// Checks that gates' headers, results and findings add up. Parallel gates interleave, so it goes by totals.
#[derive(Default)]
pub struct GateTally {
    headers: usize,
    results: usize,
    failed_results: usize,
    failures: usize,
}

impl GateTally {
    /// Counts the line, and returns its finding if it is one.
    pub fn count(&mut self, line: GateLine) -> Option<Record> {
        match line {
            GateLine::Header => self.headers += 1,
            GateLine::Result { passed } => {
                self.results += 1;
                self.failed_results += usize::from(!passed);
            }
            GateLine::Finding(finding) => {
                self.failures += usize::from(finding.is_error());
                return Some(finding);
            }
        }
        None
    }

    /// At the end of the stream, the record for a gate that was cut short or failed without a finding.
    pub fn loose_end(&self, source: &str) -> Option<Record> {
        if self.headers > self.results {
            return Some(Record::tool_error(format!("{source} is cut short: a gate's header has no RESULT line")));
        }
        (self.failed_results > self.failures).then(|| gate::failure("a gate printed RESULT: FAIL and no finding"))
    }
}

#[derive(Default)]
struct Lines {
    source: String,
    number: usize,
    /// They wait for the end, since one cause may explain them all.
    unreadable: Vec<Record>,
    gates: GateTally,
    first_failed_test: Option<String>,
    has_error: bool,
}

impl Lines {
    /// Neither a record nor a gate line holds a raw CR, so one is a line end.
    fn read_each(&mut self, text: &str, on_item: &mut impl FnMut(Item)) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', text.as_bytes()).chain([text.len()]) {
            if let Some(item) = self.read(&text[start..end]) {
                self.note(&item);
                on_item(item);
            }
            start = end + 1;
        }
    }

    fn note(&mut self, item: &Item) {
        match item {
            Item::Record(record) => self.has_error |= record.is_error(),
            Item::Test(test) if test.outcome == Outcome::Failed => {
                self.first_failed_test.get_or_insert_with(|| test.test.clone());
            }
            Item::Test(_) => {}
        }
    }

    fn read(&mut self, whole: &str) -> Option<Item> {
        self.number += 1;
        let line = whole.trim();
        if whole.len() >= MAX_LINE {
            return self.unreadable(line, &format!("it is longer than the limit of {} MiB", MAX_LINE >> 20));
        }
        if line.starts_with('{') {
            let as_test = |error| serde_json::from_str(line).map(Item::Test).map_err(|_| error);
            let item = serde_json::from_str(line).map(Item::Record).or_else(as_test);
            return item.map_or_else(|error| self.unreadable(line, &json_problem(&error)), Some);
        }
        if line.is_empty() {
            return None;
        }
        match gate::parse_line(line) {
            Some(gate_line) => self.gates.count(gate_line).map(Item::Record),
            None => self.unreadable(line, "raw tool output must go through rebank first"),
        }
    }

    fn unreadable(&mut self, line: &str, why: &str) -> Option<Item> {
        if self.unreadable.len() < MAX_UNREADABLE_LINES {
            let (number, source, shown) = (self.number, &self.source, text::cut(line, 120));
            self.unreadable.push(Record::tool_error(match NotText::of(line.as_bytes()) {
                Some(why) => format!("line {number} of {source} is not a record: {why}"),
                None => format!("line {number} of {source} is not a record ({why}): {shown}"),
            }));
        }
        None
    }
}

fn json_problem(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "it is cut short".to_owned();
    }
    let problem = error.to_string();
    text::cut(problem.rsplit_once(" at line ").map_or(&problem, |(what, _)| what), 200).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn messages(input: &str) -> Vec<String> {
        read_all(input.as_bytes(), "stdin").into_iter().map(|record| record.message).collect()
    }

    #[test]
    fn records_and_gate_lines_mix() {
        let input = "{\"message\":\"a\",\"severity\":\"ERROR\",\"x\":1}\r\n\n=== Spec Verification: s ===\nRESULT: FAIL\n  GATE_FAIL: b\n";
        assert_eq!(messages(input), ["a", "b"]);
    }

    #[test]
    fn outcomes_are_no_records_unless_a_failure_has_none() {
        let line = |outcome| format!("{{\"test\":\"t\",\"outcome\":\"{outcome}\"}}\n");
        assert_eq!(messages(&(line("passed") + &line("skipped"))), [""; 0]);
        assert_eq!(messages(&(line("failed") + r#"{"message":"a","severity":"ERROR"}"#)), ["a"]);
        assert_eq!(messages(&line("failed")), ["t failed: its outcome says so, and no record says why"]);
        assert!(messages(&line("lost"))[0].contains("is not a record"));
    }

    #[test]
    fn nothing_unreadable_passes_in_silence() {
        assert_eq!(messages("\n{\"file\":\"a"), ["line 2 of stdin is not a record (it is cut short): {\"file\":\"a"]);
        assert_eq!(messages("RESULT: FAIL\n"), ["a gate printed RESULT: FAIL and no finding"]);
        assert_eq!(messages("=== Spec Verification: s ===\n").len(), 1);
        assert_eq!(messages(&"Segmentation fault\n".repeat(50)).len(), MAX_UNREADABLE_LINES);
    }
}
