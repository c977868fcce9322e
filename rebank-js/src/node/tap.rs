//! TAP, as `node --test` writes it, and also tape, mocha and vitest.
//!
//! ```text
//! TAP version 13
//! # Subtest: calc
//!     # Subtest: adds two numbers
//!     not ok 1 - adds two numbers
//!       ---
//!       error: '-1 !== 3'
//!       ...
//!     1..1
//! not ok 1 - calc
//! 1..1
//! # tests 1
//! # fail 1
//! ```

use common::outcome::Outcome;
use common::{Record, text};
use rebank_core::{Claim, Dialect, Line, Listing, Out, leading_number};

use super::crash::{Crash, Watcher};
use super::files::{self, Passed};
use super::tap_entry::{Details, Summary, is_late_error, note_stray_count, test_id};
use crate::runners::ledger::unnamed_failure;
use crate::source;

const MAX_DEPTH: usize = 100;
const MAX_NAME: usize = 500;

#[derive(Default)]
pub struct Tap {
    run: Option<Box<Run>>,
}

#[derive(Default)]
struct Run {
    /// It began with `TAP version`, so it is no chance resemblance.
    is_declared: bool,
    suites: Vec<(usize, String)>,
    /// tape names a test in a comment, and gives each assertion a result.
    last_comment: String,
    entry: Option<Entry>,
    plan: Option<u32>,
    top_level_results: u32,
    /// From the results, for a producer that prints no counts.
    counted: Summary,
    printed: Option<Summary>,
    has_failed: bool,
    has_reported: bool,
    /// What a test file writes to stderr comes as comments.
    watcher: Watcher,
    crash: Option<Box<Crash>>,
    late_error: Option<String>,
    listing: Listing,
    /// Passing results that stand for no test.
    hollow: u64,
    /// node announces each test, which other producers do not.
    is_nodes: bool,
    /// The indent of the last result, which is deeper than its parent's that follows.
    last_indent: usize,
}

struct Entry {
    indent: usize,
    name: String,
    outcome: Outcome,
    details: Details,
}

impl Dialect for Tap {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if line.text.starts_with("TAP version ") {
            self.finish(out);
            out.tests_started();
            self.run = Some(Box::new(Run { is_declared: true, ..Run::default() }));
            return Claim::Line;
        }
        if self.run.is_none() && result(line.text).is_none() {
            if let Some(words) = line.text.strip_prefix("# ") {
                note_stray_count(words, out);
            }
            return Claim::No;
        }
        let run = self.run.get_or_insert_default();
        let claim = run.read(line, out);
        let is_over = claim == Claim::No && !line.is_blank() && run.is_complete();
        if is_over || line.text.starts_with("# duration_ms ") {
            self.finish(out);
        }
        claim
    }

    fn finish(&mut self, out: &mut Out) {
        let Some(mut run) = self.run.take() else { return };
        run.close_entry(out);
        let summary = run.printed.unwrap_or(run.counted);
        if (summary.failed > 0 || run.has_failed) && !run.has_reported {
            out.emit(unnamed_failure());
        }
        if run.is_complete() {
            out.tests_finished(summary.ran().saturating_sub(run.hollow), summary.skipped.max(run.counted.skipped));
            if run.is_declared || run.plan == Some(run.top_level_results) {
                run.listing.close(out);
            }
        }
    }
}

