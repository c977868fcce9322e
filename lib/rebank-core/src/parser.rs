//! The dialect driver: bytes in, records out, in bounded memory.

use std::fs::File;
use std::path::{Path, PathBuf};

use common::input::{self, LineSplitter, NotText};
use common::outcome::TestOutcome;
use common::{Record, Severity, code, paths};

use crate::formats::Pattern;
use crate::lanes::Lanes;
use crate::tally::{self, Runs, Seen};
use crate::told::Told;
use crate::{Dialects, Folders, Out, TestCount, answers};

/// A file of lines is empty when all is well. One of these never is.
const DOCUMENTS: [&str; 4] = [".xml", ".trx", ".sarif", ".json"];

pub struct Parser {
    splitter: LineSplitter,
    unescaped: String,
    lanes: Lanes,
}

/// What is known of the whole output, besides its records.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// `None` if no test runner gave a count.
    pub tests: Option<TestCount>,
    pub errors: u64,
    pub failed_tests: u64,
    /// Whether there was a `FATAL_TOOL` record.
    pub blind: bool,
    /// The dialects that found something.
    pub dialects: Vec<&'static str>,
}

/// All that is known at the end of the output.
pub(crate) struct Ended {
    pub summary: Summary,
    pub seen: Seen,
    pub is_recognised: bool,
    pub tests: Option<Vec<TestOutcome>>,
}

/// All the records of an output that is at hand.
pub fn parse(dialects: Dialects, folders: Folders, output: &[u8]) -> (Vec<Record>, Summary) {
    let mut records = Vec::new();
    let mut parser = Parser::new(dialects, folders);
    parser.feed(output, |record| records.push(record));
    let summary = parser.finish(|record| records.push(record));
    (records, summary)
}

impl Parser {
    pub fn new(dialects: Dialects, folders: Folders) -> Parser {
        let lanes = Lanes::new(dialects, Out::new(folders));
        Parser { splitter: LineSplitter::default(), unescaped: String::new(), lanes }
    }

    /// For the output of a command whose exit status will be given to `finish_command`.
    pub(crate) fn for_command(dialects: Dialects, folders: Folders, command: &str) -> Parser {
        let mut parser = Parser::new(dialects, folders);
        parser.lanes.out.command = command.to_owned();
        parser.lanes.out.waiting = Some(Vec::new());
        parser
    }

    pub(crate) fn want_outcomes(&mut self, are_wanted: bool) {
        self.lanes.out.told = are_wanted.then(Told::default);
    }

    pub(crate) fn add_patterns(&mut self, patterns: &[Pattern]) {
        self.lanes.patterns.extend_from_slice(patterns);
    }

    pub fn feed(&mut self, chunk: &[u8], mut on_record: impl FnMut(Record)) {
        self.lanes.expect(chunk);
        self.splitter.feed_pieces(chunk, |line, piece| {
            self.lanes.read_raw(line, piece, &mut self.unescaped);
            if !self.lanes.out.ready.is_empty() {
                self.lanes.out.ready.drain(..).for_each(&mut on_record);
            }
        });
    }

    pub fn finish(self, on_record: impl FnMut(Record)) -> Summary {
        self.finish_text(on_record).summary
    }

    pub(crate) fn finish_text(mut self, on_record: impl FnMut(Record)) -> Ended {
        self.end_lines();
        let out = &mut self.lanes.out;
        report_test_faults(out);
        report_noted_failure(out);
        // Silence must mean clean. A passing test may print a NUL, but its runner's summary shows that we can read.
        let is_doubtful = |why: &NotText| out.seen.errors == 0 && (why.is_certain() || out.runs.is_empty());
        if let Some(why) = self.splitter.not_text().filter(is_doubtful) {
            out.release(Record::tool_error(format!("cannot read the tool's output: {why}")));
        }
        self.summary(on_record)
    }

    pub(crate) fn finish_command(
        mut self,
        succeeded: bool,
        answers: Option<&Path>,
        reports: &[PathBuf],
        mut on_record: impl FnMut(Record),
    ) -> Ended {
        self.end_lines();
        reports.iter().for_each(|file| self.read_report(file, &mut on_record));
        let out = &mut self.lanes.out;
        for record in out.waiting.take().filter(|_| !succeeded).unwrap_or_default() {
            out.release(record);
        }
        report_test_faults(out);
        // The exit status overrules a summary, but not a report.
        if out.is_failed_by_report {
            report_noted_failure(out);
        }
        let is_clean = succeeded && out.seen.errors == 0;
        let unended = answers.map(|file| answers::take(file, is_clean, out)).unwrap_or_default();
        unended.iter().filter(|_| is_clean).for_each(|runner| out.release(tally::cut_short(runner)));
        self.summary(on_record)
    }

    /// A file in any format that the output itself may have.
    fn read_report(&mut self, file: &Path, on_record: &mut impl FnMut(Record)) {
        let out = &mut self.lanes.out;
        let name = paths::shown(out.root(), file);
        // What a report says counts whatever the status.
        let waiting = out.waiting.take();
        (out.report_file, out.is_recognised) = (Some(name.clone()), false);
        self.splitter = LineSplitter::default();
        self.lanes.start_over();
        let mut has_text = false;
        let read = File::open(file).and_then(|file| {
            input::read_chunks(file, |chunk, _| {
                has_text |= !chunk.trim_ascii().is_empty();
                self.feed(chunk, &mut *on_record);
            })
        });
        self.end_lines();
        let out = &mut self.lanes.out;
        let is_document = DOCUMENTS.iter().any(|extension| name.ends_with(extension));
        let problem = match read {
            Err(error) => Some(error.to_string()),
            Ok(()) if out.is_recognised => None,
            Ok(()) if let Some(why) = self.splitter.not_text().filter(NotText::is_certain) => Some(why.to_string()),
            Ok(()) if has_text => Some("it is in no format that is known".to_owned()),
            Ok(()) => is_document.then(|| "it is empty".to_owned()),
        };
        problem
            .into_iter()
            .for_each(|why| out.release(Record::tool_error(format!("cannot read the report {name}: {why}"))));
        (out.report_file, out.waiting) = (None, waiting);
    }

    fn end_lines(&mut self) {
        self.splitter.finish_pieces(|line, piece| self.lanes.read_raw(line, piece, &mut self.unescaped));
        self.lanes.finish();
    }

    fn summary(self, on_record: impl FnMut(Record)) -> Ended {
        let Out { ready, runs, seen, reporters, told, is_recognised, .. } = self.lanes.out;
        ready.into_iter().for_each(on_record);
        let tests = runs.iter().filter_map(Runs::total).reduce(|sum, count| sum + count);
        let Seen { errors, failed_tests, blind, .. } = seen;
        let summary = Summary { tests, errors, failed_tests, blind, dialects: reporters };
        Ended { summary, seen, is_recognised, tests: told.and_then(Told::into_outcomes) }
    }
}

fn report_noted_failure(out: &mut Out) {
    if let Some(words) = out.noted_failure.take().filter(|_| out.seen.errors == 0) {
        out.release(Record::new(Severity::Error, code::CHECK_FAILED, words));
    }
}

fn report_test_faults(out: &mut Out) {
    tally::drop_repeats(&mut out.runs);
    let faults: Vec<Record> = out.runs.iter().filter_map(|runs| runs.fault(out.seen)).collect();
    faults.into_iter().for_each(|fault| out.release(fault));
}
