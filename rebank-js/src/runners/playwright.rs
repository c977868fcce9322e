//! `playwright test`, with the list, line or dot reporter. Only the summary says which errors are failures: a flaky test's
//! is printed too.
//!
//! ```text
//! Running 1 test using 1 worker
//!
//!   ✘  1 [api] › e2e/cart.spec.js:4:3 › cart › adds (11ms)
//!
//!   1) [api] › e2e/cart.spec.js:4:3 › cart › adds › a step ───────
//!
//!     Error: expect(received).toBe(expected)
//!         at /app/e2e/cart.spec.js:4:43
//!
//!   1 failed
//!     [api] › e2e/cart.spec.js:4:3 › cart › adds ─────────────────
//! ```

use std::collections::BTreeMap;

use common::outcome::Outcome;
use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Listing, Out, Place, Spot, leading_number};
use reports::json::Format;

use super::ledger::{Counts, Ledger, MAX_KEPT};
use crate::reported;
use crate::thrown::{Thrown, excerpt};

const AFTER_ERROR: [&str; 3] = ["Retry #", "Error Context: ", "attachment #"];
const NO_TESTS: &str = "Error: No tests found";
const MAX_LOAD_ERROR_LINES: u64 = 30;
/// Outcomes are kept until the summary; past this many, none is told.
const MAX_LISTED: usize = 200_000;

#[derive(Default)]
pub struct Playwright {
    run: Option<Box<Run>>,
    /// The last error outside a run, and its line. When a file does not load, that and `NO_TESTS` is all there is.
    loose: Option<(Box<Thrown>, u64)>,
}

#[derive(Default)]
struct Run {
    ledger: Ledger,
    /// By title, as printed.
    outcomes: BTreeMap<String, Outcome>,
    errors: BTreeMap<String, Thrown>,
    /// The title whose error is being read.
    reading: Option<String>,
    /// Whether the titles under the summary's last count have failed. `None` before the summary.
    lists_failures: Option<bool>,
    counts: Counts,
}

impl Dialect for Playwright {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.run.as_mut().is_some_and(|run| run.read(line, out)) {
            return Claim::Block;
        }
        self.finish(out);
        if line.text.starts_with(NO_TESTS) {
            self.explain_no_tests(line, out);
            return Claim::Line;
        }
        self.watch_for_error(line, out);
        let counted = line.text.strip_prefix("Running ").and_then(leading_number);
        if !counted.is_some_and(|(_, rest)| rest.contains(" using ") && rest.contains(" worker")) {
            return Claim::No;
        }
        self.run.insert(Box::default()).ledger.start(out);
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        self.run.take().into_iter().for_each(|run| run.close(out));
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&reported::playwright::FORMAT]
    }
}

impl Playwright {
    fn watch_for_error(&mut self, line: &Line, out: &Out) {
        self.loose.take_if(|(_, start)| line.number > *start + MAX_LOAD_ERROR_LINES);
        if excerpt::is_error_heading(line.text) {
            self.loose = Some((Box::default(), line.number));
        }
        self.loose.iter_mut().for_each(|(thrown, _)| thrown.read(line.text, out));
    }

    fn explain_no_tests(&mut self, line: &Line, out: &mut Out) {
        match self.loose.take() {
            Some((thrown, _)) => thrown.as_load_failure(None, out).into_iter().for_each(|record| out.emit(record)),
            None if out.is_masked() => {}
            None => out.emit(Record::new(Severity::FatalTool, code::NO_TESTS, line.trimmed)),
        }
    }
}

