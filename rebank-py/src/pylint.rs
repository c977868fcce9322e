//! pylint's text, colorized, parseable and msvs formats. Its columns start at 0.
//!
//! ```text
//! a.py:1:0: E0401: Unable to import 'requestz' (import-error)
//! a.py:1: [W0611(unused-import), ] Unused import os
//! a.py(3): [E0602(undefined-variable)f] Undefined variable 'x'
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out, Place, trailing_number};

use crate::words::at_place;

const SYNTAX_ERROR: &str = "E0001";

#[derive(Default)]
pub struct Pylint;

impl Dialect for Pylint {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let place = if line.indent == 0 { line.place().or_else(|| msvs_place(line.trimmed)) } else { None };
        let Some((mut place, (id, message))) = place.and_then(|place| Some((place, message(place.rest)?))) else {
            return Claim::No;
        };
        // A syntax error's column is Python's own, which starts at 1.
        place.column = place.column.map(|column| column.saturating_add(u32::from(id != SYNTAX_ERROR)));
        let record = match id.as_bytes().first() {
            Some(b'I') => return Claim::Line,
            Some(b'F') => Record::tool_error(format!("{id}: {message}")),
            Some(b'E') if id == SYNTAX_ERROR => Record::new(Severity::FatalSyntax, id, message),
            Some(b'E') => Record::new(Severity::Error, id, message),
            _ => Record::new(Severity::Warning, id, message),
        };
        out.emit(at_place(record, &place, out));
        Claim::Block
    }
}

fn msvs_place(text: &str) -> Option<Place<'_>> {
    let colon = memchr::memchr_iter(b':', text.as_bytes()).find(|&at| at > 1)?;
    let (file, line) = trailing_number(text[..colon].strip_suffix(')')?)?;
    Some(Place { file: file.strip_suffix('(')?, line, column: None, rest: &text[colon..] })
}

/// The id and the text.
fn message(rest: &str) -> Option<(&str, &str)> {
    let rest = rest.strip_prefix(": ")?;
    let bracketed = rest.strip_prefix('[');
    let (id, after) = bracketed.unwrap_or(rest).split_at_checked(5)?;
    let [b'C' | b'R' | b'W' | b'E' | b'F' | b'I', digits @ ..] = id.as_bytes() else { return None };
    let text = match bracketed {
        Some(_) => after.strip_prefix('(')?.split_once("] ")?.1,
        None => after.strip_prefix(": ")?,
    };
    digits.iter().all(u8::is_ascii_digit).then_some((id, text))
}
