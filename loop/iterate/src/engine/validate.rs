//! One validation: runs the rules and the tamper checks on the tree that they leave, and judges the result.

use std::collections::BTreeSet;
use std::time::Instant;

use common::random::Random;
use common::{Record, clock};

use super::checking::Checked;
use super::evidence::Evidence;
use super::honesty::Findings;
use super::log_file::LogFile;
use super::open_loop::Loop;
use super::settling::Settling;
use super::work::Work;
use crate::journal::{Backlog, Occasion, RuleResult, Validation};
use crate::judge;
use crate::problem::Problem;
use crate::promise::Declared;
use crate::rules::{Bench, Control, Known, Outcome};

pub(super) struct Measured {
    pub validation: Validation,
    /// The files that are the rules' output or our own.
    pub not_work: BTreeSet<String>,
    pub baselines: Vec<Option<Known>>,
    pub backlog: Option<Backlog>,
}

/// One run of the rules, with the tree before it and after it.
struct Run {
    checked: Checked,
    /// What the diff alone shows.
    suspected: Vec<Record>,
    given: String,
    left: String,
}

impl Loop {
    /// Records nothing in the journal.
    pub(super) fn measure(
        &self,
        occasion: Occasion,
        agent_text: &str,
        declared: Declared,
        control: &Control,
    ) -> Result<Measured, Problem> {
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
    ) -> Result<Measured, Problem> {
        let (state, trees, started) = (&self.state, &self.trees, Instant::now());
        let checkpoint = self.checkpoint_name(occasion);
        let mut log = LogFile::append_to(self.checks_log(&checkpoint));
        let mut bench =
            Bench { root: &state.settings.root, agent_text: Some(agent_text), copy: None, control, log: &mut log };
        let failed_setup = self.set_up(&mut bench)?;
        let (found, evidence) = (trees.snapshot()?, Evidence::of(self)?);
        let mut settling = Settling::new(&state.settings);
        let Run { checked, suspected, given, left } =
            self.run_until_settled(occasion, (&found, &checkpoint), &evidence, &mut settling, &mut bench)?;
        let Checked { outcomes, runs, baselines, backlog, flaky, warnings } = checked;
        let tree = self.keep_trees(&checkpoint, &found, given, &left)?;

        let mut work = Work::of(self);
        work.not_work.extend(settling.outputs);
        let changed = state.last.as_ref().and_then(|last| work.phrase(&last.tree_after, &found));
        let every_rule_passed = outcomes.iter().all(Outcome::passed);
        let is_settled = every_rule_passed && state.last.is_some();
        let mut findings = Findings::default();
        let mut held_out = Vec::new();
        if is_settled {
            let is_the_end = occasion != Occasion::Opening && state.phase + 1 == state.settings.phases.len();
            let judged = evidence.settle(&tree, &outcomes, is_the_end, &mut bench)?;
            (findings.records, held_out) = (judged.findings, judged.held_out);
        } else {
            findings.records = suspected;
        }
        findings.records.retain(|record| !work.is_about_own_output(record));
        self.drop_cleared_tasks(&mut findings.records)?;
        findings.records.extend(failed_setup);
        findings.records.extend(state.last.iter().flat_map(|last| work.growth(&last.tree, &tree)));
        findings.check_suppressions(state, trees, &tree, every_rule_passed)?;
        findings.add(trees.unseen(&state.settings.allow), &[]);
        findings.add(settling.findings, &state.settings.allow);
        if occasion != Occasion::Opening {
            findings.add(work.absence(&left, every_rule_passed)?, &state.settings.allow);
        }
        let is_task_open = self.judge_plan(&mut findings)?;

        if control.cancel.is_cancelled() {
            return Err(Problem::Interrupted);
        }
        let passes_anew = evidence.passes_anew(&runs);
        evidence.keep(if state.last.is_some() { &tree } else { &left }, &runs, &findings.records, is_settled)?;
        self.keep_held_out(&held_out)?;

        let results: Vec<RuleResult> = outcomes.iter().map(RuleResult::of).collect();
        let owed: Vec<Record> = outcomes.iter().flat_map(|outcome| outcome.old.owed()).cloned().collect();
        let tolerated: Vec<Vec<Record>> = outcomes.iter().map(|outcome| outcome.old.tolerated().to_vec()).collect();
        let from_rules = outcomes.into_iter().flat_map(|outcome| outcome.records);
        let records = findings.records.into_iter().chain(from_rules).chain(warnings).chain(owed).collect();
        let attempt = state.history.attempt_beside(records, tolerated.concat(), &state.settings.root);
        let evidence = judge::Evidence {
            occasion,
            attempt: &attempt,
            backlog,
            every_rule_passed,
            is_new_tree: every_rule_passed && work.is_new(&tree),
            passes_anew,
            is_task_open,
            declared: &declared,
            agent_text,
            now: clock::now(),
            chance: Random::from_entropy().fraction(),
        };
        let judge::Judgement { report, retries, verdict } = judge::judge(state, &evidence);
        let validation = Validation {
            occasion,
            tree,
            tree_after: left,
            checkpoint,
            changed,
            results,
            attempt,
            tolerated: if state.last.is_none() && backlog.is_some() { tolerated } else { Vec::new() },
            flaky: flaky.into_iter().collect(),
            suspect_trees: findings.suspect_trees,
            declared,
            report,
            retries,
            verdict,
            seconds: started.elapsed().as_millis() as f64 / 1000.0,
        };
        Ok(Measured { validation, not_work: work.not_work, baselines, backlog })
    }

