//! Line formats as data. A language lists its formats as rows of a `Table`, and one dialect reads them all.
//!
//! ```text
//! Format::new("isort", Sign::Starts("ERROR: "), r"^ERROR: (?<file>.+) (?<message>Imports are incorrectly sorted.*)")
//! ```

mod found;
mod keys;
mod pattern;
mod row;
mod table;

use std::collections::BTreeSet;

use common::{Record, Severity, hash};

pub use found::Found;
pub use keys::Keys;
pub use pattern::Pattern;
use row::Role;
pub use row::{Format, Sign};
pub use table::Table;

use crate::{Claim, Dialect, Line, Out};

const MAX_TOLD: usize = 100_000;

pub struct Formats {
    table: &'static Table,
    open: Option<Open>,
    /// The last heading's tool and file.
    heading: Option<(&'static str, String)>,
    /// The findings of tools that repeat them.
    told: BTreeSet<u64>,
}

/// A finding that may go on in the next line.
struct Open {
    row: usize,
    found: Found,
    is_proved: bool,
}

impl Formats {
    /// For a `DialectKind`.
    pub fn start(table: &'static Table) -> Box<dyn Dialect> {
        Box::new(Formats { table, open: None, heading: None, told: BTreeSet::new() })
    }

    fn is_new(&mut self, Found { file, line, column, message, .. }: &Found) -> bool {
        let place = format!("{line:?}{column:?}");
        self.told.len() >= MAX_TOLD || self.told.insert(hash::of_parts([file, &place, message]))
    }

    fn go_on(&mut self, line: &Line, out: &mut Out) -> bool {
        let (table, Some(Open { row, found, is_proved })) = (self.table, &mut self.open) else { return false };
        // A later line's pattern may be wide enough to take the next finding's first line.
        let is_next = table.rows_for(line).any(|at| at == *row) && table.first_line(*row, line.text).is_some();
        let goes_on = !is_next && table.later_line(*row, if *is_proved { usize::MAX } else { 1 }, line.text, found);
        *is_proved |= goes_on;
        if !goes_on || (table.rows[*row].ends_at_place && !found.file.is_empty()) {
            self.finish(out);
        }
        goes_on
    }

    fn read_row(&mut self, at: usize, line: &Line, out: &mut Out) -> Option<Claim> {
        let row = &self.table.rows[at];
        let heading = self.heading.as_ref().filter(|(tool, _)| *tool == row.tool);
        if row.is_under_heading && heading.is_none() {
            return None;
        }
        let mut found = self.table.first_line(at, line.text)?;
        if let Some((_, file)) = heading.filter(|_| row.is_under_heading && found.file.is_empty()) {
            found.file.clone_from(file);
        }
        self.finish(out);
        match row.role {
            Role::Heading => {
                self.heading = Some((row.tool, found.file));
                return Some(Claim::No);
            }
            Role::Finding if row.is_repeated && !self.is_new(&found) => {}
            Role::Finding if !row.later_lines.is_empty() => {
                self.open = Some(Open { row: at, found, is_proved: !row.needs_second_line });
                return Some(Claim::Block);
            }
            Role::Finding => report(row, found, out),
            Role::Refusal => out.speak_as(row.tool, |out| out.emit(Record::tool_error(line.trimmed))),
            Role::Failure => out.speak_as(row.tool, |out| out.note_failure(line.trimmed)),
            Role::Success => {}
        }
        Some(Claim::Line)
    }
}

impl Dialect for Formats {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let table = self.table;
        if self.go_on(line, out) {
            return Claim::Block;
        }
        table.rows_for(line).find_map(|at| self.read_row(at, line, out)).unwrap_or(Claim::No)
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(Open { row, found, is_proved: true }) = self.open.take() {
            report(&self.table.rows[row], found, out);
        }
    }

    fn json(&self) -> &'static [&'static reports::json::Format] {
        self.table.json
    }

    fn formats(&self) -> Vec<&'static str> {
        debug_assert!(self.table.is_sound());
        self.table.rows.iter().filter(|row| row.role == Role::Finding).map(|row| row.tool).collect()
    }
}

fn report(row: &Format, mut found: Found, out: &mut Out) {
    found.column = found.column.map(|column| column.saturating_add(u32::from(row.has_columns_from_zero)));
    let Some(record) = (row.record)(&mut found) else { return };
    let record = found.place(record, out);
    let may_be_logged = row.may_be_logged && record.code.is_none() && record.severity != Severity::Warning;
    out.speak_as(row.tool, |out| if may_be_logged { out.emit_unless_succeeded(record) } else { out.emit(record) });
}
