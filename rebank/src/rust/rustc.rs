//! rustc and clippy, in the human format and the short one.
//!
//! ```text
//! error[E0308]: mismatched types
//!  --> src/lib.rs:2:20
//!   |
//! 2 |     let sum: u32 = "none";
//!   |                    ^^^^^^ expected `u32`, found `&str`
//!
//! src/lib.rs:1:5: warning: unused import: `std::fmt`
//! error: could not compile `shop` (lib) due to 1 previous error
//! ```

use std::collections::HashSet;
use std::hash::BuildHasher;

use common::{Record, Severity, text};
use rebank_core::{Claim, Dialect, Line, Out, Owner, Place, Spot, leading_number};
use reports::json::Format;

use super::lints::{self, Lints};
use crate::evidence::{Excerpt, placed};

const MAX_REMEMBERED: usize = 100_000;
const MAX_HEADER: usize = 1500;
/// A long message goes on for a few indented lines before its place.
const MAX_HEADER_LINES: u64 = 8;

/// The short format tells no lint from an error, so an error without a code counts as a lint unless it starts so.
const COMPILERS_OWN: [&str; 16] = [
    "expected",
    "unexpected",
    "mismatched closing",
    "this file contains an unclosed",
    "unterminated",
    "unknown ",
    "cannot ",
    "couldn't read",
    "invalid ",
    "no rules expected",
    "lifetime may not",
    "future cannot",
    "missing `",
    "argument never used",
    "environment variable",
    "character literal",
];

#[derive(Default)]
pub struct Rustc {
    /// The last `error:` or `warning:` line. Many tools print those, so it is ours only once a Rust place follows.
    header: Option<(u64, Diagnostic)>,
    open: Option<Diagnostic>,
    lints: Lints,
    /// Lints run after parsing, so an error without a code that follows a denied lint is one too.
    denying: bool,
    gave_error: bool,
    /// A library is compiled again for its tests.
    printed: HashSet<u64>,
}

#[derive(Default)]
struct Diagnostic {
    is_error: bool,
    code: String,
    message: String,
    spot: Option<Spot>,
    label: String,
    lint: Option<String>,
    /// Past the first snippet, carets and places belong to notes.
    in_notes: bool,
    /// What the linker said, if this is its failure.
    linker: Option<Excerpt>,
}

impl Dialect for Rustc {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(open) = &mut self.open {
            if open.read(line, out) {
                return Claim::Block;
            }
            self.finish(out);
        }
        match line.trimmed.as_bytes() {
            [b'-', b'-', b'>', b' ', ..] => self.read_arrow(line, out),
            [b'e', b'r', b'r', ..] | [b'w', b'a', b'r', ..] if line.indent == 0 && Diagnostic::starts(line.text) => {
                self.read_header(line, out)
            }
            _ if line.indent == 0 => self.read_short(line, out),
            _ => {
                self.header.take_if(|_| line.opens_other_output());
                Claim::No
            }
        }
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(diagnostic) = self.open.take() {
            self.report(diagnostic, false, out);
        }
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&super::json::CARGO, &super::json::RUSTC]
    }
}

impl Rustc {
    fn read_header(&mut self, line: &Line, out: &mut Out) -> Claim {
        let Some(mut diagnostic) = Diagnostic::parse(line.trimmed) else { return Claim::No };
        let message = diagnostic.message.as_str();
        if message.starts_with("aborting due to ")
            || (message.starts_with("could not ") && message.contains(" due to "))
        {
            // Only now is it certain that an error without a place was rustc's.
            let unplaced = self.header.take().filter(|(_, header)| header.is_error);
            if !self.gave_error {
                self.report(unplaced.map_or(diagnostic, |(_, header)| header), false, out);
            }
            self.denying = false;
            return Claim::Line;
        }
        if diagnostic.is_error && message.starts_with("linking with `") {
            diagnostic.linker = Some(Excerpt::default());
        } else if !is_error_code(&diagnostic.code) {
            self.header = Some((line.number, diagnostic));
            return Claim::No;
        }
        self.open = Some(diagnostic);
        Claim::Block
    }

    fn read_arrow(&mut self, line: &Line, out: &mut Out) -> Claim {
        let is_ours = |place: &Place| place.file.ends_with(".rs") || place.file.ends_with(".toml");
        let Some(place) = Place::whole(&line.trimmed[4..]).filter(is_ours) else { return Claim::No };
        let header = self.header.take_if(|(number, _)| line.number - *number <= MAX_HEADER_LINES);
        // ruff reports on its own settings file in the same shape.
        let is_foreign = place.file.ends_with("pyproject.toml") || place.file.ends_with("ruff.toml");
        let Some((_, diagnostic)) = header.filter(|_| !is_foreign) else { return Claim::No };
        self.open = Some(Diagnostic { spot: Some(super::paths::spot(place, out)), ..diagnostic });
        Claim::Block
    }

