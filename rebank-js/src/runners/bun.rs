//! `bun test`. An error comes before the line that names its test, and a passing test may log one too.
//!
//! ```text
//! bun test v1.5.0 (9749a871a)
//!
//! test/cart.test.js:
//! 5 |     expect(total([2])).toBe(2);
//!                            ^
//! error: expect(received).toBe(expected)
//!       at <anonymous> (/app/test/cart.test.js:5:24)
//! (fail) cart > adds [0.19ms]
//!
//!  0 pass
//!  1 fail
//! Ran 1 test across 1 file. [66.00ms]
//! ```

use common::Record;
use common::outcome::Outcome;
use rebank_core::{Claim, Dialect, Line, Listing, Out, Spot, leading_number};

use super::ledger::{Counts, Ledger};
use crate::source;
use crate::syntax::syntax_error;
use crate::thrown::{Thrown, excerpt, frame};

const MARKS: [(&str, Outcome); 8] = [
    ("(pass) ", Outcome::Passed),
    ("(fail) ", Outcome::Failed),
    ("(skip) ", Outcome::Skipped),
    ("(todo) ", Outcome::Skipped),
    ("✓ ", Outcome::Passed),
    ("✗ ", Outcome::Failed),
    ("» ", Outcome::Skipped),
    ("✎ ", Outcome::Skipped),
];
const FOUND_NONE: [&str; 4] =
    ["No tests found!", "error: regex \"", "error: 0 test files", "The following filters did not"];

#[derive(Default)]
pub struct Bun(Option<Box<Run>>);

#[derive(Default)]
struct Run {
    ledger: Ledger,
    listing: Listing,
    file: String,
    /// The last error since a test ended.
    thrown: Option<Thrown>,
    follows_caret: bool,
    /// A failed test's id. The next line may give its reason.
    failed: Option<String>,
    unhandled: Option<Unhandled>,
    /// A long run lists its failed and skipped tests again.
    is_repeating: bool,
    counts: Counts,
    /// It counts a file that could not be loaded as a failed test too.
    errors: u64,
}

#[derive(Default)]
struct Unhandled {
    is_open: bool,
    is_parsers: bool,
}

impl Dialect for Bun {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if line.text.starts_with("bun test v") {
            self.finish(out);
            self.0.insert(Box::default()).ledger.start(out);
            return Claim::Block;
        }
        let Some(run) = &mut self.0 else { return Claim::No };
        if run.read(line, out) {
            return Claim::Block;
        }
        self.0 = None;
        Claim::Line
    }

    fn finish(&mut self, out: &mut Out) {
        self.0.take().iter_mut().for_each(|run| run.report_failed("", out));
    }
}

impl Run {
    /// Returns whether the run goes on.
    fn read(&mut self, line: &Line, out: &mut Out) -> bool {
        let text = line.text.trim_ascii_end();
        self.report_failed(text.strip_prefix("  ^ ").unwrap_or_default(), out);
        let counted = leading_number(line.trimmed).filter(|_| line.indent <= 1);
        if self.unhandled.is_some() {
            self.read_unhandled(line, out);
        } else if let Some((title, outcome)) = MARKS.iter().find_map(|(mark, it)| Some((text.strip_prefix(mark)?, *it)))
        {
            self.end_test(title, outcome, out);
        } else if let Some(file) = heading(line) {
            (self.file, self.thrown) = (out.path(file), None);
        } else if text == "# Unhandled error between tests" {
            (self.unhandled, self.thrown) = (Some(Unhandled::default()), None);
        } else if is_last(text) || FOUND_NONE.iter().any(|start| text.starts_with(start)) {
            self.close(out);
            return false;
        } else if !counted.is_some_and(|(count, words)| self.count(count.into(), words)) {
            self.read_error(line, out);
        }
        true
    }

    fn count(&mut self, count: u64, words: &str) -> bool {
        match words {
            " pass" => self.counts = Counts { passed: count, ..Counts::default() },
            " fail" => self.counts.failed = count,
            " skip" | " todo" => self.counts.skipped += count,
            " error" | " errors" => self.errors = count,
            " tests failed:" | " tests skipped:" | " tests todo:" => self.is_repeating = true,
            _ => return false,
        }
        true
    }

    fn end_test(&mut self, title: &str, outcome: Outcome, out: &mut Out) {
        if self.is_repeating {
            return;
        }
        let timed = title.strip_suffix("s]").and_then(|title| title.rsplit_once(" ["));
        let id = format!("{} > {}", self.file, timed.map_or(title, |(title, _)| title));
        self.listing.add(outcome, out, |_| id.clone());
        // With --bail there are no counts at the end.
        self.counts.passed += u64::from(outcome == Outcome::Passed);
        self.counts.failed += u64::from(outcome == Outcome::Failed);
        if outcome == Outcome::Failed { self.failed = Some(id) } else { self.thrown = None }
    }

    fn report_failed(&mut self, reason: &str, out: &mut Out) {
        let Some(id) = self.failed.take() else { return };
        let thrown =
            self.thrown.take().filter(|_| reason.is_empty()).unwrap_or_else(|| Thrown::default().with_text(reason));
        let record = thrown.as_test_failure(&id, Some(Spot::file(self.file.clone())), out);
        self.ledger.failed_test(&id, record, out);
    }

    fn read_error(&mut self, line: &Line, out: &Out) {
        let follows_caret = std::mem::replace(&mut self.follows_caret, excerpt::is_caret(line.text));
        let is_heading = line.text.starts_with("error: ") || excerpt::is_error_heading(line.text);
        let is_between_errors = self.thrown.as_ref().is_none_or(Thrown::has_stack);
        if (follows_caret && line.indent == 0) || (is_heading && is_between_errors) {
            self.thrown = Some(Thrown::default());
        }
        let text = line.text.strip_prefix("error: ").unwrap_or(line.text);
        self.thrown.iter_mut().for_each(|thrown| thrown.read(text, out));
    }

    /// It stands between two rules.
    fn read_unhandled(&mut self, line: &Line, out: &mut Out) {
        let Some(unhandled) = &mut self.unhandled else { return };
        if !line.text.starts_with("----------") {
            // A stack's frames are indented further than the parser's place.
            unhandled.is_parsers |= line.indent == 4 && frame::call(line.trimmed).is_some();
            return self.read_error(line, out);
        }
        if !std::mem::replace(&mut unhandled.is_open, true) {
            return;
        }
        let thrown = self.thrown.take().unwrap_or_default();
        let records: Vec<Record> = match self.unhandled.take().is_some_and(|it| it.is_parsers) {
            true => vec![thrown.locate(syntax_error(&thrown.message()), None, out)],
            false => thrown.as_load_failure(Some(&self.file), out),
        };
        self.ledger.failed_otherwise(records, out);
    }

    fn close(&mut self, out: &mut Out) {
        self.ledger.close(
            Counts { failed: self.counts.failed.saturating_sub(self.errors), ..self.counts },
            self.errors,
            out,
        );
        // Under an agent it names failures alone.
        if self.counts.passed > 0 {
            self.listing.close_if_passed(self.counts.passed, out);
        }
    }
}

fn heading<'a>(line: &Line<'a>) -> Option<&'a str> {
    let file = line.trimmed.strip_suffix(':').filter(|file| line.indent == 0 && source::is_script(file))?;
    Some(file.strip_prefix("::group::").unwrap_or(file))
}

fn is_last(text: &str) -> bool {
    text.strip_prefix("Ran ").and_then(leading_number).is_some_and(|(_, rest)| rest.contains(" across "))
}
