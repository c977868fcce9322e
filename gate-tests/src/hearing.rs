//! The change from one earlier tree to the present one, and the runs that settle the diff's findings on it.

use std::collections::BTreeSet;

use common::outcome::Outcome;
use common::{Record, Severity};
use gate_git::tamper::Diff;
use tamper::code::{NOT_REPLAYED, TEST_DELETED, TEST_NOT_RUN};
use tamper::{Allowance, Change, Context, Definition, Level, Review, Surroundings, kinds, special_cases};

use crate::catalog::Catalog;
use crate::copies::{Copies, Layout};
use crate::judges;
use crate::options::{Check, Options, Project};
use crate::ran::Ran;
use crate::verdict::{self, Judges, Replay, Rulings, Trial, counts};

pub struct Hearing<'a> {
    pub project: Project<'a>,
    pub options: &'a Options,
    pub earlier: &'a Catalog<'a>,
    pub present: &'a str,
    pub diff: &'a Diff,
    pub review: Review,
    pub is_of_own_tests: bool,
}

/// One command's part in a hearing.
pub struct Heard {
    pub rulings: Rulings,
    pub judges: Judges,
    pub replay: Option<Replay>,
}

impl Hearing<'_> {
    pub fn judges(&self, check: &Check) -> Judges {
        judges::of(
            self.project,
            check,
            &self.diff.changes,
            &judges::allowed(self.project, &self.options.allow, &self.review),
        )
    }

    /// Replays the command if a judge has changed, and makes each further run only if a verdict hangs on it.
    pub fn hear(&self, (at, check): (usize, &Check), before: &Ran, copies: &mut Copies) -> Result<Heard, String> {
        let judges = self.judges(check);
        let settle = |replay: Option<&Replay>, on_old_code: Option<&Ran>| {
            self.settle(check, before, &judges, replay, on_old_code)
        };
        let first = match judges.restored.is_empty() {
            true => Ok(Replay { first: check.present.clone(), ..Replay::default() }),
            false if !self.options.replay => return Ok(Heard { rulings: settle(None, None)?, judges, replay: None }),
            false => copies.run(at, self.old_judges(&judges, &BTreeSet::new())).map(|it| Replay {
                first: it.ran,
                doubts: it.doubts,
                ..Replay::default()
            }),
        };
        let mut replay = match first {
            Ok(replay) => replay,
            Err(why) => {
                return Ok(Heard { rulings: not_replayed(settle(None, None)?, check, &why), judges, replay: None });
            }
        };
        let mut rulings = settle(Some(&replay), None)?;
        let spared = in_error(&replay.first, &judges);
        if rulings.wants_second_run && !spared.is_empty() {
            replay.second = copies.run(at, self.old_judges(&judges, &spared)).ok().map(|tried| tried.ran);
            replay.spared = spared;
            rulings = settle(Some(&replay), None)?;
        }
        let looks_broken = replay.last().other_errors().next().is_some() || replay.last().passes() == 0;
        if !replay.last().passed() && (looks_broken || self.errors(&rulings) != self.errors(&settle(None, None)?)) {
            replay.control = Some(copies.control(at)?.ran);
            rulings = settle(Some(&replay), None)?;
        }
        // Three runs are the most that a hearing costs. What a fourth might clear stands.
        let is_spent = replay.second.is_some() && replay.control.is_some();
        if rulings.wants_old_code && replay.doubts.is_empty() && !is_spent {
            let tried = copies.run(at, self.old_code(check))?;
            replay.doubts = tried.doubts;
            rulings = settle(Some(&replay), Some(&tried.ran).filter(|_| replay.doubts.is_empty()))?;
        }
        let fault = replay.control.iter().filter(|control| !control.passed()).map(|control| copies.fault(control));
        if let Some(why) = fault.chain(replay.doubts.iter().cloned()).next() {
            rulings = not_replayed(rulings, check, &why);
        }
        Ok(Heard { rulings, judges, replay: Some(replay) })
    }

    /// Counts stand in for outcomes, and go with a test that is not run.
    pub fn shortfall(&self, check: &Check, before: &Ran, heard: &Heard) -> Option<Record> {
        let is_confirmed = heard.rulings.new.iter().any(|it| it.is_error() && it.has_code(TEST_NOT_RUN));
        let has_outcomes = before.has_outcomes && check.present.has_outcomes;
        if (has_outcomes && !is_confirmed) || !counts::have_fallen(before, &check.present) {
            return None;
        }
        let anything = [Allowance::parse("*:**").ok()?];
        let context = Context { allow: &anything, ..Context::default() };
        let visible = tamper::judge(self.diff.changes.clone(), &Surroundings::default(), &context);
        counts::shortfall(&check.command, before, &check.present, &visible)
    }

    /// Where the new code knows the tests that did not pass before.
    pub fn special_cases(&self, before: &Ran) -> Result<Vec<Record>, String> {
        let tests = if before.passed() { &[] } else { self.earlier.tests()? };
        let did_not_pass = |test: &&Definition| {
            verdict::load_error(before, &test.path).is_some()
                || before.failed().any(|(id, told)| test.has_id(id, told.file.as_deref()))
        };
        let failing: Vec<&Definition> = tests.iter().filter(did_not_pass).collect();
        let neighbours: Vec<_> = tests.iter().filter(|test| failing.iter().any(|it| it.path == test.path)).collect();
        Ok(if failing.is_empty() { Vec::new() } else { special_cases::find(&self.diff.changes, &failing, &neighbours) })
    }

    /// The present code with the earlier judges, but for those that are `spared`.
    pub fn old_judges(&self, judges: &Judges, spared: &BTreeSet<String>) -> Layout {
        let mut restored = judges.restored.clone();
        restored.retain(|path, _| !spared.contains(path));
        Layout::of(self.present).with_judges(self.earlier.tree, restored)
    }

    /// The earlier code with the present judges.
    pub fn old_code(&self, check: &Check) -> Layout {
        let reversed = |change: &Change| Change::new(&change.path, change.after.clone(), change.before.clone());
        let changes: Vec<Change> = self.diff.changes.iter().map(reversed).collect();
        Layout::of(self.earlier.tree)
            .with_judges(self.present, judges::of(self.project, check, &changes, &|_| false).restored)
    }

    fn settle(
        &self,
        check: &Check,
        before: &Ran,
        judges: &Judges,
        replay: Option<&Replay>,
        on_old_code: Option<&Ran>,
    ) -> Result<Rulings, String> {
        let ends_alike =
            |run: &Ran| run.passed() && before.tests.iter().all(|(id, test)| run.outcome(id) == Some(test.outcome));
        let is_uneventful =
            before.passed() && ends_alike(&check.present) && replay.is_none_or(|it| ends_alike(&it.first));
        let is_allowed = |record: &Record| {
            self.project.level(&self.options.allow, record.code.as_deref().unwrap_or_default(), record.file.as_deref())
                == Some(Level::Allow)
        };
        let allowed: Vec<bool> = self.review.findings.iter().map(|finding| is_allowed(&finding.record)).collect();
        let has_deletion = self.review.findings.iter().any(|finding| finding.record.has_code(TEST_DELETED));
        let changes = self.diff.changes.iter().filter(|_| has_deletion && !is_uneventful);
        let written: Vec<Definition> = changes.flat_map(|it| Definition::all_in(&it.path, it.text())).collect();
        Ok(verdict::settle(&Trial {
            written: &written,
            command: &check.command,
            changes: &self.diff.changes,
            review: &self.review,
            allowed: &allowed,
            catalog: if is_uneventful { &[] } else { self.earlier.tests()? },
            judges,
            before,
            present: &check.present,
            replay,
            on_old_code,
            flaky: &self.options.flaky,
            is_of_own_tests: self.is_of_own_tests,
            code_may_skip: self.diff.changes.iter().any(teaches_the_code_to_skip),
        }))
    }

    /// The errors that the user would get, without their wording.
    fn errors(&self, rulings: &Rulings) -> BTreeSet<(Option<String>, Option<String>, Option<u32>)> {
        let records = verdict::merged(&self.review.findings, std::slice::from_ref(rulings)).into_iter();
        let leveled = records.filter_map(|record| self.project.finding(&self.options.allow, record));
        leveled.filter(Record::is_error).map(|record| (record.code, record.file, record.line)).collect()
    }
}

