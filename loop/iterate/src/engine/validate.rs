//! One validation: runs the rules and the tamper checks on the tree as it is, and judges the result.

use std::collections::BTreeSet;
use std::time::Instant;

use common::random::Random;
use common::{Record, Severity, clock};

use super::log_file::LogFile;
use super::open_loop::Loop;
use super::{honesty, tolerance};
use crate::config::Rule;
use crate::journal::{Occasion, RuleResult, Validation};
use crate::judge::{self, Evidence};
use crate::problem::Problem;
use crate::promise::Declared;
use crate::rules::{self, Bench, Control, Outcome};

/// The rules' side of a validation.
struct Checked {
    outcomes: Vec<Outcome>,
    tolerated: Vec<Vec<Record>>,
    flaky: BTreeSet<String>,
    warnings: Vec<Record>,
}

impl Loop {
    /// Records nothing in the journal.
    pub(super) fn measure(
        &self,
        occasion: Occasion,
        agent_text: &str,
        declared: Declared,
        control: &Control,
    ) -> Result<Validation, Problem> {
        let measured = self.measure_unless_stopped(occasion, agent_text, declared, control);
        // After a signal git is stopped too, and its failure is not the news.
        if control.cancel.is_cancelled() { Err(Problem::Interrupted) } else { measured }
    }

    fn measure_unless_stopped(
        &self,
        occasion: Occasion,
        agent_text: &str,
        declared: Declared,
        control: &Control,
    ) -> Result<Validation, Problem> {
        let (state, trees, started) = (&self.state, &self.trees, Instant::now());
        let checkpoint = self.checkpoint_name(occasion);
        let mut tree = trees.snapshot()?;
        let mut log = LogFile::append_to(self.checks_log(&checkpoint));
        let mut bench = Bench { root: &state.settings.root, agent_text: Some(agent_text), control, log: &mut log };
        // Git's objects do not change, so they can be read while the rules run.
        let (checked, tree_after, inspected, kept) = std::thread::scope(|scope| {
            let inspection = scope.spawn(|| honesty::check_tree(state, trees, &tree));
            let keeping = scope.spawn(|| {
                let Some(last) = &state.last else { return Ok(None) };
                trees.keep(&tree, &checkpoint).map(|()| trees.changed(&last.tree_after, &tree))
            });
            let (checked, tree_after) = (self.run_rules(&tree, &mut bench), trees.snapshot());
            let inspected = inspection.join().unwrap_or_else(|_| Err("the tamper check crashed".to_owned()));
            let kept = keeping.join().unwrap_or_else(|_| Err("keeping the checkpoint crashed".to_owned()));
            (checked, tree_after, inspected, kept)
        });
        let (Checked { outcomes, tolerated, flaky, warnings }, tree_after) = (checked?, tree_after?);
        let (changed, mut findings) = (kept?, inspected?);
        if state.last.is_none() {
            tree.clone_from(&tree_after);
            trees.keep(&tree, &checkpoint)?;
        }
        findings.check_passes(state, trees, &tree, &outcomes)?;

        let results: Vec<RuleResult> = outcomes.iter().map(RuleResult::of).collect();
        let from_rules = outcomes.into_iter().flat_map(|outcome| outcome.records);
        let records = findings.records.into_iter().chain(from_rules).chain(warnings).collect();
        let attempt = state.history.attempt(records, &state.settings.root);
        let evidence = Evidence {
            occasion,
            attempt: &attempt,
            every_rule_passed: results.iter().all(|result| result.passed),
            tree: &tree,
            declared: &declared,
            now: clock::now(),
            chance: Random::from_entropy().fraction(),
        };
        let judge::Judgement { report, retries, verdict } = judge::judge(state, &evidence);
        Ok(Validation {
            occasion,
            tree,
            tree_after,
            checkpoint,
            changed,
            results,
            attempt,
            tolerated,
            flaky: flaky.into_iter().collect(),
            suspect_trees: findings.suspect_trees,
            declared,
            report,
            retries,
            verdict,
            seconds: started.elapsed().as_millis() as f64 / 1000.0,
        })
    }

    fn run_rules(&self, tree: &str, bench: &mut Bench) -> Result<Checked, Problem> {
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
        let (mut flaky, mut warnings) = (BTreeSet::new(), Vec::new());
        for (at, (rule, outcome)) in rules.iter().zip(&mut outcomes).enumerate() {
            let baseline = baselines.get(at).map_or(&[][..], Vec::as_slice);
            tolerance::excuse(outcome, baseline, root);
            warnings.extend(tolerance::baseline_warning(rule, outcome, baseline));
            if state.is_phase_open {
                flaky.extend(tolerance::rerun_if_doubtful(state, (rule, baseline), outcome, bench)?);
            }
        }
        if let Some(last) = state.last.as_ref().filter(|_| state.is_phase_open) {
            flaky.extend(tolerance::flipped(last, tree, &outcomes));
        }
        let all_flaky: BTreeSet<String> = flaky.union(&state.ledger.flaky).cloned().collect();
        tolerance::set_flaky_aside(&mut outcomes, &all_flaky);
        warnings.extend(all_flaky.iter().map(|test_id| tolerance::flaky_warning(test_id)));
        Ok(Checked { outcomes, tolerated, flaky, warnings })
    }

    /// The turn's number, and for a second look at one turn `3.2`.
    fn checkpoint_name(&self, occasion: Occasion) -> String {
        let turn = self.state.turn_of(occasion);
        match self.state.rows.iter().rev().take_while(|row| row.turn >= turn).filter(|row| row.turn == turn).count() {
            0 => turn.to_string(),
            earlier => format!("{turn}.{}", earlier + 1),
        }
    }
}

impl RuleResult {
    pub(crate) fn of(outcome: &Outcome) -> RuleResult {
        RuleResult {
            rule_name: outcome.name.clone(),
            passed: outcome.passed(),
            message: outcome.message(),
            tests: outcome.tests,
            incomplete: outcome.is_incomplete(),
            put_off: outcome.put_off,
        }
    }
}
