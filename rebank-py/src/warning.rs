//! What the `warnings` module prints.
//!
//! ```text
//! scan.py:1: SyntaxWarning: invalid escape sequence '\w'
//!   PATTERN = '\w+'
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out};

use crate::codes::PY_WARNING;
use crate::stack::Frame;
use crate::words::is_dotted_name;

#[derive(Default)]
pub struct Warning {
    source_follows: bool,
}

impl Dialect for Warning {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if std::mem::take(&mut self.source_follows) && line.indent == 2 && Frame::parse(line.trimmed).is_none() {
            return Claim::Line;
        }
        let Some(place) = line.place().filter(|place| place.column.is_none()) else { return Claim::No };
        let Some(message) = place.rest.strip_prefix(": ") else { return Claim::No };
        let category = message.split(':').next().unwrap_or(message);
        if !category.ends_with("Warning") || category == "Warning" || !is_dotted_name(category) {
            return Claim::No;
        }
        // It may follow a test runner's progress on the same line.
        let root = out.find_root(place.file).filter(|&at| !place.file[..at].contains('/'));
        let file = out.path(&place.file[root.unwrap_or(0)..]);
        out.emit(Record::new(Severity::Warning, PY_WARNING, message).at(file, Some(place.line), None));
        self.source_follows = true;
        Claim::Block
    }
}
