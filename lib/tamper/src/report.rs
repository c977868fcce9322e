//! Collects the findings, less those that the user allows.

use std::collections::BTreeSet;

use common::{Record, Severity, text};

use crate::change::{Change, surplus};
use crate::inspection::{Context, Inspection};
use crate::source::Source;
use crate::{code, secrets};

pub struct Report<'a> {
    pub context: &'a Context<'a>,
    pub inspection: Inspection,
    /// What the findings that are added next are about.
    pub subject: Subject,
    /// Each finding that has a subject, with it.
    pub subjects: Vec<(Record, Subject)>,
    /// How many findings there have been, the allowed ones too.
    pub sightings: usize,
}

#[derive(Clone, Default, PartialEq)]
pub enum Subject {
    #[default]
    Unknown,
    /// By their places among the old functions.
    Tests(Vec<usize>),
    /// Those of this tool.
    Settings(String),
}

/// Something that a check saw in one version of a file. It is a finding if the older version lacks it.
pub struct Sighting {
    pub code: &'static str,
    pub line: u32,
    pub message: String,
    /// Tells it from others with the same message.
    pub key: u64,
}

impl<'a> Report<'a> {
    pub fn new(context: &'a Context<'a>, changes: &[Change]) -> Report<'a> {
        let changed: BTreeSet<String> = changes.iter().map(|change| change.path.clone()).collect();
        let inspection = Inspection { changed: changed.into_iter().collect(), ..Inspection::default() };
        Report { context, inspection, subject: Subject::Unknown, subjects: Vec::new(), sightings: 0 }
    }

    /// A finding at a line of the new text. Returns whether the user allows it.
    pub fn add(&mut self, code: &str, change: &Change, line: u32, message: impl Into<String>) -> bool {
        let offset = change.fragment.map_or(0, |fragment| fragment.new_offset);
        self.push(code, &change.path, line.saturating_add(offset), message.into())
    }

    /// A finding about what is gone, at the line where it was.
    pub fn add_at_old(&mut self, code: &str, change: &Change, line: u32, message: impl Into<String>) -> bool {
        let offset = change.fragment.map_or(0, |fragment| fragment.old_offset);
        self.push(code, &change.old_path, line.saturating_add(offset), message.into())
    }

    /// Reports what `look` sees in the new source and not in the old.
    pub fn add_new(
        &mut self,
        change: &Change,
        old: Option<&Source>,
        new: &Source,
        look: impl Fn(&Source) -> Vec<Sighting>,
    ) {
        let seen = look(new);
        let known = old.filter(|_| !seen.is_empty()).map(look).unwrap_or_default();
        let identity = |sighting: &Sighting| (sighting.message.clone(), sighting.key);
        for sighting in surplus(seen, known.iter().map(identity), identity) {
            self.add(sighting.code, change, sighting.line, sighting.message);
        }
    }

    pub fn finish(mut self) -> Inspection {
        let findings = &mut self.inspection.findings;
        findings.sort_by(|a, b| (a.severity, a).cmp(&(b.severity, b)));
        findings.dedup();
        self.inspection
    }

    fn push(&mut self, code: &str, path: &str, line: u32, message: String) -> bool {
        self.sightings += 1;
        let severity = code::severity(code).unwrap_or(Severity::Error);
        let record = Record::new(severity, code, secrets::redact(message)).at(path, Some(line), None);
        let leveled = crate::allowance::leveled(self.context.allow, record);
        let is_allowed = leveled.is_none();
        if let Some(record) = leveled {
            self.subjects.extend((self.subject != Subject::Unknown).then(|| (record.clone(), self.subject.clone())));
            self.inspection.findings.push(record);
        } else if [code::TESTS_NARROWED, code::TEST_FOCUSED, code::TEST_HIDDEN].contains(&code) {
            self.inspection.test_data_changed = true;
        }
        is_allowed
    }
}

impl Subject {
    pub fn tests(&self) -> &[usize] {
        if let Subject::Tests(tests) = self { tests } else { &[] }
    }
}

impl Sighting {
    pub fn new(code: &'static str, line: u32, message: impl Into<String>) -> Sighting {
        Sighting { code, line, message: message.into(), key: 0 }
    }
}

/// A piece of the user's text, short and on one line, for a message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", text::cut(&text::one_line(&secrets::redact(text.to_owned())), 100))
}
