//! Writes stdout in whole lines, at most 4,096 bytes a write when it is a pipe, so that the output of parallel
//! filters never tears. A closed pipe ends the writing quietly; any other failure becomes exit 2.
//! Whatever is written is first made inert.

mod json;
mod relay;
mod sink;

use std::io::{self, IsTerminal};

use serde::Serialize;

use crate::child::Stream;
use crate::{Exit, Record, inert};
pub use json::fitted;
use json::{write_json, write_record};
pub use relay::{Relay, relay};
pub use sink::ATOMIC_WRITE;
use sink::Sink;

const FILE_WRITE: usize = 64 * 1024;
/// How much of a child's output waits for a stalled reader.
const MOST_WAITING: usize = 8 * 1024 * 1024;

pub struct Output {
    program: &'static str,
    buffer: Vec<u8>,
    write_size: usize,
    failure: Option<io::Error>,
    verdict: Exit,
}

impl Output {
    pub fn new(program: &'static str) -> Output {
        let is_file = Sink::STDOUT.metadata().is_ok_and(|metadata| metadata.is_file());
        let write_size = if is_file { FILE_WRITE } else { ATOMIC_WRITE };
        Output { program, buffer: Vec::new(), write_size, failure: None, verdict: Exit::Pass }
    }

    /// Runs a command's work, reports its failure as `fail` does, and returns its verdict.
    pub fn carry_out(program: &'static str, work: impl FnOnce(&mut Output) -> Result<Exit, String>) -> Exit {
        let mut output = Output::new(program);
        let verdict = work(&mut output).unwrap_or_else(|problem| {
            output.fail(&problem);
            Exit::Trouble
        });
        output.finish_with(verdict)
    }

    /// Prints a record, and counts it toward the verdict that `finish` returns.
    pub fn record(&mut self, record: &Record) {
        self.verdict = self.verdict.max(Exit::for_severity(record.severity));
        let start = self.buffer.len();
        write_record(&mut self.buffer, record);
        self.end_line(start);
    }

    pub fn json(&mut self, value: &impl Serialize) {
        let start = self.buffer.len();
        write_json(&mut self.buffer, value);
        self.end_line(start);
    }

    /// Prints text, which may hold several lines, and ends its last line.
    pub fn text(&mut self, text: &str) {
        self.verbatim(&inert::lines(text));
    }

    /// Prints a JSON document in the layout that it has.
    pub fn json_text(&mut self, document: &str) {
        self.verbatim(&inert::json(document));
    }

    /// Prints text with colours or CI commands of our own. The caller has made the project's words in it inert.
    pub fn verbatim(&mut self, text: &str) {
        for line in text.split_terminator('\n') {
            let start = self.buffer.len();
            self.buffer.extend_from_slice(line.as_bytes());
            self.end_line(start);
        }
    }

    /// For another program, which needs every byte as it is. Never for a terminal.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
        self.flush();
    }

    /// Reports the program's own failure where nothing can lose it: in the stream and on stderr.
    pub fn fail(&mut self, problem: &str) {
        warn(self.program, problem);
        self.record(&Record::tool_error(format!("{}: {problem}", self.program)));
    }

    pub fn flush(&mut self) {
        self.write_up_to(self.buffer.len());
    }

    /// Whether nobody is reading any more.
    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    /// Flushes, and returns the verdict of the records printed.
    pub fn finish(self) -> Exit {
        let verdict = self.verdict;
        self.finish_with(verdict)
    }

    /// Flushes, and returns `verdict` unless output was lost.
    pub fn finish_with(mut self, verdict: Exit) -> Exit {
        self.flush();
        match &self.failure {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                warn(self.program, &format!("cannot write to stdout: {error}"));
                verdict.max(Exit::Trouble)
            }
            _ => verdict,
        }
    }

    fn end_line(&mut self, line_start: usize) {
        self.buffer.push(b'\n');
        if self.buffer.len() > self.write_size {
            self.write_up_to(line_start);
        }
    }

    fn write_up_to(&mut self, end: usize) {
        if self.failure.is_none() {
            self.failure = Sink::STDOUT.write_all(&self.buffer[..end]).err();
        }
        self.buffer.drain(..end);
    }
}

/// Prints `program: message` on stderr.
pub fn warn(program: &str, message: &str) {
    say(&format!("{program}: {message}"));
}

/// Prints a line on stderr, as plain text.
pub fn say(message: &str) {
    relay::write(Stream::Stderr, &format!("{}\n", inert::lines(message)), 2 * MOST_WAITING);
}

/// Shows whole lines of a child's output to the person watching, as plain text. No verdict depends on their arrival.
pub fn show(stream: Stream, lines: &str) {
    relay::write(stream, &inert::lines(lines), MOST_WAITING);
}

pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|value| value != "dumb")
}
