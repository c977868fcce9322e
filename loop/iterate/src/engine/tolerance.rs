//! What a loop does not hold against the agent: a project with no tests yet, the baseline, and flaky tests.

use std::collections::BTreeSet;
use std::path::Path;

use common::{Record, Severity, code};

use crate::config::Rule;
use crate::journal::Validation;
use crate::problem::Problem;
use crate::remarks::{BASELINE_HIDES, FLAKY};
use crate::rules::{self, Bench, Outcome};
use crate::state::State;

/// More new failures than this are the agent's doing, and not worth a second run.
const MOST_RERUN: usize = 3;
/// Signs of a command that has several steps, or runs tests.
const MAY_RUN_TESTS: [&str; 10] = ["&&", "test", "make", "npm", "yarn", "composer", "just", "tox", ".sh", "unit"];

/// `NO_TESTS` becomes an ordinary error, and the rule's share of the baseline is taken out.
pub fn excuse(outcome: &mut Outcome, baseline: &[Record], root: &Path) {
    for record in outcome.records.iter_mut().filter(|record| record.has_code(code::NO_TESTS)) {
        record.severity = Severity::Error;
    }
    if !baseline.is_empty() {
        let errors = outcome.errors().count();
        outcome.records = delta::subtract_baseline(baseline, std::mem::take(&mut outcome.records), root);
        outcome.tolerated = errors - outcome.errors().count();
    }
}

/// The errors of a rule that a baseline may hold. The other kinds of rule state the task, which is never tolerated.
pub fn baseline_of(rule: &Rule, outcome: &Outcome) -> Vec<Record> {
    let says_what_is_wrong = |record: &&Record| {
        record.severity != Severity::FatalTool
            && !record.has_code(code::NO_TESTS)
            && !record.has_code(code::CHECK_FAILED)
    };
    outcome.errors().filter(says_what_is_wrong).filter(|_| rule.command().is_some()).cloned().collect()
}

pub fn baseline_warning(rule: &Rule, outcome: &Outcome, baseline: &[Record]) -> Option<Record> {
    let command = &rule.command().filter(|_| outcome.tolerated > 0)?.command;
    let ran_none = outcome.tests.is_none_or(|tests| tests.ran == 0);
    let hides = baseline.iter().any(Record::is_masking)
        || (ran_none && MAY_RUN_TESTS.iter().any(|sign| command.contains(sign)));
    let message = format!(
        "`{command}` fails on baselined errors before all its tests run, so it cannot see them fail; give the tests a gate of their own"
    );
    hides.then(|| Record::new(Severity::Warning, BASELINE_HIDES, message))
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
    rule: &Rule,
    baseline: &[Record],
    outcome: &mut Outcome,
    bench: &mut Bench,
) -> Result<BTreeSet<String>, Problem> {
    let mut again = rules::run_again(rule, bench)?;
    excuse(&mut again, baseline, bench.root);
    let first = outcome.ran(baseline);
    let flipped = gate_tests::flipped(&first, &again.ran(baseline));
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
