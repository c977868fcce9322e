//! The loop's side of gate-tests: what each command rule has shown so far, kept beside the journal, and the calls that
//! judge a tree by it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use common::Record;
use common::state::{Format, StateFile};
use gate_tests::{Check, Gate, Judged, Memory, Options, Ran};
use serde::{Deserialize, Serialize};
use tree::Scratch;

use super::open_loop::Loop;
use super::{backlog, tolerance};
use crate::config::{CommandCheck, Rule};
use crate::rules::{self, Bench, Outcome};
use crate::state::night::Night;
use crate::state::{State, is_tampering};

const FILE_NAME: &str = "tests.json";

pub struct Evidence<'a> {
    open: &'a Loop,
    stored: Stored,
    /// When this validation began. What is written from then on is the rules' doing.
    began: SystemTime,
}

/// A stored format: a later release may add keys with defaults.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    memory: Memory,
    /// When the rules had first run, and when tests last did.
    opened: Option<SystemTime>,
    last_tested: Option<SystemTime>,
}

impl Format for Stored {
    const NAME: &'static str = "backpressure tests";
    const VERSION: u32 = 1;
}

/// A rule that judges by a command. One that is meant to fail has no tests to be held to.
struct Judging<'a> {
    /// Its place among the phase's rules.
    at: usize,
    /// What the memory knows it by.
    name: String,
    rule: &'a Rule,
    check: &'a CommandCheck,
}

