//! A syntax error with no traceback, as py_compile, compileall and `python FILE` print it.
//!
//! ```text
//! *** Error compiling './db/query.py'...
//!   File "./db/query.py", line 2
//!     return [1, 2
//!            ^
//! SyntaxError: '[' was never closed
//! Sorry: IndentationError: unexpected indent (tax.py, line 4)
//! ```

use std::path::Path;

use common::{Record, Severity, paths};
use rebank_core::{Claim, Dialect, Line, Out, Owner, leading_number};

use crate::codes::PY_SYNTAX;
use crate::stack::{self, Frame, Stack};

/// How many folders are looked into for a file of which only the name is known.
const MOST_FOLDERS: usize = 2000;

#[derive(Default)]
pub struct PyCompile {
    stack: Stack,
    /// The file that compileall named last.
    compiling: String,
}

impl Dialect for PyCompile {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if !self.stack.is_in_frames() {
            return self.start(line.text.trim_ascii_end(), out);
        }
        let is_mine = self.stack.read(line.text, out);
        if is_mine && self.stack.is_in_frames() {
            return Claim::Block;
        }
        self.finish(out);
        if is_mine { Claim::Line } else { self.start(line.text, out) }
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(record) = self.stack.syntax_error(out) {
            out.emit(record);
        } else if self.stack.is_in_frames() {
            out.note_failure("Python named the place of a syntax error, and its output was cut short");
        }
        self.stack.clear();
    }
}

impl PyCompile {
    fn start(&mut self, text: &str, out: &mut Out) -> Claim {
        if !matches!(text.as_bytes(), [b' ', b' ', b'F', ..] | [b'*' | b'C' | b'S', ..]) {
            return Claim::No;
        }
        let failed = text.strip_prefix("*** ");
        let mut rest = failed.unwrap_or(text);
        let named = ["Compiling '", "Error compiling '"].iter().find_map(|start| rest.strip_prefix(start));
        if let Some(file) = named.and_then(|named| named.strip_suffix("'...")) {
            file.clone_into(&mut self.compiling);
            failed.into_iter().for_each(|words| out.note_failure(words));
            return Claim::Line;
        }
        let mut claim = Claim::No;
        // py_compile does not end this line, so the next run's output joins it.
        while let Some(sorry) = rest.strip_prefix("Sorry: ").filter(|sorry| is_compiler_error(sorry)) {
            rest = self.report_sorry(sorry, out);
            claim = Claim::Line;
        }
        if rest.starts_with("  F") && Frame::parse(rest.trim_ascii()).is_some_and(|frame| frame.function.is_none()) {
            self.stack.read(rest, out);
            return Claim::Block;
        }
        if let Some(record) = encoding_error(rest, out) {
            out.emit(record);
            return Claim::Line;
        }
        if failed.is_some() && !self.compiling.is_empty() && is_compiler_error(rest) {
            out.emit(Record::tool_error(format!("cannot compile {}: {rest}", self.compiling)));
            return Claim::Line;
        }
        claim
    }

    /// Returns what follows the error on its line.
    fn report_sorry<'a>(&mut self, sorry: &'a str, out: &mut Out) -> &'a str {
        let end = sorry.find("Sorry: ").unwrap_or(sorry.len());
        let (sorry, rest) = sorry.split_at(sorry[..end].find("  File \"").unwrap_or(end));
        let placed = sorry.rsplit_once(", line ").and_then(|(before, line)| {
            let (line, _) = leading_number(line).filter(|(_, after)| after.starts_with(')'))?;
            Some((before.rsplit_once(" (")?, line))
        });
        let record = |message| Record::new(Severity::FatalSyntax, PY_SYNTAX, message);
        let compiling = std::mem::take(&mut self.compiling);
        out.emit(match placed {
            Some(((message, name), line)) => {
                let file = if compiling.ends_with(name) { Some(out.path(&compiling)) } else { find(out.root(), name) };
                record(message).at(file.unwrap_or_else(|| out.path(name)), Some(line), None)
            }
            None if compiling.is_empty() => record(sorry),
            None => record(sorry).at(out.path(&compiling), None, None),
        });
        rest
    }
}

fn is_compiler_error(text: &str) -> bool {
    text.split_once(':').is_some_and(|(name, _)| name.ends_with("Error") && stack::is_exception(name))
}

/// The errors that the tokenizer prints on one line.
fn encoding_error(text: &str, out: &Out) -> Option<Record> {
    let said = text.strip_prefix("SyntaxError: ")?;
    let known = ["Non-UTF-8 code starting with", "encoding problem: "].iter().any(|start| said.starts_with(start));
    let record = known.then(|| Record::new(Severity::FatalSyntax, PY_SYNTAX, text))?;
    Some(match said.split_once(" in file ").and_then(|(_, place)| place.rsplit_once(" on line ")) {
        Some((file, line)) => record.at(out.path(file), leading_number(line).map(|(line, _)| line), None),
        None => record,
    })
}

/// The project's file of that name, if it has just one.
fn find(root: &Path, name: &str) -> Option<String> {
    let (mut folders, mut found) = (vec![root.to_owned()], Vec::new());
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = folders.pop() else { return found.pop().filter(|_| found.is_empty()) };
        for entry in folder.read_dir().ok()?.flatten() {
            let entry_name = entry.file_name().to_string_lossy().into_owned();
            if entry_name == name {
                found.push(paths::shown(root, &entry.path()));
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !entry_name.starts_with('.')
                && Owner::of(&entry_name) == Owner::Project
            {
                folders.push(entry.path());
            }
        }
    }
    None
}
