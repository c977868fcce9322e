//! `deno test`.
//!
//! ```text
//! running 1 test from ./test/cart_test.js
//! cart ...
//!   adds ... FAILED (18ms)
//! cart ... FAILED (due to 1 failed step) (21ms)
//!
//!  ERRORS
//!
//! cart ... adds => ./test/cart_test.js:4:11
//! error: AssertionError: 3 is not 2
//!     at file:///app/test/cart_test.js:4:39
//!
//! FAILED | 0 passed | 1 failed (1 step) (173ms)
//! ```

use std::collections::HashMap;

use common::outcome::Outcome;
use rebank_core::{Claim, Dialect, Line, Listing, Out, Place, Spot, leading_number};

use super::ledger::{Counts, Ledger, MAX_KEPT};
use crate::thrown::{Thrown, excerpt};

const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Deno {
    run: Option<Box<Run>>,
    /// The dot reporter has no heading: a mark for each test is all that comes before its errors.
    is_after_mark: bool,
}

#[derive(Default)]
struct Run {
    ledger: Ledger,
    listing: Listing,
    part: Part,
    file: String,
    /// The tests around the present step.
    parents: Vec<String>,
    /// The files of each failed title, in order. Its error is headed by the place of a call, which may be a library's.
    files: HashMap<String, Vec<String>>,
    failed_tests: u64,
    entry: Option<Entry>,
}

#[derive(Default, PartialEq)]
enum Part {
    #[default]
    Results,
    Printed,
    Errors,
    /// The failures' titles again.
    Failures,
}

struct Entry {
    /// `None` for an error outside any test.
    titles: Option<String>,
    spot: Spot,
    thrown: Thrown,
    /// It is quoted source if a caret follows.
    last_line: Option<String>,
}

impl Dialect for Deno {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let is_printed = self.run.as_ref().is_some_and(|run| run.part == Part::Printed);
        if let Some(file) = running(line.text.trim_ascii_end()).filter(|_| !is_printed) {
            let run = self.run.get_or_insert_default();
            run.ledger.start(out);
            run.file = out.path(file);
        } else if let Some(counts) = summary(line.text).filter(|_| !is_printed) {
            self.run.take().unwrap_or_default().close(counts, out);
            return Claim::Line;
        } else if let Some(run) = &mut self.run {
            run.read(line, out);
        } else if line.text.starts_with("Uncaught error from ") && line.trimmed.ends_with(" FAILED") {
            self.run.insert(Box::default()).ledger.start(out);
        } else if self.is_after_mark && line.trimmed == "ERRORS" {
            self.run.insert(Box::new(Run { part: Part::Errors, ..Run::default() })).ledger.start(out);
        } else {
            self.is_after_mark = matches!(line.trimmed, "." | "," | "!") || (self.is_after_mark && line.is_blank());
            return Claim::No;
        }
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        self.run.take().iter_mut().for_each(|run| run.close_entry(out));
    }
}

impl Run {
    fn read(&mut self, line: &Line, out: &mut Out) {
        let is_rule = line.trimmed.starts_with("-----") && line.trimmed.contains("output ");
        match (&self.part, line.trimmed) {
            (Part::Printed, text) if is_rule && text.ends_with(" end -----") => self.part = Part::Results,
            (Part::Printed, _) => {}
            (Part::Results, _) if is_rule => self.part = Part::Printed,
            (_, "ERRORS") => self.part = Part::Errors,
            (_, "FAILURES") => self.part = Part::Failures,
            (Part::Results, _) => self.read_result(line, out),
            (Part::Errors, _) => self.read_error(line, out),
            (Part::Failures, _) => {}
        }
    }

    fn read_result(&mut self, line: &Line, out: &mut Out) {
        let Some((title, said)) = line.trimmed.rsplit_once(" ...") else { return };
        self.parents.truncate((line.indent / 2).min(MAX_DEPTH));
        self.parents.push(title.to_owned());
        let outcome = match said.split_whitespace().next() {
            Some("ok") => Outcome::Passed,
            Some("ignored") => Outcome::Skipped,
            Some("FAILED" | "cancelled" | "INCOMPLETE") if !said.contains("(due to ") => Outcome::Failed,
            _ => return,
        };
        let titles = self.parents.join(" > ");
        self.listing.add(outcome, out, |_| format!("{} > {titles}", self.file));
        if outcome == Outcome::Failed && self.files.len() < MAX_KEPT {
            self.files.entry(titles).or_default().insert(0, self.file.clone());
        }
    }

    fn read_error(&mut self, line: &Line, out: &mut Out) {
        let placed = line.trimmed.rsplit_once(" => ").and_then(|(titles, place)| Some((titles, Place::whole(place)?)));
        let heading = match placed {
            Some((titles, place)) => Some((Some(titles.replace(" ... ", " > ")), Spot::of(place, out))),
            None => line.trimmed.strip_suffix(" (uncaught error)").map(|file| (None, Spot::file(out.path(file)))),
        };
        match (heading.filter(|_| line.indent == 0), &mut self.entry) {
            (Some((titles, spot)), _) => {
                self.close_entry(out);
                self.entry = Some(Entry { titles, spot, thrown: Thrown::default(), last_line: None });
            }
            (None, Some(entry)) if excerpt::is_caret(line.text) => entry.last_line = None,
            (None, Some(entry)) => {
                let text =
                    line.text.strip_prefix("error: ").map_or(line.text, |it| it.trim_start_matches("(in promise) "));
                entry.last_line.replace(text.to_owned()).inspect(|last| entry.thrown.read(last, out));
            }
            (None, None) => {}
        }
    }

    fn close_entry(&mut self, out: &mut Out) {
        let Some(Entry { titles, spot, mut thrown, last_line }) = self.entry.take() else { return };
        last_line.inspect(|last| thrown.read(last, out));
        let Some(titles) = titles else {
            let records = thrown.as_load_failure(Some(&spot.file), out);
            return self.ledger.failed_otherwise(records, out);
        };
        let file = self.files.get_mut(&titles).and_then(Vec::pop).unwrap_or_else(|| spot.file.clone());
        let id = format!("{file} > {titles}");
        let record = thrown.as_test_failure(&id, Some(if file == spot.file { spot } else { Spot::file(file) }), out);
        self.failed_tests += 1;
        self.ledger.failed_test(&id, record, out);
    }

    /// Its count of failures has parents and files, and no steps.
    fn close(&mut self, counts: Counts, out: &mut Out) {
        self.close_entry(out);
        let failed = if self.ledger.has_failures() { self.failed_tests } else { counts.failed };
        let passed = (counts.passed + counts.failed).saturating_sub(failed);
        self.ledger.close(Counts { passed, failed, ..counts }, 0, out);
        // The dot reporter names no file, and no test that passed.
        if !self.file.is_empty() {
            self.listing.close(out);
        }
    }
}

fn running(text: &str) -> Option<&str> {
    let (_, rest) = leading_number(text.strip_prefix("running ")?)?;
    rest.strip_prefix(" test")?.trim_start_matches('s').strip_prefix(" from ")
}

fn summary(text: &str) -> Option<Counts> {
    let counts = text.strip_prefix("ok | ").or_else(|| text.strip_prefix("FAILED | "))?;
    (counts.contains(" passed") && counts.contains(" failed")).then(|| Counts::of(counts))
}
