//! A gate for a project that is already red: only what the baseline lacks counts.

use std::collections::HashSet;
use std::path::Path;

use common::Record;
use common::outcome::{Outcome, TestOutcome, Tests};
use serde::{Deserialize, Serialize};

use crate::attempt::{Attempt, Seen};
use crate::diff::{self, FirstPaths};
use crate::hidden::{HIDDEN, hides_others, is_blinding};
use crate::renames;
use crate::summary::Summary;

/// The records that are known, and where each lay. A loop's journal stores it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baseline(pub(crate) Attempt);

/// A run's records, held against a baseline.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sifted {
    /// What the baseline lacks, in its order.
    pub rest: Vec<Record>,
    /// The errors that it excuses, as they read now.
    pub tolerated: Vec<Record>,
    /// How many of its errors are gone. None is, where the run is blind or they may be masked.
    pub mended: usize,
    /// For each of its records, whether it is gone.
    pub(crate) gone: Vec<bool>,
}

/// The records that the baseline lacks, in their order. Each of its records excuses one equal record, also in a file
/// renamed since; a warning excuses no error. `FATAL_TOOL` and `CHECK_FAILED` always stay, since they say nothing of
/// what lies behind them.
pub fn subtract_baseline(baseline: &[Record], records: Vec<Record>, root: &Path) -> Vec<Record> {
    Baseline::without_places(baseline.to_vec()).sift(records, &[], root).rest
}

impl Baseline {
    /// Notes where each record lies in the files under `root`, so that one in the same words elsewhere is not excused.
    pub fn of(records: Vec<Record>, root: &Path) -> Baseline {
        let Attempt { records, spots, .. } = Attempt::read(records, Vec::new(), root);
        Baseline(Attempt { records, spots, ..Attempt::default() })
    }

    /// For records of files that may have changed since. Equal ones are counted.
    pub fn without_places(records: Vec<Record>) -> Baseline {
        Baseline(Attempt { records, ..Attempt::default() })
    }

    pub fn records(&self) -> &[Record] {
        &self.0.records
    }

    /// The same, with only some of its records.
    pub fn only(&self, is_wanted: impl Fn(&Record) -> bool) -> Baseline {
        Baseline(Attempt::from_entries(self.0.entries().filter(|seen| is_wanted(seen.record))))
    }

    /// Whether a baseline can hold such a record at all.
    pub fn can_excuse(record: &Record) -> bool {
        !is_blinding(record) && !record.has_code(HIDDEN)
    }

    /// An error whose figure is worse than the baseline's is not excused. `outcomes` are the run's, if it told any.
    pub fn sift(&self, records: Vec<Record>, outcomes: &[TestOutcome], root: &Path) -> Sifted {
        let now = match self.0.spots.is_empty() {
            true => Attempt { records, ..Attempt::default() },
            false => Attempt::read(records, Vec::new(), root),
        };
        let (tests, failing) = (Tests::of(outcomes), now.records.iter().filter_map(Record::test_id).collect());
        let respelled: Vec<Option<Record>> = self.records().iter().map(|old| respelled(old, &failing)).collect();
        let known = || {
            let entries = self.0.entries().zip(&respelled);
            entries.map(|(seen, record)| Seen { record: record.as_ref().unwrap_or(seen.record), ..seen })
        };
        // Its id was no fresh value then, so it excuses no other test that differs only in such a value.
        let other_outcome =
            |old: &Record| tests.of_record(old).map(|it| it.outcome).filter(|it| *it != Outcome::Failed);

        let mut stays: Vec<bool> = now.records.iter().map(|record| !Baseline::can_excuse(record)).collect();
        let mut gone: Vec<bool> = known().map(|seen| other_outcome(seen.record) == Some(Outcome::Passed)).collect();
        for errors in [true, false] {
            let old = excusable(known(), |record| record.is_error() == errors && other_outcome(record).is_none());
            let new = excusable(now.entries(), |record| record.is_error() == errors).with_scopes(&now);
            let diff = diff::diff(&old, &new, &renames::absent_files(&old, &new, root), &FirstPaths::new());
            diff.new.iter().map(|it| it.entry).chain(diff.worse).for_each(|entry| stays[entry.record] = true);
            diff.gone.iter().for_each(|unmatched| gone[unmatched.entry.record] = true);
        }

        let mut sifted = Sifted { gone, ..Sifted::default() };
        for (record, stays) in now.records.into_iter().zip(stays) {
            match (stays, record.is_error()) {
                (true, _) => sifted.rest.push(record),
                (false, true) => sifted.tolerated.push(record),
                (false, false) => {}
            }
        }
        if sifted.rest.iter().any(hides_others) {
            sifted.gone.fill(false);
        }
        sifted.mended = self.records().iter().zip(&sifted.gone).filter(|(old, gone)| **gone && old.is_error()).count();
        sifted
    }
}

/// A baseline of release 0.1 does not show where an id that itself holds ` failed: ` ends. A test that fails now does.
fn respelled(old: &Record, failing: &HashSet<&str>) -> Option<Record> {
    const SEPARATOR: &str = " failed: ";
    old.test_id().filter(|id| !failing.contains(id))?;
    let mut ids = old.message.match_indices(SEPARATOR).map(|(at, _)| &old.message[..at]);
    ids.find(|id| failing.contains(id)).map(|id| Record::test_failure(id, ""))
}

/// A syntax error's source line is left out, as a baseline holds none.
fn excusable<'a>(entries: impl Iterator<Item = Seen<'a>>, is_wanted: impl Fn(&Record) -> bool) -> Summary {
    let mut summary = Summary::default();
    for seen in entries {
        if Baseline::can_excuse(seen.record) && is_wanted(seen.record) {
            summary.enter(Seen { source: None, ..seen }, false);
        } else {
            summary.skip();
        }
    }
    summary
}
