//! The outcomes that runners have told, in their output or when asked, kept in bounded memory.

use std::collections::HashSet;

use common::outcome::TestOutcome;

use crate::reports::twice;

/// In bytes: about a million tests. A part of the outcomes would mislead, so past this all are unknown.
pub const ROOM: usize = 192 * 1024 * 1024;
const MAX_FOLDERS: usize = 10_000;

#[derive(Default)]
pub struct Told {
    /// Each run's, under the name of its runner's dialect.
    pub runs: Vec<(&'static str, Vec<TestOutcome>)>,
    /// Each report's.
    pub reported: Vec<Vec<TestOutcome>>,
    /// Every folder that the output was seen to enter.
    pub folders: HashSet<String>,
    bytes: usize,
}

impl Told {
    /// Counts the test against the room, and says whether it may be kept.
    pub fn has_room_for(&mut self, test: &TestOutcome) -> bool {
        self.bytes = self.bytes.saturating_add(size_of::<TestOutcome>() + test.test.len());
        self.bytes <= ROOM
    }

    pub fn note_folder(&mut self, folder: &str) {
        if self.folders.len() < MAX_FOLDERS {
            self.folders.insert(folder.to_owned());
        }
    }

    pub fn into_outcomes(self) -> Option<Vec<TestOutcome>> {
        let is_known = !(self.runs.is_empty() && self.reported.is_empty()) && self.bytes <= ROOM;
        let told = self.runs.into_iter().flat_map(|(_, tests)| tests).collect();
        is_known.then(|| twice::joined(told, self.reported))
    }
}
