//! Reads one Python traceback, chain and all, and keeps only what a record needs. Every dialect that meets one uses it.

mod frame;
mod syntax;

use common::{Record, Severity, code};
use rebank_core::{Out, Owner};

pub use frame::{BestFrame, Frame};
pub use syntax::SyntaxErrors;
use syntax::SyntaxSite;

use crate::codes::PY_SYNTAX;
use crate::words::{self, add_line, is_dotted_name};

const HEADER: &str = "Traceback (most recent call last):";
const LINKS: [&str; 2] = [
    "During handling of the above exception, another exception occurred:",
    "The above exception was the direct cause of the following exception:",
];

#[derive(Default)]
pub struct Stack {
    pub best: BestFrame,
    /// The last exception of the chain: its type and text.
    pub exception: String,
    /// Whether the outermost frame is a program's top level, so that nothing caught the exception.
    pub reaches_top: bool,
    /// Whether that program is an installed tool.
    pub launched: bool,
    /// Whether it was caught in what is named like a program's entry point.
    pub reaches_main: bool,
    pub frames: u32,
    site: Option<SyntaxSite>,
    phase: Phase,
    /// The indent at which the exception's line will stand.
    margin: usize,
    in_group: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Before,
    Frames,
    Raised,
}

/// Whether a traceback starts here. A progress mark or a log's prefix may come first.
pub fn is_header(trimmed: &str) -> bool {
    trimmed.ends_with(HEADER)
}

/// Whether the line joins two exceptions of a chain.
pub fn is_link(trimmed: &str) -> bool {
    LINKS.contains(&trimmed)
}

/// Whether the text reads `Type` or `Type: text`.
pub fn is_exception(text: &str) -> bool {
    is_dotted_name(text.split_once(':').map_or(text, |(name, _)| name))
}

impl Stack {
    /// Forgets the traceback, and keeps the buffers.
    pub fn clear(&mut self) {
        self.next_in_chain();
        self.best.clear();
    }

    /// The frame stays, in case the next exception has none in the project.
    pub fn next_in_chain(&mut self) {
        self.exception.clear();
        (self.site, self.phase, self.frames, self.in_group) = (None, Phase::Before, 0, false);
        (self.reaches_top, self.launched, self.reaches_main) = (false, false, false);
    }

    pub fn is_in_frames(&self) -> bool {
        self.phase == Phase::Frames
    }

    pub fn is_raised(&self) -> bool {
        self.phase == Phase::Raised
    }

    /// Returns whether the line is part of the traceback. What follows the exception's first line is not.
    pub fn read(&mut self, text: &str, out: &mut Out) -> bool {
        let trimmed = text.trim_ascii();
        if is_link(trimmed) {
            self.next_in_chain();
            return true;
        }
        match (self.phase, trimmed.as_bytes().first()) {
            (Phase::Raised, Some(b'|' | b'+')) if self.in_group => {
                self.read_member(trimmed, out);
                true
            }
            (Phase::Raised, _) => false,
            (Phase::Frames, Some(b'|')) if self.in_group => {
                let inner = &text.trim_ascii_start()[1..];
                self.read_frames(inner.strip_prefix(' ').unwrap_or(inner), out)
            }
            _ if is_header(trimmed) => {
                self.in_group = trimmed.starts_with("+ Exception Group");
                self.margin = if trimmed == HEADER { words::indent(text) } else { 0 };
                self.phase = Phase::Frames;
                true
            }
            _ => self.read_frames(text, out),
        }
    }

    /// The source did not compile, if that is what the exception says.
    pub fn syntax_error(&self, out: &mut Out) -> Option<Record> {
        let site = self.site.as_ref().filter(|_| self.is_raised())?;
        // Text given to `eval`, or a dependency that does not compile, is a fault of the code that asked for it.
        if out.owner(&site.file) == Owner::Library && self.best.owner() > Some(Owner::Library) {
            return None;
        }
        let file = out.path(&site.file);
        let column = site.column(&file, out);
        Some(Record::new(Severity::FatalSyntax, PY_SYNTAX, &self.exception).at(file, Some(site.line), column))
    }

    /// Sets the record's place to where the exception lies.
    pub fn place(&self, record: Record, out: &mut Out) -> Record {
        match self.syntax_error(out) {
            Some(Record { file, line, column, .. }) => Record { file, line, column, ..record },
            None => self.best.place(record, out),
        }
    }

    /// The record for tests that could not be imported.
    pub fn load_error(&self, module: &str, what: &str, out: &mut Out) -> Record {
        self.syntax_error(out).unwrap_or_else(|| self.best.place(load_error(module, what), out))
    }

    fn read_frames(&mut self, text: &str, out: &mut Out) -> bool {
        let (trimmed, indent) = (text.trim_ascii(), words::indent(text));
        if let Some(frame) = Frame::parse(trimmed) {
            self.add_frame(&frame, out);
            (self.phase, self.margin) = (Phase::Frames, indent.saturating_sub(2));
        } else if self.phase == Phase::Before {
            return false;
        } else if indent > self.margin || trimmed.is_empty() {
            if let Some(site) = &mut self.site {
                site.read(text.get(self.margin..).unwrap_or_default());
            }
        } else if is_exception(trimmed) {
            self.exception.clear();
            add_line(&mut self.exception, trimmed);
            self.phase = Phase::Raised;
        } else {
            return false;
        }
        true
    }

    fn add_frame(&mut self, frame: &Frame, out: &Out) {
        let Some(function) = frame.function else {
            self.site = Some(SyntaxSite::new(frame.file, frame.line));
            return;
        };
        if self.frames == 0 {
            let by_module_name = function == "_run_module_as_main";
            self.reaches_top = by_module_name || function == "<module>";
            self.reaches_main = matches!(function.trim_start_matches('_'), "main" | "cli");
            self.launched = by_module_name || frame::is_launcher(frame.file, out);
        }
        self.frames = self.frames.saturating_add(1);
        self.site = None;
        self.best.offer(frame.file, frame.line, out);
    }

    /// A group's own text says only how many members it has, so theirs is added. It lies where the first one does.
    fn read_member(&mut self, trimmed: &str, out: &Out) {
        let Some(text) = trimmed.strip_prefix("| ") else { return };
        if is_exception(text) {
            add_line(&mut self.exception, text);
        } else if let Some(frame) = Frame::parse(text.trim_ascii_start()).filter(|_| !self.exception.contains('\n')) {
            self.best.offer(frame.file, frame.line, out);
        }
    }
}

pub fn load_error(module: &str, what: &str) -> Record {
    Record::new(Severity::Error, code::LOAD_ERROR, format!("{module} could not be loaded: {what}"))
}
