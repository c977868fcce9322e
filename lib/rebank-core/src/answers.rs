//! Reads what the shims wrote: a line when a run ends and, for a runner that a test can end in silence, one when it
//! starts. `runner` is its dialect's name, and paths are absolute.
//!
//! ```json
//! {"runner":"pytest"}
//! {"runner":"pytest","tests":[{"test":"test_a.py::test_b","outcome":"passed","file":"/app/test_a.py"}]}
//! ```

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use common::outcome::{Outcome, TestOutcome};
use serde::Deserialize;

use crate::told::{ROOM, Told};
use crate::{Folders, Out};

#[derive(Deserialize)]
struct Answer {
    runner: String,
    /// Another dialect that may read this runner's output.
    format: Option<String>,
    tests: Option<Vec<Test>>,
    /// For a runner that prints paths from its working folder, which the output may not show.
    folder: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    test: String,
    outcome: Outcome,
    file: Option<String>,
}

impl Answer {
    fn is_read_by(&self, dialect: &str) -> bool {
        self.runner == dialect || self.format.as_deref() == Some(dialect)
    }
}

/// Puts each runner's answers in the place of what its output told. Returns the runners that never ended a run.
pub fn take(file: &Path, is_clean: bool, out: &mut Out) -> Vec<String> {
    let (Some(mut answers), Some(told)) = (read(file), &mut out.told) else { return Vec::new() };
    let has_answered = |runner: &str| answers.iter().any(|answer| answer.is_read_by(runner));
    told.runs.retain(|(runner, _)| !has_answered(runner));
    // A runner without a shim cannot hide the question from its tests. It does hide the output of what they start.
    if out.runs.iter().any(|runs| !has_answered(runs.runner)) {
        answers.retain(|answer| out.runs.iter().any(|runs| answer.is_read_by(runs.runner)));
    }
    let mut unended: BTreeMap<String, i64> = BTreeMap::new();
    for Answer { runner, tests, folder, .. } in answers {
        *unended.entry(runner).or_default() += if tests.is_some() { -1 } else { 1 };
        // A command that passes in spite of a run's failures does not rest on that run.
        let counts = |tests: &Vec<Test>| !is_clean || tests.iter().all(|test| test.outcome != Outcome::Failed);
        if let Some(tests) = tests.filter(counts) {
            add_run(tests, folder, &out.folders, told);
        }
    }
    unended.into_iter().filter(|(_, count)| *count > 0).map(|(runner, _)| runner).collect()
}

/// `None` unless all of it can be read.
fn read(file: &Path) -> Option<Vec<Answer>> {
    let reader = BufReader::new(File::open(file).ok()?.take(ROOM as u64));
    serde_json::Deserializer::from_reader(reader).into_iter().collect::<Result<_, _>>().ok()
}

fn add_run(tests: Vec<Test>, folder: Option<String>, folders: &Folders, told: &mut Told) {
    let unseen = folder.filter(|folder| !is_shown(&folders.base(folder), folders, &told.folders));
    let outcome = |Test { mut test, outcome, file }| {
        // The record of such a test has the path as it was printed.
        if let Some(folder) = &unseen {
            let start = if folders.start.is_empty() { String::new() } else { format!("{}/", folders.start) };
            test = test.replacen(&format!("{folder}/"), &start, 1);
        }
        let mut outcome = TestOutcome::new(folders.without_root(&test), outcome);
        outcome.file = file.map(|file| folders.resolve("", &file)).filter(|file| !crate::is_absolute(file));
        outcome
    };
    told.runs.push(("", tests.into_iter().map(outcome).collect()));
}

fn is_shown(folder: &str, folders: &Folders, entered: &HashSet<String>) -> bool {
    folder.is_empty() || folder == folders.start || entered.contains(folder)
}
