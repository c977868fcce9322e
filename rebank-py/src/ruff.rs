//! `ruff check` in the formats that are its own, `ruff format --check`, and ruff's refusals to run.
//!
//! ```text
//! F401 [*] `os` imported but unused
//!  --> app/util.py:1:8
//!   |
//! 1 | import os
//!
//! s.py:1:7: invalid-syntax: Expected a parameter or the end of the parameter list
//! Would reformat: a.py
//! ```

use common::{Record, Severity};
use rebank_core::formats::{Found, Keys};
use rebank_core::{Claim, Dialect, Line, Out, Place, leading_number};
use reports::json::{Format, Parts};

use crate::codes::PY_SYNTAX;
use crate::finding::{Finding, is_snippet};
use crate::words::{add_line, found_errors, is_python_file};

/// How ruff's argument parser complains. Nothing names the program, and it is a tool's error whichever that is.
const BAD_ARGUMENTS: [&str; 5] = [
    "unexpected argument '",
    "unrecognized subcommand '",
    "invalid value '",
    "a value is required for '",
    "the argument '",
];
const NOTHING_CHECKED: [&str; 3] = ["warning: No Python files found", "warning: Failed to lint ", "error: Failed to "];

const JSON: Format =
    Format { name: "ruff JSON", signs: &[&["[].cell", "[].end_location"]], parts: &["[]"], start: json };
const JSON_LINES: Format = Format { signs: &[&["cell", "end_location"]], parts: &[""], ..JSON };

#[derive(Default)]
pub struct Ruff {
    /// The last line at the margin that a later one may show to be ruff's: a finding or a file.
    heading: String,
    heading_line: u64,
    in_snippet: bool,
    /// `ruff failed`, and its causes so far.
    failure: Option<String>,
}

impl Dialect for Ruff {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.trimmed;
        if let Some(failure) = &mut self.failure {
            if (line.indent > 0 && !line.opens_other_output()) || is_snippet(text) {
                add_line(failure, line.text);
                return Claim::Block;
            }
            self.finish(out);
        }
        if std::mem::take(&mut self.in_snippet) && (is_snippet(text) || text.starts_with("--> ")) {
            self.in_snippet = true;
            return Claim::Block;
        }
        if self.read_finding(line, out).is_some() {
            self.in_snippet = true;
            return Claim::Block;
        }
        if line.indent > 0 || line.is_blank() {
            return Claim::No;
        }
        if text == "ruff failed" {
            self.failure = Some(text.to_owned());
            return Claim::Block;
        }
        self.read_notice(line, out)
    }

    fn finish(&mut self, out: &mut Out) {
        self.failure.take().into_iter().for_each(|failure| out.emit(Record::tool_error(failure)));
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&JSON, &JSON_LINES]
    }
}

impl Ruff {
    fn read_finding(&mut self, line: &Line, out: &mut Out) -> Option<()> {
        let text = line.trimmed;
        let follows_heading = line.number == self.heading_line + 1;
        let (place, finding) = if let Some(place) = text.strip_prefix("--> ").filter(|_| follows_heading) {
            let place = Place::whole(place)?;
            let named = || Finding::named(&self.heading).filter(|_| is_checked(place.file));
            (place, Finding::coded(&self.heading).or_else(named)?)
        } else if line.indent > 0 {
            let grouped = grouped(self.heading.strip_suffix(':').filter(|_| follows_heading)?, text)?;
            self.heading_line = line.number;
            grouped
        } else if text.starts_with("::error title=") && text.get(14..18)?.eq_ignore_ascii_case("ruff") {
            let place = Place::leading(text[2..].split_once("::")?.1.split("%0A").next()?)?;
            (place, any_finding(place.rest.strip_prefix(": ")?)?)
        } else if let Some(failed) = text.strip_prefix("error: Failed to parse ") {
            let place = Place::leading(failed).filter(|place| is_checked(place.file))?;
            (place, Finding::new(PY_SYNTAX, place.rest.strip_prefix(": ")?))
        } else {
            let place = line.place()?;
            let finding = Finding::named(place.rest.strip_prefix(": ")?)?;
            let is_placed = place.column.is_some() || place.rest.starts_with(": [");
            (is_placed && is_checked(place.file)).then_some((place, finding))?
        };
        finding.report(&place, out);
        Some(())
    }

    fn read_notice(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.trimmed;
        // black says the same in lower case.
        if let Some(file) = text.strip_prefix("Would reformat: ").or_else(|| text.strip_prefix("would reformat ")) {
            let record = Record::new(Severity::Error, "unformatted", "File would be reformatted");
            out.emit(record.at(out.path(file), None, None));
        } else if let Some(said) = text.strip_prefix("error: ").filter(|said| is_bad_argument(said)) {
            out.emit(Record::tool_error(said));
        } else if NOTHING_CHECKED.iter().any(|start| text.starts_with(start)) && is_about_python(text) {
            out.emit_unless_succeeded(Record::tool_error(format!("ruff: {text}")));
        } else {
            if is_failing_summary(text) {
                out.note_failure(text);
            }
            text.clone_into(&mut self.heading);
            self.heading_line = line.number;
            return Claim::No;
        }
        Claim::Line
    }
}

fn json() -> Box<dyn Parts> {
    let judge = |found: &mut Found| {
        // Before 0.12 a syntax error had no code.
        let rule = if found.code.is_empty() { PY_SYNTAX } else { &found.code };
        let record = Finding::new(rule, &found.message).record(&found.file);
        // A line of a notebook's cell is not a line of the file.
        if found.file.ends_with(".ipynb") {
            (found.line, found.column) = (None, None);
        }
        Some(if found.is_error() { record } else { found.record() })
    };
    let keys = ["/filename", "/location/row", "/location/column", "/severity", "/code /name", "/message"];
    Keys::new(keys).judged_by(judge).reader()
}

fn any_finding(text: &str) -> Option<Finding<'_>> {
    Finding::coded(text).or_else(|| Finding::named(text))
}

/// `  3:12 F821 text`, under the file's name.
fn grouped<'a>(file: &'a str, text: &'a str) -> Option<(Place<'a>, Finding<'a>)> {
    let (line, rest) = leading_number(text).filter(|_| is_checked(file))?;
    let (column, rest) = leading_number(rest.strip_prefix(':')?)?;
    Some((Place { file, line, column: Some(column), rest }, any_finding(rest.trim_ascii_start())?))
}

fn is_checked(file: &str) -> bool {
    is_python_file(file) || file.contains(".ipynb:") || file.ends_with("pyproject.toml") || file.ends_with(".md")
}

fn is_bad_argument(said: &str) -> bool {
    BAD_ARGUMENTS.iter().any(|start| said.starts_with(start))
}

fn is_about_python(text: &str) -> bool {
    text.contains("Python") || text.contains(".py")
}

/// All that `--statistics` and `--diff` say. Other tools word theirs alike, so the line is left to them too.
fn is_failing_summary(text: &str) -> bool {
    let reformats = |rest: &str| rest.starts_with(" file") && rest.contains(" would be reformatted");
    let remains = |rest: &str| rest == "." || (rest.ends_with(" remaining).") && !rest.ends_with(" 0 remaining)."));
    matches!(leading_number(text), Some((1.., rest)) if reformats(rest))
        || matches!(found_errors(text), Some((1.., rest)) if remains(rest))
        || (text.starts_with("Would fix ") && text.contains(" error"))
}
