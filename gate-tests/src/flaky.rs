//! Tests that both fail and pass. It is for the caller to know that nothing changed between the two runs.

use std::collections::BTreeSet;

use common::outcome::Outcome;

use crate::ran::Ran;

/// The tests that failed in one run and passed in the other. One that was skipped or never reached has not passed.
pub fn flipped(one: &Ran, other: &Ran) -> BTreeSet<String> {
    let passed_in = |id: &str, run: &Ran, failed_in: &Ran| match run.has_outcomes {
        true => run.outcome(id) == Some(Outcome::Passed),
        // As many tests ran, and it was not among those that failed.
        false => run.outcome(id).is_none() && run.count == failed_in.count && !run.is_cut_short(),
    };
    let mended = |(before, after): (&Ran, &Ran)| {
        before
            .failed()
            .map(|(id, _)| id)
            .filter(|id| passed_in(id, after, before))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    [(one, other), (other, one)].into_iter().flat_map(mended).collect()
}
