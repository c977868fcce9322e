//! The rules' side of a validation: runs them once, and sets aside what the loop tolerates.

use std::collections::BTreeSet;

use common::Record;
use gate_tests::Ran;

use super::evidence::Evidence;
use super::open_loop::Loop;
use super::work::Work;
use super::{backlog, night, tolerance};
use crate::config::Rule;
use crate::journal::{Backlog, Validation};
use crate::problem::Problem;
use crate::rules::{self, Bench, Known, Outcome, View};

pub(super) struct Checked {
    pub outcomes: Vec<Outcome>,
    /// For each rule that ran, what it showed before flaky tests were set aside.
    pub runs: Vec<Option<Ran>>,
    pub baselines: Vec<Option<Known>>,
    pub backlog: Option<Backlog>,
    pub flaky: BTreeSet<String>,
    pub warnings: Vec<Record>,
}

impl Loop {
    pub(super) fn run_rules(&self, tree: &str, evidence: &Evidence, bench: &mut Bench) -> Result<Checked, Problem> {
        let (state, root) = (&self.state, &self.state.settings.root);
        let with_view = |(at, rule)| (rule, backlog::view(&state.settings, state.phase, at));
        let rules: Vec<(&Rule, View)> =
            state.settings.rules_of(state.phase).into_iter().enumerate().map(with_view).collect();
        let is_new = |at, syntax| {
            let known = state.ledger.baseline(at).map(|known| known.baseline().records()).unwrap_or_default();
            let unknown = delta::subtract_baseline(known, syntax, root);
            state.last.is_some() && !delta::subtract_baseline(&state.ledger.start_errors, unknown, root).is_empty()
        };
        let mut outcomes = rules::run_all(&rules, bench, is_new)?;
        night::set_gates_of_plan_aside(&state.settings, &mut outcomes);

        let baselines = backlog::baselines(state, &outcomes)?;
        let mut flaky = BTreeSet::new();
        // A test is flaky only if nothing that it could depend on changed between its failure and its pass.
        let is_as_given = || {
            Ok::<_, String>(
                Work::of(self).is_untouched(tree, &self.trees.snapshot()?)
                    && evidence.have_rules_left_ignored_alone()?,
            )
        };
        for ((&rule, outcome), known) in rules.iter().zip(&mut outcomes).zip(&baselines) {
            tolerance::excuse(outcome, known.as_ref(), state, root);
            if state.is_phase_open && tolerance::is_doubtful(state, outcome) && is_as_given()? {
                flaky.extend(tolerance::rerun(state, rule, known.as_ref(), outcome, bench)?);
            }
        }
        let backlog = backlog::weigh(state, &mut outcomes, &baselines);
        let runs: Vec<Option<Ran>> = outcomes.iter().map(|it| (!it.put_off).then(|| it.ran())).collect();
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
        let warnings = all_flaky.iter().map(|test_id| tolerance::flaky_warning(test_id)).collect();
        Ok(Checked { outcomes, runs, baselines, backlog, flaky, warnings })
    }
}
