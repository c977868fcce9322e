//! jest.
//!
//! ```text
//! FAIL test/a.test.js
//!   ● cart › rounds up
//!
//!     expect(received).toBe(expected) // Object.is equality
//!
//!     > 2 |   expect(Math.round(1.4)).toBe(2);
//!         |                           ^
//!
//!       at Object.toBe (test/a.test.js:2:27)
//!
//! Test Suites: 1 failed, 1 total
//! Tests:       1 failed, 1 total
//! ```

use common::outcome::Outcome;
use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Out, Runner, Spot};
use reports::json::Format;

use super::ledger::{Counts, Ledger, found_no_tests};
use super::tree::Tree;
use crate::source;
use crate::thrown::Thrown;

const BODY_INDENT: usize = 4;
const NO_TESTS: [&str; 2] = ["No tests found, exiting", "No tests found related to"];
const SUITE_FAILED: &str = "Test suite failed to run";

#[derive(Default)]
pub struct Jest {
    ledger: Ledger,
    /// The present test file, and its project's name if it has one.
    suite: Option<(String, String)>,
    entry: Option<Entry>,
    /// The failures are being printed a second time.
    repeating: bool,
    /// On a terminal, the summary so far is drawn under the files that are running.
    is_interim: bool,
    failed_suites: Option<u64>,
    tree: Tree,
    /// Between a file's line and the next empty one, where `--verbose` lists its tests.
    in_tree: bool,
}

enum Entry {
    Reported {
        title: String,
        thrown: Thrown,
    },
    /// Console output, or a second printing.
    Passed,
}

impl Dialect for Jest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(entry) = &mut self.entry {
            if line.indent >= BODY_INDENT || line.is_blank() {
                entry.read(line, out);
                return Claim::Block;
            }
            self.finish(out);
        }
        if self.in_tree {
            self.read_tree(line, out);
        }
        match (line.indent, line.trimmed.as_bytes()) {
            (0 | 1, [b'F' | b'P' | b'R', b'A' | b'U', _, _, b' ', ..]) => self.read_suite(line.trimmed, out),
            (0, [b'T', b'e', ..]) => self.read_summary(line.trimmed, out),
            (0, b"Summary of all failing tests") => {
                self.repeating = self.ledger.has_failures();
                Claim::Line
            }
            (0, [b'N', b'o', ..]) if NO_TESTS.iter().any(|words| line.text.starts_with(words)) => {
                found_no_tests(line.trimmed, out);
                Claim::Line
            }
            (0, [b':', b':', ..]) => {
                // The reporter for GitHub Actions has this in place of `FAIL`.
                let Some(file) = line.trimmed.strip_prefix("::group::Errors thrown in ") else { return Claim::No };
                self.ledger.start(out);
                self.suite = Some((String::new(), out.path(file)));
                Claim::Line
            }
            (2, [b'c', b'o', ..]) if is_console_heading(line.trimmed) => self.open(Entry::Passed),
            (2.., [0xe2, ..]) => self.read_marked(line),
            _ => Claim::No,
        }
    }

    fn finish(&mut self, out: &mut Out) {
        let Some(Entry::Reported { title, thrown }) = self.entry.take() else { return };
        let (project, file) = self.suite.as_ref().map_or(("", None), |(project, file)| (project, Some(&**file)));
        if title == SUITE_FAILED {
            let records = thrown.as_load_failure(file, out);
            return self.ledger.failed_otherwise(records, out);
        }
        if let Some(exit) = title.strip_prefix(' ') {
            // Whatever the status, the tests after it never ran.
            let record = Record::new(Severity::Error, code::LOAD_ERROR, format!("the tests were cut short: {exit}"));
            let record = thrown.locate(record, None, out);
            return self.ledger.failed_otherwise([record], out);
        }
        let id = [project, file.unwrap_or_default(), &title].into_iter().filter(|part| !part.is_empty());
        let id = id.collect::<Vec<_>>().join(" › ");
        let record = thrown.as_test_failure(&id, file.map(|file| Spot::file(file.to_owned())), out);
        self.ledger.failed_test(&id, record, out);
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&crate::reported::jest::FORMAT]
    }

    fn runner(&self) -> Option<&'static dyn Runner> {
        Some(&crate::reported::JavaScript)
    }
}