impl<'a> Evidence<'a> {
    pub fn of(open: &'a Loop) -> Result<Evidence<'a>, String> {
        let (state, proof) = (&open.state, &open.state.settings.proof);
        if open.trees.project().is_none() && (proof.fail_first || proof.held_out.is_some()) {
            return Err("held-out tests and --fail-first run in a copy of the project, which needs git".to_owned());
        }
        let file = open.folder().join(FILE_NAME);
        let stored = if state.last.is_some() { StateFile::lock(&file)?.load() } else { Ok(Some(Stored::default())) };
        let damaged =
            |_| format!("cannot read {}; without it, the loop goes on with what its journal holds", file.display());
        let stored = stored.map_err(damaged)?.unwrap_or_else(|| from_the_journal(state));
        Ok(Evidence { open, stored, began: SystemTime::now() })
    }

    /// What the diff alone shows. It needs no rule's result.
    pub fn suspect(&self, tree: &str) -> Result<Vec<Record>, String> {
        let (trees, watched) = (&self.open.trees, self.open.state.settings.changed_files());
        let Some((project, start)) = trees.project().zip(self.open.state.start_tree()) else {
            return Ok(Judged::without_trees(&[], watched, &self.options(false)).findings);
        };
        let (base, options) = (trees.comparable(start)?, self.options(false));
        let found = Gate::new(project, &base, tree, &options).suspect(&self.checks(&[])?, watched)?;
        Ok(self.stored.memory.softened(found))
    }

    /// The verdict on a tree on which every rule passes. `is_the_end` says that the loop could be done with it.
    pub fn settle(
        &self,
        tree: &str,
        outcomes: &[Outcome],
        is_the_end: bool,
        bench: &mut Bench,
    ) -> Result<Judged, String> {
        let (state, trees) = (&self.open.state, &self.open.trees);
        let (checks, watched, options) =
            (self.checks(outcomes)?, state.settings.changed_files(), self.options(is_the_end));
        let Some((project, start)) = trees.project().zip(state.start_tree()) else {
            return Ok(Judged::without_trees(&checks, watched, &options));
        };
        let judging = judging(state, state.phase);
        let mut run_in = |check: usize, copy: &Scratch| {
            let Judging { at, rule, .. } = judging[check];
            let _ = writeln!(bench.log, "In a copy of the project:");
            // The agent is pointed to the log.
            let log: &mut dyn Write = if options.held_out.is_some() { &mut io::sink() } else { bench.log };
            let root = copy.place_of(bench.root);
            let mut in_copy = Bench { root: &root, copy: Some(copy), log, ..*bench };
            let interrupted = |_| Outcome { records: vec![Record::tool_error("interrupted")], ..Outcome::default() };
            let view = backlog::view(&state.settings, state.phase, at);
            let known = backlog::in_a_replay(state, at, &outcomes[at], &state.settings.root);
            let mut outcome = rules::run_again(rule, view, &mut in_copy).unwrap_or_else(interrupted);
            tolerance::excuse(&mut outcome, known.as_ref(), state, &root);
            outcome.ran()
        };
        Gate::new(project, &trees.comparable(start)?, tree, &options).settle(&checks, watched, &mut run_in)
    }

    /// The tests that ended otherwise in the last validation.
    pub fn flipped(&self, runs: &[Option<Ran>]) -> BTreeSet<String> {
        let state = &self.open.state;
        let trees = state.last.iter().flat_map(|last| [&*last.tree, &*last.tree_after]);
        let flipped_in = |Judging { at, name, .. }: Judging| {
            let last = trees.clone().find_map(|tree| self.stored.memory.last_run(&name, tree))?;
            Some(gate_tests::flipped(last, runs[at].as_ref()?))
        };
        judging(state, state.phase).into_iter().filter_map(flipped_in).flatten().collect()
    }

    pub fn passes_anew(&self, runs: &[Option<Ran>]) -> bool {
        let state = &self.open.state;
        let in_its_run =
            |it: Judging| runs[it.at].as_ref().is_some_and(|ran| self.stored.memory.passes_anew(&it.name, ran));
        judging(state, state.phase).into_iter().any(in_its_run)
    }

    /// Whether the ignored files are as the last validation left them.
    pub fn has_agent_left_ignored_alone(&self) -> Result<bool, String> {
        self.stored.last_tested.map_or(Ok(false), |since| self.is_ignored_as_it_was(since..self.began, true))
    }

    /// Whether the rules have left the ignored files as this validation found them, their builds aside.
    pub fn have_rules_left_ignored_alone(&self) -> Result<bool, String> {
        self.is_ignored_as_it_was(self.began..SystemTime::now(), false)
    }

    /// Keeps what this validation showed. `is_settled` says that its findings are gate-tests' verdict.
    pub fn keep(
        mut self,
        tree: &str,
        runs: &[Option<Ran>],
        findings: &[Record],
        is_settled: bool,
    ) -> Result<(), String> {
        let (state, was) = (&self.open.state, self.stored.clone());
        let is_honest = !findings.iter().any(is_tampering);
        for Judging { at, name, .. } in judging(state, state.phase) {
            runs[at].iter().for_each(|ran| self.stored.memory.note(&name, tree, ran, is_honest));
        }
        if is_settled {
            self.stored.memory.note_verdict(findings);
        }
        let now = SystemTime::now();
        self.stored.opened.get_or_insert(now);
        self.stored.last_tested = runs.iter().flatten().any(Ran::has_tests).then_some(now);
        if self.stored == was { Ok(()) } else { StateFile::lock(&self.file())?.save(&self.stored) }
    }

    fn is_ignored_as_it_was(&self, time: std::ops::Range<SystemTime>, with_builds: bool) -> Result<bool, String> {
        let project = self.open.trees.project();
        project.map_or(Ok(true), |project| gate_tests::has_ignored_changed(project, time, with_builds).map(|it| !it))
    }

    /// With no outcomes, a check holds only what its command showed before.
    fn checks(&self, outcomes: &[Outcome]) -> Result<Vec<Check>, String> {
        let state = &self.open.state;
        let check = |Judging { at, name, check, .. }: Judging| {
            let present = outcomes.get(at).map(Outcome::ran).unwrap_or_default();
            let check = Check::new(&check.command, check.working_directory.as_deref().unwrap_or_default(), present);
            self.stored
                .memory
                .recall(&name, state.start_tree().unwrap_or_default(), check, &|it| self.open.trees.comparable(it))
        };
        judging(state, state.phase).into_iter().map(check).collect()
    }

    fn options(&self, is_the_end: bool) -> Options {
        let (state, mut options) = (&self.open.state, Options::default());
        let proof = &state.settings.proof;
        options.allow.clone_from(&state.settings.allow);
        options.replay = proof.replay;
        let night = state.night.as_ref();
        options.fail_first = proof.fail_first && is_the_end && !night.is_some_and(Night::is_taskless);
        options.held_out = proof.held_out.clone().filter(|_| is_the_end && night.is_none_or(Night::is_at_last_task));
        options.known_errors = state.ledger.start_errors.clone();
        options.flaky.clone_from(&state.ledger.flaky);
        options.worked = self.stored.opened.map(|opened| opened..self.began);
        options
    }

    fn file(&self) -> PathBuf {
        self.open.folder().join(FILE_NAME)
    }
}

fn judging(state: &State, phase: usize) -> Vec<Judging<'_>> {
    let shared = state.settings.rules.len();
    let rules = state.settings.rules_of(phase).into_iter().enumerate();
    let judges = rules.filter_map(|(at, rule)| {
        Some((at, rule, rule.command().filter(|it| it.expected_exit_code.unwrap_or(0) == 0)?))
    });
    let name =
        |at: usize| if at < shared { format!("rule {at}") } else { format!("phase {phase}, rule {}", at - shared) };
    judges.map(|(at, rule, check)| Judging { at, name: name(at), rule, check }).collect()
}

fn baseline(state: &State, rule: usize) -> &[Record] {
    state.ledger.baseline(rule).map_or(&[], |known| known.baseline().records())
}

/// A loop of release 0.1 kept no outcomes, nor which rule gave which error. Its counts and its failures stand in.
fn from_the_journal(state: &State) -> Stored {
    let (ledger, mut memory) = (&state.ledger, Memory::default());
    for Judging { at, name, .. } in judging(state, 0) {
        let Some((result, start)) = ledger.start_results.get(at).zip(state.start_tree()) else { continue };
        let may_be_its_own = |error: &&Record| {
            !baseline(state, at).contains(error) && (result.tests.is_some() || error.test_id().is_none())
        };
        let errors: Vec<Record> =
            ledger.start_errors.iter().filter(may_be_its_own).filter(|_| !result.passed).cloned().collect();
        memory.note(&name, start, &Ran::new(&errors, None, result.tests, &[]), false);
        for (tree, errors) in ledger.later_errors.iter().filter(|_| result.tests.is_some()) {
            memory.note(&name, tree, &Ran::new(errors, None, None, &[]), false);
        }
    }
    Stored { memory, ..Stored::default() }
}
