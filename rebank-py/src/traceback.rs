//! An exception that a program printed. A chain is one record, for its last exception; so is a group.
//!
//! ```text
//! Traceback (most recent call last):
//!   File "/app/main.py", line 3, in <module>
//!     print(totl)
//! NameError: name 'totl' is not defined
//! ```

use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Out, Owner};

use crate::logged::Logged;
use crate::stack::{self, Frame, Stack};
use crate::words::add_line;

/// How many lines of message and notes may lie between an exception and the next of its chain.
const LONGEST_MESSAGE: u64 = 100;

#[derive(Default)]
pub struct Traceback {
    stack: Stack,
    /// The last line that was part of the traceback at hand.
    last_line: Option<u64>,
    /// Frames without a header may be a cut log, or a mere `print_stack`.
    has_header: bool,
    is_indented: bool,
    was_blank: bool,
    /// The exception before the link that was just read.
    cause: String,
    stretch: usize,
    follows_progress: bool,
    logged: Logged,
}

impl Dialect for Traceback {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        self.logged.observe(line, out);
        let has_header = stack::is_header(line.trimmed) && !line.trimmed.starts_with('|');
        let starts = has_header || (line.indent == 2 && is_call(line.trimmed));
        let Some(last_line) = self.last_line else {
            return if starts { self.start(line, has_header, out) } else { Claim::No };
        };
        let is_anew = has_header && self.stack.frames > 0;
        let is_stale = line.number - last_line > LONGEST_MESSAGE;
        let is_astray = !self.has_header && self.stack.is_in_frames() && line.indent == 0 && !is_error(line.trimmed);
        if is_anew || is_stale || is_astray || (starts && self.stack.is_raised()) {
            self.report(out);
            return self.read(line, out);
        }
        // Once other output has broken in, only a line that is plainly a traceback's takes this one up again.
        let follows_blank = std::mem::replace(&mut self.was_blank, line.is_blank()) && line.indent == 0;
        let is_interrupted = self.stack.is_in_frames() && (line.number > last_line + 1 || follows_blank);
        if is_interrupted && !resumes(line) {
            return Claim::No;
        }
        if stack::is_link(line.trimmed) {
            self.cause.clone_from(&self.stack.exception);
        }
        if self.stack.read(line.text, out) {
            self.last_line = Some(line.number);
            return Claim::Block;
        }
        // Some libraries start their message on a line of its own.
        if self.stack.exception.ends_with(':') && line.number - last_line <= 2 {
            add_line(&mut self.stack.exception, line.trimmed);
        }
        Claim::No
    }

    fn finish(&mut self, out: &mut Out) {
        self.report(out);
        self.logged.finish(out);
    }
}

impl Traceback {
    fn start(&mut self, line: &Line, has_header: bool, out: &mut Out) -> Claim {
        self.stack.clear();
        self.cause.clear();
        self.was_blank = false;
        self.is_indented = line.indent >= 4;
        self.stack.read(line.text, out);
        (self.last_line, self.has_header) = (Some(line.number), has_header);
        (self.stretch, self.follows_progress) = (out.stretch(), self.logged.follows_progress(out));
        Claim::Block
    }

    fn report(&mut self, out: &mut Out) {
        let stack = &self.stack;
        if self.last_line.take().is_none() || !(self.has_header || stack.is_raised()) {
            return;
        }
        let syntax_error = stack.syntax_error(out);
        // `doctest -v` quotes the exceptions that it expects, which have no frame in any file.
        let is_in_a_file = stack.best.owner().is_some() && !stack.best.file.starts_with('<');
        if self.is_indented && !is_in_a_file {
            return;
        }
        let said = [&stack.exception, &self.cause].into_iter().find(|said| !said.is_empty());
        let what = said.map_or("a traceback that ends before its exception", String::as_str);
        let record = syntax_error.unwrap_or_else(|| {
            if stack.launched && stack.best.owner() == Some(Owner::Library) {
                return Record::tool_error(format!("the tool crashed in {}: {what}", stack.best.file));
            }
            stack.best.place(Record::new(Severity::Error, code::RUNTIME_ERROR, what), out)
        });
        if stack.reaches_top || (stack.reaches_main && !self.follows_progress) {
            out.emit_unless_succeeded(record)
        } else {
            self.logged.add(record, self.stretch, out)
        }
    }
}

fn resumes(line: &Line) -> bool {
    let text = line.trimmed;
    Frame::parse(text.trim_start_matches(['|', ' '])).is_some() || stack::is_link(text) || is_error(text)
}

fn is_call(trimmed: &str) -> bool {
    Frame::parse(trimmed).is_some_and(|frame| frame.function.is_some())
}

fn is_error(text: &str) -> bool {
    let name = text.split(':').next().unwrap_or(text);
    stack::is_exception(text) && (name.ends_with("Error") || name.ends_with("Exception"))
}