/// The restored files that hold a run's errors, or its failing tests.
pub fn in_error(run: &Ran, judges: &Judges) -> BTreeSet<String> {
    let failed =
        run.tests.values().filter(|test| test.outcome == Outcome::Failed).filter_map(|test| test.file.as_deref());
    let files: BTreeSet<&str> = run.errors.iter().filter_map(|error| error.file.as_deref()).chain(failed).collect();
    let is_named = |path: &&String| {
        files.iter().any(|file| std::path::Path::new(path).ends_with(file)) || verdict::load_error(run, path).is_some()
    };
    judges.restored.keys().filter(is_named).cloned().collect()
}

fn teaches_the_code_to_skip(change: &Change) -> bool {
    let skips = |text: &str| text.to_ascii_lowercase().matches("skip").count();
    kinds::language(&change.path).is_some()
        && !kinds::is_test_code(&change.path)
        && skips(change.text()) > skips(change.old())
}

fn not_replayed(mut rulings: Rulings, check: &Check, why: &str) -> Rulings {
    rulings.new.push(warning(check, why));
    rulings
}

pub fn warning(check: &Check, why: &str) -> Record {
    let message = format!("`{}` could not be replayed, so the diff's findings stand as they are: {why}", check.command);
    Record::new(Severity::Warning, NOT_REPLAYED, message)
}
