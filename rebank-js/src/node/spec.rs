//! The spec and dot reporters of `node --test`. The tree gives each test's full name, and the list after the summary
//! its error.
//!
//! ```text
//! ▶ cache
//!   ✖ evicts old keys (4.436687ms)
//! ✖ cache (7.397088ms)
//! ℹ tests 2
//! ℹ fail 1
//!
//! ✖ failing tests:
//!
//! test at test/cache.test.js:5:3
//! ✖ evicts old keys (4.436687ms)
//!   AssertionError [ERR_ASSERTION]: key 1 is still there
//! ```

use std::collections::VecDeque;

use common::outcome::Outcome;
use common::{Record, text};
use rebank_core::{Claim, Line, Listing, Out, Place, Spot};

use super::files::{self, Passed};
use super::spec_title::Title;
use super::tap_entry::{Summary, is_late_error, note_stray_count, test_id};
use crate::runners::ledger::MAX_KEPT;
use crate::source;
use crate::thrown::Thrown;

const MAX_DEPTH: usize = 100;
const MAX_NAME: usize = 500;

#[derive(Default)]
pub struct Spec {
    running: bool,
    has_tree: bool,
    /// The open suites, with their indents.
    suites: Vec<(usize, String)>,
    /// The tree's failures that the list has yet to explain.
    unexplained: VecDeque<Failed>,
    /// Test files whose crash has been reported.
    crashed: Vec<String>,
    late_error: Option<String>,
    summary: Option<Summary>,
    /// The summary counts failures, and there is no record yet.
    owes_record: bool,
    in_list: bool,
    has_listed: bool,
    declared_at: Option<Spot>,
    entry: Option<Entry>,
    listing: Listing,
    /// Passing results that stand for no test.
    hollow: u64,
}

struct Failed {
    suites: Vec<String>,
    name: String,
    is_suite: bool,
}

/// A failed test's line, and the error under it.
struct Entry {
    indent: usize,
    /// `None` if it is not to be reported from here.
    name: Option<String>,
    declared_at: Option<Spot>,
    thrown: Thrown,
}

/// The test file that this line of the tree fails as a whole.
pub fn failed_file<'a>(line: &Line<'a>) -> Option<&'a str> {
    let title = Title::of(line.text.trim_ascii_end().strip_prefix("✖ ")?);
    (title.is_timed && source::is_script(title.name)).then_some(title.name)
}

impl Spec {
    pub fn is_inside_error(&self) -> bool {
        self.entry.is_some()
    }

    /// The line after a crash fails this file, and may be the first of a run.
    pub fn file_crashed_in_tree(&mut self, file: &str, thrown: &Thrown, out: &mut Out) {
        self.leave_ended_run(out);
        self.file_crashed(file, thrown, out);
    }

    fn file_crashed(&mut self, file: &str, thrown: &Thrown, out: &mut Out) {
        thrown.as_load_failure(Some(&out.path(file)), out).into_iter().for_each(|record| out.emit(record));
        self.remember_crash(file);
    }

