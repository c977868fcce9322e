//! The dialect driver: bytes in, records out, in bounded memory.

use std::path::Path;

use common::input::{LineSplitter, NotText};
use common::outcome::TestOutcome;
use common::{Record, Severity, code};

use crate::lanes::Lanes;
use crate::tally::{self, Runs, Seen};
use crate::told::Told;
use crate::{Dialects, Folders, Out, TestCount, answers};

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

    pub fn feed(&mut self, chunk: &[u8], mut on_record: impl FnMut(Record)) {
        self.splitter.feed(chunk, |line| {
            self.lanes.read_raw(line, &mut self.unescaped);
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
        if let Some(words) = out.noted_failure.take().filter(|_| out.seen.errors == 0) {
            out.release(Record::new(Severity::Error, code::CHECK_FAILED, words));
        }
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
        on_record: impl FnMut(Record),
    ) -> Ended {
        self.end_lines();
        let out = &mut self.lanes.out;
        for record in out.waiting.take().filter(|_| !succeeded).unwrap_or_default() {
            out.release(record);
        }
        report_test_faults(out);
        let is_clean = succeeded && out.seen.errors == 0;
        let unended = answers.map(|file| answers::take(file, is_clean, out)).unwrap_or_default();
        unended.iter().filter(|_| is_clean).for_each(|runner| out.release(tally::cut_short(runner)));
        self.summary(on_record)
    }

    fn end_lines(&mut self) {
        self.splitter.finish(|line| self.lanes.read_raw(line, &mut self.unescaped));
        self.lanes.finish();
    }

    fn summary(self, on_record: impl FnMut(Record)) -> Ended {
        let Out { ready, runs, seen, reporters, told, .. } = self.lanes.out;
        ready.into_iter().for_each(on_record);
        let tests = runs.iter().filter_map(Runs::total).reduce(|sum, count| sum + count);
        let Seen { errors, failed_tests, blind, .. } = seen;
        let summary = Summary { tests, errors, failed_tests, blind, dialects: reporters };
        Ended { summary, seen, tests: told.and_then(Told::into_outcomes) }
    }
}

fn report_test_faults(out: &mut Out) {
    let faults: Vec<Record> = out.runs.iter().filter_map(|runs| runs.fault(out.seen)).collect();
    faults.into_iter().for_each(|fault| out.release(fault));
}
