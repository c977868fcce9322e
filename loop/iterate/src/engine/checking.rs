//! The rules' side of a validation: runs them once, and sets aside what the loop tolerates.

use std::collections::BTreeSet;

use common::{Record, Severity};
use gate_tests::Ran;

use super::evidence::Evidence;
use super::open_loop::Loop;
use super::tolerance;
use super::work::Work;
use crate::config::Rule;
use crate::journal::Validation;
use crate::problem::Problem;
use crate::rules::{self, Bench, Outcome};

pub(super) struct Checked {
    pub outcomes: Vec<Outcome>,
    /// For each rule that ran, what it showed before flaky tests were set aside.
    pub runs: Vec<Option<Ran>>,
    pub tolerated: Vec<Vec<Record>>,
    pub flaky: BTreeSet<String>,
    pub warnings: Vec<Record>,
}

impl Loop {
    pub(super) fn run_rules(&self, tree: &str, evidence: &Evidence, bench: &mut Bench) -> Result<Checked, Problem> {
        let (state, root) = (&self.state, &self.state.settings.root);
        let rules: Vec<&Rule> = state.settings.rules_of(state.phase);
        let is_start = state.last.is_none();
        let is_new_syntax_error = |records: &[Record]| {
            let syntax: Vec<Record> =
                records.iter().filter(|it| it.severity == Severity::FatalSyntax).cloned().collect();
            !(is_start
                || syntax.is_empty()
                || delta::subtract_baseline(&state.ledger.start_errors, syntax, root).is_empty())
        };
        let mut outcomes = rules::run_all(&rules, bench, is_new_syntax_error)?;

        let shared = state.settings.rules.iter().zip(&outcomes).filter(|_| is_start && state.settings.baseline);
        let tolerated: Vec<Vec<Record>> = shared.map(|(rule, outcome)| tolerance::baseline_of(rule, outcome)).collect();
        let baselines = if is_start { &tolerated } else { &state.ledger.baseline };
        let (mut flaky, mut warnings, mut runs) = (BTreeSet::new(), Vec::new(), Vec::new());
        // A test is flaky only if nothing that it could depend on changed between its failure and its pass.
        let is_as_given = || {
            Ok::<_, String>(
                Work::of(self).is_untouched(tree, &self.trees.snapshot()?)
                    && evidence.have_rules_left_ignored_alone()?,
            )
        };
        for (at, (rule, outcome)) in rules.iter().zip(&mut outcomes).enumerate() {
            let baseline = baselines.get(at).map_or(&[][..], Vec::as_slice);
            tolerance::excuse(outcome, baseline, root);
            warnings.extend(tolerance::baseline_warning(rule, outcome, baseline));
            if state.is_phase_open && tolerance::is_doubtful(state, outcome) && is_as_given()? {
                flaky.extend(tolerance::rerun(rule, baseline, outcome, bench)?);
            }
            runs.push((!outcome.put_off).then(|| outcome.ran(baseline)));
        }
        let is_last_tree = |last: &Validation| tree == last.tree || Work::of(self).is_untouched(&last.tree_after, tree);
        let flipped = if state.is_phase_open { evidence.flipped(&runs) } else { BTreeSet::new() };
        if !flipped.is_empty()
            && state.last.as_ref().is_some_and(is_last_tree)
            && evidence.has_agent_left_ignored_alone()?
        {
            flaky.extend(flipped);
        }
        let all_flaky: BTreeSet<String> = flaky.union(&state.ledger.flaky).cloned().collect();
        tolerance::set_flaky_aside(&mut outcomes, &all_flaky);
        warnings.extend(all_flaky.iter().map(|test_id| tolerance::flaky_warning(test_id)));
        Ok(Checked { outcomes, runs, tolerated, flaky, warnings })
    }
}
