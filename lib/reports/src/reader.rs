//! Finds reports among other output. Until a document shows that it is one, it is only watched, and its lines are left
//! to other readers.

use crate::item::{Item, Sink};
use crate::json::{self, Format};
use crate::syntax::{MAX_PIECE, Step, Syntax, too_long};
use crate::xml;

/// An unfinished token is read again with each line, until it has grown to this size.
const SMALL_TOKEN: usize = 4096;

#[derive(Default)]
pub struct Reader {
    tools: Vec<&'static Format>,
    document: Option<Box<dyn Syntax>>,
    /// The start of a token.
    pending: String,
    /// A large token is tried again when it has doubled, so that it takes linear time.
    retry_at: usize,
}

/// What a piece of text turned out to be.
#[derive(PartialEq)]
enum Taken {
    Report,
    Undecided,
    Other,
}

impl Reader {
    /// `tools` are formats beyond those that every filter reads.
    pub fn new(tools: Vec<&'static Format>) -> Reader {
        Reader { tools, ..Reader::default() }
    }

    /// A quick test: no other line starts a document.
    #[inline]
    pub fn may_start(trimmed: &str) -> bool {
        matches!(trimmed.as_bytes(), [b'<' | b'{' | b'[', ..])
    }

    /// Whether a document is open, so that it must see the next line.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.document.is_some()
    }

    pub fn is_in_report(&self) -> bool {
        self.document.as_ref().is_some_and(|document| document.format().is_some())
    }

    /// Returns whether the line is part of a report.
    pub fn read_line(&mut self, line: &str, sink: Sink) -> bool {
        if self.document.is_some() {
            self.pending.push('\n');
            // The line that breaks one document may start the next.
            match self.read(line, sink) {
                Taken::Other => {}
                taken => return taken == Taken::Report,
            }
        }
        self.document = self.start(line);
        self.document.is_some() && self.read(line, sink) == Taken::Report
    }

    /// More of a line that is too long to come whole.
    pub fn read_rest(&mut self, text: &str, sink: Sink) {
        if self.document.is_some() {
            self.read(text, sink);
        }
    }

    pub fn finish(&mut self, sink: Sink) {
        self.advance(sink);
        if self.document.as_ref().is_some_and(|document| document.has_begun(&self.pending)) {
            sink(Item::Fault("it is cut short"));
        }
        (self.document, self.pending, self.retry_at) = (None, String::new(), 0);
    }

    fn start(&self, text: &str) -> Option<Box<dyn Syntax>> {
        xml::start(text).or_else(|| json::start(text, &self.tools))
    }

    fn read(&mut self, text: &str, sink: Sink) -> Taken {
        self.pending.push_str(text);
        match self.pending.len() >= self.retry_at {
            true => self.advance(sink),
            false if self.is_in_report() => Taken::Report,
            false => Taken::Undecided,
        }
    }

    fn advance(&mut self, sink: Sink) -> Taken {
        let (mut rest, mut has_ended_report) = (&*self.pending, false);
        while let Some(document) = &mut self.document {
            let step = document.read(rest, sink).and_then(|step| match step {
                Step::More(read) if rest.len() - read > MAX_PIECE => Err(too_long()),
                step => Ok(step),
            });
            let is_report = document.format().is_some();
            match step {
                Ok(Step::More(read)) => {
                    self.pending.drain(..self.pending.len() - rest.len() + read);
                    let length = self.pending.len();
                    self.retry_at = if length < SMALL_TOKEN { 0 } else { (2 * length).min(MAX_PIECE + 1) };
                    return if is_report || has_ended_report { Taken::Report } else { Taken::Undecided };
                }
                Ok(Step::Ended(read)) => {
                    has_ended_report |= is_report;
                    is_report.then(|| sink(Item::End));
                    rest = rest[read..].trim_ascii_start();
                    self.document = self.start(rest);
                }
                Err(why) => {
                    is_report.then(|| sink(Item::Fault(&why)));
                    self.document = None;
                }
            }
        }
        // Many reports have no line end, so the next tool's first line follows on their last.
        if has_ended_report && !rest.is_empty() {
            sink(Item::Text { source: "", text: rest });
        }
        self.pending.clear();
        self.retry_at = 0;
        if has_ended_report { Taken::Report } else { Taken::Other }
    }
}
