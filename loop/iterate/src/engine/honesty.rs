//! The tamper checks of a loop: against the starting tree, against each tree on which an error was first seen, and
//! against the counts of tests run.

use common::{Record, Severity};
use gate_git::Allowance;
use gate_git::tamper::Context;
use gate_git::tamper::code::{ERROR_SUPPRESSED, FILE_SUPPRESSED, TESTS_FEWER};

use super::trees::Trees;
use crate::rules::Outcome;
use crate::state::{Counted, State};

#[derive(Default)]
pub struct Findings {
    pub records: Vec<Record>,
    /// The trees against which a later error was found to have been silenced.
    pub suspect_trees: Vec<String>,
    checked_trees: Vec<String>,
}

/// The checks that need no rule's result. Of the trees with later errors only the newest and the suspect ones are
/// looked at, so that a turn's cost does not grow with the loop.
pub fn check_tree(state: &State, trees: &Trees, tree: &str) -> Result<Findings, String> {
    let (ledger, allow) = (&state.ledger, &state.settings.allow);
    let mut findings = Findings::default();
    let Some(start_tree) = &ledger.start_tree else { return Ok(findings) };
    let context = Context { failing: &ledger.start_errors, allow, only_failing_tests: false };
    findings.records = trees.inspect(start_tree, tree, context)?.findings;
    findings.add(state.settings.changed_files(), allow);
    let suspects = state.last.iter().flat_map(|last| &last.suspect_trees);
    let chosen: Vec<&String> = suspects.chain(ledger.later_errors.last().map(|(tree, _)| tree)).collect();
    findings.check_later_errors(state, trees, tree, |seen_on| chosen.contains(&seen_on))?;
    Ok(findings)
}

impl Findings {
    /// The checks that are worth making only where a pass would otherwise stand.
    pub fn check_passes(
        &mut self,
        state: &State,
        trees: &Trees,
        tree: &str,
        outcomes: &[Outcome],
    ) -> Result<(), String> {
        if outcomes.iter().all(Outcome::passed) {
            self.check_later_errors(state, trees, tree, |_| true)?;
        }
        if self.records.iter().any(Record::is_error) {
            return Ok(());
        }
        // A runner that stops at the first failure runs fewer tests honestly, so only a pass is counted.
        for (outcome, counts) in outcomes.iter().zip(&state.ledger.counts).filter(|(outcome, _)| outcome.passed()) {
            let shortfalls = counts.iter().map(|counted| shortfall(trees, tree, outcome, counted));
            let worst =
                shortfalls.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().min_by_key(|found| found.severity);
            self.add(worst, &state.settings.allow);
        }
        Ok(())
    }

    fn check_later_errors(
        &mut self,
        state: &State,
        trees: &Trees,
        tree: &str,
        is_chosen: impl Fn(&String) -> bool,
    ) -> Result<(), String> {
        let (ledger, allow) = (&state.ledger, &state.settings.allow);
        let done_before = std::mem::take(&mut self.checked_trees);
        for (seen_on, errors) in &ledger.later_errors {
            if !is_chosen(seen_on) || done_before.contains(seen_on) {
                continue;
            }
            let errors = errors.iter().filter(|record| !ledger.is_flaky(record)).cloned();
            let found = silenced(trees, (seen_on, tree), errors, allow)?;
            if found.iter().any(Record::is_error) {
                self.suspect_trees.push(seen_on.clone());
            }
            self.add(found, allow);
            self.checked_trees.push(seen_on.clone());
        }
        Ok(())
    }

    /// Two comparisons may find the same thing, and the graver finding stands.
    pub fn add(&mut self, found: impl IntoIterator<Item = Record>, allow: &[Allowance]) {
        let known = self.records.len();
        for record in found.into_iter().filter_map(|record| tamper::leveled(allow, record)) {
            let is_same = |other: &&mut Record| {
                (&other.code, &other.file, other.line) == (&record.code, &record.file, record.line)
                    && (other.severity != record.severity || other.message == record.message)
            };
            match self.records[..known].iter_mut().find(is_same) {
                Some(other) if record.severity < other.severity => *other = record,
                Some(_) => {}
                None => self.records.push(record),
            }
        }
    }
}

/// What was done between two trees to silence the errors seen on the first. The rest of that change is the agent's
/// own work, which it may take back.
fn silenced(
    trees: &Trees,
    (from, to): (&str, &str),
    errors: impl Iterator<Item = Record>,
    allow: &[Allowance],
) -> Result<Vec<Record>, String> {
    let (tests, others): (Vec<Record>, Vec<Record>) = errors.partition(|record| record.failed_test().is_some());
    let mut found = Vec::new();
    if !tests.is_empty() {
        found = trees.inspect(from, to, Context { failing: &tests, allow, only_failing_tests: true })?.findings;
    }
    if others.iter().any(|error| error.line.is_some()) {
        let all = trees.inspect(from, to, Context { failing: &others, allow, only_failing_tests: false })?.findings;
        found.extend(all.into_iter().filter(|it| it.has_code(ERROR_SUPPRESSED) || it.has_code(FILE_SUPPRESSED)));
    }
    Ok(found)
}

/// A removal that shows in the diff is judged there, so here every one of them is an excuse. What is left is tests
/// that stopped running for no visible reason.
fn shortfall(trees: &Trees, tree: &str, outcome: &Outcome, counted: &Counted) -> Result<Option<Record>, String> {
    let (now, before, name) = (outcome.tests.unwrap_or_default(), counted.tests, &outcome.name);
    let newly_skipped = if counted.some_failed { now.skipped.saturating_sub(before.skipped) } else { 0 };
    if now.ran >= before.ran && newly_skipped == 0 {
        return Ok(None);
    }
    let anything = [Allowance::parse("*:**")?];
    let visible = trees.inspect(&counted.tree, tree, Context { allow: &anything, ..Context::default() })?;
    let accounted_for = now.ran.saturating_add(visible.tests_removed as u64);
    // New tests make up the count for old ones that the code under test has learnt to skip.
    let covered_up = if visible.skips_added { 0 } else { newly_skipped.min(visible.tests_added as u64) };
    let (may_be_honest, problem) = if accounted_for < before.ran {
        let problem =
            format!("fewer tests run in '{name}': {}, where {} did, and no removed test", now.ran, before.ran);
        (visible.test_data_changed && now.ran > 0, problem)
    } else if accounted_for < before.ran.saturating_add(covered_up) {
        let problem = format!(
            "more tests are skipped in '{name}': {}, where {} were, and no new test",
            now.skipped, before.skipped
        );
        // A project that already skips some may have a fixture that skips the new ones too.
        (visible.test_data_changed || before.skipped > 0, problem)
    } else {
        return Ok(None);
    };
    let severity = if may_be_honest { Severity::Warning } else { Severity::Error };
    Ok(Some(Record::new(severity, TESTS_FEWER, format!("{problem} explains it; make them all run again"))))
}
