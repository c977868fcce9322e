//! One item of PHPUnit's results: its heading, its message, and the frames under it.

use common::{Record, Severity, code};
use rebank_core::{Out, Place};

use crate::stack::{self, Stack, append_line, split_place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Failure,
    /// What PHP said during a test, under this code.
    Issue(&'static str),
    /// Skipped, risky and the like.
    Note,
    /// What stopped PHPUnit before any test.
    Crash,
}

pub struct Entry {
    pub kind: Kind,
    heading: String,
    message: String,
    stack: Stack,
    /// The lines that look like frames. They are message after all if more text follows.
    frames: String,
    in_trace: bool,
    /// What is left tells of an earlier exception, or of the tests that met an issue.
    is_closed: bool,
}

impl Entry {
    pub fn new(kind: Kind, heading: &str) -> Entry {
        let (heading, message, frames) = (heading.to_owned(), String::new(), String::new());
        Entry { kind, heading, message, stack: Stack::default(), frames, in_trace: false, is_closed: false }
    }

    pub fn read(&mut self, line: &str, out: &Out) {
        let text = line.trim();
        self.is_closed |= matches!(text, "Caused by" | "Caused by:" | "Triggered by:");
        // An unexpected exception's frames stand inside a sentence, whose full stop gets a line of its own.
        self.is_closed |= text == "." && !self.frames.is_empty();
        let parts_sections = text == "--" && (!self.frames.is_empty() || self.message.ends_with('\n'));
        if self.is_closed || parts_sections || self.kind == Kind::Note {
            return;
        }
        if text == "Stack trace:" {
            self.start_trace(out);
        } else if self.in_trace || (self.kind == Kind::Crash && stack::after_frame_number(text).is_some()) {
            self.stack.push_numbered(text, out);
        } else if let Some(place) = frame(text.strip_prefix("Location: ").unwrap_or(text)) {
            self.stack.push(place.file, place.line, out);
            append_line(&mut self.frames, line);
        } else if text.is_empty() {
            append_line(if self.frames.is_empty() { &mut self.message } else { &mut self.frames }, "");
        } else {
            if !self.frames.is_empty() {
                append_line(&mut self.message, &std::mem::take(&mut self.frames));
                self.stack = Stack::default();
            }
            append_line(&mut self.message, line);
        }
    }

    pub fn record(self, out: &Out) -> Option<Record> {
        let message = self.message.trim();
        let record = match self.kind {
            Kind::Note => return None,
            Kind::Issue(code) => {
                let record = Record::new(Severity::Warning, code, message);
                let Some(place) = Place::whole(&self.heading) else { return Some(record) };
                return Some(record.at(out.path(place.file), Some(place.line), None));
            }
            Kind::Crash => return Some(crash(&self.heading, message, self.stack)),
            Kind::Failure => {
                let id = Some(&*self.heading).filter(|&id| id != "Error").or_else(|| test_of_provider(message));
                let record = Record::test_failure(id.unwrap_or(&self.heading), message);
                let severity = stack::syntax_code(message).map_or(record.severity, |_| Severity::FatalSyntax);
                Record { severity, ..record }
            }
        };
        Some(self.stack.place(record))
    }

    /// PHPUnit 9 passes on an exception from a class's set-up as PHP would print it.
    fn start_trace(&mut self, out: &Out) {
        self.in_trace = true;
        if let Some((words, file, line)) = split_place(&self.message, ":", out) {
            self.stack.push(file, line, out);
            self.message.truncate(words.len());
        }
    }
}

fn frame(text: &str) -> Option<Place<'_>> {
    let place = Place::whole(text).filter(|place| place.column.is_none())?;
    let is_absolute = rebank_core::is_absolute(text) || text.starts_with("phar://");
    let is_relative = place.file.ends_with(".php") && !place.file.contains(' ') && !text.starts_with(['+', '-']);
    (is_absolute || is_relative).then_some(place)
}

/// PHPUnit 9 heads a broken data provider with `Error`, and names the test in the message.
fn test_of_provider(message: &str) -> Option<&str> {
    message.strip_prefix("The data provider specified for ")?.split(' ').next()
}

fn crash(heading: &str, message: &str, stack: Stack) -> Record {
    let message = message.strip_prefix("Message:").unwrap_or(message).trim_start();
    let whole = format!("{heading} {message}");
    let is_syntax = ["syntax error, ", "Unclosed '", "Unmatched '"].iter().any(|start| message.starts_with(start));
    let in_bootstrap = heading.contains("bootstrap");
    match (is_syntax || heading.ends_with("ParseError:"), stack.is_in_library()) {
        // PHPUnit prints only the frames that included the broken file.
        (true, _) if in_bootstrap => Record::new(Severity::FatalSyntax, stack::PARSE, whole),
        (true, _) => stack.place(Record::new(Severity::FatalSyntax, stack::PARSE, message)),
        (false, true) if in_bootstrap => Record::new(Severity::Error, code::LOAD_ERROR, whole),
        (false, true) => Record::tool_error(whole),
        (false, false) => stack.place(Record::new(Severity::Error, code::LOAD_ERROR, whole)),
    }
}
