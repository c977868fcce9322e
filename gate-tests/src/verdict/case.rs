//! One old test: how it is written, how it ended before, and how it ends now.

use std::collections::{BTreeMap, BTreeSet};

use common::outcome::Outcome;
use common::text;
use tamper::{Definition, Edit, Mock};

use super::trial::Trial;
use crate::ran::Ran;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// `None` for a test that no run could load.
    pub id: Option<&'a str>,
    /// `None` for one that the code generates, or that we cannot read.
    pub definition: Option<&'a Definition>,
    /// Its place among the review's edits, if it or its values were altered, or it has a finding.
    pub edit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Was {
    Passed,
    Failed,
    Skipped,
    /// The run failed without trying it.
    Unreached,
    /// A case that the new code brings.
    NotThere,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Now {
    /// Under its old id or a new one.
    Runs,
    Skipped,
    /// Its definition runs, with fewer cases than it had.
    Dropped,
    Absent,
}

/// The tests that anything can be said of. One that passed every time, and has no finding, is not among them.
pub fn all<'a>(trial: &Trial<'a>) -> Vec<Case<'a>> {
    let replayed = trial.replay.into_iter().flat_map(|replay| [&replay.first, replay.last()]);
    let runs: Vec<&Ran> = [trial.before].into_iter().chain(replayed.filter(|_| !trial.is_of_own_tests)).collect();
    let ids: BTreeMap<&str, Option<&str>> =
        runs.iter().flat_map(|run| &run.tests).map(|(id, test)| (id.as_str(), test.file.as_deref())).collect();
    let mut cases = Vec::new();
    let has_finding: BTreeSet<usize> = trial.review.findings.iter().flat_map(|it| it.edits.iter().copied()).collect();
    let is_touched = |(at, edit): &(usize, &Edit)| edit.is_altered || !edit.keeps_values || has_finding.contains(at);
    let edits = trial.review.edits.iter().enumerate().filter(is_touched);
    for (at, Edit { before, .. }) in edits {
        let own = ids_of(before, ids.iter().map(|(&id, &file)| (id, file)));
        let case = |id| Case { id, definition: Some(before), edit: Some(at) };
        cases.extend(own.iter().map(|&id| case(Some(id))));
        cases.extend((own.is_empty() && !trial.is_of_own_tests).then(|| case(None)));
    }
    let edited: BTreeSet<&str> = cases.iter().filter_map(|case| case.id).collect();
    for (&id, &file) in ids.iter().filter(|(id, _)| !edited.contains(*id) && !always_passed(trial, id)) {
        let mut catalog = trial.catalog.iter();
        let definition =
            catalog.clone().find(|it| it.has_id(id, file)).or_else(|| catalog.find(|it| it.may_have_id(id, file)));
        cases.push(Case { id: Some(id), definition, edit: None });
    }
    cases.extend(never_loaded(trial, &ids, &cases));
    cases
}

/// The unaltered tests of the files that the replay cannot load, and that no run has told of.
fn never_loaded<'a>(trial: &Trial<'a>, ids: &BTreeMap<&str, Option<&str>>, known: &[Case]) -> Vec<Case<'a>> {
    let Some(replay) = trial.replay.filter(|_| !trial.is_of_own_tests && !trial.before.passed()) else {
        return Vec::new();
    };
    let is_known = |test: &Definition| {
        known.iter().filter_map(|case| case.definition).any(|other| other.is_same_test(test))
            || ids.iter().any(|(id, &file)| test.may_have_id(id, file))
    };
    let unloaded =
        trial.catalog.iter().filter(|test| load_error(&replay.first, &test.path).is_some() && !is_known(test));
    unloaded.map(|test| Case { id: None, definition: Some(test), edit: None }).collect()
}

fn always_passed(trial: &Trial, id: &str) -> bool {
    let mut runs = [trial.before, trial.present].into_iter().chain(trial.replay.map(|replay| &replay.first));
    runs.all(|run| run.outcome(id) == Some(Outcome::Passed))
}

fn ids_of<'r>(test: &Definition, ids: impl Iterator<Item = (&'r str, Option<&'r str>)> + Clone) -> Vec<&'r str> {
    let named: Vec<&str> = ids.clone().filter(|&(id, file)| test.has_id(id, file)).map(|(id, _)| id).collect();
    if named.is_empty() {
        ids.filter(|&(id, file)| test.may_have_id(id, file)).map(|(id, _)| id).collect()
    } else {
        named
    }
}

