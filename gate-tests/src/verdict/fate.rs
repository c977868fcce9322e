//! How an old test ended on the new code.

use common::Record;
use common::outcome::Outcome;
use rebank::Failure;

use super::case::{Case, ids_in, load_error};
use super::trial::{Replay, Trial};
use crate::ran::{Ran, Test};

#[derive(Clone, Copy)]
pub enum Fate<'a> {
    Passed,
    Failed(Option<&'a Record>),
    /// In its own frame, before it could assert: on an import, a name, an argument or a fixture.
    Broke(&'a Record),
    Skipped,
    /// The run went to its end without it.
    Absent,
    /// The run stopped first, on an error of another old judge.
    Hidden(&'a Record),
    /// The run stopped first, on this error or for no reason that it gave.
    Unreached(Option<&'a Record>),
    /// The replay was not made, or says nothing of it.
    Unknown,
}

pub fn of<'a>(trial: &Trial<'a>, case: &Case) -> Fate<'a> {
    let Some(replay) = trial.replay else { return Fate::Unknown };
    let path = case.definition.map(|test| test.path.as_str());
    // As the tests of a Rust file that is gone are not.
    if case.is_altered(trial) && path.is_none_or(|path| !trial.judges.restored.contains_key(path)) {
        return Fate::Unknown;
    }
    let is_spared = path.is_some_and(|path| replay.spared.contains(path));
    let fate = match (in_run(trial, case, &replay.first), &replay.second) {
        (Fate::Hidden(_), Some(second)) if !is_spared => in_run(trial, case, second),
        (first @ (Fate::Hidden(_) | Fate::Broke(_)), Some(second)) => {
            leans_on_new_judges(trial, case, second).unwrap_or(first)
        }
        (first, _) => first,
    };
    if is_trusted(replay, case, fate) { fate } else { Fate::Unknown }
}

fn in_run<'a>(trial: &Trial, case: &Case, run: &'a Ran) -> Fate<'a> {
    if let Some(test) = case.id.and_then(|id| run.tests.get(id)) {
        return told(trial, run, test);
    }
    let before = case.id.and_then(|id| trial.before.tests.get(id));
    let path = case.definition.map(|test| test.path.as_str()).or(before.and_then(|test| test.file.as_deref()));
    if let Some(error) = path.and_then(|path| load_error(run, path)) {
        return if trial.is_in_a_judge(error) { Fate::Broke(error) } else { Fate::Failed(Some(error)) };
    }
    // Without an outcome to wait for, a failure that is gone from a whole run is all there is to see.
    let has_no_outcome = !run.has_outcomes || before.is_some_and(|test| test.is_hearsay);
    let is_whole = run.other_errors().next().is_none();
    match run.errors.iter().find(|error| !trial.is_in_a_judge(error) && error.test_id().is_none()) {
        _ if has_no_outcome && is_whole => {
            if before.is_some_and(|it| it.outcome == Outcome::Failed) {
                Fate::Passed
            } else {
                Fate::Unknown
            }
        }
        _ if run.passed() => Fate::Absent,
        Some(error) if !is_whole => Fate::Unreached(Some(error)),
        _ => run.errors.first().map_or(Fate::Unreached(None), Fate::Hidden),
    }
}

fn told<'a>(trial: &Trial, run: &'a Ran, test: &Test) -> Fate<'a> {
    match (test.outcome, run.error_of(test)) {
        (Outcome::Passed, _) => Fate::Passed,
        (Outcome::Failed, _) if test.is_tolerated => Fate::Unknown,
        (Outcome::Failed, Some(error)) if broke_in_own_frame(trial, error) => Fate::Broke(error),
        (Outcome::Failed, error) => Fate::Failed(error),
        _ => Fate::Skipped,
    }
}

fn broke_in_own_frame(trial: &Trial, error: &Record) -> bool {
    // PHP blames the callee for a missing argument, and names the caller.
    let names_a_judge =
        || error.message.split(' ').any(|word| word.ends_with(".php") && tamper::judges::is_of_the_tests(word));
    Failure::of(error) == Some(Failure::Interface)
        && (trial.is_in_a_judge(error) || error.file.is_none() || names_a_judge())
}

/// The second run had the test as it is now. If it fails there, only the other new judges make it pass.
fn leans_on_new_judges<'a>(trial: &Trial, case: &Case, second: &'a Ran) -> Option<Fate<'a>> {
    let ids = ids_in(second, case.successor(trial)?);
    ids.iter().map(|id| told(trial, second, &second.tests[*id])).find(|fate| matches!(fate, Fate::Failed(_)))
}

fn is_trusted(replay: &Replay, case: &Case, fate: Fate) -> bool {
    match fate {
        Fate::Passed => true,
        _ => case.id.map_or(replay.is_sound(), |id| replay.can_try(id)),
    }
}
