//! Joins each failure's report to its id. A report has the place and the whole message, but only the summary at the
//! end has the id, so reports wait for it.

use common::Record;
use rebank_core::{Out, Owner, Place};

use super::lines::{Counts, Kind, Named, name_start};
use super::reports::{List, ROOM, Report};
use super::section::Section;
use crate::stack::{SyntaxErrors, load_error};
use crate::words::report_unnamed;

#[derive(Default)]
pub struct Failures {
    failures: List,
    errors: List,
    syntax_errors: SyntaxErrors,
    /// The file that the last row of progress marks was for.
    marked_file: String,
}

impl Failures {
    pub fn is_empty(&self) -> bool {
        [&self.failures, &self.errors].iter().all(|list| list.len() == 0 && list.reported == 0)
    }

    pub fn add_section(&mut self, kind: Kind, heading: &str, section: &Section, out: &mut Out) {
        let (stack, what) = (&section.stack, section.what());
        if let Some(module) = heading.strip_prefix("ERROR collecting ") {
            self.syntax_errors.emit(section.load_error(module, what, out), out);
            self.errors.reported += 1;
            // It has been reported, but its line in the summary is still to come.
            return self.errors.push(Report { heading, ..Report::default() });
        }
        let site = stack.syntax_error(out);
        let (file, line) = match &site {
            Some(Record { file: Some(file), line, .. }) => (&**file, line.unwrap_or(0)),
            _ if stack.best.owner() > Some(Owner::Library) => (&*stack.best.file, stack.best.line),
            _ => ("", 0),
        };
        let test_file = if section.test_file == file { "" } else { &section.test_file };
        self.list(kind).push(Report { heading, test_file, file, line, what });
    }

    /// A line of `--tb=line`.
    pub fn add_line(&mut self, place: &Place, what: &str, out: &Out) {
        let file = out.path(place.file);
        let file = if Owner::of(&file) == Owner::Library { "" } else { &file };
        // The shorter of the two, unless the tool ran in another folder.
        let file = if file.is_empty() || out.path(file) == file { file } else { place.file };
        self.failures.push(Report { file, line: place.line, what, ..Report::default() });
    }

    /// A row of progress marks. One with no file goes on with the file before, if there was one.
    pub fn add_marks(&mut self, file: &str, row: &str) {
        if !file.is_empty() {
            file.clone_into(&mut self.marked_file);
        }
        if !self.marked_file.is_empty() {
            self.failures.add_marks(&self.marked_file, row.matches('F').count());
            self.errors.add_marks(&self.marked_file, row.matches('E').count());
        }
    }

    pub fn add_verbose(&mut self, named: &Named) {
        let verbose = &mut self.list(named.kind).verbose;
        if verbose.len() < ROOM && named.subtest.is_empty() {
            verbose.extend([named.text, "\n"]);
        }
    }

    /// Reports a test that the summary names. `is_full` says that its line had no room for a message.
    pub fn name(&mut self, named: &Named, is_full: bool, out: &mut Out) {
        let list = self.list(named.kind);
        let (id, said) = named.split();
        let at = list.find(id, said, named.subtest, is_full);
        list.next = at.map_or(list.next, |at| at + 1);
        let report = at.map(|at| list.report(at)).unwrap_or_default();
        if report.heading.starts_with("ERROR collecting ") {
            return;
        }
        let what = if report.what.is_empty() || said.ends_with(report.what) { said } else { report.what };
        let file = name_start(id).map(|name| &id[..name - 2]);
        let record = match (file, named.subtest) {
            (None, _) if named.kind == Kind::Error => load_error(id, or_unknown(what)),
            (_, "") => failure(id, what),
            (_, subtest) => failure(&format!("{id} {subtest}"), what),
        };
        out.emit(report.place(record, file.unwrap_or(id), out));
        list.reported += 1;
    }

    /// Reports what the summary did not name, as with `-rN` or a run that was cut short.
    pub fn report_rest(&mut self, counts: &Counts, summary_named: [bool; 2], out: &mut Out) {
        for (kind, counted) in [(Kind::Failure, counts.failed), (Kind::Error, counts.errors)] {
            if !summary_named[kind as usize] {
                for text in std::mem::take(&mut self.list(kind).verbose).lines() {
                    self.name(&Named { kind, text, subtest: "" }, true, out);
                }
            }
            let list = self.list(kind);
            let mut reported = list.reported;
            if list.next < list.len() {
                for (at, marked_file) in list.marked_files().enumerate().skip(list.next) {
                    let mut report = list.report(at);
                    report.test_file = marked_file.unwrap_or(report.test_file);
                    let is_due = !summary_named[kind as usize] || reported < counted;
                    if is_due && !report.heading.starts_with("ERROR collecting ") {
                        out.emit(report.place(failure(&report.likely_id(out), report.what), report.test_file, out));
                        reported += 1;
                    }
                }
            }
            report_unnamed("pytest", counted.saturating_sub(reported), out);
        }
    }

    fn list(&mut self, kind: Kind) -> &mut List {
        if kind == Kind::Failure { &mut self.failures } else { &mut self.errors }
    }
}

pub fn failure(id: &str, what: &str) -> Record {
    // pytest leaves the type out for a plain assertion.
    if what.starts_with("assert ") {
        return Record::test_failure(id, &["AssertionError: ", what].concat());
    }
    Record::test_failure(id, or_unknown(what))
}

fn or_unknown(what: &str) -> &str {
    if what.is_empty() { "pytest's output does not say why" } else { what }
}
