//! `delta --baseline`: holds stdin against a saved baseline, and keeps that file up to date.

use std::path::{Path, PathBuf};

use common::stream::{self, Item};
use common::{Record, Severity, input, output, text};

use crate::baseline::{Baseline, Sifted};
use crate::hidden::HIDDEN;
use crate::saved::SavedBaseline;

const NAME: &str = "delta";

pub(crate) struct Sifting {
    pub file: PathBuf,
    pub shrink: bool,
    pub allows_hidden: bool,
}

impl Sifting {
    pub fn sift_stdin(&self, root: &Path) -> Result<Sifted, String> {
        let (mut records, mut outcomes) = (Vec::new(), Vec::new());
        stream::read_items(input::stdin(NAME), "stdin", |item| match item {
            Item::Record(record) => records.push(record),
            Item::Test(test) => outcomes.push(test),
            _ => {}
        });
        let saved = SavedBaseline::read(&self.file)?;
        let mut sifted = saved.baseline().sift(records, &outcomes, root);
        if sifted.tolerated.iter().any(Record::is_masking) {
            output::warn(NAME, "the baseline excuses a syntax or load error, and new errors may hide behind it");
        }
        if !sifted.tolerated.is_empty() && !self.allows_hidden {
            for record in sifted.rest.iter_mut().filter(|record| record.has_code(HIDDEN) && !record.is_error()) {
                record.severity = Severity::Error;
                record.message += "; a baseline cannot vouch for such a run, unless you give --allow-hidden";
            }
        }
        if self.shrink {
            let (file, tolerated) = (self.file.display(), text::plural(sifted.tolerated.len(), "error"));
            let news = match saved.shrink(&sifted)? {
                true => format!("{tolerated} tolerated; {} mended, and dropped from {file}", sifted.mended),
                false => format!("{file} is left as it was, since this run may not show every error"),
            };
            output::warn(NAME, &news);
        }
        Ok(sifted)
    }
}

/// A checker that could not run must not replace a good baseline.
pub(crate) fn save(file: &Path, mut records: Vec<Record>, root: &Path) -> Result<(), String> {
    if let Some(failure) = records.iter().find(|record| record.is_error() && !Baseline::can_excuse(record)) {
        let (file, failure) = (file.display(), failure.on_one_line(1000));
        return Err(format!("{file} is left as it was, since no baseline can excuse this: {failure}"));
    }
    records.retain(Baseline::can_excuse);
    SavedBaseline::write(file, &Baseline::of(records, root))
}
