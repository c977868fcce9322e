//! The reports of one kind that wait for their ids, packed into one buffer since there may be very many.

use common::Record;
use rebank_core::Out;

use super::lines::name_start;

/// Past this much text, only the first line of a message is kept.
const ROOM_FOR_DETAIL: usize = 512 * 1024;
/// Past this much, reports are dropped, and the summary's lines have to do.
pub const ROOM: usize = 64 * 1024 * 1024;
/// How many reports may be passed over, such as those that a test printed, to find the one that an id belongs to.
const LOOK_AHEAD: usize = 32;

#[derive(Default)]
pub struct List {
    /// `heading`, `test_file`, `file` and `what` of each report.
    text: String,
    reports: Vec<Packed>,
    pub next: usize,
    /// The ids that `-v` printed, a line each.
    pub verbose: String,
    pub reported: u64,
    /// The files whose rows of progress marks showed such failures, and how many up to the end of each.
    files: Vec<(String, usize)>,
}

struct Packed {
    /// Where each of its four fields starts.
    starts: [u32; 4],
    line: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Report<'a> {
    /// Empty with `--tb=line`.
    pub heading: &'a str,
    /// Empty if it is `file`.
    pub test_file: &'a str,
    pub file: &'a str,
    pub line: u32,
    pub what: &'a str,
}

impl List {
    pub fn len(&self) -> usize {
        self.reports.len()
    }

    pub fn add_marks(&mut self, file: &str, count: usize) {
        let so_far = self.files.last().map_or(0, |(_, so_far)| *so_far);
        if count > 0 && so_far < ROOM_FOR_DETAIL {
            self.files.push((file.to_owned(), so_far + count));
        }
    }

    /// The file of each report's test, if every test had its mark. Marks for subtests come and go, so they get none.
    pub fn marked_files(&self) -> impl Iterator<Item = Option<&str>> {
        let is_test = |at: usize| !self.report(at).is_subtest();
        let tests = || (0..self.len()).filter(|&at| is_test(at)).count();
        let is_complete = self.files.last().is_some_and(|(_, marks)| *marks == tests());
        let mut before = 0;
        (0..self.len()).map(move |at| {
            let (file, _) = self.files.get(self.files.partition_point(|(_, so_far)| *so_far <= before))?;
            (is_complete && is_test(at)).then(|| before += 1).map(|()| &**file)
        })
    }

    pub fn push(&mut self, report: Report) {
        let Report { heading, test_file, file, line, mut what } = report;
        if self.text.len() >= ROOM {
            return;
        }
        if self.text.len() > ROOM_FOR_DETAIL {
            what = what.split('\n').next().unwrap_or(what);
        }
        let starts = [heading, test_file, file, what].map(|field| {
            self.text.push_str(field);
            (self.text.len() - field.len()) as u32
        });
        self.reports.push(Packed { starts, line });
    }

    pub fn report(&self, at: usize) -> Report<'_> {
        let end = self.reports.get(at + 1).map_or(self.text.len(), |next| next.starts[0] as usize);
        let Packed { starts, line } = self.reports[at];
        let field = |at: usize| &self.text[starts[at] as usize..starts.get(at + 1).map_or(end, |&next| next as usize)];
        Report { heading: field(0), test_file: field(1), file: field(2), what: field(3), line }
    }

    /// Reports and summary lines come in the same order, but some failures have no report, and some reports are false.
    pub fn find(&self, id: &str, said: &str, subtest: &str, is_full: bool) -> Option<usize> {
        let mut ahead = self.next..self.reports.len().min(self.next + LOOK_AHEAD);
        let next = ahead.clone().next()?;
        if self.report(next).heading.is_empty() {
            let start = said.strip_suffix("...").unwrap_or(said);
            let says_the_same = |&at: &usize| self.report(at).what.starts_with(start);
            return if said.is_empty() { is_full.then_some(next) } else { ahead.find(says_the_same) };
        }
        let name = name_start(id).map(|name| &id[name..]).filter(|_| subtest.is_empty());
        name.and_then(|name| ahead.find(|&at| is_heading_of(self.report(at).name(), name))).or(Some(next))
    }
}

impl Report<'_> {
    /// With no frame in the project, a failure lies in its test's file.
    pub fn place(&self, record: Record, test_file: &str, out: &Out) -> Record {
        match (self.file, test_file) {
            ("", "") => record,
            ("", file) => record.at(out.path(file), None, None),
            (file, _) => record.at(out.path(file), Some(self.line), None),
        }
    }

    /// `TestTake.test_left[1]`.
    fn name(&self) -> &str {
        let starts = ["ERROR at setup of ", "ERROR at teardown of ", "[doctest] "];
        starts.iter().find_map(|start| self.heading.strip_prefix(start)).unwrap_or(self.heading)
    }

    fn is_subtest(&self) -> bool {
        self.name().split('[').next().is_some_and(|name| name.contains(' '))
    }

    /// The id that the summary would have given, as far as the report shows it.
    pub fn likely_id(&self, out: &Out) -> String {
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
