//! mypy. With `--pretty` a message is wrapped, and followed by the source.
//!
//! ```text
//! app/bill.py:11: error: Item "None" of "str | None" has no attribute "upper"  [union-attr]
//! app/bill.py:11: note: Consider using "Sequence" instead, which is covariant
//! Found 1 error in 1 file (checked 2 source files)
//! ```

use common::{Record, Severity};
use rebank_core::formats::Keys;
use rebank_core::{Claim, Dialect, Line, Out, Place};
use reports::json::Format;

use crate::codes::PY_SYNTAX;
use crate::words::{at_place, found_errors, is_python_file};

/// `--pretty` wraps at the terminal's width, 80 in a pipe. A word that would have fitted well within that starts
/// something else.
const NARROWEST_WRAP: usize = 60;
const QUOTE_INDENT: usize = 4;
const TAB_STOP: usize = 8;
const LONGEST_MESSAGE: usize = 4000;
const REFUSALS: [&str; 4] = ["can't read file", "can't decode file", "Cannot ", "error: "];

/// `-O json`, a line for each error.
const JSON: Format = Format {
    name: "mypy JSON",
    signs: &[&["file", "line", "hint"]],
    parts: &[""],
    start: || {
        let keys = Keys::new(["/file", "/line", "/column", "/severity", "/code", "/message"]).columns_from_zero();
        keys.judged_by(|found| (found.severity != "note").then(|| with_syntax_marked(found.record()))).reader()
    },
};

#[derive(Default)]
pub struct Mypy {
    /// An error whose code or caret may be still to come.
    pending: Option<Record>,
    /// The line of source under it.
    quoted: Option<String>,
    /// The length of the line before, if that was part of an error.
    previous: Option<usize>,
}

impl Dialect for Mypy {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let previous = self.previous.take();
        if previous.is_some() && line.indent >= QUOTE_INDENT {
            self.read_quote(line, out);
            self.previous = Some(0);
            return Claim::Block;
        }
        if self.quoted.is_some() || self.pending.as_ref().is_some_and(|record| split_code(&record.message).is_some()) {
            self.finish(out);
        }
        // A wrap between the two spaces before a code leaves one of them.
        if line.indent > usize::from(self.pending.is_some()) || line.is_blank() {
            self.finish(out);
            return Claim::No;
        }
        let claim = self.read_start(line, out);
        if claim != Claim::No {
            return claim;
        }
        let first_word = line.trimmed.split(' ').next().unwrap_or_default();
        let wraps = previous.is_some_and(|length| length + first_word.len() >= NARROWEST_WRAP)
            && line.place().is_none()
            && !first_word.starts_with("==");
        match &mut self.pending {
            Some(record) if wraps && record.message.len() < LONGEST_MESSAGE => {
                record.message.extend([if record.message.is_empty() { "" } else { " " }, line.trimmed]);
                self.end_line(line)
            }
            _ => {
                self.finish(out);
                Claim::No
            }
        }
    }

    fn finish(&mut self, out: &mut Out) {
        self.quoted = None;
        let Some(mut record) = self.pending.take() else { return };
        if let Some((message, code)) = split_code(&record.message) {
            record.code.get_or_insert_with(|| code.to_owned());
            record.message.truncate(message.len());
        }
        out.emit(with_syntax_marked(record));
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&JSON]
    }
}

impl Mypy {
    fn read_start(&mut self, line: &Line, out: &mut Out) -> Claim {
        let Some((place, kind, message)) = diagnostic(line) else { return self.read_other(line.trimmed, out) };
        let is_source = is_python_file(place.file) || place.file == "<string>";
        let is_config = [".ini", ".toml", ".cfg"].iter().any(|end| place.file.ends_with(end));
        if !(is_source || (is_config && message.contains("plugin"))) {
            return Claim::No;
        }
        self.finish(out);
        let record = match kind {
            "note" => return Claim::Line,
            _ if message.starts_with("INTERNAL ERROR") => Record::tool_error(format!("mypy: {message}")),
            "warning" => Record::new(Severity::Warning, "", message),
            // An error about a whole file stops mypy before it checks anything, unless it has a code.
            _ if is_config || (place.line == 0 && split_code(message).is_none()) => Record::tool_error(message),
            _ => Record::new(Severity::Error, "", message),
        };
        self.pending = Some(at_place(record, &place, out));
        self.end_line(line)
    }

