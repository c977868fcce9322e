//! The place of a syntax error, whose column has to be worked out from a caret under a de-indented line.
//!
//! ```text
//!   File "shop/cart.py", line 3
//!     for item in items
//!                      ^
//! ```

use common::{Record, Severity};
use rebank_core::Out;

use crate::words::indent;

const QUOTE_INDENT: &str = "    ";
const MOST_REMEMBERED: usize = 100;

pub struct SyntaxSite {
    /// As printed.
    pub file: String,
    pub line: u32,
    shown: String,
    /// How many characters stand before the caret.
    caret: Option<usize>,
}

/// One broken module fails every test module that imports it, and is still one problem.
#[derive(Default)]
pub struct SyntaxErrors(Vec<Record>);

impl SyntaxErrors {
    /// Reports any record, except a syntax error that it has reported before.
    pub fn emit(&mut self, record: Record, out: &mut Out) {
        if record.severity == Severity::FatalSyntax {
            if self.0.contains(&record) {
                return;
            }
            self.0.truncate(MOST_REMEMBERED);
            self.0.push(record.clone());
        }
        out.emit(record);
    }
}

impl SyntaxSite {
    pub fn new(file: &str, line: u32) -> SyntaxSite {
        SyntaxSite { file: file.to_owned(), line, shown: String::new(), caret: None }
    }

    pub fn read(&mut self, text: &str) {
        let Some(quoted) = text.strip_prefix(QUOTE_INDENT).filter(|quoted| !quoted.trim().is_empty()) else { return };
        if !self.shown.is_empty() && quoted.trim().bytes().all(|byte| byte == b'^') {
            self.caret = quoted.chars().position(|c| c == '^');
        } else {
            quoted.clone_into(&mut self.shown);
        }
    }

    /// `None` if the real line cannot be read or is not the one shown, since its indent is then unknown.
    pub fn column(&self, file: &str, out: &mut Out) -> Option<u32> {
        let mut before = self.caret?;
        // Older versions count bytes, which shows when the caret lies past the end of the line.
        if before > self.shown.chars().count() && !self.shown.is_ascii() {
            before = self.shown.char_indices().take_while(|&(at, _)| at < before).count();
        }
        let real = if file.starts_with('<') { &self.shown } else { out.source_line(file, self.line)? };
        if real.is_ascii() && real.trim() != self.shown.trim() {
            return None;
        }
        u32::try_from((before + indent(real)).checked_sub(indent(&self.shown))? + 1).ok()
    }
}