    /// Returns the last run. `found` is the tree before the first, which is kept as `checkpoint`.
    fn run_until_settled(
        &self,
        occasion: Occasion,
        (found, checkpoint): (&str, &str),
        evidence: &Evidence,
        settling: &mut Settling,
        bench: &mut Bench,
    ) -> Result<Run, Problem> {
        let mut given = found.to_owned();
        loop {
            let run = self.run_once(given, settling.is_first_run().then_some(checkpoint), evidence, bench)?;
            let changed = self.trees.differing(&run.given, &run.left).ok_or_else(|| {
                "the tree changed while the rules ran, and the files that differ cannot be listed".to_owned()
            })?;
            let is_pass = occasion != Occasion::Opening && run.checked.outcomes.iter().all(Outcome::passed);
            if !settling.must_run_again(Work::of(self).without_own_output(changed), is_pass) {
                return Ok(run);
            }
            let _ = writeln!(bench.log, "The tree changed while the rules ran, so they run again.");
            given = run.left;
        }
    }

    fn run_once(
        &self,
        given: String,
        keep_as: Option<&str>,
        evidence: &Evidence,
        bench: &mut Bench,
    ) -> Result<Run, Problem> {
        let trees = &self.trees;
        // Git's objects do not change, so they can be read while the rules run.
        let (checked, left, inspected, kept) = std::thread::scope(|scope| {
            let inspection = scope.spawn(|| evidence.suspect(&given));
            let keeping = scope.spawn(|| keep_as.map_or(Ok(()), |name| trees.keep(&given, name)));
            let (checked, left) = (self.run_rules(&given, evidence, bench), trees.snapshot());
            let inspected = inspection.join().unwrap_or_else(|_| Err("the tamper check crashed".to_owned()));
            let kept = keeping.join().unwrap_or_else(|_| Err("keeping the checkpoint crashed".to_owned()));
            (checked, left, inspected, kept)
        });
        Ok(Run { checked: checked?, left: kept.and(left)?, suspected: inspected?, given })
    }

    /// Returns the tree of the checkpoint: the one that was judged, or at the start the user's own. Where the rules
    /// made the two differ, the other is kept beside it.
    fn keep_trees(&self, checkpoint: &str, found: &str, given: String, left: &str) -> Result<String, String> {
        if self.state.last.is_none() {
            if found != left {
                if self.state.rows.is_empty() {
                    self.trees.keep(found, "before-rules")?;
                }
                self.trees.keep(left, &format!("{checkpoint}.after-rules"))?;
            }
            return Ok(found.to_owned());
        }
        if found != given {
            self.trees.keep(found, &format!("{checkpoint}.before-rules"))?;
            self.trees.keep(&given, checkpoint)?;
        }
        Ok(given)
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
