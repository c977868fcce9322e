//! PHPStan's table. A message is wrapped to the terminal's width, and a file is named from the folder that was analysed.
//!
//! ```text
//!  ------ ---------------------------------------------
//!   Line   Cart.php (in context of class Shop)
//!  ------ ---------------------------------------------
//!   5      Function name() should return string but
//!          returns int.
//!          🪪  return.type
//!  ------ ---------------------------------------------
//! ```

use common::{Record, Severity};
use rebank_core::formats::{Found, Keys};
use rebank_core::{Claim, Dialect, Line, Out};
use reports::Sink;
use reports::json::{Format, Parts, parse};

use crate::stack;

const LONGEST_MESSAGE: usize = 3000;
const TROUBLES: [&str; 4] = ["Internal error", "Child process ", "Reached internal errors", "Some parallel worker"];
/// A tip, and an editor's link.
const ASIDES: [&str; 2] = ["💡", "✏️"];

const JSON: Format = Format {
    name: "PHPStan JSON",
    signs: &[&["totals.errors", "totals.file_errors"]],
    parts: &["files", "errors[]"],
    start: || Box::new(Json),
};

#[derive(Default)]
pub struct Phpstan(Option<Table>);

struct Table {
    /// Where the second column starts.
    margin: usize,
    rules: u32,
    /// Empty for the table of errors in no file.
    heading: String,
    is_of_warnings: bool,
    /// As a record holds it.
    file: Option<String>,
    row: Option<Found>,
    in_aside: bool,
}

impl Dialect for Phpstan {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.0.as_mut().is_some_and(|table| table.read(line, out)) {
            return Claim::Block;
        }
        self.finish(out);
        self.0 = margin(line).map(Table::new);
        if self.0.is_some() { Claim::Block } else { Claim::No }
    }

    fn finish(&mut self, out: &mut Out) {
        self.0.take().iter_mut().for_each(|table| table.end_row(out));
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&JSON]
    }
}

impl Table {
    fn new(margin: usize) -> Table {
        Table {
            margin,
            rules: 1,
            heading: String::new(),
            is_of_warnings: false,
            file: None,
            row: None,
            in_aside: false,
        }
    }

    fn read(&mut self, line: &Line, out: &mut Out) -> bool {
        if self.rules == 3 {
            return false;
        }
        if margin(line).is_some() {
            self.end_row(out);
            self.rules += 1;
            self.file =
                self.heading.split(" (in context of ").next().filter(|it| !it.is_empty()).map(|it| find(it, out));
            return true;
        }
        let (number, words) = line.text.split_at_checked(self.margin).unwrap_or((line.text, ""));
        let (number, words) = (number.trim().trim_start_matches(':'), words.trim());
        match (self.rules, number, words) {
            (1, "Line", file) if file.contains('.') => file.clone_into(&mut self.heading),
            (1, "", more) if !self.heading.is_empty() => self.heading.extend([" ", more]),
            (1, "", "Error" | "Warning") => self.is_of_warnings = words == "Warning",
            (2, "", _) => self.go_on(words, out),
            (2, ..) if number.parse::<i64>().is_ok() => self.start_row(number.parse().ok(), words, out),
            _ => return false,
        }
        true
    }

    fn start_row(&mut self, line: Option<u32>, words: &str, out: &mut Out) {
        self.end_row(out);
        let row = self.row.insert(Found::default());
        (row.line, row.message, self.in_aside) = (line, words.to_owned(), false);
    }

    fn go_on(&mut self, words: &str, out: &mut Out) {
        // Errors in no file have no number to part them.
        let has_ended = |row: &Found| self.file.is_none() && row.message.ends_with('.');
        let Some(row) = self.row.as_mut().filter(|row| !has_ended(row)) else {
            return self.start_row(None, words, out);
        };
        self.in_aside |= ASIDES.iter().any(|mark| words.starts_with(mark)) || !row.code.is_empty();
        match words.strip_prefix("🪪") {
            Some(identifier) => identifier.split_whitespace().next().unwrap_or_default().clone_into(&mut row.code),
            None if self.in_aside || words.is_empty() || row.message.len() > LONGEST_MESSAGE => {}
            None => row.message.extend([" ", words]),
        }
    }

    fn end_row(&mut self, out: &mut Out) {
        let Some(mut row) = self.row.take().filter(|row| !row.message.is_empty()) else { return };
        let record = if self.is_of_warnings { Some(row.record_as(Severity::Warning)) } else { judge(&mut row) };
        for record in record.into_iter() {
            out.emit(self.file.as_ref().map_or(record.clone(), |file| record.at(file, row.line, None)));
        }
    }
}

struct Json;

impl Parts for Json {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        let keys = Keys::new(["", "/line", "", "", "/identifier", "/message"]).judged_by(judge);
        let keys = if path == "files" { keys.by_file().listed_in("/messages") } else { keys };
        parse(json).map(|part| keys.read(&part, sink))
    }
}

/// In any of its formats.
pub fn judge(found: &mut Found) -> Option<Record> {
    found.file.truncate(found.file.find(" (in context of ").unwrap_or(found.file.len()));
    Some(match &found.message {
        said if said.starts_with("Syntax error, ") => Record::new(Severity::FatalSyntax, stack::PARSE, said),
        said if TROUBLES.iter().any(|start| said.starts_with(start)) => Record::tool_error(format!("PHPStan: {said}")),
        _ => found.record(),
    })
}

/// From a rule of two runs of dashes.
fn margin(line: &Line) -> Option<usize> {
    let (first, second) = line.text.strip_prefix(" --")?.trim_end().split_once(' ')?;
    let is_rule = first.bytes().chain(second.bytes()).all(|byte| byte == b'-');
    is_rule.then_some(first.len() + " -- ".len())
}

fn find(printed: &str, out: &Out) -> String {
    let file = out.path(printed);
    (!out.root().join(&file).is_file()).then(|| out.file_ending_in(printed)).flatten().unwrap_or(file)
}
