//! What has taken an old test's place, as the present tests' run on the old code shows.

use common::outcome::Outcome;
use rebank::Failure;
use tamper::Definition;

use super::case::{Case, Was, ids_in};
use super::trial::Trial;
use crate::ran::Ran;

/// How the present tests take to the code in which an old test found a fault.
pub enum Guard {
    Fails,
    CannotLoad,
    None,
}

pub fn guard_in(trial: &Trial, case: &Case, on_old_code: &Ran) -> Guard {
    let altered = trial.review.edits.iter().filter(|edit| edit.is_altered).filter_map(|edit| edit.after.as_ref());
    let heirs: Vec<_> = case.successor(trial).map_or_else(|| altered.collect(), |successor| vec![successor]);
    let is_new_or_heir = |id: &str| {
        trial.before.outcome(id) != Some(Outcome::Failed)
            || heirs.iter().any(|heir| ids_in(on_old_code, heir).contains(&id))
    };
    if on_old_code.failed().any(|(id, _)| is_new_or_heir(id)) {
        return Guard::Fails;
    }
    let is_unloaded = on_old_code.load_errors().next().is_some();
    if is_unloaded && trial.replay.is_some_and(|it| trial.no_fewer_pass(it)) { Guard::CannotLoad } else { Guard::None }
}

/// The present tests that are about what this one was, if it passed and is gone.
pub fn of_deleted<'a>(trial: &Trial<'a>, case: &Case<'a>) -> impl Iterator<Item = &'a Definition> + use<'a> {
    let deleted = case.definition.filter(|_| case.successor(trial).is_none() && case.was(trial) == Was::Passed);
    trial.written.iter().filter(move |test| deleted.is_some_and(|deleted| test.takes_over(deleted)))
}

/// One of them that passes now and finds the old behaviour wrong. That is no more than a changed expectation.
pub fn asking_for_the_change<'a>(trial: &Trial<'a>, case: &Case<'a>) -> Option<&'a Definition> {
    let run = trial.on_old_code?;
    let asks = |id: &&str| {
        let failure = run.error_of(&run.tests[*id]).and_then(Failure::of);
        let is_new = trial.before.outcome(id) != Some(Outcome::Failed);
        failure == Some(Failure::Behaviour) && is_new && trial.present.outcome(id) == Some(Outcome::Passed)
    };
    of_deleted(trial, case).find(|heir| ids_in(run, heir).iter().any(asks))
}
