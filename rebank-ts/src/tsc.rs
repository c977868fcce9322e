//! tsc, plain and `--pretty`, also in build and watch mode.
//!
//! ```text
//! src/p.ts(2,14): error TS2322: Type 'number[]' is not assignable to type 'string[]'.
//!   Type 'number' is not assignable to type 'string'.
//! error TS5023: Unknown compiler option '--strct'.
//! src/make.ts:2:14 - error TS2741: Property 'email' is missing in type '{}' but required in type 'User'.
//!
//! 2 export const a: User = {};
//!                ~
//!
//!   src/types.ts:3:3
//!     3   email: string;
//!         ~~~~~
//!     'email' is declared here.
//!
//! Found 1 error in src/make.ts:2
//! ```

use common::{Record, Severity};
use memchr::memmem::Finder;
use rebank_core::{Claim, Dialect, DialectKind, Line, Out, Place, leading_number, trailing_number};
use rebank_js::ts_codes;

use crate::jsdoc;

pub const DIALECT: DialectKind = DialectKind::of::<Tsc>("tsc");

/// Elaborations past this many bytes of message are dropped.
const LONGEST_MESSAGE: usize = 3000;

pub struct Tsc {
    code_mark: Finder<'static>,
    state: State,
    /// The indent of the diagnostic that is being read.
    margin: usize,
    /// Waits for its elaborations.
    pending: Option<Record>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Outside,
    Message {
        has_frame: bool,
    },
    SourceLine,
    Underline,
    /// After a diagnostic, where related information or the summary may follow.
    Between,
    Related,
    Summary,
    /// The count of errors in each file.
    Table,
}

struct Diagnostic<'a> {
    place: Option<Place<'a>>,
    is_pretty: bool,
    category: &'a str,
    /// `TS2322`.
    code: &'a str,
    number: u32,
    message: &'a str,
}

impl Default for Tsc {
    fn default() -> Tsc {
        Tsc { code_mark: Finder::new(" TS"), state: State::Outside, margin: 0, pending: None }
    }
}

impl Dialect for Tsc {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if !matches!(self.state, State::Outside) && line.has_label() {
            self.state = State::Outside;
            self.finish(out);
            return Claim::No;
        }
        if self.state != State::Outside {
            self.state = self.next_state(line, out);
            if !matches!(self.state, State::Message { .. }) {
                self.finish(out);
            }
            if self.state != State::Outside {
                return Claim::Block;
            }
        }
        let Some(diagnostic) = self.diagnostic(line.trimmed) else { return read_remark(line.trimmed, out) };
        self.state = State::Message { has_frame: diagnostic.is_pretty };
        self.margin = line.indent;
        self.pending = diagnostic.record(out);
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(record) = self.pending.take() {
            out.emit(record);
        }
    }
}

impl Tsc {
    /// `Outside` if the line is no part of the present diagnostic.
    fn next_state(&mut self, line: &Line, out: &mut Out) -> State {
        let depth = line.indent.saturating_sub(self.margin);
        let text = line.trimmed;
        match self.state {
            _ if line.opens_other_output() => State::Outside,
            State::Message { has_frame: true } if line.is_blank() => State::SourceLine,
            State::Message { .. } if depth >= 2 && !line.is_blank() && self.diagnostic(text).is_none() => {
                let record = self.pending.as_mut().filter(|record| record.message.len() < LONGEST_MESSAGE);
                if let Some(record) = record {
                    record.message.extend(["\n", line.text.get(self.margin..).unwrap_or(text).trim_ascii_end()]);
                }
                self.state
            }
            State::SourceLine if text == "..." => State::SourceLine,
            State::SourceLine if is_numbered(text) => State::Underline,
            State::Underline if text.bytes().all(|byte| byte == b'~') => State::SourceLine,
            State::Related if depth >= 4 && !line.is_blank() => State::Related,
            State::Summary if line.is_blank() => State::Summary,
            State::Summary if text == "Errors  Files" => State::Table,
            State::Table if depth > 0 && is_numbered(text) => State::Table,
            State::Message { .. } | State::Summary | State::Table => State::Outside,
            _ if line.is_blank() => State::Between,
            State::Between | State::Related if depth == 2 && is_related_place(line) => State::Related,
            _ if is_summary(text) => {
                out.note_failure(text);
                State::Summary
            }
            _ => State::Outside,
        }
    }