    pub fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(entry) = &mut self.entry {
            // An empty line within a message is indented, unless a log has trimmed it.
            let is_over = entry.thrown.has_stack() || (line.text.is_empty() && entry.thrown.is_string());
            let goes_on = if line.is_blank() { !is_over } else { line.indent >= entry.indent + 2 };
            let goes_on = goes_on && !(self.in_list && line.opens_other_output());
            if goes_on {
                entry.thrown.read(line.trimmed, out);
                return Claim::Block;
            }
            self.close_entry(out);
        }
        if self.in_list && line.indent == 0 && !line.is_blank() {
            if self.read_list(line, out) {
                return Claim::Block;
            }
            self.end_run(out);
        }
        if line.indent == 0 && matches!(line.trimmed, "✖ failing tests:" | "Failed tests:") {
            self.in_list = true;
            return Claim::Line;
        }
        if line.trimmed.as_bytes().first().is_none_or(u8::is_ascii) {
            return Claim::No;
        }
        match line.trimmed.split_once(' ') {
            Some(("ℹ", words)) if is_late_error(words) => {
                self.late_error = Some(words.to_owned());
                Claim::Line
            }
            Some(("ℹ", words)) if line.indent == 0 => self.read_summary(words, out),
            Some((mark @ ("▶" | "✔" | "✖" | "﹣" | "⚠"), title)) => {
                self.read_tree(mark, title, line.indent, out)
            }
            _ => Claim::No,
        }
    }

    pub fn finish(&mut self, out: &mut Out) {
        self.close_entry(out);
        self.end_run(out);
    }

    fn leave_ended_run(&mut self, out: &mut Out) {
        if self.summary.is_some() && !self.running {
            self.end_run(out);
        }
    }

    fn remember_crash(&mut self, file: &str) {
        self.crashed.truncate(MAX_KEPT);
        self.crashed.push(file.to_owned());
    }

    fn read_tree(&mut self, mark: &str, title: &str, indent: usize, out: &mut Out) -> Claim {
        let Title { name, is_timed, is_todo } = Title::of(title);
        let name = text::cut(name, MAX_NAME);
        // A cancelled test has no time, and other tools use the same marks.
        let is_in_suite = self.suites.last().is_some_and(|(outer, _)| *outer < indent);
        if !(is_timed || mark == "▶" || (is_in_suite && mark == "✖")) {
            return Claim::No;
        }
        self.leave_ended_run(out);
        if is_timed && !self.running {
            (self.running, self.has_tree) = (true, true);
            out.tests_started();
        }
        let is_suite = self.suites.iter().any(|suite| suite.0 == indent && suite.1 == name);
        self.suites.retain(|(outer, _)| *outer < indent);
        if mark == "▶" && !is_timed && self.suites.len() < MAX_DEPTH {
            self.suites.push((indent, name.into_owned()));
            return Claim::Line;
        }
        if !is_suite && mark != "▶" && (mark != "✖" || is_todo) {
            self.list_unfailed(&name, if mark == "✔" && !is_todo { Outcome::Passed } else { Outcome::Skipped }, out);
        }
        if mark != "✖" {
            return Claim::Line;
        }
        if let Some(remark) = self.late_error.take_if(|_| source::is_script(&name)) {
            let file = out.path(&name);
            out.emit(Record::test_failure(&file, &remark).at(file, None, None));
            self.remember_crash(&name);
        }
        if !is_todo && self.unexplained.len() < MAX_KEPT {
            let suites = self.suites.iter().map(|(_, suite)| suite.clone()).collect();
            self.unexplained.push_back(Failed { suites, name: name.into_owned(), is_suite });
        }
        // Up to node 20 the error is printed here as well.
        self.entry = Some(Entry { indent, name: None, declared_at: None, thrown: Thrown::default() });
        Claim::Block
    }

    fn list_unfailed(&mut self, name: &str, outcome: Outcome, out: &mut Out) {
        match if self.suites.is_empty() && outcome == Outcome::Passed { files::passed(name, out) } else { Passed::Test }
        {
            Passed::Nothing => self.hollow += 1,
            Passed::Script => {}
            Passed::Test => self.listing.add(outcome, out, |_| {
                test_id(None, &self.suites.iter().map(|(_, suite)| suite.clone()).collect::<Vec<_>>(), name)
            }),
        }
    }

    fn read_summary(&mut self, words: &str, out: &mut Out) -> Claim {
        if words.strip_prefix("tests ").is_some_and(|count| count.parse::<u64>().is_ok()) {
            self.summary = Some(Summary::default());
        }
        let Some(summary) = &mut self.summary else {
            note_stray_count(words, out);
            return Claim::No;
        };
        if !summary.read(words) {
            return Claim::No;
        }
        if words.starts_with("duration_ms ") {
            out.tests_finished(summary.ran().saturating_sub(self.hollow), summary.skipped);
            self.owes_record = summary.failed > 0 && self.crashed.is_empty();
            self.running = false;
        }
        Claim::Line
    }

    fn read_list(&mut self, line: &Line, out: &mut Out) -> bool {
        if let Some(place) = line.trimmed.strip_prefix("test at ") {
            self.declared_at = Place::whole(place).map(|place| Spot::of(place, out));
            return true;
        }
        let Some((mark @ ("✖" | "⚠"), title)) = line.trimmed.split_once(' ') else { return false };
        let Title { name, is_todo, .. } = Title::of(title);
        let name = (mark == "✖" && !is_todo).then(|| text::cut(name, MAX_NAME).into_owned());
        // The list holds only what the tree has shown, so anything else is the next run's tree.
        let is_news = name.as_ref().is_some_and(|name| self.unexplained.iter().all(|failed| failed.name != *name));
        if std::mem::replace(&mut self.has_listed, true) && self.has_tree && self.declared_at.is_none() && is_news {
            return false;
        }
        self.entry = Some(Entry { indent: 0, name, declared_at: self.declared_at.take(), thrown: Thrown::default() });
        true
    }

    fn close_entry(&mut self, out: &mut Out) {
        let Some(Entry { name: Some(name), declared_at, thrown, .. }) = self.entry.take() else { return };
        let message = thrown.message();
        if message.ends_with(" subtest failed'") || message.ends_with(" subtests failed'") {
            return;
        }
        let in_tree = self.unexplained.iter().position(|failed| failed.name == name);
        let failed = in_tree.and_then(|at| self.unexplained.remove(at));
        let (suites, is_suite) = failed.map(|failed| (failed.suites, failed.is_suite)).unwrap_or_default();
        if message == "'test failed'" && source::is_script(&name) {
            if !self.crashed.contains(&name) {
                self.file_crashed(&name, &thrown, out);
            }
        } else {
            let id = test_id(declared_at.as_ref(), &suites, &name);
            if !is_suite {
                self.listing.add(Outcome::Failed, out, |_| id.clone());
            }
            let record = thrown.as_test_failure(&id, declared_at, out);
            out.emit(record);
        }
        self.owes_record = false;
    }

    /// Reports the failures whose errors never came, and forgets the run.
    fn end_run(&mut self, out: &mut Out) {
        let Spec { unexplained, crashed, mut owes_record, running, summary, has_tree, mut listing, .. } =
            std::mem::take(self);
        if has_tree && summary.is_some() {
            listing.close(out);
        }
        let was_run = running || summary.is_some();
        for failed in unexplained.iter().filter(|failed| was_run && !failed.is_suite && !crashed.contains(&failed.name))
        {
            out.emit(Record::test_failure(&test_id(None, &failed.suites, &failed.name), "no reason was printed"));
            owes_record = false;
        }
        if owes_record {
            out.emit(crate::runners::ledger::unnamed_failure());
        }
    }
}
