//! `prettier --check`.
//!
//! ```text
//! Checking formatting...
//! [warn] src/a.js
//! [error] src/bad.js: SyntaxError: Unexpected token (1:24)
//! [warn] Code style issues found in the above file. Run Prettier with --write to fix.
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out};

use crate::source;
use crate::syntax::syntax_error;

#[derive(Default)]
pub struct Prettier {
    /// Many programs log with `[warn]` and `[error]`.
    checking: bool,
    /// The line of the last `[error]`. Those that follow it quote the source, or are a stack.
    error_line: Option<u64>,
}

impl Dialect for Prettier {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if line.trimmed == "Checking formatting..." {
            self.checking = true;
            return Claim::Line;
        }
        if let Some(words) = line.text.strip_prefix("[error]") {
            return self.read_error(words.trim(), line.number, out);
        }
        let Some(words) = line.trimmed.strip_prefix("[warn] ") else {
            self.checking =
                self.checking && !line.text.starts_with("All matched") && !line.text.starts_with("Error occ");
            return Claim::No;
        };
        if words.starts_with("Code style issues found") {
            out.note_failure(words);
            self.checking = false;
        } else if self.checking && (!words.contains(' ') || source::exists(words, out)) {
            let record = Record::new(Severity::Error, "prettier", "not formatted; run prettier --write");
            out.emit(record.at(out.path(words), None, None));
        } else {
            return Claim::No;
        }
        Claim::Line
    }
}

impl Prettier {
    fn read_error(&mut self, words: &str, number: u64, out: &mut Out) -> Claim {
        let goes_on = self.error_line.is_some_and(|last| last + 1 == number);
        match parse_error(words, out) {
            Some(record) => out.emit(record),
            None if goes_on && !words.starts_with("No ") => {}
            None if self.checking => out.emit(Record::tool_error(format!("prettier: {words}"))),
            None => return Claim::No,
        }
        self.error_line = Some(number);
        Claim::Line
    }
}

fn parse_error(words: &str, out: &Out) -> Option<Record> {
    let (file, fault) = words.split_once(": SyntaxError: ")?;
    let (message, position) = fault.strip_suffix(')')?.rsplit_once(" (")?;
    let (line, column) = position.split_once(':')?;
    Some(syntax_error(message).at(out.path(file), Some(line.parse().ok()?), column.parse().ok()))
}
