//! PHPUnit 9 to 13: the default output, `--testdox` and `--compact`.
//!
//! ```text
//! PHPUnit 9.6.7 by Sebastian Bergmann and contributors.
//!
//! F.                                                                  2 / 2 (100%)
//!
//! There was 1 failure:
//!
//! 1) CartTest::testAdd
//! Failed asserting that 2 is identical to 3.
//!
//! /app/tests/CartTest.php:11
//!
//! FAILURES!
//! Tests: 2, Assertions: 2, Failures: 1.
//! ```

mod entry;
mod reported;
mod words;

use common::Record;
use common::outcome::Outcome;
use rebank_core::{Claim, Dialect, Line, Listing, Out, Runner, leading_number};
use reports::json::Format;

use entry::{Entry, Kind};
use words::Totals;

/// The most records that stand in for failures which the summary counts and the output does not show.
const MOST_UNNAMED: u64 = 1000;

#[derive(Default)]
pub struct Phpunit {
    run: Option<Run>,
    /// The list that is being read, and the number of its last item.
    section: Option<(Kind, u32)>,
    entry: Option<Entry>,
    in_testdox: bool,
    failures: u64,
    /// PHPUnit 9 counts a warning such as "No tests found in class" as a test.
    mere_warnings: u64,
}

/// From the banner to the totals.
#[derive(Default)]
struct Run {
    /// Without that, the banner may be all that `--version` printed.
    has_begun: bool,
    /// A fatal error, which has its own record, is the last thing that happened.
    has_died: bool,
    first_words: String,
    /// The empty lines before those words. `--version` prints one, and a configuration that does not parse two.
    blanks: u32,
    /// The last line that may be a class's name in TestDox.
    suite: String,
    /// TestDox has begun to list the failures again.
    is_repeating: bool,
    listing: Listing,
}

impl Dialect for Phpunit {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let is_idle = self.run.is_none() && self.section.is_none() && self.entry.is_none();
        if is_idle && !words::may_open(line.text) {
            return Claim::No;
        }
        if self.in_testdox {
            if let Some((entry, detail)) = self.entry.as_mut().zip(words::testdox_detail(line.trimmed)) {
                entry.read(&detail.replace('·', " "), out);
                return Claim::Block;
            }
            self.close_entry(out);
        }
        if let Some(claim) = self.read_structure(line.text.trim_ascii_end(), out) {
            return claim;
        }
        match &mut self.entry {
            Some(entry) => {
                entry.read(line.text, out);
                // A crash ends with its trace, and nothing comes to close it.
                if entry.kind == Kind::Crash && line.trimmed.ends_with(" {main}") {
                    self.close_entry(out);
                    return Claim::Line;
                }
                Claim::Block
            }
            None if line.is_blank() => {
                if let Some(run) = self.run.as_mut().filter(|run| run.first_words.is_empty()) {
                    run.blanks = run.blanks.saturating_add(1);
                }
                self.section.map_or(Claim::No, |_| Claim::Block)
            }
            None => {
                self.section = None;
                self.read_during_run(line, out)
            }
        }
    }

    fn finish(&mut self, out: &mut Out) {
        self.close_entry(out);
        match self.run.take() {
            Some(Run { has_died: true, .. }) => {
                out.note_failure("PHPUnit ended with a fatal error");
                out.tests_aborted();
            }
            Some(Run { has_begun: false, first_words, .. }) => {
                // Even with exit status 0, which a test that calls `exit` gives.
                let problem = format!("PHPUnit stopped before any test ended: {first_words}");
                out.emit(Record::tool_error(problem.trim_end_matches([':', ' '])));
                out.tests_aborted();
            }
            _ => {}
        }
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&crate::pao::FORMAT]
    }

    fn runner(&self) -> Option<&'static dyn Runner> {
        Some(&reported::Php)
    }
}

impl Phpunit {
    /// `None` if the line neither starts nor ends anything.
    fn read_structure(&mut self, text: &str, out: &mut Out) -> Option<Claim> {
        if words::is_banner(text) {
            if self.run.as_ref().is_some_and(Run::is_only_a_version) {
                self.abort_run(out);
            }
            self.finish(out);
            *self = Phpunit { run: Some(Run::default()), ..Phpunit::default() };
            out.tests_started();
        } else if let Some(totals) = words::totals(text) {
            self.close_entry(out);
            self.end_run(&totals, out);
        } else if let Some(kind) = words::section(text).filter(|_| self.run.is_some() || text.contains(" failure")) {
            self.close_entry(out);
            self.section = Some((kind, 0));
            return Some(Claim::Block);
        } else if words::is_verdict(text) {
            self.close_entry(out);
            self.section = None;
        } else {
            let (kind, heading) = self.heading(text, out)?;
            self.close_entry(out);
            self.entry = Some(Entry::new(kind, heading));
            return Some(Claim::Block);
        }
        Some(Claim::Line)
    }

