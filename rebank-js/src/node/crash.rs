//! An error that ended a node program. A stack that a program merely logged has neither the excerpt nor the last line.
//!
//! ```text
//! /app/src/user.js:2
//!   return user.address.city;
//!                       ^
//!
//! TypeError: Cannot read properties of undefined (reading 'city')
//!     at city (/app/src/user.js:2:23) {
//!   code: 'E_USER'
//! }
//!
//! Node.js v24.16.0
//! ```

use common::{Record, Severity, code};
use rebank_core::{Claim, Line, Out};

use crate::source;
use crate::thrown::{Thrown, excerpt, frame};

/// An error without a stack has no sure end but the last line, so other tools get their lines back after this many.
const MAX_MESSAGE_LINES: usize = 2000;
/// The same, for an error that had no excerpt, and so may be any program's.
const MAX_DOUBTFUL_LINES: usize = 50;

/// Finds the crashes among other output.
#[derive(Default)]
pub struct Watcher {
    open: Option<Box<Crash>>,
    ended: Option<Box<Crash>>,
}

pub struct Crash {
    pub thrown: Thrown,
    stage: Stage,
    /// Lines read in this stage.
    lines: usize,
    /// Whether anything has shown that the error was not caught.
    is_fatal: bool,
    is_typescript: bool,
    /// Its heading came after other text, so only a caret shows that it is one.
    is_glued: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Excerpt,
    Message,
    Stack,
    Properties,
    Over,
}

impl Watcher {
    pub fn read(&mut self, line: &Line, out: &Out) -> Claim {
        let starts_excerpt = || line.indent == 0 && excerpt::heading(line.trimmed).is_some();
        let starts_error = || excerpt::is_error_heading(line.text);
        if let Some(crash) = &mut self.open {
            let is_doubtful = !crash.is_fatal && crash.stage == Stage::Message;
            let gives_way = is_doubtful && (starts_excerpt() || starts_error());
            if !gives_way && crash.read(line, out) {
                let is_ours = crash.is_fatal || !(crash.is_glued || crash.stage == Stage::Message);
                return if is_ours { Claim::Block } else { Claim::No };
            }
            self.ended = self.finish();
        }
        if let Some(heading) = heading_after_other_text(line, out) {
            self.open = Some(Box::new(Crash { is_glued: true, ..Crash::start(heading, out) }));
            return Claim::No;
        }
        if line.indent > 0 || !(starts_excerpt() || starts_error() || is_last_line(line.text)) {
            return Claim::No;
        }
        let crash = self.open.insert(Box::new(Crash::start(line.trimmed, out)));
        if crash.stage == Stage::Message { Claim::No } else { Claim::Block }
    }

    /// The crash that ended just before the line last read.
    pub fn take_ended(&mut self) -> Option<Box<Crash>> {
        self.ended.take()
    }

    pub fn finish(&mut self) -> Option<Box<Crash>> {
        self.open.take().filter(|crash| crash.is_fatal)
    }
}

impl Crash {
    pub fn start(first_line: &str, out: &Out) -> Crash {
        let mut crash = Crash {
            thrown: Thrown::default(),
            stage: Stage::Message,
            lines: 0,
            is_fatal: false,
            is_typescript: false,
            is_glued: false,
        };
        if is_last_line(first_line) {
            crash.thrown.read("node ended with an uncaught error", out);
            return Crash { stage: Stage::Over, is_fatal: true, ..crash };
        }
        crash.thrown.read(first_line, out);
        if let Some(heading) = excerpt::heading(first_line) {
            crash.stage = Stage::Excerpt;
            crash.is_typescript = heading.file.ends_with("ts");
        }
        crash
    }

    /// Whether the line is part of this error.
    pub fn read(&mut self, line: &Line, out: &Out) -> bool {
        self.lines += 1;
        let is_frame = frame::call(line.trimmed).is_some();
        let next = match self.stage {
            Stage::Over => return false,
            _ if is_last_line(line.text) => {
                (self.stage, self.is_fatal) = (Stage::Over, true);
                return true;
            }
            Stage::Excerpt
                if excerpt::is_caret(line.text) || (!self.is_glued && excerpt::is_error_heading(line.text)) =>
            {
                self.is_fatal = true;
                Stage::Message
            }
            Stage::Excerpt if self.lines < excerpt::MAX_LINES && self.may_be_source(line) => Stage::Excerpt,
            Stage::Message | Stage::Stack if is_frame && line.trimmed.ends_with('{') => Stage::Properties,
            Stage::Message | Stage::Stack if is_frame => Stage::Stack,
            Stage::Message if self.lines < if self.is_fatal { MAX_MESSAGE_LINES } else { MAX_DOUBTFUL_LINES } => {
                Stage::Message
            }
            Stage::Stack if line.is_blank() || ["... ", "Emitted '"].iter().any(|s| line.trimmed.starts_with(s)) => {
                Stage::Stack
            }
            Stage::Properties if line.text.trim_ascii_end() == "}" => Stage::Stack,
            Stage::Properties if line.indent > 0 || line.is_blank() => Stage::Properties,
            _ => return false,
        };
        if next != self.stage {
            (self.stage, self.lines) = (next, 0);
        }
        self.thrown.read(line.text, out);
        true
    }

    pub fn report(&self, out: &mut Out) {
        let mut records = self.thrown.compile_errors(None, out);
        if records.is_empty() {
            let message = self.thrown.message();
            records.push(match did_not_start(&message) {
                true => Record::tool_error(message),
                false => self.thrown.locate(Record::new(Severity::Error, code::RUNTIME_ERROR, message), None, out),
            });
        }
        records.into_iter().for_each(|record| out.emit_unless_succeeded(record));
    }

    /// Past the first line, only a TypeScript excerpt shows more, and another tool's error must not pass for that.
    fn may_be_source(&self, line: &Line) -> bool {
        self.lines == 1 || line.is_blank() || (self.is_typescript && (line.indent > 0 || line.place().is_none()))
    }
}

/// The heading follows whatever the program last wrote, even if that lacked a line end.
fn heading_after_other_text<'a>(line: &Line<'a>, out: &Out) -> Option<&'a str> {
    let (before, _) = rebank_core::trailing_number(line.trimmed).filter(|_| line.indent == 0)?;
    before.strip_suffix(':').filter(|file| source::is_script(file) && excerpt::heading(line.trimmed).is_none())?;
    let start = line.text.find("file://").or_else(|| out.find_root(line.text))?;
    Some(&line.trimmed[start..]).filter(|heading| excerpt::heading(heading).is_some())
}

fn is_last_line(text: &str) -> bool {
    text.strip_prefix("Node.js v")
        .is_some_and(|version| version.starts_with(|c: char| c.is_ascii_digit()) && !version.trim_end().contains(' '))
}

/// The script that node was told to run is missing, or the tool refused its flags.
fn did_not_start(message: &str) -> bool {
    let missing = message.strip_prefix("Error: Cannot find module '");
    let is_main_script = missing.is_some_and(rebank_core::is_absolute) && !message.contains('\n');
    let is_main_module = message.starts_with("Error [ERR_MODULE_NOT_FOUND]") && message.ends_with('/');
    is_main_script || is_main_module || message.starts_with("CACError: ")
}