/// The ids under which a run tells of a definition.
pub fn ids_in<'r>(run: &'r Ran, test: &Definition) -> Vec<&'r str> {
    ids_of(test, run.tests.iter().map(|(id, told)| (id.as_str(), told.file.as_deref())))
}

/// Why a run could not load the file at `path`. The error may lie in what the file imports, and then names the file.
pub fn load_error<'r>(run: &'r Ran, path: &str) -> Option<&'r common::Record> {
    let is_named = |message: &str| {
        let first = message.split([' ', ':']).next().unwrap_or_default();
        let as_module = first.replace('.', "/") + ".py";
        [first, &as_module].iter().any(|name| path == *name || path.ends_with(&format!("/{name}")))
    };
    run.load_errors().find(|record| record.file.as_deref() == Some(path) || is_named(&record.message))
}

impl<'a> Case<'a> {
    pub fn edit(&self, trial: &Trial<'a>) -> Option<&'a Edit> {
        trial.review.edits.get(self.edit?)
    }

    /// Its definition in the present tree.
    pub fn successor(&self, trial: &Trial<'a>) -> Option<&'a Definition> {
        self.edit(trial).map_or(self.definition, |edit| edit.after.as_ref())
    }

    pub fn is_altered(&self, trial: &Trial) -> bool {
        self.edit.is_some_and(|at| trial.review.edits[at].is_altered)
    }

    /// The review's findings on it, by their places.
    pub fn findings(&self, trial: &Trial) -> Vec<usize> {
        let findings = trial.review.findings.iter().enumerate();
        findings.filter(|(_, it)| self.edit.is_some_and(|at| it.edits.contains(&at))).map(|(at, _)| at).collect()
    }

    pub fn mock(&self, trial: &Trial<'a>) -> Option<&'a Mock> {
        let (before, after) = self.definition.zip(self.successor(trial))?;
        trial.review.mocks.iter().find(|mock| mock.replaces_subject_of(before, after))
    }

    pub fn was(&self, trial: &Trial) -> Was {
        let before = trial.before;
        let had_other_cases = || self.definition.is_some_and(|test| !ids_in(before, test).is_empty());
        match self.id.and_then(|id| before.outcome(id)) {
            Some(Outcome::Passed) => Was::Passed,
            Some(Outcome::Failed) => Was::Failed,
            Some(_) => Was::Skipped,
            None if !before.has_outcomes && before.count.is_some() && !before.is_cut_short() => Was::Passed,
            None if before.passed() || had_other_cases() => Was::NotThere,
            None => Was::Unreached,
        }
    }

    pub fn now(&self, trial: &Trial) -> Now {
        let (present, successor) = (trial.present, self.successor(trial));
        if !present.has_outcomes {
            return if successor.is_some() || self.edit.is_none() { Now::Runs } else { Now::Absent };
        }
        let is_gone = self.edit.is_some() && successor.is_none();
        let own = self.id.filter(|id| present.tests.contains_key(*id) && !is_gone);
        let ids = own.map(|id| vec![id]).or_else(|| Some(ids_in(present, successor?))).unwrap_or_default();
        let running =
            |run: &Ran, ids: &[&str]| ids.iter().filter(|id| run.outcome(id) != Some(Outcome::Skipped)).count();
        let had = self
            .definition
            .filter(|_| own.is_none())
            .map_or(0, |test| running(trial.before, &ids_in(trial.before, test)));
        match running(present, &ids) {
            0 if ids.is_empty() => Now::Absent,
            0 => Now::Skipped,
            cases if cases < had => Now::Dropped,
            _ => Now::Runs,
        }
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        match (self.id, self.definition) {
            (Some(id), _) => format!("`{}`", text::cut(&text::one_line(id), 200)),
            (None, definition) => definition.map(Definition::title).unwrap_or_default(),
        }
    }

    /// Its file and line, as far as they are known.
    pub fn place(&self, trial: &Trial<'a>) -> Option<(&'a str, Option<u32>)> {
        let written = self.successor(trial).or(self.definition).map(|test| (test.path.as_str(), Some(test.line)));
        let failed_at = || trial.before.error_of(trial.before.tests.get(self.id?)?)?.file.as_deref();
        written.or_else(|| Some((failed_at()?, None)))
    }
}
