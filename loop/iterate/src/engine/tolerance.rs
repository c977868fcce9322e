//! What a loop does not hold against the agent: a project with no tests yet, the baseline, and flaky tests.

use std::collections::BTreeSet;
use std::path::Path;

use common::{Record, Severity, code};

use crate::config::Rule;
use crate::journal::Validation;
use crate::problem::Problem;
use crate::remarks::FLAKY;
use crate::rules::{self, Bench, Known, Outcome, View};
use crate::state::State;

/// More new failures than this are the agent's doing, and not worth a second run.
const MOST_RERUN: usize = 3;

/// `NO_TESTS` becomes an ordinary error, and the rule's baseline is taken out.
pub fn excuse(outcome: &mut Outcome, known: Option<&Known>, state: &State, root: &Path) {
    for record in outcome.records.iter_mut().filter(|record| record.has_code(code::NO_TESTS)) {
        record.severity = Severity::Error;
    }
    if let Some(known) = known {
        known.excuse(outcome, root, &state.settings.allow, state.last.is_none());
    }
}

/// Whether nothing fails a rule but a few tests that passed last time, or are known to be flaky.
pub fn is_doubtful(state: &State, outcome: &Outcome) -> bool {
    let Some(last) = state.last.as_ref().filter(|last| is_whole(last)) else { return false };
    let (failed, failed_before) = (failed_tests(&outcome.records), failed_tests(last.records()));
    let is_surprise = |id: &String| state.ledger.flaky.contains(id) || !failed_before.contains(id);
    let only_tests_failed = outcome.errors().all(|record| record.failed_test().is_some());
    only_tests_failed && (1..=MOST_RERUN).contains(&failed.len()) && failed.iter().all(is_surprise)
}

/// Runs a rule again. If every test that failed then passes, that run stands, and they are returned.
pub fn rerun(
    state: &State,
    (rule, view): (&Rule, View),
    known: Option<&Known>,
    outcome: &mut Outcome,
    bench: &mut Bench,
) -> Result<BTreeSet<String>, Problem> {
    let mut again = rules::run_again(rule, view, bench)?;
    excuse(&mut again, known, state, bench.root);
    let first = outcome.ran();
    let flipped = gate_tests::flipped(&first, &again.ran());
    if !again.passed() || flipped.len() < first.failures() {
        return Ok(BTreeSet::new());
    }
    *outcome = again;
    Ok(flipped)
}

/// Beside other errors, a flaky test's failure is noise that would look like progress or regress. Alone, it stands.
pub fn set_flaky_aside(outcomes: &mut [Outcome], flaky: &BTreeSet<String>) {
    let is_flaky = |record: &Record| record.failed_test().is_some_and(|(id, _)| flaky.contains(id));
    if outcomes.iter().flat_map(Outcome::errors).any(|record| !is_flaky(record)) {
        let records = outcomes.iter_mut().flat_map(|outcome| &mut outcome.records);
        records.filter(|record| is_flaky(record)).for_each(|record| record.severity = Severity::Warning);
    }
}

pub fn flaky_warning(test_id: &str) -> Record {
    Record::new(Severity::Warning, FLAKY, format!("{test_id} is flaky: it has both failed and passed on the same tree"))
}

fn is_whole(validation: &Validation) -> bool {
    !validation.results.iter().any(|result| result.incomplete)
}

fn failed_tests<'a>(records: impl IntoIterator<Item = &'a Record>) -> BTreeSet<String> {
    records.into_iter().filter_map(|record| Some(record.failed_test()?.0.to_owned())).collect()
}
