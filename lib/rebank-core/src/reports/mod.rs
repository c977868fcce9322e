//! Turns what `lib/reports` reads into records and outcomes, with the help of the dialects that know the runner.

pub(crate) mod files;
mod runner;
mod sources;
mod trace;
pub(crate) mod twice;

use common::outcome::Outcome;
use common::{Record, text};
use reports::{Item, Reader, Test};

pub use runner::{Naming, Runner};
pub(crate) use sources::Sources;

use crate::{Dialect, Listing, Out, TestCount};

pub(crate) struct Reports {
    reader: Reader,
    runners: Vec<&'static dyn Runner>,
    document: Document,
    /// What follows a fault is mostly the same report's remains.
    has_faulted: bool,
}

#[derive(Default)]
struct Document {
    format: &'static str,
    runner: String,
    /// The last test's group and file, which its neighbours share, and what they come to.
    naming: Option<(String, String, Naming)>,
    listing: Listing,
    count: TestCount,
    has_error: bool,
    has_text: bool,
    verdict: Option<Record>,
}

impl Reports {
    pub fn new<'a>(dialects: impl Iterator<Item = &'a dyn Dialect> + Clone) -> Reports {
        let reader = Reader::new(dialects.clone().flat_map(|dialect| dialect.json()).copied().collect());
        let runners = dialects.filter_map(|dialect| dialect.runner()).collect();
        Reports { reader, runners, document: Document::default(), has_faulted: false }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.reader.is_open()
    }

    pub fn is_in_report(&self) -> bool {
        self.reader.is_in_report()
    }

    /// Returns whether the line is part of a report.
    pub fn read_line(&mut self, line: &str, out: &mut Out) -> bool {
        self.read(out, |reader, sink| reader.read_line(line, sink))
    }

    pub fn read_rest(&mut self, text: &str, out: &mut Out) {
        self.read(out, |reader, sink| reader.read_rest(text, sink));
    }

    pub fn finish(&mut self, out: &mut Out) {
        self.read(out, |reader, sink| reader.finish(sink));
    }

    fn read<T>(&mut self, out: &mut Out, read: impl FnOnce(&mut Reader, reports::Sink) -> T) -> T {
        let Reports { reader, runners, document, has_faulted } = self;
        let was_in_report = std::mem::replace(&mut out.source.is_report, true);
        out.speaker = document.format;
        let result = read(reader, &mut |item| match item {
            Item::Fault(why) if !std::mem::replace(has_faulted, true) => std::mem::take(document).fault(why, out),
            item => document.take(item, runners, out),
        });
        out.source.is_report = was_in_report;
        result
    }
}

impl Document {
    fn take(&mut self, item: Item, runners: &[&dyn Runner], out: &mut Out) {
        match item {
            Item::Start(format) => {
                *self = Document { format, ..Document::default() };
                (out.speaker, out.is_recognised) = (format, true);
            }
            Item::Runner(name) if name != self.runner => (self.runner, self.naming) = (name.to_owned(), None),
            Item::Test(test) => self.take_test(test, runners, out),
            Item::Finding(record) => {
                let record = match record.file.as_deref().filter(|file| !file.is_empty()) {
                    Some(file) => Record { file: Some(out.path(file)), ..record },
                    None => Record { file: None, line: None, column: None, ..record },
                };
                self.emit(record, out);
            }
            Item::Failed(record) => drop(self.verdict.get_or_insert(record)),
            Item::AllTests => {
                self.listing.close(out);
                out.tests_reported(self.count);
            }
            Item::Count { ran, skipped } => out.tests_reported(TestCount { ran, skipped }),
            Item::Text { source, text } => {
                self.has_text = true;
                out.credit_speaker();
                out.wrapped.push((source.to_owned(), text.to_owned()));
            }
            Item::End => self.end(out),
            _ => {}
        }
    }

    fn take_test(&mut self, test: &Test, runners: &[&dyn Runner], out: &mut Out) {
        if !test.is_load_failure {
            *(if test.outcome == Outcome::Skipped { &mut self.count.skipped } else { &mut self.count.ran }) += 1;
        }
        let has_failed = test.outcome == Outcome::Failed;
        if test.is_parent {
            self.verdict.get_or_insert_with(|| Record::test_failure(&test.name, "a test inside it failed"));
        }
        if test.is_parent || !(has_failed || out.wants_outcomes()) {
            return;
        }
        let is_known = |(group, file, _): &mut (String, String, _)| *group == test.group && *file == test.file;
        let known = self.naming.take_if(is_known);
        let named = || (test.group.clone(), test.file.clone(), runner::naming(runners, &self.runner, test, out));
        let known = known.unwrap_or_else(named);
        let (.., naming) = self.naming.insert(known);
        let (id, file) = (naming.id(test), naming.file.clone());
        let records = if has_failed { runner::explain(runners, &id, file.as_deref(), test, out) } else { Vec::new() };
        // What could not be loaded is no test, and nothing passes in its place once it loads.
        if !has_failed || records.iter().any(|record| record.test_id().is_some()) {
            self.listing.add_in_file(id, test.outcome, file, out);
        }
        records.into_iter().for_each(|record| self.emit(record, out));
    }

    fn emit(&mut self, record: Record, out: &mut Out) {
        self.has_error |= record.is_error();
        out.credit_speaker();
        out.release(record);
    }

    fn end(&mut self, out: &mut Out) {
        match self.verdict.take().filter(|_| !self.has_error) {
            // The text that may explain it has yet to be read.
            Some(verdict) if self.has_text => out.note_failure(&verdict.message),
            Some(verdict) => self.emit(verdict, out),
            None => {}
        }
        self.format = "";
    }

    fn fault(mut self, why: &str, out: &mut Out) {
        let report = match (out.report_file.as_deref(), self.format) {
            (Some(file), _) => format!("the report {file}"),
            (None, "") => "a report in the output".to_owned(),
            (None, format) => format!("the {format} report"),
        };
        self.emit(Record::tool_error(format!("cannot read {report}: {}", text::cut(why, 300))), out);
    }
}
