//! `vite build`, with Rolldown (from version 8) or with Rollup.
//!
//! ```text
//! error during build:
//!   [UNRESOLVED_IMPORT] Could not resolve './tax.js' in src/main.js
//!      ╭─[ src/main.js:1:19 ]
//!
//! error during build:
//! [vite:build-html] src/main.js (2:13): Expression expected
//! file: /app/src/main.js:2:13
//!     at getRollupError (file:///app/node_modules/rollup/dist/es/shared/parseAst.js:402:41)
//! ```

use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot};

use crate::syntax::syntax_error;
use crate::thrown::{Thrown, box_place};

/// An error that has shown no stack by then has none.
const MAX_LINES: usize = 2000;
const UNLINKED: [&str; 3] = ["Could not resolve ", "failed to resolve import ", " is not exported by "];

#[derive(Default)]
pub struct Vite(Option<Box<Failure>>);

#[derive(Default)]
struct Failure {
    thrown: Thrown,
    lines: usize,
    /// The last of Rolldown's messages, which the next box places.
    coded: Option<Record>,
    placed: Vec<Record>,
    file: Option<Spot>,
}

impl Dialect for Vite {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.0.as_mut().is_some_and(|failure| failure.read(line, out)) {
            return Claim::Block;
        }
        self.finish(out);
        self.0 = (line.trimmed == "error during build:").then(Box::default);
        if self.0.is_some() { Claim::Block } else { Claim::No }
    }

    fn finish(&mut self, out: &mut Out) {
        let Some(mut failure) = self.0.take() else { return };
        let mut records = std::mem::take(&mut failure.placed);
        if records.is_empty() {
            records = failure.thrown.compile_errors(None, out);
        }
        if records.is_empty() {
            records.push(failure.record(out));
        }
        records.into_iter().for_each(|record| out.emit(record));
    }
}

impl Failure {
    fn read(&mut self, line: &Line, out: &Out) -> bool {
        self.lines += 1;
        let is_after_stack = self.thrown.has_stack() && (line.indent < 2 || line.opens_other_output());
        if is_after_stack || self.lines > MAX_LINES {
            return false;
        }
        let tagged = line.trimmed.strip_prefix('[').and_then(|text| text.split_once("] "));
        if let Some((tag, message)) = tagged.filter(|(tag, _)| !tag.contains(char::is_lowercase)) {
            self.coded = Some(finding(message.trim_start_matches("Error: "), tag == "PARSE_ERROR"));
        } else if let Some(place) = box_place(line.trimmed) {
            self.placed.extend(self.coded.take().map(|record| Spot::of(place, out).mark(record)));
        } else if let Some(file) = line.trimmed.strip_prefix("file: ") {
            self.file = Some(rollups_place(file.split(" (").next().unwrap_or(file), out));
        }
        if !line.trimmed.starts_with("Build failed with ") {
            self.thrown.read(line.trimmed, out);
        }
        true
    }

    fn record(self, out: &mut Out) -> Record {
        let message = self.thrown.message();
        let first = message.lines().next().unwrap_or("vite could not build");
        // Rollup puts the place first, and that would move.
        let said = first.split_once("): ").filter(|_| self.file.is_some()).map_or(first, |(_, said)| said);
        let importer = said.rsplit_once(" from \"").and_then(|(_, rest)| rest.split('"').next());
        let spot = self.file.or_else(|| importer.map(|file| Spot::file(out.path(file))));
        self.thrown.locate(finding(said, self.thrown.is_from("parseAst.js") && first != said), spot, out)
    }
}

fn finding(message: &str, is_parsers: bool) -> Record {
    let is_unlinked = UNLINKED.iter().any(|words| message.contains(words));
    if is_parsers && !is_unlinked {
        syntax_error(message)
    } else {
        Record::new(Severity::Error, code::LOAD_ERROR, message)
    }
}

fn rollups_place(text: &str, out: &Out) -> Spot {
    let from_zero = |place: Place| Spot { column: place.column.map(|it| it.saturating_add(1)), ..Spot::of(place, out) };
    Place::whole(text).map_or_else(|| Spot::file(out.path(text)), from_zero)
}
