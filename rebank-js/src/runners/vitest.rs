//! vitest. Tests that failed with the same error are listed together above it.
//!
//! ```text
//!  RUN  v5.1.2 /app
//!
//! ⎯⎯⎯⎯⎯⎯⎯ Failed Tests 2 ⎯⎯⎯⎯⎯⎯⎯
//!
//!  FAIL  test/db.test.js > reads a row
//!  FAIL  test/db.test.js > writes a row
//! Error: database is locked
//!  ❯ open src/db.js:2:9
//!
//! ⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/1]⎯
//!
//!  Test Files  1 failed (1)
//!       Tests  2 failed (2)
//! ```

use std::collections::HashMap;

use common::outcome::Outcome;
use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Listing, Out, Owner, Place, Spot, is_absolute};

use super::ledger::{Counts, Ledger, MAX_KEPT, found_no_tests};
use super::vitest_title::{Title, result};
use crate::source;
use crate::thrown::Thrown;

const MAX_PROJECTS: usize = 500;

#[derive(Default)]
pub struct Vitest {
    ledger: Ledger,
    listing: Listing,
    /// The folder that paths start from, with its slash, if it is in the project.
    root: String,
    project_folders: HashMap<String, String>,
    section: Option<Section>,
    entry: Option<Entry>,
    in_console_output: bool,
    failed_files: Option<u64>,
    has_reported_unhandled: bool,
    /// The line that gave the count of tests.
    summary_line: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Suites,
    Tests,
    Unhandled,
    Startup,
    /// Only introduces others.
    Preface,
}

#[derive(Default)]
struct Entry {
    titles: Vec<String>,
    /// The folder that its frames start from.
    folder: String,
    thrown: Thrown,
    has_body: bool,
}

impl Dialect for Vitest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(rule) = line.trimmed.strip_prefix("⎯") {
            return self.read_rule(rule.trim_matches(['⎯', ' ']), out);
        }
        if self.in_console_output {
            self.in_console_output = !line.is_blank();
            return Claim::Block;
        }
        if line.indent > 0 && self.read_summary(line, out) {
            return Claim::Block;
        }
        if self.section.is_some() {
            return self.read_section(line, out);
        }
        match (line.indent, line.trimmed.as_bytes()) {
            (0 | 1, [b'R', b'U', b'N', b' ', ..] | [b'D', b'E', b'V', b' ', ..]) => self.read_banner(line.trimmed, out),
            (0, [b's', b't', b'd', _, _, _, b' ', b'|', b' ', ..]) if self.ledger.is_started() => {
                self.in_console_output = true;
                Claim::Block
            }
            (0, [b'N', b'o', ..]) if line.text.starts_with("No test files found") => {
                found_no_tests(line.trimmed, out);
                *self = Vitest::default();
                Claim::Line
            }
            (1.., _) if self.ledger.is_started() && line.trimmed.starts_with(['✓', '×', '❯', '↓', '→']) => {
                if let Some((title, outcome)) = out.wants_outcomes().then(|| result(line.trimmed)).flatten() {
                    self.list(&title, outcome, out);
                }
                Claim::Line
            }
            _ => Claim::No,
        }
    }

    fn finish(&mut self, out: &mut Out) {
        let Some(Entry { titles, thrown, .. }) = self.entry.take() else { return };
        match self.section {
            Some(Section::Startup) => {
                let record = Record::tool_error(format!("vitest could not start: {}", thrown.message()));
                out.emit(record);
            }
            Some(Section::Unhandled) => {
                let record = Record::new(Severity::Error, code::RUNTIME_ERROR, thrown.message());
                let record = thrown.locate(record, None, out);
                self.has_reported_unhandled = true;
                self.ledger.failed_otherwise([record], out);
            }
            _ => titles.iter().for_each(|title| self.report(&Title::of(title), &thrown, out)),
        }
    }
}

impl Vitest {
    fn read_banner(&mut self, text: &str, out: &mut Out) -> Claim {
        let version = text["RUN ".len()..].trim_start().strip_prefix('v');
        let Some((_, root)) = version.filter(|v| v.starts_with(char::is_numeric)).and_then(|v| v.split_once(' '))
        else {
            return Claim::No;
        };
        let is_ours = out.owner(&format!("{root}/package.json")) == Owner::Project;
        *self = Vitest { root: if is_ours { format!("{root}/") } else { String::new() }, ..Vitest::default() };
        self.ledger.start(out);
        Claim::Line
    }

