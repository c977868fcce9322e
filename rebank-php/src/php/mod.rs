//! PHP itself: `php -l`, warnings and uncaught exceptions, whether logged, displayed, both, or as HTML.
//!
//! ```text
//! PHP Parse error:  syntax error, unexpected token "return" in src/cart.php on line 6
//! Errors parsing src/cart.php
//! <b>Deprecated</b>:  tags() is deprecated in <b>/app/cron.php</b> on line <b>6</b><br />
//! Fatal error: Uncaught DomainException: unsupported scheme in /app/src/Feed.php:14
//! Stack trace:
//! #0 /app/index.php(5): feed('news')
//! #1 {main}
//!   thrown in /app/src/Feed.php on line 14
//! ```

mod header;
mod problem;

use std::collections::HashSet;

use common::{Record, Severity, hash};
use rebank_core::{Claim, Dialect, DialectKind, Line, Out, leading_number};

use crate::stack::{COMPILE, PARSE};
use header::{Headers, Level};
use problem::Problem;

pub const DIALECT: DialectKind = DialectKind::of::<Php>("php");

/// How many printed problems, and how many files, are remembered at a time.
const REMEMBERED: usize = 20_000;
/// A message that has not reached its place after this many lines never will.
const LONGEST_SURE: usize = 5000;
const LONGEST_UNSURE: usize = 20;

#[derive(Default)]
pub struct Php {
    headers: Headers,
    state: State,
    /// PHP may both log and display a problem, and repeats it each time that the line runs.
    reported: HashSet<u64>,
    /// The files that have a syntax error's record.
    explained: HashSet<u64>,
    /// Those that `php -l` failed. The reason comes by another stream, so perhaps later, or not at all.
    failed: Vec<String>,
}

#[derive(Default)]
enum State {
    #[default]
    Outside,
    Message(Box<Problem>),
    /// A trace may follow. A fatal error waits for it.
    After(Option<Box<Problem>>),
}

impl Dialect for Php {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if !matches!(self.state, State::Outside)
            && let Some(claim) = self.go_on(line, out)
        {
            return claim;
        }
        match self.headers.find(line.trimmed) {
            Some(header) => {
                let (problem, is_whole) = Problem::start(&header, out);
                self.keep(Box::new(problem), is_whole, out)
            }
            None => self.read_verdict(line.trimmed, out),
        }
    }

    fn finish(&mut self, out: &mut Out) {
        self.close(out);
        self.report_unexplained(out);
    }
}

impl Php {
    /// `None` if the line is still to be read.
    fn go_on(&mut self, line: &Line, out: &mut Out) -> Option<Claim> {
        let text = line.trimmed;
        match std::mem::take(&mut self.state) {
            State::Message(mut problem) if self.continues(&problem, text) => {
                let is_whole = problem.read(line.text, out);
                return Some(self.keep(problem, is_whole, out));
            }
            State::After(mut fatal) => {
                let is_frame = fatal.as_mut().is_some_and(|fatal| fatal.read_backtrace(text, out));
                self.state = State::After(fatal);
                if is_frame || is_trace_line(text) {
                    return Some(Claim::Block);
                }
                if let Some(file) = text.strip_prefix("Errors parsing ") {
                    self.close_as_compile_error(file, out);
                }
            }
            state => self.state = state,
        }
        self.close(out);
        None
    }

    fn continues(&self, problem: &Problem, text: &str) -> bool {
        if !problem.is_sure {
            let is_verdict = text.starts_with("Errors parsing ") || text.starts_with("Could not open input file");
            return problem.lines < LONGEST_UNSURE && !is_verdict && self.headers.find(text).is_none();
        }
        problem.lines < LONGEST_SURE && problem.may_continue_with(text)
    }

    fn keep(&mut self, problem: Box<Problem>, is_whole: bool, out: &mut Out) -> Claim {
        if !is_whole {
            let claim = if problem.is_sure { Claim::Block } else { Claim::No };
            self.state = State::Message(problem);
            return claim;
        }
        if problem.level == Level::Fatal {
            self.state = State::After(Some(problem));
        } else {
            self.state = State::After(None);
            let record = problem.record(out);
            self.report(record, out);
        }
        Claim::Block
    }

    fn close(&mut self, out: &mut Out) {
        let record = match std::mem::take(&mut self.state) {
            State::Message(problem) if problem.is_sure => problem.record(out),
            State::After(Some(problem)) => problem.record(out),
            _ => return,
        };
        self.report(record, out);
    }

    /// `php -l` runs nothing, whatever the message looks like.
    fn close_as_compile_error(&mut self, checked: &str, out: &mut Out) {
        let State::After(Some(problem)) = std::mem::take(&mut self.state) else { return };
        let mut record = problem.record(out);
        let is_its_reason = record.file == Some(out.path(checked));
        if is_its_reason && record.severity == Severity::Error && !record.message.contains(" memory ") {
            (record.severity, record.code) = (Severity::FatalSyntax, Some(COMPILE.to_owned()));
        }
        self.report(record, out);
    }

    fn report(&mut self, record: Record, out: &mut Out) {
        let file = record.file.as_deref().unwrap_or_default();
        if record.is_error() {
            remember(&mut self.explained, hash::of_parts([file]));
        }
        let line = record.line.unwrap_or_default().to_le_bytes();
        if remember(&mut self.reported, hash::of_parts([file.as_bytes(), &line, record.message.as_bytes()])) {
            out.emit(record);
        }
    }

    fn read_verdict(&mut self, text: &str, out: &mut Out) -> Claim {
        if let Some(file) = text.strip_prefix("Errors parsing ") {
            let file = out.path(file);
            if !self.explained.contains(&hash::of_parts([&file])) {
                self.failed.push(file);
            }
            if self.failed.len() >= REMEMBERED {
                self.report_unexplained(out);
            }
        } else if text.starts_with("Could not open input file: ") {
            out.emit(Record::tool_error(text));
        } else if !text.starts_with("No syntax errors detected in ") {
            return Claim::No;
        }
        Claim::Line
    }

    fn report_unexplained(&mut self, out: &mut Out) {
        const WORDS: &str = "php -l found a syntax error and did not say which; run it with -d display_errors=1";
        for file in self.failed.drain(..).filter(|file| !self.explained.contains(&hash::of_parts([file]))) {
            out.emit(Record::new(Severity::FatalSyntax, PARSE, WORDS).at(file, None, None));
        }
    }
}

/// Returns whether it is new.
fn remember(known: &mut HashSet<u64>, item: u64) -> bool {
    if known.len() >= REMEMBERED && !known.contains(&item) {
        known.clear();
    }
    known.insert(item)
}

/// The heading of PHP 8.5's trace, or a line of Xdebug's as it is logged: `PHP   1. {main}() /app/a.php:0`.
fn is_trace_line(text: &str) -> bool {
    let logged = text.strip_prefix("PHP ").map(str::trim_start);
    logged.unwrap_or(text) == "Stack trace:"
        || logged.and_then(leading_number).is_some_and(|(_, rest)| rest.starts_with(". "))
}