impl Run {
    fn read(&mut self, line: &Line, out: &mut Out) -> bool {
        let text = line.trimmed.trim_end_matches(['─', ' ']);
        let numbered = leading_number(text).filter(|_| line.indent == 2);
        if numbered.is_some_and(|(count, words)| self.count(count.into(), words, out)) {
            return true;
        }
        match (self.lists_failures, numbered.and_then(|(_, rest)| rest.strip_prefix(") "))) {
            (Some(_), _) if line.indent != 4 => return false,
            (Some(true), _) => self.report(text, out),
            (Some(false), _) => {}
            (None, Some(title)) => self.reading = (self.errors.len() < MAX_KEPT).then(|| title.to_owned()),
            (None, None) => self.read_during_run(line, out),
        }
        true
    }

    fn count(&mut self, count: u64, words: &str, out: &mut Out) -> bool {
        let word = words.split(" (").next().unwrap_or(words);
        match word {
            " failed" | " interrupted" => self.counts.failed += count,
            " passed" | " flaky" => self.counts.passed += count,
            " skipped" | " did not run" => self.counts.skipped += count,
            _ if word.contains(" not a part of any test") => out.note_failure(&format!("playwright: {count}{words}")),
            _ => return false,
        }
        self.lists_failures = Some(matches!(word, " failed" | " interrupted"));
        true
    }

    fn read_during_run(&mut self, line: &Line, out: &Out) {
        if let Some((title, outcome)) =
            result(line).filter(|_| out.wants_outcomes() && self.outcomes.len() < MAX_LISTED)
        {
            self.outcomes.insert(title.to_owned(), outcome);
        }
        let has_ended =
            (line.indent < 4 && !line.is_blank()) || AFTER_ERROR.iter().any(|it| line.trimmed.starts_with(it));
        self.reading.take_if(|_| has_ended);
        if let Some(title) = &self.reading {
            self.errors.entry(title.clone()).or_default().read(line.text.get(4..).unwrap_or_default(), out);
        }
    }

    fn report(&mut self, title: &str, out: &mut Out) {
        // An error's heading goes on with the step that failed.
        let heading = self.errors.range(title.to_owned()..).next().map(|(heading, _)| heading.clone());
        let thrown =
            heading.filter(|it| it.starts_with(title)).and_then(|it| self.errors.remove(&it)).unwrap_or_default();
        self.outcomes.get_mut(title).into_iter().for_each(|outcome| *outcome = Outcome::Failed);
        let (id, spot) = identify(title, out);
        let record = thrown.as_test_failure(&id, spot, out);
        self.ledger.failed_test(&id, record, out);
    }

    fn close(mut self, out: &mut Out) {
        if self.lists_failures.is_none() {
            return;
        }
        self.ledger.close(self.counts, 0, out);
        let mut listing = Listing::default();
        self.outcomes.iter().for_each(|(title, &outcome)| listing.add(outcome, out, |out| identify(title, out).0));
        listing.close_if_passed(self.counts.passed, out);
    }
}

/// A line of the list reporter. A cross may be an expected failure or a first try, so it passes until the summary speaks.
fn result<'a>(line: &Line<'a>) -> Option<(&'a str, Outcome)> {
    let (mark, rest) = line.trimmed.split_once(' ').filter(|_| line.indent == 2)?;
    let title = leading_number(rest.trim_start())?.1.trim_start();
    let before_brackets =
        |title: &'a str| title.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).map_or(title, |it| it.0);
    let (title, outcome) = match mark {
        "-" => (title, Outcome::Skipped),
        "✓" | "✘" | "ok" | "x" => (before_brackets(title), Outcome::Passed),
        _ => return None,
    };
    Some((title.rsplit_once(" (retry #").map_or(title, |(title, _)| title), outcome))
}

/// The id has no line, which would move.
fn identify(title: &str, out: &Out) -> (String, Option<Spot>) {
    let mut spot = None;
    let parts = title.split(" › ").map(|part| match Place::whole(part).filter(|_| spot.is_none()) {
        Some(place) => spot.insert(Spot::of(place, out)).file.clone(),
        None if spot.is_none() => part.trim_matches(['[', ']']).to_owned(),
        None => part.to_owned(),
    });
    (parts.collect::<Vec<_>>().join(" › "), spot)
}
