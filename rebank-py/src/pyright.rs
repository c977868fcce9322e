//! pyright and basedpyright. A message's details follow it, and the rule's name ends the last of them.
//!
//! ```text
//! /app/main.py
//!   /app/main.py:6:13 - error: Type "Literal[3]" is not assignable to declared type "str"
//!     "Literal[3]" is not assignable to "str" (reportAssignmentType)
//! 1 error, 0 warnings, 0 informations
//! ```

use common::{Record, Severity};
use rebank_core::formats::{Found, Keys};
use rebank_core::{Claim, Dialect, Line, Out, leading_number};
use reports::json::Format;

use crate::codes::PY_SYNTAX;
use crate::words::{add_line, at_place, is_python_file};

const JSON: Format = Format {
    name: "pyright JSON",
    signs: &[&["generalDiagnostics"]],
    parts: &["generalDiagnostics[]"],
    start: || {
        let keys = ["/file", "/range/start/line", "/range/start/character", "/severity", "/rule", "/message"];
        let judge = |found: &mut Found| {
            found.message = found.message.lines().map(str::trim).collect::<Vec<_>>().join("\n");
            matches!(&*found.severity, "error" | "warning").then(|| with_syntax_marked(found.record()))
        };
        Keys::new(keys).lines_from_zero().columns_from_zero().judged_by(judge).reader()
    },
};

#[derive(Default)]
pub struct Pyright {
    /// Whether details may follow. They may follow a piece of information too, which is no record.
    in_diagnostic: bool,
    pending: Option<Record>,
}

impl Dialect for Pyright {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.in_diagnostic {
            // Details are indented with no-break spaces.
            if line.indent > 2 || line.trimmed.starts_with('\u{a0}') {
                self.add(line.trimmed.trim_start());
                return Claim::Block;
            }
            self.finish(out);
        }
        if is_failing_summary(line.trimmed) {
            out.note_failure(line.trimmed);
            return Claim::Line;
        }
        let Some((place, said)) = line.place().and_then(|place| Some((place, place.rest.strip_prefix(" - ")?))) else {
            return Claim::No;
        };
        let (severity, message) = match said.split_once(": ").filter(|_| is_python_file(place.file)) {
            Some(("error", message)) => (Some(Severity::Error), message),
            Some(("warning", message)) => (Some(Severity::Warning), message),
            Some(("information" | "note" | "hint", message)) => (None, message),
            _ => return Claim::No,
        };
        self.pending = severity.map(|severity| at_place(Record::new(severity, "", ""), &place, out));
        self.in_diagnostic = true;
        self.add(message);
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        self.in_diagnostic = false;
        self.pending.take().into_iter().for_each(|record| out.emit(with_syntax_marked(record)));
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&JSON]
    }
}

impl Pyright {
    fn add(&mut self, text: &str) {
        let Some(record) = &mut self.pending else { return };
        let ruled = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
        let ruled = ruled.filter(|(_, rule)| rule.starts_with("report") && !rule.contains(' '));
        add_line(&mut record.message, ruled.map_or(text, |(message, _)| message));
        if let Some((_, rule)) = ruled {
            record.code = Some(rule.to_owned());
        }
    }
}

/// Every check but the parser's belongs to a rule.
fn with_syntax_marked(mut record: Record) -> Record {
    if record.code.is_none() && record.is_error() {
        (record.severity, record.code) = (Severity::FatalSyntax, Some(PY_SYNTAX.to_owned()));
    }
    record
}

fn is_failing_summary(text: &str) -> bool {
    let Some((1.., rest)) = leading_number(text) else { return false };
    let ends = ["information", "informations", "note", "notes"];
    rest.starts_with(" error") && rest.contains(" warning") && ends.iter().any(|end| rest.ends_with(end))
}