    fn heading<'a>(&mut self, text: &'a str, out: &mut Out) -> Option<(Kind, &'a str)> {
        if let Some((kind, last)) = &mut self.section {
            let (number, rest) = leading_number(text).filter(|(number, _)| number.checked_sub(1) == Some(*last))?;
            let heading = rest.strip_prefix(") ").filter(|heading| number == 1 || is_name(heading, *kind))?;
            *last = number;
            self.mere_warnings += u64::from(heading == "Warning");
            return Some((*kind, heading));
        }
        if text == "An error occurred inside PHPUnit." || text.starts_with("Error in bootstrap script: ") {
            self.abort_run(out);
            return Some((Kind::Crash, text));
        }
        self.run.as_ref().and(words::compact_heading(text))
    }

    fn read_during_run(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.trimmed;
        let refuses = |run: &Run| !run.has_begun && run.first_words.is_empty() && words::is_refusal(text);
        if self.run.as_ref().is_some_and(refuses) || words::is_early_refusal(text) {
            let usage = "PHPUnit printed its usage and ran nothing: name the tests, or add a phpunit.xml";
            out.emit_unless_succeeded(Record::tool_error(if text == "Usage:" { usage } else { text }));
            self.abort_run(out);
            return Claim::Line;
        }
        let Some(run) = &mut self.run else { return Claim::No };
        let result = words::testdox_result(text).filter(|_| line.indent == 1);
        let id = |name| format!("{}: {}", run.suite, words::without_time(name).replace('·', " "));
        if let Some((name, outcome)) = result.filter(|_| !run.is_repeating) {
            run.listing.add(outcome, out, |_| id(name));
        }
        if let Some((name, Outcome::Failed)) = result {
            let id = id(name);
            self.entry = Some(Entry::new(if run.is_repeating { Kind::Note } else { Kind::Failure }, &id));
            self.in_testdox = true;
            return Claim::Block;
        }
        if let Some((_, words)) = text.split_once("Fatal error: Premature end of PHP process") {
            if !std::mem::replace(&mut run.has_died, true) {
                out.emit(Record::tool_error(format!("PHPUnit's process ended early{words}")));
            }
            return Claim::Line;
        }
        run.observe(line);
        words::testdox_detail(text).map_or(Claim::No, |_| Claim::Line)
    }

    fn close_entry(&mut self, out: &mut Out) {
        self.in_testdox = false;
        let Some(entry) = self.entry.take() else { return };
        self.failures += u64::from(entry.kind == Kind::Failure);
        if let Some(run) = &mut self.run {
            run.has_begun = true;
        }
        if let Some(record) = entry.record(out) {
            out.emit(record);
        }
    }

    fn end_run(&mut self, totals: &Totals, out: &mut Out) {
        for number in (self.failures + 1..=totals.failed).take(MOST_UNNAMED as usize) {
            let what = "PHPUnit counted it and did not show it; use its default output";
            out.emit(Record::test_failure(&format!("(unnamed PHPUnit test {number})"), what));
        }
        let ran = totals.tests.saturating_sub(totals.skipped).saturating_sub(self.mere_warnings);
        out.tests_finished(ran, totals.skipped);
        self.run.iter_mut().for_each(|run| run.listing.close(out));
        *self = Phpunit::default();
    }

    fn abort_run(&mut self, out: &mut Out) {
        if self.run.take().is_some() {
            out.tests_aborted();
        }
    }
}

impl Run {
    fn is_only_a_version(&self) -> bool {
        // npm starts its next script with an empty line.
        let gave_a_reason = self.blanks == 2 && !self.first_words.is_empty() && !self.first_words.starts_with("> ");
        !self.has_begun && !self.has_died && !gave_a_reason
    }

    /// Takes note of a line that is left to the other dialects.
    fn observe(&mut self, line: &Line) {
        let text = line.trimmed;
        let is_progress = words::is_progress(text) || text.starts_with('✔');
        let is_fatal =
            ["Fatal error: ", "Parse error: ", " error</b>: "].iter().any(|words| text.contains(words)) && !is_progress;
        self.has_died = is_fatal || (self.has_died && !is_progress);
        self.has_begun |= is_progress || text.starts_with("Time: ");
        self.is_repeating |= text.starts_with("Summary of ") && text.ends_with(':');
        if self.first_words.is_empty() && !text.starts_with("Runtime: ") && !text.starts_with("Configuration: ") {
            self.first_words = text.to_owned();
        }
        if line.indent == 0 && !text.contains(": ") || text.contains(" running tests") {
            // PHPUnit 9's spinner stays in front of the name when colours are on.
            text.rsplit(" running tests").next().unwrap_or(text).clone_into(&mut self.suite);
        }
    }
}

/// Tells the next item from a numbered line in a message.
fn is_name(heading: &str, kind: Kind) -> bool {
    kind != Kind::Failure || heading.contains("::") || heading.ends_with(".phpt") || !heading.contains(' ')
}