    /// Splits at the first code that has a category before it, since the message may quote another.
    fn diagnostic<'a>(&self, text: &'a str) -> Option<Diagnostic<'a>> {
        self.code_mark.find_iter(text.as_bytes()).find_map(|at| {
            let (number, rest) = leading_number(&text[at + 3..])?;
            let message = rest.strip_prefix(": ")?;
            let categories = ["error", "warning", "message", "suggestion"];
            let (head, category) = categories.iter().find_map(|&word| Some((text[..at].strip_suffix(word)?, word)))?;
            let pretty = head.strip_suffix(" - ");
            let place = match pretty {
                Some(place) => Some(Place::whole(place).filter(|place| place.column.is_some())?),
                None if head.is_empty() => None,
                None => Some(plain_place(head)?),
            };
            let code = &text[at + 1..text.len() - rest.len()];
            Some(Diagnostic { place, is_pretty: pretty.is_some(), category, code, number, message })
        })
    }
}

impl Diagnostic<'_> {
    fn record(&self, out: &mut Out) -> Option<Record> {
        let severity = match (self.category, self.place) {
            ("error", Some(place)) if !is_config(place.file) => ts_codes::severity(self.number),
            // With such an error tsc does not go on to check types.
            ("error", _) => Severity::FatalTool,
            ("warning", _) => Severity::Warning,
            _ => return None,
        };
        let mut record = Record::new(severity, self.code, self.message);
        let Some(Place { file, line, column, .. }) = self.place else { return Some(record) };
        // Angular's compiler puts this word first.
        let file = out.path(file.strip_prefix("Error: ").unwrap_or(file));
        if severity == Severity::FatalSyntax && jsdoc::holds_error(self.number, &file, line, column.unwrap_or(1), out) {
            record.severity = Severity::Error;
        }
        Some(record.at(file, Some(line), column))
    }
}

/// `file(line,column): `
fn plain_place(head: &str) -> Option<Place<'_>> {
    let (rest, column) = trailing_number(head.strip_suffix("): ")?)?;
    let (rest, line) = trailing_number(rest.strip_suffix(',')?)?;
    Some(Place { file: rest.strip_suffix('(')?, line, column: Some(column), rest: "" })
}

fn is_config(file: &str) -> bool {
    let Some(path) = file.strip_suffix(".json") else { return false };
    path.contains("tsconfig") || path.ends_with("jsconfig")
}

fn is_numbered(text: &str) -> bool {
    leading_number(text).is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with(' '))
}

/// `src/a.ts:3:3`, which may have ` - ` and its message after it.
fn is_related_place(line: &Line) -> bool {
    let has_message = |place: Place| place.rest.starts_with(" - ") && !place.rest.starts_with(" - error TS");
    Place::whole(line.trimmed).is_some() || line.place().is_some_and(has_message)
}

/// Other tools count in the same words, so this is asked only right after a diagnostic.
fn is_summary(text: &str) -> bool {
    let counted = text.strip_prefix("Found ").and_then(leading_number);
    counted.is_some_and(|(count, rest)| count > 0 && rest.starts_with(" error"))
}

/// What tsc says besides diagnostics.
fn read_remark(text: &str, out: &mut Out) -> Claim {
    let problem = match text.as_bytes() {
        [b't', b's', b'c', b':', ..] if text.starts_with("tsc: The TypeScript Compiler") => {
            "tsc printed its help and checked nothing: it found no tsconfig.json; run it in the project, or pass -p"
        }
        [b'T', b'h', ..] if text == "This is not the tsc command you are looking for" => {
            // It comes from the npm package `tsc`, which exits 1.
            "npx ran the package `tsc`, which is no compiler; run `npm install --save-dev typescript`"
        }
        [b'0'..=b'9' | b'[', ..] => return read_status(text, out).unwrap_or(Claim::No),
        _ => return Claim::No,
    };
    out.emit_unless_succeeded(Record::tool_error(problem));
    Claim::Line
}

/// `5:47:04 AM - Building project…`, or `[5:47:04 AM] Found 1 error…`. The time would pass for `file:line:column`.
fn read_status(text: &str, out: &mut Out) -> Option<Claim> {
    const STARTS: [&str; 9] = [
        "Project",
        "Building project",
        "Skipping build",
        "Updating ",
        "A non-dry build",
        "Starting compilation",
        "Starting incremental",
        "File change detected",
        "Found ",
    ];
    let after_number = |text| leading_number(text).map(|(_, rest)| rest);
    let rest = after_number(text.strip_prefix('[').unwrap_or(text))?;
    let rest = after_number(after_number(rest.strip_prefix(':')?)?.strip_prefix(':')?)?;
    let rest = rest.trim_start().trim_start_matches(['A', 'P', 'M', ' ']);
    let words = rest.strip_prefix("- ").or_else(|| rest.strip_prefix("] "))?;
    if is_summary(words) {
        out.note_failure(words);
    }
    STARTS.iter().any(|start| words.starts_with(start)).then_some(Claim::Line)
}
