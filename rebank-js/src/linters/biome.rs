//! Biome's default reporter. The first marked line of a diagnostic is its message, and the others are advice.
//!
//! ```text
//! src/a.js:3:3 lint/suspicious/noDebugger  FIXABLE  ━━━━━━━━━━━━━━━━━━━━
//!
//!   × This is an unexpected use of the debugger statement.
//!
//!   > 3 │   debugger;
//!       │   ^^^^^^^^^
//!
//! Checked 1 file in 62ms. No fixes applied.
//! Found 1 error.
//! ```

use common::Record;
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot, leading_number};

use super::findings::{ErrorCount, continue_message, severity};
use crate::syntax::syntax_error;

const TAGS: [&str; 5] = ["FIXABLE", "INTERNAL", "FATAL", "DEPRECATED", "VERBOSE"];
/// The categories of Biome's own troubles.
const TROUBLES: [&str; 6] = ["internalError", "fs/", "deserialize", "configuration", "flags/", "files/"];

#[derive(Default)]
pub struct Biome {
    open: Option<Diagnostic>,
    /// The blank lines just seen, while in a diagnostic's body.
    body: Option<usize>,
    /// The line that began the summary.
    summary_line: Option<u64>,
    errors: ErrorCount,
    has_reported_trouble: bool,
}

struct Diagnostic {
    spot: Option<Spot>,
    category: String,
    /// Whether it is an error, and the message.
    said: Option<(bool, String)>,
}

/// What Biome says of a file, in any format.
pub fn finding(is_error: bool, category: &str, message: &str) -> Record {
    match category {
        "parse" if is_error => syntax_error(message),
        _ if is_error && TROUBLES.iter().any(|start| category.starts_with(start)) => Record::tool_error(message),
        _ => Record::new(severity(is_error), category, message),
    }
}

/// Whether a marked line is an error's, and its words.
pub fn marked(text: &str) -> Option<(bool, &str)> {
    match text.split_once(' ')? {
        ("×" | "✖", words) => Some((true, words)),
        ("!" | "⚠" | "i" | "ℹ", words) => Some((false, words)),
        _ => None,
    }
}

impl Dialect for Biome {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.body.is_some() {
            if self.read_body(line, out) {
                return Claim::Block;
            }
            self.body = None;
            self.finish(out);
        }
        if let Some(heading) = line.trimmed.strip_suffix("━━━━").filter(|_| line.indent == 0) {
            self.open = Diagnostic::of(heading.trim_end_matches(['━', ' ']), out);
            self.body = self.open.as_ref().map(|_| 0);
            return if self.open.is_some() { Claim::Block } else { Claim::No };
        }
        let count = |start| line.text.strip_prefix(start).and_then(leading_number);
        if count("Checked ").or_else(|| count("Formatted ")).is_some_and(|(_, words)| words.starts_with(" file")) {
            self.summary_line = Some(line.number);
            return Claim::Block;
        }
        // tsc and ruff say `Found 2 errors.` too.
        if self.summary_line.is_none_or(|number| number + 1 != line.number) {
            return Claim::No;
        }
        let Some((count, words)) = count("Found ") else { return Claim::No };
        if matches!(words.trim_ascii_end(), " error." | " errors.") {
            self.errors.settle(count, "run biome with --max-diagnostics=none", out);
        }
        self.summary_line = Some(line.number);
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        let Some(Diagnostic { spot, category, said: Some((is_error, message)) }) = self.open.take() else { return };
        let Some(spot) = spot else { return self.read_verdict(is_error, &message, out) };
        if message.starts_with("Code formatting aborted due to parsing errors") {
            out.note_failure(&message);
            return self.errors.pass_over();
        }
        let record = spot.mark(finding(is_error, &category, &message));
        self.has_reported_trouble |= record.has_code(common::code::TOOL_ERROR);
        self.errors.emit(record, out);
    }
}

impl Biome {
    fn read_body(&mut self, line: &Line, out: &mut Out) -> bool {
        let blanks = if line.is_blank() { self.body.unwrap_or_default() + 1 } else { 0 };
        self.body = Some(blanks);
        match self.open.as_mut().map(|open| &mut open.said) {
            Some(Some((_, message))) if line.indent >= 4 && !line.is_blank() => continue_message(message, line.trimmed),
            Some(Some(_)) => self.finish(out),
            Some(said) => *said = marked(line.trimmed).map(|(is_error, words)| (is_error, words.to_owned())),
            None => {}
        }
        if line.is_blank() { blanks < 2 } else { line.indent >= 2 }
    }

    /// A diagnostic of no file closes a run that failed.
    fn read_verdict(&mut self, is_error: bool, message: &str, out: &mut Out) {
        let is_explained = is_error && std::mem::take(&mut self.has_reported_trouble);
        if message.starts_with("Some errors were emitted") {
            out.note_failure(message);
        } else if is_error && !is_explained && !message.starts_with("Some warnings were emitted") {
            out.emit(Record::tool_error(format!("biome: {message}")));
        }
    }
}

impl Diagnostic {
    /// From `[FILE[:LINE:COLUMN]] CATEGORY [TAG…]`.
    fn of(mut heading: &str, out: &Out) -> Option<Diagnostic> {
        while let Some(untagged) = TAGS.iter().find_map(|tag| heading.strip_suffix(tag)) {
            heading = untagged.trim_end();
        }
        let (place, category) = heading.rsplit_once(' ').unwrap_or(("", heading));
        if !category.starts_with(|c: char| c.is_ascii_lowercase()) {
            return None;
        }
        let spot = match Place::whole(place) {
            Some(place) => Some(Spot::of(place, out)),
            None => (!place.is_empty()).then(|| Spot::file(out.path(place))),
        };
        Some(Diagnostic { spot, category: category.to_owned(), said: None })
    }
}
