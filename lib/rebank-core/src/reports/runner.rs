//! A report's test as its runner's usual output would have it: the same id, and the same record.

use common::{Record, Severity, code, text};
use reports::Test;

use super::trace;
use crate::{Out, Owner, Spot};

/// What a language knows of its runners' reports.
pub trait Runner {
    /// `None` unless the tests of this group and file are plainly its own. `runner` is what the report calls the run.
    fn naming(&self, _runner: &str, _test: &Test, _out: &Out) -> Option<Naming> {
        None
    }

    /// `None` unless the trace is in its language. `file` is the test's, as a record names it.
    fn explain(&self, id: &str, file: Option<&str>, test: &Test, out: &mut Out) -> Option<Vec<Record>>;
}

#[non_exhaustive]
pub struct Naming {
    /// What stands before the name in an id.
    pub lead: String,
    /// As a record names it.
    pub file: Option<String>,
}

impl Naming {
    /// The parts that are not empty, each followed by the separator.
    pub fn new(parts: &[&str], separator: &str, file: Option<String>) -> Naming {
        Naming { lead: parts.iter().filter(|part| !part.is_empty()).flat_map(|part| [part, separator]).collect(), file }
    }

    pub(super) fn id(&self, test: &Test) -> String {
        // Some reporters write the whole id as the name, and its start again as the group.
        let lead = if test.group_beyond_name().is_empty() && self.lead.strip_suffix("::") == Some(&test.group) {
            ""
        } else {
            &self.lead
        };
        [lead, test.name.trim()].concat()
    }
}

pub(super) fn naming(runners: &[&dyn Runner], runner: &str, test: &Test, out: &Out) -> Naming {
    runners.iter().find_map(|known| known.naming(runner, test, out)).unwrap_or_else(|| {
        let declared = Some(&test.file).filter(|file| !file.is_empty()).map(|file| out.path(file));
        Naming::new(&[&test.group], "::", declared.or_else(|| out.sources().of_class(&test.group)))
    })
}

/// Never empty.
pub(super) fn explain(
    runners: &[&dyn Runner],
    id: &str,
    file: Option<&str>,
    test: &Test,
    out: &mut Out,
) -> Vec<Record> {
    let mut test = test.clone();
    for coloured in [&mut test.message, &mut test.trace].into_iter().filter(|text| text.contains(['\x1b', '\r'])) {
        *coloured = coloured.lines().map(text::as_displayed).collect::<Vec<_>>().join("\n");
    }
    let explained = runners.iter().find_map(|runner| runner.explain(id, file, &test, out).filter(|it| !it.is_empty()));
    let mut records = explained.unwrap_or_else(|| vec![in_any_language(id, &test, out)]);
    let declared = file.map(|file| Spot { line: test.line, ..Spot::file(file.to_owned()) });
    for record in &mut records {
        let is_placed = record.file.as_deref().is_some_and(|file| Owner::of(file) != Owner::Library);
        if let Some(declared) = declared.clone().filter(|_| !is_placed) {
            *record = declared.mark(record.clone());
        }
    }
    records
}

fn in_any_language(id: &str, test: &Test, out: &Out) -> Record {
    let what = trace::message(test);
    let record = match test.is_load_failure {
        true => Record::new(Severity::Error, code::LOAD_ERROR, format!("{id} could not run: {what}")),
        false => Record::test_failure(id, &what),
    };
    match trace::place(test, out) {
        Some(spot) => spot.mark(record),
        None => record,
    }
}
