//! A change as a replay needs to know it: what each finding is about, and what became of each old test.

use std::collections::HashMap;

use common::Record;

use crate::definition::Definition;
use crate::mocks::Mock;
use crate::report::{Report, Subject};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Review {
    pub findings: Vec<Finding>,
    /// As many as were asked for.
    pub edits: Vec<Edit>,
    pub mocks: Vec<Mock>,
}

/// Which of the old tests of the files that changed get an `Edit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edits {
    All,
    /// Those that a finding is about.
    InQuestion,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    pub record: Record,
    /// The old tests that it is about, by their places in `edits`.
    pub edits: Vec<usize>,
    /// The runner or checker whose settings it is about.
    pub tool: Option<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    pub before: Definition,
    /// What it became, under whatever name and in whatever file.
    pub after: Option<Definition>,
    /// Whether anything of it changed: its name, its file, its marks or its body.
    pub is_altered: bool,
    /// Whether it still compares the same values in the same way, whatever it now calls.
    pub keeps_values: bool,
}

impl Review {
    pub(crate) fn new(mut report: Report, edits: Vec<(usize, Edit)>, mocks: Vec<Mock>) -> Review {
        let places: HashMap<usize, usize> = edits.iter().enumerate().map(|(at, &(index, _))| (index, at)).collect();
        let mut subjects: HashMap<Record, Vec<Subject>> = HashMap::new();
        for (record, subject) in std::mem::take(&mut report.subjects) {
            subjects.entry(record).or_default().push(subject);
        }
        let with_subjects = |record: Record| {
            let mut finding = Finding::from(record);
            for subject in subjects.remove(&finding.record).unwrap_or_default() {
                match subject {
                    Subject::Tests(tests) => finding.edits.extend(tests.iter().filter_map(|index| places.get(index))),
                    Subject::Settings(tool) => finding.tool = Some(tool),
                    Subject::Unknown => {}
                }
            }
            finding
        };
        let findings = report.finish().findings.into_iter().map(with_subjects).collect();
        Review { findings, edits: edits.into_iter().map(|(_, edit)| edit).collect(), mocks }
    }
}

impl From<Record> for Finding {
    fn from(record: Record) -> Finding {
        Finding { record, edits: Vec::new(), tool: None }
    }
}