    fn read_short(&mut self, line: &Line, out: &mut Out) -> Claim {
        let Some(place) = line.place().filter(|place| place.file.ends_with(".rs")) else { return Claim::No };
        let Some(mut diagnostic) = place.rest.strip_prefix(": ").and_then(Diagnostic::parse) else { return Claim::No };
        diagnostic.message.truncate(diagnostic.message.find(": help: ").unwrap_or(usize::MAX));
        self.report(Diagnostic { spot: Some(super::paths::spot(place, out)), ..diagnostic }, true, out);
        Claim::Line
    }

    fn report(&mut self, diagnostic: Diagnostic, is_short: bool, out: &mut Out) {
        let Diagnostic { is_error, code, mut message, spot, label, lint, linker, .. } = diagnostic;
        let lint = if code.is_empty() { self.lints.name(&message, lint) } else { None };
        let passes_for_lint =
            if is_short { !COMPILERS_OWN.iter().any(|start| message.starts_with(start)) } else { self.denying };
        let severity = match &spot {
            _ if !is_error => Severity::Warning,
            Some(spot) if spot.file.ends_with(".toml") && lint.is_none() => Severity::FatalTool,
            None if message.starts_with("couldn't read") || message.starts_with("linker `") => Severity::FatalTool,
            Some(_) if lint.is_some() || (code.is_empty() && passes_for_lint) => Severity::Error,
            _ => Severity::FatalSyntax,
        };
        self.denying |= severity == Severity::Error && !is_short;
        self.gave_error |= is_error;
        let detail = linker.as_ref().map_or(&*label, Excerpt::text);
        if !detail.is_empty() {
            message = format!("{message}: {detail}");
        }
        let record = match severity {
            Severity::FatalTool => Record::tool_error(message),
            _ => Record::new(severity, &lint.unwrap_or(code), message),
        };
        let record = placed(record, spot);
        if self.printed.len() == MAX_REMEMBERED {
            self.printed.clear();
        }
        if self.printed.insert(self.printed.hasher().hash_one(&record)) {
            out.emit(record);
        }
    }
}

impl Diagnostic {
    fn starts(text: &str) -> bool {
        ["error:", "error[", "warning:", "warning["].iter().any(|start| text.starts_with(start))
    }

    fn parse(header: &str) -> Option<Diagnostic> {
        let (level, message) = header.split_once(": ")?;
        let (level, code) = level.strip_suffix(']').and_then(|level| level.split_once('[')).unwrap_or((level, ""));
        let (is_error, code, message) = (level == "error", code.to_owned(), text::cut(message, MAX_HEADER).into());
        (is_error || level == "warning").then(|| Diagnostic { is_error, code, message, ..Diagnostic::default() })
    }

    /// Whether the line is part of this diagnostic.
    fn read(&mut self, line: &Line, out: &Out) -> bool {
        if let Some(linker) = &mut self.linker {
            let said = line.trimmed.trim_start_matches("= note: ");
            // The rest is the command line, with names that change from run to run.
            let cause = ["undefined ", "duplicate symbol", "multiple definition", "cannot find", "unable to find"];
            if let Some(at) = cause.iter().find_map(|words| said.find(words)) {
                linker.push(&said[at..]);
            }
            return line.indent > 0 && !line.is_blank();
        }
        if let Some(marks) = line.trimmed.strip_prefix('|') {
            let label = marks.trim_start_matches([' ', '|', '_', '-', '^', '/']);
            let is_primary = marks[..marks.len() - label.len()].contains('^');
            if is_primary && !self.in_notes && self.label.is_empty() && !label.starts_with("help: ") {
                self.label = text::cut(label, MAX_HEADER).into();
            }
        } else if let Some(note) = line.trimmed.strip_prefix("= ") {
            self.lint = self.lint.take().or_else(|| lints::named_in(note));
        } else if let Some(place) = ["--> ", "::: "].iter().find_map(|arrow| line.trimmed.strip_prefix(arrow)) {
            // An error inside another crate's macro lies where the project calls it.
            let is_elsewhere = self.spot.as_ref().is_none_or(|spot| Owner::of(&spot.file) == Owner::Library);
            if let Some(place) = Place::whole(place).filter(|_| is_elsewhere && !self.in_notes) {
                self.spot = Some(super::paths::spot(place, out));
            }
        } else if ["note:", "help:", "warning: this was"].iter().any(|start| line.text.starts_with(start)) {
            self.in_notes = true;
        } else {
            let after_number = leading_number(line.text).map_or("", |(_, rest)| rest);
            let is_snippet = [" |", " +", " -", " ~", "  "].iter().any(|mark| after_number.starts_with(mark));
            return is_snippet || line.text.starts_with("...") || (line.indent > 0 && !line.opens_other_output());
        }
        true
    }
}

fn is_error_code(code: &str) -> bool {
    matches!(code.as_bytes(), [b'E', b'0', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'])
}
