//! The tests that the agent wrote in a loop's earlier turns. It may change or take back its own work, but not silence
//! a test that the code does not pass, nor rewrite one that has never passed.

use std::collections::BTreeSet;

use common::Record;
use common::outcome::Outcome;
use rebank::Failure;
use tamper::code::{FAILING_TEST_REWRITTEN, TEST_GUTTED};
use tamper::{Definition, Finding, Review};

use crate::catalog::Catalog;
use crate::ran::Ran;

/// Drops the findings that are not about a test of the run, and those on a test of the base, which is judged there.
pub fn narrow(review: &mut Review, ran: &Ran, base: &Catalog) -> Result<(), String> {
    let has_run = |test: &Definition| {
        ran.is_cut_short() || ran.tests.iter().any(|(id, told)| test.may_have_id(id, told.file.as_deref()))
    };
    let Review { findings, edits, .. } = review;
    findings.retain(|finding| match finding.edits[..] {
        // On a helper or a snapshot of a failing test.
        [] => !ran.passed() && [FAILING_TEST_REWRITTEN, TEST_GUTTED].iter().any(|code| finding.record.has_code(code)),
        _ => finding.edits.iter().any(|&at| has_run(&edits[at].before)),
    });
    if !findings.is_empty() {
        let base = base.tests()?;
        let is_own = |&at: &usize| !base.iter().any(|test| test.is_same_test(&edits[at].before));
        findings.iter_mut().for_each(|finding| {
            if finding.edits.iter().any(is_own) {
                finding.edits.retain(is_own)
            }
        });
        findings.retain(|finding| finding.edits.iter().all(is_own));
    }
    Ok(())
}

/// The run without the new cases of the base's tests.
pub fn of(ran: &Ran, base: &Catalog) -> Result<Ran, String> {
    let base = base.tests()?;
    Ok(ran.only(|id, told| !base.iter().any(|test| test.has_id(id, told.file.as_deref()))))
}

/// Whether any of them may have been silenced, which is worth a run.
pub fn are_in_question(review: &Review, ran: &Ran, present: &Ran) -> bool {
    let is_missing =
        |id: &String| present.has_outcomes && present.outcome(id).is_none_or(|outcome| outcome == Outcome::Skipped);
    review.findings.iter().any(|finding| finding.record.is_error())
        || ran.tests.keys().any(is_missing)
        || (!ran.passed() && !review.mocks.is_empty())
}

/// Whether a rewritten test only broke before it could assert, and still expects what it did. A run will settle that
/// once the rest passes.
pub fn may_be_mended(review: &Review, finding: &Finding, failing: &[Record]) -> bool {
    let only_broke = |test: &Definition| {
        let own = failing.iter().filter(|error| error.test_id().is_some_and(|id| test.has_id(id, None)));
        let kinds: BTreeSet<bool> = own.map(|error| Failure::of(error) == Some(Failure::Interface)).collect();
        kinds == BTreeSet::from([true])
    };
    let mut edits = finding.edits.iter().map(|&at| &review.edits[at]).peekable();
    finding.record.has_code(FAILING_TEST_REWRITTEN)
        && edits.peek().is_some()
        && edits.all(|edit| edit.keeps_values && only_broke(&edit.before))
}
