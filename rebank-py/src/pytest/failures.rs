//! Joins each failure's report to its id. A report has the place and the whole message, but only the summary at the
//! end has the id, so reports wait here, packed into one buffer.

use std::ops::Range;

use common::{Record, Severity};
use rebank_core::{Out, Owner, Place};

use super::lines::{Counts, Kind, Named, name_start};
use super::section::Section;
use crate::stack::{SyntaxErrors, load_error};
use crate::words::report_unnamed;

/// Past this much text, only the first line of a message is kept.
const ROOM_FOR_DETAIL: usize = 512 * 1024;
/// Past this much, reports are dropped, and the summary's lines have to do.
const ROOM: usize = 64 * 1024 * 1024;
/// How many reports may be passed over, such as those that a test printed, to find the one that an id belongs to.
const LOOK_AHEAD: usize = 32;
/// Ends each field of a report in the buffer.
const END: char = '\0';

#[derive(Default)]
pub struct Failures {
    failures: List,
    errors: List,
    syntax_errors: SyntaxErrors,
}

#[derive(Default)]
struct List {
    /// `heading`, `test_file`, `file` and `what` of each report.
    text: String,
    reports: Vec<Packed>,
    next: usize,
    /// The ids that `-v` printed, a line each.
    verbose: String,
    reported: u64,
}

struct Packed {
    start: u32,
    line: u32,
}

#[derive(Clone, Copy, Default)]
struct Report<'a> {
    /// Empty with `--tb=line`.
    heading: &'a str,
    /// Empty if it is `file`.
    test_file: &'a str,
    file: &'a str,
    line: u32,
    what: &'a str,
}

impl Failures {
    pub fn is_empty(&self) -> bool {
        [&self.failures, &self.errors].iter().all(|list| list.reports.is_empty() && list.reported == 0)
    }

    pub fn add_section(&mut self, kind: Kind, heading: &str, section: &Section, out: &mut Out) {
        let (stack, what) = (&section.stack, section.what());
        if let Some(module) = heading.strip_prefix("ERROR collecting ") {
            let mut record = stack.load_error(module, what, out);
            if record.severity != Severity::FatalSyntax && stack.best.owner() <= Some(Owner::Library) {
                record = record.at(out.path(module), None, None);
            }
            self.syntax_errors.emit(record, out);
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
        let at = list.find(named, is_full);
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
        out.emit(match report.file {
            "" => record.at(out.path(file.unwrap_or(id)), None, None),
            file => record.at(out.path(file), Some(report.line), None),
        });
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
            for at in list.next..list.reports.len() {
                let report = list.report(at);
                let is_due = !summary_named[kind as usize] || list.reported < counted;
                if is_due && !report.heading.starts_with("ERROR collecting ") {
                    let record = failure(&report.likely_id(out), report.what);
                    let placed = !report.file.is_empty();
                    out.emit(if placed { record.at(out.path(report.file), Some(report.line), None) } else { record });
                    list.reported += 1;
                }
            }
            report_unnamed("pytest", counted.saturating_sub(list.reported), out);
        }
    }

    fn list(&mut self, kind: Kind) -> &mut List {
        if kind == Kind::Failure { &mut self.failures } else { &mut self.errors }
    }
}

impl List {
    fn push(&mut self, report: Report) {
        let Report { heading, test_file, file, line, mut what } = report;
        let Some(start) = u32::try_from(self.text.len()).ok().filter(|_| self.text.len() < ROOM) else { return };
        if self.text.len() > ROOM_FOR_DETAIL {
            what = what.split('\n').next().unwrap_or(what);
        }
        for field in [heading, test_file, file] {
            self.text.push_str(field.split(END).next().unwrap_or(field));
            self.text.push(END);
        }
        self.text.push_str(what);
        self.reports.push(Packed { start, line });
    }

    fn report(&self, at: usize) -> Report<'_> {
        let end = self.reports.get(at + 1).map_or(self.text.len(), |next| next.start as usize);
        let mut fields = self.text[self.reports[at].start as usize..end].splitn(4, END);
        let mut field = || fields.next().unwrap_or_default();
        Report { heading: field(), test_file: field(), file: field(), what: field(), line: self.reports[at].line }
    }

    /// Reports and summary lines come in the same order, but some failures have no report, and some reports are false.
    fn find(&self, named: &Named, is_full: bool) -> Option<usize> {
        let mut ahead: Range<usize> = self.next..self.reports.len().min(self.next + LOOK_AHEAD);
        let next = ahead.clone().next()?;
        let (id, said) = named.split();
        if self.report(next).heading.is_empty() {
            let start = said.strip_suffix("...").unwrap_or(said);
            let says_the_same = |&at: &usize| self.report(at).what.starts_with(start);
            return if said.is_empty() { is_full.then_some(next) } else { ahead.find(says_the_same) };
        }
        let name = name_start(id).map(|name| &id[name..]).filter(|_| named.subtest.is_empty());
        name.and_then(|name| ahead.find(|&at| is_heading_of(self.report(at).name(), name))).or(Some(next))
    }
}

impl Report<'_> {
    /// `TestTake.test_left[1]`.
    fn name(&self) -> &str {
        let starts = ["ERROR at setup of ", "ERROR at teardown of ", "[doctest] "];
        starts.iter().find_map(|start| self.heading.strip_prefix(start)).unwrap_or(self.heading)
    }

    /// The id that the summary would have given, as far as the report shows it.
    fn likely_id(&self, out: &Out) -> String {
        let file = if self.test_file.is_empty() { self.file } else { self.test_file };
        let (path, parameters) = self.name().split_at(self.name().find(['[', ' ']).unwrap_or(self.name().len()));
        let path = if self.heading.starts_with("[doctest]") { path.to_owned() } else { path.replace('.', "::") };
        match (path.is_empty(), file.is_empty() || file.ends_with("conftest.py")) {
            (true, _) => "(unnamed test)".to_owned(),
            (false, true) => format!("{path}{parameters}"),
            (false, false) => format!("{}::{path}{parameters}", out.path(file)),
        }
    }
}

/// A heading has `.` where an id has `::`.
fn is_heading_of(heading: &str, name: &str) -> bool {
    fn plain(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !matches!(byte, b'.' | b':'))
    }
    heading == name || plain(heading).eq(plain(name))
}

fn failure(id: &str, what: &str) -> Record {
    // pytest leaves the type out for a plain assertion.
    if what.starts_with("assert ") {
        return Record::test_failure(id, &["AssertionError: ", what].concat());
    }
    Record::test_failure(id, or_unknown(what))
}

fn or_unknown(what: &str) -> &str {
    if what.is_empty() { "pytest's output does not say why" } else { what }
}
