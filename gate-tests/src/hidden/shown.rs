//! One run of a command, as its output was read.

use std::path::Path;

use common::{Record, paths};
use rebank_core::Summary;

#[non_exhaustive]
pub struct Shown<'a> {
    pub command: &'a str,
    pub root: &'a Path,
    /// Where it ran, from the root.
    pub folder: &'a str,
    pub records: &'a [Record],
    /// Empty for a command that prints records itself.
    pub summary: &'a Summary,
}

impl<'a> Shown<'a> {
    pub fn new(command: &'a str, root: &'a Path, folder: &'a str, records: &'a [Record], summary: &'a Summary) -> Self {
        Shown { command, root, folder, records, summary }
    }

    pub(super) fn errors(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.is_error())
    }

    pub(super) fn has_failed_tests(&self) -> bool {
        self.errors().any(|record| record.test_id().is_some())
    }

    pub(super) fn has_run_tests(&self) -> bool {
        self.has_failed_tests() || self.summary.tests.is_some_and(|tests| tests.ran > 0)
    }

    pub(super) fn was_read_as(&self, dialect: &str) -> bool {
        self.summary.dialects.contains(&dialect)
    }

    /// A file of the folder that it ran in.
    pub(super) fn file(&self, name: &str) -> Option<String> {
        paths::source_text(self.root, &Path::new(self.folder).join(name).to_string_lossy())
    }
}
