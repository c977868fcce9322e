//! The dialect driver: bytes in, records out, in bounded memory.
//!
//! Processes that share a stream under labels (`web-1 | `) interleave their lines, so each label gets a lane with its
//! own set of dialects.

use common::input::{LineSplitter, NotText};
use common::{Record, Severity, code, text};

use crate::builtin::{self, workspace};
use crate::tally::Runs;
use crate::{Claim, Dialect, Dialects, Folders, Line, Out, TestCount, prefix};

/// Past this many labels, the one that has been quiet longest is closed.
const MAX_LANES: usize = 64;
/// A container may run turbo, whose task may run concurrently.
const MAX_NESTED_LABELS: usize = 3;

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
        let (plain, out) = (Lane::new(dialects, ""), Out::new(folders));
        let lanes = Lanes { dialects, plain, labelled: Vec::new(), labels: String::new(), out };
        Parser { splitter: LineSplitter::default(), unescaped: String::new(), lanes }
    }

    /// For the output of a command whose exit status will be given to `finish_command`.
    pub(crate) fn for_command(dialects: Dialects, folders: Folders, command: &str) -> Parser {
        let mut parser = Parser::new(dialects, folders);
        parser.lanes.out.command = command.to_owned();
        parser.lanes.out.waiting = Some(Vec::new());
        parser
    }

    pub fn feed(&mut self, chunk: &[u8], mut on_record: impl FnMut(Record)) {
        self.splitter.feed(chunk, |line| {
            self.lanes.read_raw(line, &mut self.unescaped);
            if !self.lanes.out.ready.is_empty() {
                self.lanes.out.ready.drain(..).for_each(&mut on_record);
            }
        });
    }

    pub fn finish(mut self, on_record: impl FnMut(Record)) -> Summary {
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

    pub(crate) fn finish_command(mut self, succeeded: bool, on_record: impl FnMut(Record)) -> Summary {
        self.end_lines();
        let out = &mut self.lanes.out;
        for record in out.waiting.take().filter(|_| !succeeded).unwrap_or_default() {
            out.release(record);
        }
        report_test_faults(out);
        self.summary(on_record)
    }

    fn end_lines(&mut self) {
        self.splitter.finish(|line| self.lanes.read_raw(line, &mut self.unescaped));
        let Lanes { plain, labelled, out, .. } = &mut self.lanes;
        std::iter::once(plain).chain(labelled).for_each(|lane| lane.finish(out));
    }

    fn summary(self, on_record: impl FnMut(Record)) -> Summary {
        let Out { ready, runs, seen, reporters, .. } = self.lanes.out;
        ready.into_iter().for_each(on_record);
        let tests = runs.iter().filter_map(Runs::total).reduce(|sum, count| sum + count);
        Summary { tests, errors: seen.errors, failed_tests: seen.failed_tests, blind: seen.blind, dialects: reporters }
    }
}

fn report_test_faults(out: &mut Out) {
    let faults: Vec<Record> = out.runs.iter().filter_map(|runs| runs.fault(out.seen)).collect();
    faults.into_iter().for_each(|fault| out.release(fault));
}

struct Lanes {
    dialects: Dialects,
    plain: Lane,
    /// The one that spoke last is last.
    labelled: Vec<Lane>,
    /// The present line's, each ended by a line feed.
    labels: String,
    out: Out,
}

impl Lanes {
    fn read_raw(&mut self, raw: &str, unescaped: &mut String) {
        if memchr::memchr2(0x1b, b'\r', raw.as_bytes()).is_none() {
            return self.read(raw);
        }
        unescaped.clear();
        text::strip_escapes(raw, unescaped);
        // What a progress bar has overwritten was still said.
        unescaped.trim_matches('\r').split('\r').for_each(|line| self.read(line));
    }

    fn read(&mut self, line: &str) {
        // No prefix starts with a blank, and most lines of a report do.
        if matches!(line.as_bytes(), [] | [b' ', ..]) {
            return self.plain.read(line, &mut self.out);
        }
        let mut text = prefix::without_timestamp(line);
        self.labels.clear();
        for _ in 0..MAX_NESTED_LABELS {
            let Some((label, rest)) = prefix::split_label(text) else { break };
            let is_nested = !self.labels.is_empty();
            self.labels.extend([label, "\n"]);
            if let Some(at) = self.labelled.iter().rposition(|lane| lane.label == self.labels) {
                self.labelled[at..].rotate_left(1);
            } else {
                let outer = self.labelled.last_mut().filter(|_| is_nested).unwrap_or(&mut self.plain);
                // Inside a block, what looks like a new label is quoted text.
                if outer.offer_to_holder(text, &mut self.out) {
                    return;
                }
                self.open_lane(label);
            }
            text = prefix::without_timestamp(rest);
        }
        let lane = self.labelled.last_mut().filter(|_| !self.labels.is_empty()).unwrap_or(&mut self.plain);
        lane.read(text, &mut self.out);
    }

    fn open_lane(&mut self, label: &str) {
        if self.labelled.len() == MAX_LANES {
            self.labelled.remove(0).finish(&mut self.out);
        }
        let mut lane = Lane::new(self.dialects, &self.labels);
        lane.entered.extend(workspace::folder_of_label(&self.out.folders.root, label));
        self.labelled.push(lane);
    }
}

struct Lane {
    label: String,
    dialects: Vec<(&'static str, Box<dyn Dialect>)>,
    holder: Option<usize>,
    entered: Vec<String>,
    signs: Vec<bool>,
    lines: u64,
}

impl Lane {
    fn new(dialects: Dialects, label: &str) -> Lane {
        let kinds = builtin::DIALECTS.iter().chain(dialects.iter().copied().flatten());
        let dialects = kinds.map(|kind| (kind.name, (kind.start)())).collect();
        Lane { label: label.to_owned(), dialects, holder: None, entered: Vec::new(), signs: Vec::new(), lines: 0 }
    }

    #[inline]
    fn read(&mut self, text: &str, out: &mut Out) {
        self.lines += 1;
        let line = Line::new(text, self.lines);
        self.swap_context(out);
        let holder = self.holder.take();
        if !holder.is_some_and(|at| self.offer(at, &line, out)) {
            (0..self.dialects.len()).any(|at| Some(at) != holder && self.offer(at, &line, out));
        }
        self.swap_context(out);
    }

    fn offer_to_holder(&mut self, text: &str, out: &mut Out) -> bool {
        let Some(holder) = self.holder.take() else { return false };
        self.lines += 1;
        self.swap_context(out);
        let claimed = self.offer(holder, &Line::new(text, self.lines), out);
        self.swap_context(out);
        claimed
    }

    fn offer(&mut self, at: usize, line: &Line, out: &mut Out) -> bool {
        let (name, dialect) = &mut self.dialects[at];
        out.speaker = name;
        let claim = dialect.read(line, out);
        if claim == Claim::Block {
            self.holder = Some(at);
        }
        claim != Claim::No
    }

    fn finish(&mut self, out: &mut Out) {
        self.swap_context(out);
        for (name, dialect) in &mut self.dialects {
            out.speaker = name;
            dialect.finish(out);
        }
        self.swap_context(out);
    }

    /// Lends `out` what belongs to this lane alone, or takes it back.
    fn swap_context(&mut self, out: &mut Out) {
        std::mem::swap(&mut self.entered, &mut out.entered);
        std::mem::swap(&mut self.signs, &mut out.signs);
    }
}
