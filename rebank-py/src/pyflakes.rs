//! pyflakes, whose findings have no code.
//!
//! ```text
//! ./a.py:1:1: 'os' imported but unused
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out};

use crate::codes::PY_SYNTAX;
use crate::words::{at_place, is_python_file};

/// How the parser's messages start.
const SYNTAX: [&str; 8] = [
    "invalid ",
    "expected ",
    "unexpected ",
    "unmatched ",
    "unterminated ",
    "unindent ",
    "closing ",
    "inconsistent use",
];

#[derive(Default)]
pub struct Pyflakes;

impl Dialect for Pyflakes {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let place =
            line.place().filter(|place| line.indent == 0 && place.column.is_some() && is_python_file(place.file));
        let Some((place, message)) = place.and_then(|place| Some((place, place.rest.strip_prefix(": ")?))) else {
            return Claim::No;
        };
        // A search's hit is indented source.
        if message.starts_with(' ') {
            return Claim::No;
        }
        let is_syntax = SYNTAX.iter().any(|start| message.starts_with(start)) || message.ends_with("was never closed");
        let (severity, code) = if is_syntax { (Severity::FatalSyntax, PY_SYNTAX) } else { (Severity::Error, "") };
        out.emit(at_place(Record::new(severity, code, message), &place, out));
        Claim::Line
    }
}