impl Jest {
    /// `FAIL web test/a.test.js (5.1 s, 40 MB heap size)`.
    fn read_suite(&mut self, text: &str, out: &mut Out) -> Claim {
        let Some((verdict @ ("FAIL" | "PASS" | "RUNS"), rest)) = text.split_once(' ') else { return Claim::No };
        let named = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).map_or(rest, |(named, _)| named);
        if !source::is_script(named) {
            return Claim::No;
        }
        self.ledger.start(out);
        self.is_interim = verdict == "RUNS";
        self.in_tree = out.wants_outcomes() && !self.is_interim && !self.repeating;
        self.suite = (verdict == "FAIL" || self.in_tree).then(|| {
            let (project, file) = source::split_label(named.trim(), "", out);
            (project.to_owned(), out.path(file))
        });
        self.tree.start_over(self.suite.iter().flat_map(|(project, file)| [project.clone(), file.clone()]));
        self.suite.take_if(|_| verdict != "FAIL");
        Claim::Block
    }

    fn read_tree(&mut self, line: &Line, out: &mut Out) {
        const MARKS: [(&str, Outcome); 4] = [
            ("✓ ", Outcome::Passed),
            ("✕ ", Outcome::Failed),
            ("○ skipped ", Outcome::Skipped),
            ("✎ todo ", Outcome::Skipped),
        ];
        self.in_tree = !line.is_blank() && !line.trimmed.starts_with('●');
        match MARKS.iter().find_map(|(mark, outcome)| Some((line.trimmed.strip_prefix(mark)?, *outcome))) {
            Some((title, outcome)) => self.tree.add(line, title, outcome, " › ", out),
            None => self.tree.enter(line),
        }
    }

    fn read_marked(&mut self, line: &Line) -> Claim {
        let Some(title) = line.trimmed.strip_prefix("● ").filter(|_| line.indent == 2) else {
            let is_result = self.ledger.is_started() && line.trimmed.starts_with(['✓', '✕', '○', '✎']);
            return if is_result { Claim::Line } else { Claim::No };
        };
        // jest's own remarks have a second space.
        let is_failure = self.suite.is_some() && title != "Console" && !title.starts_with(' ');
        if !self.repeating && (is_failure || title == SUITE_FAILED || title.starts_with(" process.exit called")) {
            let thrown = Thrown::near(self.suite.as_ref().map_or("", |(_, file)| file));
            return self.open(Entry::Reported { title: title.to_owned(), thrown });
        }
        if self.ledger.is_started() { self.open(Entry::Passed) } else { Claim::No }
    }

    fn read_summary(&mut self, text: &str, out: &mut Out) -> Claim {
        if let Some(suites) = text.strip_prefix("Test Suites: ") {
            self.failed_suites = Some(Counts::of(suites).failed);
            return Claim::Block;
        }
        let Some(tests) = text.strip_prefix("Tests:  ").filter(|tests| tests.ends_with(" total")) else {
            return Claim::No;
        };
        let failed_suites = self.failed_suites.take().unwrap_or_default();
        if !std::mem::take(&mut self.is_interim) {
            self.ledger.close(Counts::of(tests), failed_suites, out);
            self.tree.listing.close_if_passed(Counts::of(tests).passed, out);
            *self = Jest::default();
        }
        Claim::Line
    }

    fn open(&mut self, entry: Entry) -> Claim {
        self.entry = Some(entry);
        Claim::Block
    }
}

impl Entry {
    fn read(&mut self, line: &Line, out: &Out) {
        let Entry::Reported { title, thrown } = self else { return };
        // A page of advice comes before the error of a file that could not be parsed.
        if line.trimmed == "Details:" && title == SUITE_FAILED {
            thrown.forget_text();
        } else {
            thrown.read(line.text.get(BODY_INDENT..).unwrap_or_default(), out);
        }
    }
}

fn is_console_heading(text: &str) -> bool {
    text.strip_prefix("console.").is_some_and(|method| method.bytes().all(|byte| byte.is_ascii_alphabetic()))
}
