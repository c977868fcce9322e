//! An attempt: its records, and what the project's files showed at the time. It is a stored format, so it holds
//! facts, never an identity.

use std::collections::BTreeMap;
use std::path::Path;

use common::{Record, Severity, paths, text};
use serde::{Deserialize, Serialize};

use crate::outline::Outline;
use crate::spot::Spot;

const MAX_SOURCE_LINE: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub(crate) records: Vec<Record>,
    /// The errors that a baseline excuses. Their indexes go on from those of `records`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tolerated: Vec<Record>,
    /// In the order of their records.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<Source>,
    /// By a record's index; empty if none has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) spots: Vec<Option<Spot>>,
    /// All the definitions of each file that has a spot.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) scopes: BTreeMap<String, Vec<u32>>,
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

/// A record, with all that is known of it.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a> {
    pub record: &'a Record,
    pub source: Option<&'a Source>,
    pub spot: Option<&'a Spot>,
    pub is_tolerated: bool,
}

impl<'a> From<&'a Record> for Seen<'a> {
    fn from(record: &'a Record) -> Seen<'a> {
        Seen { record, source: None, spot: None, is_tolerated: false }
    }
}

impl Attempt {
    /// Every record that counts, warnings too, in the order given.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The errors that a baseline excuses.
    pub fn tolerated(&self) -> &[Record] {
        &self.tolerated
    }

    /// Reads the files under `root` that the records point into.
    pub(crate) fn read(records: Vec<Record>, tolerated: Vec<Record>, root: &Path) -> Attempt {
        let mut by_file: BTreeMap<&str, Vec<(usize, &Record, u32)>> = BTreeMap::new();
        for (index, record) in records.iter().chain(&tolerated).enumerate() {
            if let (Some(file), Some(line @ 1..), None) = (&record.file, record.line, record.test_id()) {
                by_file.entry(file.strip_prefix("./").unwrap_or(file)).or_default().push((index, record, line));
            }
        }
        let mut attempt = Attempt::default();
        for (file, placed) in by_file {
            let Some(content) = paths::source_text(root, file) else { continue };
            let outline = Outline::of(&content);
            attempt.spots.resize(records.len() + tolerated.len(), None);
            for &(index, _, line) in placed.iter().filter(|(_, record, _)| !is_about_its_file(record)) {
                attempt.spots[index] = outline.spot(line);
            }
            attempt.scopes.insert(file.to_owned(), outline.scopes());
            let syntax = placed.iter().filter(|(_, record, _)| record.severity == Severity::FatalSyntax);
            attempt
                .sources
                .extend(sources(&content, &syntax.map(|&(index, _, line)| (index, line)).collect::<Vec<_>>()));
        }
        attempt.sources.sort_by_key(|source| source.record);
        Attempt { records, tolerated, ..attempt }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Seen<'_>> {
        let mut sources = self.sources.iter().peekable();
        self.records.iter().chain(&self.tolerated).enumerate().map(move |(index, record)| Seen {
            record,
            source: sources.next_if(|source| source.record == index),
            spot: self.spots.get(index).and_then(Option::as_ref),
            is_tolerated: index >= self.records.len(),
        })
    }

    pub(crate) fn from_entries<'a>(entries: impl Iterator<Item = Seen<'a>>) -> Attempt {
        let (counted, tolerated): (Vec<Seen>, Vec<Seen>) = entries.partition(|seen| !seen.is_tolerated);
        let mut attempt = Attempt::default();
        for (index, seen) in counted.into_iter().chain(tolerated).enumerate() {
            if seen.is_tolerated { &mut attempt.tolerated } else { &mut attempt.records }.push(seen.record.clone());
            attempt.sources.extend(seen.source.map(|source| Source { record: index, ..source.clone() }));
            if let Some(&spot) = seen.spot {
                attempt.spots.resize(index, None);
                attempt.spots.push(Some(spot));
            }
        }
        attempt
    }

    pub(crate) fn len(&self) -> usize {
        self.records.len() + self.tolerated.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// `errors` are the indexes and lines of a file's syntax errors.
fn sources(content: &str, errors: &[(usize, u32)]) -> Vec<Source> {
    let lines: Vec<&str> = content.lines().take_while(|_| !errors.is_empty()).map(str::trim).collect();
    let source = |&(record, number): &(usize, u32)| {
        let (line, below) = lines.get(number as usize - 1..)?.split_first()?;
        let counted = errors.len() == 1 && !line.is_empty();
        let alike_below = if counted { below.iter().filter(|other| *other == line).count() } else { 0 };
        Some(Source { record, text: text::cut(line, MAX_SOURCE_LINE).into_owned(), alike_below })
    };
    errors.iter().filter_map(source).collect()
}

/// A file that is too long, or a module with no docstring, is blamed on whichever line comes first, last or 301st.
fn is_about_its_file(record: &Record) -> bool {
    let message = record.message.as_str();
    let speaks_of_it = || message.split([' ', '.']).any(|word| ["file", "module"].contains(&word));
    message.starts_with("File ") || message.contains("end of file") || (record.line == Some(1) && speaks_of_it())
}