    fn read_other(&mut self, text: &str, out: &mut Out) -> Claim {
        if text.strip_prefix("mypy: ").is_some_and(|said| REFUSALS.iter().any(|start| said.starts_with(start))) {
            self.finish(out);
            out.emit(Record::tool_error(text));
        } else if found_errors(text).is_some_and(|(_, rest)| rest.starts_with(" in ") && rest.ends_with(')')) {
            self.finish(out);
            out.note_failure(text);
        } else {
            return Claim::No;
        }
        Claim::Line
    }

    fn read_quote(&mut self, line: &Line, out: &mut Out) {
        let Some(record) = &mut self.pending else { return };
        let Some(quoted) = self.quoted.replace(line.text[QUOTE_INDENT..].to_owned()) else { return };
        if record.column.is_none() && line.trimmed.trim_end_matches(['~', '.']) == "^" {
            let source = record.file.as_deref().zip(record.line).and_then(|(file, line)| out.source_line(file, line));
            let source = source.or(Some(&*quoted).filter(|whole| !whole.starts_with("...")));
            record.column = source.and_then(|source| caret_column(&quoted, line.indent - QUOTE_INDENT, source));
        }
        self.finish(out);
    }

    fn end_line(&mut self, line: &Line) -> Claim {
        self.previous = Some(line.text.len());
        Claim::Block
    }
}

/// The quoted line has its tabs expanded, and a long one is cut to `...the middle...`.
fn caret_column(quoted: &str, caret: usize, source: &str) -> Option<u32> {
    // Each cell of the expanded line, with the column that it comes from.
    let (mut expanded, mut columns) = (String::new(), Vec::new());
    for (letter, column) in source.chars().chain([' ']).zip(1..) {
        let (shown, width) = if letter == '\t' { (' ', TAB_STOP - columns.len() % TAB_STOP) } else { (letter, 1) };
        expanded.extend(std::iter::repeat_n(shown, width));
        columns.extend(std::iter::repeat_n(column, width));
    }
    let middle = quoted.strip_prefix("...").filter(|_| !expanded.starts_with("..."));
    let start = expanded.find(middle.unwrap_or(quoted).trim_end().trim_end_matches("..."))?;
    let cell = (expanded[..start].chars().count() + caret).checked_sub(middle.map_or(0, |_| "...".len()))?;
    columns.get(cell).copied()
}

fn with_syntax_marked(mut record: Record) -> Record {
    if record.code.is_none() && record.message.to_ascii_lowercase().starts_with("invalid syntax") {
        record.code = Some(PY_SYNTAX.to_owned());
    }
    if record.has_code("syntax") || record.has_code(PY_SYNTAX) {
        record.severity = Severity::FatalSyntax;
    }
    record
}

/// The place, whose line is 0 if there is none, the kind and the message.
fn diagnostic<'a>(line: &Line<'a>) -> Option<(Place<'a>, &'a str, &'a str)> {
    let whole_file = || {
        let colon = memchr::memchr_iter(b':', line.trimmed.as_bytes()).find(|&at| at > 1)?;
        let (file, rest) = line.trimmed.split_at(colon);
        rest.starts_with(": ").then_some(Place { file, line: 0, column: None, rest })
    };
    let place = whole_file().filter(|place| !place.is_in_log_entry()).or_else(|| line.place())?;
    // `--show-error-end` adds two more numbers.
    let rest = place.rest.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit()).strip_prefix(' ')?;
    ["error", "note", "warning"]
        .into_iter()
        .find_map(|kind| Some((place, kind, rest.strip_prefix(kind)?.strip_prefix(':')?.trim_ascii_start())))
}

fn split_code(message: &str) -> Option<(&str, &str)> {
    let (text, code) = message.strip_suffix(']')?.rsplit_once('[')?;
    let is_code = !code.is_empty() && code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    (is_code && text.ends_with(' ')).then(|| (text.trim_ascii_end(), code))
}