    fn read_rule(&mut self, title: &str, out: &mut Out) -> Claim {
        let section = match title.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ') {
            "Failed Suites" => Section::Suites,
            "Failed Tests" => Section::Tests,
            "Unhandled Errors" | "Source Errors" => Section::Preface,
            "Startup Error" => Section::Startup,
            kind if kind.starts_with("Un") || kind.ends_with(" Error") => Section::Unhandled,
            _ => match self.section {
                None => return Claim::No,
                Some(Section::Unhandled) => Section::Preface,
                Some(section) => section,
            },
        };
        self.finish(out);
        self.in_console_output = false;
        self.section = Some(section);
        self.entry = matches!(section, Section::Unhandled | Section::Startup)
            .then(|| Entry { folder: self.root.clone(), ..Entry::default() });
        Claim::Block
    }

    fn read_section(&mut self, line: &Line, out: &mut Out) -> Claim {
        let lists_failures = matches!(self.section, Some(Section::Suites | Section::Tests));
        if let Some(title) = line.trimmed.strip_prefix("FAIL ").filter(|_| lists_failures && line.indent <= 1) {
            if self.entry.as_ref().is_some_and(|entry| entry.has_body || entry.titles.len() >= MAX_KEPT) {
                self.finish(out);
            }
            let folder = self.folder_of(&Title::of(title.trim()), out);
            self.entry.get_or_insert_with(|| Entry { folder, ..Entry::default() }).titles.push(title.trim().to_owned());
            return Claim::Block;
        }
        let Some(entry) = &mut self.entry else { return Claim::Block };
        entry.has_body = true;
        // No summary follows an error that stopped the run.
        let is_last = self.section == Some(Section::Startup) || !(lists_failures || self.ledger.is_started());
        if is_last && entry.thrown.has_stack() && line.indent == 0 && !line.is_blank() {
            self.finish(out);
            self.section = None;
            return Claim::No;
        }
        match line.trimmed.strip_prefix("❯ ").and_then(|call| Some((call, Place::whole(call)?))) {
            Some((call, place)) => {
                let file = rooted(&entry.folder, source::split_label(place.file, &entry.folder, out).1);
                entry.thrown.read_frame(call, Some(Place { file: &file, ..place }), out);
            }
            None if line.text.starts_with("This error originated in ") => self.finish(out),
            None => entry.thrown.read(line.text, out),
        }
        Claim::Block
    }

    fn read_summary(&mut self, line: &Line, out: &mut Out) -> bool {
        if !matches!(line.trimmed.as_bytes(), [b'T' | b'E', ..]) {
            return false;
        }
        let follows_tests = self.summary_line.is_some_and(|number| line.number <= number + 2);
        match line.trimmed.split_once("  ") {
            Some(("Test Files", files)) => {
                self.finish(out);
                self.section = None;
                self.failed_files = Some(Counts::of(files).failed);
            }
            Some(("Tests", tests)) if self.failed_files.is_some() => {
                // A file that imports `node:test` starts to print TAP, and its worker is ended before that does.
                out.disown_inner_runs();
                self.ledger.close(Counts::of(tests), self.failed_files.take().unwrap_or_default(), out);
                self.listing.close_if_passed(Counts::of(tests).passed, out);
                self.summary_line = Some(line.number);
            }
            Some(("Errors", errors)) if follows_tests => {
                if !std::mem::take(&mut self.has_reported_unhandled) {
                    let message = format!("vitest counts {errors} outside the tests, which the output does not show");
                    out.emit(Record::new(Severity::Error, code::RUNTIME_ERROR, message));
                }
            }
            _ => return false,
        }
        true
    }

    fn folder_of(&mut self, title: &Title, out: &Out) -> String {
        if title.project.is_empty() {
            return self.root.clone();
        }
        if let Some(known) = self.project_folders.get(title.project) {
            return known.clone();
        }
        if self.project_folders.len() >= MAX_PROJECTS {
            return self.root.clone();
        }
        self.project_folders.entry(title.project.to_owned()).or_insert(title.folder(&self.root, out)).clone()
    }

    fn file_of(&mut self, title: &Title, out: &Out) -> String {
        out.path(&rooted(&self.folder_of(title, out), title.file))
    }

    fn list(&mut self, title: &Title, outcome: Outcome, out: &mut Out) {
        if let Some(id) = title.id(&self.file_of(title, out)) {
            self.listing.add(outcome, out, |_| id);
        }
    }

    fn report(&mut self, title: &Title, thrown: &Thrown, out: &mut Out) {
        let file = self.file_of(title, out);
        let Some(id) = title.id(&file) else {
            let records = thrown.as_load_failure(Some(&file), out);
            return self.ledger.failed_otherwise(records, out);
        };
        let record = thrown.as_test_failure(&id, Some(Spot::file(file)), out);
        match self.section {
            Some(Section::Tests) => self.ledger.failed_test(&id, record, out),
            _ => self.ledger.failed_otherwise([record], out),
        }
    }
}

fn rooted(root: &str, file: &str) -> String {
    if is_absolute(file) || file.contains(':') { file.to_owned() } else { [root, file].concat() }
}