impl Run {
    fn is_complete(&self) -> bool {
        self.plan.is_some_and(|plan| self.printed.is_some() || self.top_level_results >= plan)
    }

    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(entry) = &mut self.entry {
            let is_next = || result(line.trimmed).is_some() || line.trimmed.starts_with("# Subtest: ");
            // vitest does not indent the later lines of a message.
            let is_inside = match line.indent > entry.indent {
                true => entry.details.is_yaml() || !is_next(),
                false => entry.details.is_yaml() && !is_next() && !line.text.starts_with("1.."),
            };
            if is_inside || line.is_blank() {
                if entry.details.read(line, out) {
                    self.close_entry(out);
                }
                return Claim::Block;
            }
            self.close_entry(out);
        }
        if let Some((passed, title)) = result(line.trimmed) {
            self.read_result(passed, title, line.indent);
        } else if let Some(comment) = line.trimmed.strip_prefix("# ") {
            if !self.read_comment(comment, line.indent, out) {
                return Claim::No;
            }
        } else if let Some((plan, _)) = line.text.strip_prefix("1..").and_then(leading_number) {
            self.plan = Some(plan);
        } else if line.trimmed.starts_with("Bail out!") {
            out.emit(Record::tool_error(line.trimmed));
        } else {
            return Claim::No;
        }
        Claim::Block
    }

    fn read_result(&mut self, passed: bool, title: &str, indent: usize) {
        let (name, directive) = title.split_once(" # ").unwrap_or((title, ""));
        let is_excused = directive
            .get(..4)
            .is_some_and(|word| ["skip", "todo"].iter().any(|known| word.eq_ignore_ascii_case(known)));
        let (count, outcome) = match (is_excused, passed) {
            (true, _) => (&mut self.counted.skipped, Outcome::Skipped),
            (_, true) => (&mut self.counted.passed, Outcome::Passed),
            (_, false) => (&mut self.counted.failed, Outcome::Failed),
        };
        // vitest gives a suite's result before its tests, which follow in braces.
        let is_suite = title.ends_with(" {");
        *count += u64::from(!is_suite);
        self.has_failed |= !passed && !is_excused;
        self.top_level_results = self.top_level_results.saturating_add(u32::from(indent == 0));
        self.suites.retain(|(outer, _)| *outer < indent);
        if is_suite {
            self.enter_suite(name, indent);
        }
        let mut details = Details::default();
        details.is_suite = is_suite;
        details.blames_subtests = is_suite;
        self.entry = Some(Entry { indent, name: unescape(name), outcome, details });
    }

    fn read_comment(&mut self, comment: &str, indent: usize, out: &mut Out) -> bool {
        let starts_counts = comment.starts_with("tests ") && (self.plan.is_some() || !self.is_declared);
        if starts_counts && Summary::default().read(comment) {
            self.printed = Some(Summary::default());
        }
        if self.printed.as_mut().is_some_and(|printed| printed.read(comment)) {
            return true;
        }
        if let Some(name) = comment.strip_prefix("Subtest: ") {
            self.is_nodes = true;
            self.crash = self.watcher.finish().or(self.crash.take());
            self.enter_suite(name, indent);
            return true;
        }
        // A coverage report follows the counts, and is another dialect's.
        if !self.is_declared || self.plan.is_some() || comment.contains("coverage does not meet") {
            return false;
        }
        let said = unescape(comment);
        if is_late_error(&said) {
            self.late_error = Some(said);
            return true;
        }
        self.watcher.read(&Line::new(&said, 0), out);
        self.crash = self.watcher.take_ended().or(self.crash.take());
        self.last_comment = text::cut(&said, MAX_NAME).into_owned();
        true
    }

    fn enter_suite(&mut self, name: &str, indent: usize) {
        self.suites.retain(|(outer, _)| *outer < indent);
        self.suites.truncate(MAX_DEPTH);
        self.suites.push((indent, unescape(&text::cut(name, MAX_NAME))));
    }

    fn close_entry(&mut self, out: &mut Out) {
        let Some(entry) = self.entry.take() else { return };
        let crash = self.crash.take();
        let has_subtests = std::mem::replace(&mut self.last_indent, entry.indent) > entry.indent;
        if entry.outcome != Outcome::Failed {
            return self.list_unfailed(&entry, has_subtests, out);
        }
        let Entry { name, mut details, .. } = entry;
        if details.blames_subtests {
            return;
        }
        self.has_reported = true;
        if details.is_process && source::is_script(&name) {
            if let Some(remark) = self.late_error.take() {
                let file = out.path(&name);
                return out.emit(Record::test_failure(&file, &remark).at(file, None, None));
            }
            let thrown = crash.map_or_else(|| details.into_thrown(), |crash| crash.thrown);
            return thrown.as_load_failure(Some(&out.path(&name)), out).into_iter().for_each(|record| out.emit(record));
        }
        let declared_at = details.declared_at.take();
        let mut suites: Vec<String> = self.suites.iter().map(|(_, suite)| suite.clone()).collect();
        if details.is_assertion && !self.last_comment.is_empty() && declared_at.is_none() {
            suites.push(self.last_comment.clone());
        }
        let id = test_id(declared_at.as_ref(), &suites, &name);
        if !details.is_suite {
            self.listing.add(Outcome::Failed, out, |_| id.clone());
        }
        let record = details.into_thrown().as_test_failure(&id, declared_at, out);
        out.emit(record);
    }

    fn list_unfailed(&mut self, entry: &Entry, has_subtests: bool, out: &mut Out) {
        let may_be_file = self.is_nodes && entry.indent == 0 && entry.outcome == Outcome::Passed && !has_subtests;
        match if may_be_file && !entry.details.is_suite { files::passed(&entry.name, out) } else { Passed::Test } {
            Passed::Nothing => self.hollow += 1,
            Passed::Test if !entry.details.is_suite => self.listing.add(entry.outcome, out, |_| {
                let tapes_test = Some(&self.last_comment).filter(|comment| !self.is_nodes && !comment.is_empty());
                let suites: Vec<String> =
                    self.suites.iter().map(|(_, suite)| suite).chain(tapes_test).cloned().collect();
                test_id(None, &suites, &entry.name)
            }),
            _ => {}
        }
    }
}

/// Whether the test passed, and its title, from `not ok 3 - title`.
fn result(text: &str) -> Option<(bool, &str)> {
    let verdict = text.strip_prefix("not ").unwrap_or(text);
    let (_, title) = leading_number(verdict.strip_prefix("ok ")?)?;
    let title = title.strip_prefix(" - ").or_else(|| title.strip_prefix(' ')).or(title.is_empty().then_some(""))?;
    Some((verdict.len() == text.len(), title))
}

/// Elsewhere than in an indent, `\t` may be part of a Windows path, so it stays.
fn unescape(text: &str) -> String {
    let text = text.replace(r"\#", "#").replace(r"\\", r"\");
    let unindented = text.trim_start_matches(r"\t");
    "\t".repeat((text.len() - unindented.len()) / 2) + unindented
}
