//! An attempt: its records, and what the project's files showed at the time. It is a stored format, so it holds
//! facts, never an identity.

use std::collections::BTreeMap;
use std::path::Path;

use common::{Record, Severity, paths, text};
use serde::{Deserialize, Serialize};

const MAX_SOURCE_LINE: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub(crate) records: Vec<Record>,
    /// In the order of their records.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<Source>,
    /// Files that did not exist, of those that only this attempt or only the earlier one names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) absent: Vec<String>,
}

/// The line on which a syntax error lies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    /// The error's index among the records.
    pub record: usize,
    pub text: String,
    /// How many later lines read the same, if this is the file's only syntax error. PHP blames five missing
    /// semicolons, one at a time, on five lines that all read `}`.
    #[serde(default)]
    pub alike_below: usize,
}

impl Attempt {
    /// Every record, warnings too, in the order given.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    pub(crate) fn with_sources(records: Vec<Record>, root: &Path) -> Attempt {
        let mut by_file: BTreeMap<&str, Vec<(usize, usize)>> = BTreeMap::new();
        for (index, record) in records.iter().enumerate() {
            if let (Severity::FatalSyntax, Some(file), Some(line @ 1..)) = (record.severity, &record.file, record.line)
            {
                by_file.entry(file).or_default().push((index, line as usize - 1));
            }
        }
        let mut sources = Vec::new();
        for (file, errors) in by_file {
            let Some(content) = paths::source_text(root, file) else { continue };
            let lines: Vec<&str> = content.lines().map(str::trim).collect();
            for &(record, at) in &errors {
                let Some((line, below)) = lines.get(at..).and_then(<[_]>::split_first) else { continue };
                let counted = errors.len() == 1 && !line.is_empty();
                let alike_below = if counted { below.iter().filter(|other| *other == line).count() } else { 0 };
                sources.push(Source { record, text: text::cut(line, MAX_SOURCE_LINE).into_owned(), alike_below });
            }
        }
        sources.sort_by_key(|source| source.record);
        Attempt { records, sources, absent: Vec::new() }
    }

    /// Each record, with its source line if it has one.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&Record, Option<&Source>)> {
        let mut sources = self.sources.iter().peekable();
        let records = self.records.iter().enumerate();
        records.map(move |(index, record)| (record, sources.next_if(|source| source.record == index)))
    }

    pub(crate) fn from_entries<'a>(entries: impl Iterator<Item = (&'a Record, Option<&'a Source>)>) -> Attempt {
        let mut attempt = Attempt::default();
        for (index, (record, source)) in entries.enumerate() {
            attempt.records.push(record.clone());
            attempt.sources.extend(source.map(|source| Source { record: index, ..source.clone() }));
        }
        attempt
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.records.is_empty()
    }
}
