//! PHP_CodeSniffer's tables: the full, code and summary reports. The others are line formats.
//!
//! ```text
//! FILE: src/User.php
//! ----------------------------------------------------------------------
//! FOUND 1 ERROR AFFECTING 1 LINE
//! ----------------------------------------------------------------------
//!  5 | ERROR | [x] Opening brace of a class must be on the line after
//!    |       |     the definition
//!    |       |     (PSR2.Classes.ClassDeclaration.OpenBraceNewLine)
//! ----------------------------------------------------------------------
//! ```

pub mod lines;
mod paths;

use common::{Record, Severity};
use rebank_core::formats::Keys;
use rebank_core::{Claim, Dialect, Line, Out, leading_number, trailing_number};
use reports::json::Format;

use paths::CutPaths;

const LONGEST_MESSAGE: usize = 3000;

const JSON: Format = Format {
    name: "phpcs JSON",
    signs: &[&["totals.errors", "totals.fixable"]],
    parts: &["files"],
    start: || {
        Keys::new(["", "/line", "/column", "/type", "/source", "/message"]).by_file().listed_in("/messages").reader()
    },
};

#[derive(Default)]
pub struct Phpcs {
    state: State,
    file: String,
    row: Option<Row>,
    /// A summary adds nothing to the rows of a full report.
    has_rows: bool,
    cut_paths: CutPaths,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Outside,
    /// After `FILE: `, which only the count that follows proves to be phpcs's.
    Named,
    Table,
    Summary,
}

struct Row {
    line: u32,
    severity: Severity,
    text: String,
}

impl Dialect for Phpcs {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.trimmed;
        if self.state != State::Outside && self.go_on(line, out) {
            return Claim::Block;
        }
        self.state = State::Outside;
        if let Some(file) = text.strip_prefix("FILE: ") {
            (self.state, self.file) = (State::Named, file.to_owned());
        } else if text == "PHP CODE SNIFFER REPORT SUMMARY" {
            self.state = State::Summary;
        } else if text.starts_with("A TOTAL OF ") && text.contains(" SNIFF VIOLATION") && !self.has_rows {
            // This report does not tell errors from warnings.
            out.note_failure(text);
        } else {
            return lines::read(line, out);
        }
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(Row { line, severity, text }) = self.row.take() {
            self.has_rows = true;
            out.emit(lines::finding(severity, &text).at(&*self.file, Some(line), None));
        }
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&JSON]
    }
}

impl Phpcs {
    /// Returns whether the line is part of the table.
    fn go_on(&mut self, line: &Line, out: &mut Out) -> bool {
        let text = line.trimmed;
        if let Some((row, more)) = self.row.as_mut().zip(continuation(line)) {
            if row.text.len() < LONGEST_MESSAGE && !more.is_empty() {
                row.text.extend([" ", more]);
            }
            return true;
        }
        self.finish(out);
        match self.state {
            _ if text.starts_with("-----") => true,
            State::Named if text.starts_with("FOUND ") && text.contains(" AFFECTING ") => {
                (self.state, self.file) = (State::Table, self.cut_paths.resolve(&self.file, out));
                if !text.starts_with("FOUND 0 ") && text.contains(" ERROR") {
                    out.note_failure(&format!("phpcs, in {}: {text}", self.file));
                }
                true
            }
            State::Table => {
                self.row = row(text);
                self.row.is_some() || is_quoted_source(text) || text.starts_with("PHPCBF CAN FIX")
            }
            State::Summary => self.read_summary_row(text, out).is_some() || text.starts_with("FILE  "),
            _ => false,
        }
    }

    /// `src/User.php     11      0`
    fn read_summary_row(&mut self, text: &str, out: &mut Out) -> Option<()> {
        let (rest, warnings) = trailing_number(text)?;
        let (file, errors) = trailing_number(rest.strip_suffix(' ')?.trim_end())?;
        if !self.has_rows {
            let severity = if errors > 0 { Severity::Error } else { Severity::Warning };
            let [errors, warnings] = [(errors, "error"), (warnings, "warning")]
                .map(|(count, noun)| common::text::plural(count as usize, noun));
            let record = Record::new(severity, "", format!("phpcs found {errors} and {warnings}"));
            out.emit(record.at(self.cut_paths.resolve(file.trim_end(), out), None, None));
        }
        Some(())
    }
}

/// `5 | ERROR | [x] words`, or in the code report `LINE 5: ERROR [x] words`.
fn row(text: &str) -> Option<Row> {
    let (line, rest) = leading_number(text.strip_prefix("LINE ").map_or(text, str::trim_start))?;
    let (word, rest) = rest.strip_prefix(" | ").or_else(|| rest.strip_prefix(": "))?.split_once(' ')?;
    let rest = rest.trim_start();
    let rest = rest.strip_prefix('|').unwrap_or(rest).trim_start();
    let rest = ["[x]", "[ ]"].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest);
    Some(Row { line, severity: lines::severity(word)?, text: rest.trim_start().to_owned() })
}

/// The rest of a wrapped message.
fn continuation<'a>(line: &Line<'a>) -> Option<&'a str> {
    const CODE_REPORT_INDENT: usize = "LINE 1: ERROR ".len();
    match line.trimmed.strip_prefix('|') {
        Some(rest) => Some(rest.trim_start().strip_prefix('|')?.trim_start()),
        None => (line.indent >= CODE_REPORT_INDENT).then_some(line.trimmed),
    }
}

/// `>> 6:  class a {`
fn is_quoted_source(text: &str) -> bool {
    let margin = text.bytes().take_while(|byte| matches!(byte, b'>' | b' ')).count();
    leading_number(&text[margin..]).is_some_and(|(_, rest)| rest == ":" || rest.starts_with(":  "))
}
