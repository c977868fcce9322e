//! A tool that writes a report mostly prints its usual output too. What both say is told once.

use std::collections::{HashMap, HashSet};

use common::outcome::{self, TestOutcome};
use common::{Record, hash};

/// Every record of a log would be hashed, and nearly no log has a report.
const MAX_KEPT: usize = 10_000;

#[derive(Default)]
pub struct Twice {
    /// For the usual output and for reports, the keys of the records that the other has not repeated.
    unrepeated: [HashMap<u64, u32>; 2],
    kept: [usize; 2],
}

impl Twice {
    pub fn is_repeat(&mut self, record: &Record, is_from_report: bool) -> bool {
        let (own, other) = (usize::from(is_from_report), usize::from(!is_from_report));
        if self.kept[other] == 0 && self.kept[own] == MAX_KEPT {
            return false;
        }
        let (keys, mut is_repeat) = (keys(record), false);
        for key in keys.iter().flatten() {
            if let Some(count @ 1..) = self.unrepeated[other].get_mut(key) {
                (*count, is_repeat) = (*count - 1, true);
            }
        }
        if !is_repeat && self.kept[own] < MAX_KEPT {
            self.kept[own] += 1;
            keys.into_iter().flatten().for_each(|key| *self.unrepeated[own].entry(key).or_default() += 1);
        }
        is_repeat
    }
}

/// The outcomes that runners told themselves, and those of each report besides. A few names in common are chance.
pub fn joined(mut told: Vec<TestOutcome>, reported: Vec<Vec<TestOutcome>>) -> Vec<TestOutcome> {
    let known: HashSet<u64> = told.iter().take_while(|_| !reported.is_empty()).map(|test| titles(&test.test)).collect();
    let is_known = |test: &TestOutcome| !known.is_empty() && known.contains(&titles(&test.test));
    for tests in reported {
        let is_same_run = tests.iter().filter(|test| is_known(test)).count() * 2 > tests.len();
        told.extend(tests.into_iter().filter(|test| !(is_same_run && is_known(test))));
    }
    told
}

/// Two records that share any one of these are the same problem.
fn keys(record: &Record) -> [Option<u64>; 3] {
    let file = record.file.as_deref().unwrap_or_default();
    let place = hash::of_parts([file.as_bytes(), &record.line.unwrap_or(0).to_le_bytes(), &[record.is_error().into()]]);
    let placed = |words: &str| place ^ hash::of_parts([words.lines().next().unwrap_or_default()]);
    match record.failed_test() {
        Some((id, what)) => {
            [Some(hash::of_parts([id])), Some(titles(id) ^ hash::of_parts([file])), record.line.map(|_| placed(what))]
        }
        None => [Some(placed(&record.message)), record.file.as_ref().and(record.code.as_deref()).map(placed), None],
    }
}

/// An id without its file, and without the marks between its parts.
fn titles(id: &str) -> u64 {
    let after = |file| id.strip_prefix(file).or_else(|| Some(id.split_once(file)?.1));
    let titles = outcome::file_in_id(id).and_then(after).unwrap_or(id);
    hash::of_parts(titles.split([' ', ':', '>', '›', '.']).filter(|word| !word.is_empty()))
}
