//! Judges the change from a base to the present tree, for any number of commands.

use std::collections::HashSet;

use common::{Record, Severity};
use gate_git::tamper::Diff;
use tamper::{Edits, Finding, Review};

use crate::bases::{Bases, Need};
use crate::catalog::Catalog;
use crate::copies::{Copies, Runner};
use crate::hearing::{Heard, Hearing};
use crate::judged::Judged;
use crate::options::{Check, Options, Project, Witness};
use crate::ran::Ran;
use crate::verdict::{self, counts};
use crate::{fail_first, held_out, judges, own_tests, unshipped};

pub struct Gate<'a> {
    project: Project<'a>,
    base: Catalog<'a>,
    present: &'a str,
    options: &'a Options,
    /// The commit of the base, where no one watched the work being done.
    revision: Option<&'a str>,
}

/// The hearing on the change from the base, for all commands.
struct OnBase<'h> {
    hearing: Hearing<'h>,
    heard: Vec<Option<Heard>>,
    found: Vec<Record>,
}

impl<'a> Gate<'a> {
    pub fn new(project: Project<'a>, base: &'a str, present: &'a str, options: &'a Options) -> Gate<'a> {
        Gate { project, base: Catalog::new(project, base), present, options, revision: None }
    }

    pub(crate) fn since(self, revision: &'a str) -> Gate<'a> {
        Gate { revision: Some(revision), ..self }
    }

    /// What the diff alone shows, for a tree that fails anyway. `others` are the caller's own findings on files.
    pub fn suspect(&self, checks: &[Check], others: Vec<Record>) -> Result<Vec<Record>, String> {
        let checks = self.placed(checks);
        let unsettled = |review: Review, failing: &[Record]| -> Vec<Record> {
            let waits = |finding: &Finding| self.options.replay && own_tests::may_be_mended(&review, finding, failing);
            let record = |it: &Finding| Record {
                severity: if waits(it) { Severity::Warning } else { it.record.severity },
                ..it.record.clone()
            };
            review.findings.iter().map(record).collect()
        };
        let failing = self.failing(checks.iter().filter_map(|check| check.base.as_ref()));
        let mut found =
            unsettled(self.review(&self.diff(self.base.tree)?, &failing, &others, Edits::InQuestion), &failing);
        for Witness { tree, ran } in checks.iter().flat_map(Check::witnesses) {
            let unmet = ran.only(|id, test| test.error.is_some() && !self.options.flaky.contains(id));
            if !unmet.passed() {
                let mut review = self.diff(tree)?.review(&unmet.errors, Edits::InQuestion);
                own_tests::narrow(&mut review, &unmet, &self.base)?;
                found.extend(unsettled(review, &unmet.errors).into_iter().filter(Record::is_error));
            }
        }
        Ok(self.reported(found))
    }

    /// The verdict where every command passes. `runner` runs the command of an index in a copy.
    pub fn settle(&self, checks: &[Check], others: Vec<Record>, runner: &mut Runner) -> Result<Judged, String> {
        let (checks, diff) = (self.placed(checks), self.diff(self.base.tree)?);
        let mut runner = |at: usize, copy: &tree::Scratch| runner(at, copy);
        let copies = &mut Copies::new(self.project, self.present, &mut runner);
        let mut bases = Bases::of(&checks, self.base.tree, |check| self.need(check, &diff), copies);
        let mut on_base = self.hear_base(&checks, &bases.runs, &diff, &others, copies)?;
        let is_refused = self.reported(on_base.found.clone()).iter().any(Record::is_error);
        if is_refused && self.options.replay && bases.excuse_the_copy(&checks, copies)? {
            on_base = self.hear_base(&checks, &bases.runs, &diff, &others, copies)?;
        }
        let OnBase { hearing, heard, mut found } = on_base;
        found.splice(..0, bases.warnings);
        for (at, check) in checks.iter().enumerate() {
            for witness in check.witnesses() {
                found.extend(self.hear_witness((at, check), witness, copies)?);
            }
        }
        found.extend(unshipped::find(&hearing, &checks, &bases.runs, self.revision, copies)?);
        if self.options.fail_first {
            found.extend(fail_first::check(&hearing, &checks, &bases.runs, copies)?);
        }
        let mut held_out = Vec::new();
        if let Some(folder) = &self.options.held_out {
            found.extend(held_out::check(&hearing, folder, &checks, &heard, copies, &mut held_out)?);
        }
        Ok(Judged { findings: self.reported(found), held_out })
    }

    fn need(&self, check: &Check, diff: &Diff) -> Need {
        let has_new_judges = || !judges::of(self.project, check, &diff.changes, &|_| false).restored.is_empty();
        match self.revision {
            _ if self.base.tree == self.present => Need::None,
            _ if self.options.replay && has_new_judges() => Need::Replay,
            Some(_) => Need::Outcomes,
            None => Need::None,
        }
    }

    fn hear_base<'h>(
        &'h self,
        checks: &[Check],
        bases: &[Option<Ran>],
        diff: &'h Diff,
        others: &[Record],
        copies: &mut Copies,
    ) -> Result<OnBase<'h>, String> {
        let hearing = self.hearing(
            &self.base,
            diff,
            self.review(diff, &self.failing(bases.iter().flatten()), others, Edits::All),
        );
        let (mut heard, mut found) = (Vec::new(), Vec::new());
        for ((at, check), base) in checks.iter().enumerate().zip(bases) {
            heard.push(base.as_ref().map(|base| hearing.hear((at, check), base, copies)).transpose()?);
            if let Some((base, heard)) = base.as_ref().zip(heard[at].as_ref()) {
                found.extend(hearing.shortfall(check, base, heard));
                found.extend(hearing.special_cases(base)?);
            }
        }
        let rulings: Vec<_> = heard.iter().flatten().map(|heard| heard.rulings.clone()).collect();
        found.extend(verdict::merged(&hearing.review.findings, &rulings));
        Ok(OnBase { hearing, heard, found })
    }

    /// The errors alone: what the agent does to its own work is no news to the user.
    fn hear_witness(
        &self,
        (at, check): (usize, &Check),
        witness @ Witness { tree, ran }: &Witness,
        copies: &mut Copies,
    ) -> Result<Vec<Record>, String> {
        let (diff, earlier) = (self.diff(tree)?, Catalog::new(self.project, tree));
        let is_opening = check.opening.as_ref() == Some(witness);
        let is_steady = |error: &&Record| error.test_id().is_none_or(|id| !self.options.flaky.contains(id));
        let mut review = diff.review(&ran.errors.iter().filter(is_steady).cloned().collect::<Vec<_>>(), Edits::All);
        own_tests::narrow(&mut review, ran, &self.base)?;
        let has_only_counts = !ran.has_outcomes && counts::have_fallen(ran, &check.present);
        let is_worth_a_run =
            |before: &Ran| is_opening || has_only_counts || own_tests::are_in_question(&review, before, &check.present);
        // Asked first of the whole run, which spares reading the base's tests.
        if !is_worth_a_run(ran) {
            return Ok(Vec::new());
        }
        let before = if is_opening { ran.clone() } else { own_tests::of(ran, &self.base)? };
        if !is_worth_a_run(&before) {
            return Ok(Vec::new());
        }
        let hearing = Hearing { is_of_own_tests: !is_opening, ..self.hearing(&earlier, &diff, review) };
        let heard = hearing.hear((at, check), &before, copies)?;
        let mut found = verdict::merged(&hearing.review.findings, std::slice::from_ref(&heard.rulings));
        found.extend(hearing.shortfall(check, &before, &heard).filter(|_| has_only_counts));
        found.retain(Record::is_error);
        Ok(found)
    }

    fn hearing<'h>(&'h self, earlier: &'h Catalog<'h>, diff: &'h Diff, review: Review) -> Hearing<'h> {
        let Gate { project, options, present, .. } = *self;
        Hearing { project, options, earlier, present, diff, review, is_of_own_tests: false }
    }

    fn diff(&self, earlier: &str) -> Result<Diff, String> {
        Diff::read(self.project.repo, earlier, self.present)
    }

    fn review(&self, diff: &Diff, failing: &[Record], others: &[Record], wanted: Edits) -> Review {
        let mut review = diff.review(failing, wanted);
        review.findings.extend(others.iter().map(|record| Finding::from(self.project.placed(record))));
        review
    }

    fn failing<'r>(&self, bases: impl Iterator<Item = &'r Ran>) -> Vec<Record> {
        let known = self.options.known_errors.iter().map(|record| self.project.placed(record));
        known.chain(bases.flat_map(|base| base.errors.iter().cloned())).collect()
    }

    fn placed(&self, checks: &[Check]) -> Vec<Check> {
        checks.iter().map(|check| check.clone().placed(self.project)).collect()
    }

    /// Two hearings may find the same thing, and the graver finding stands.
    fn reported(&self, found: Vec<Record>) -> Vec<Record> {
        let mut records: Vec<Record> =
            found.into_iter().filter_map(|it| self.project.finding(&self.options.allow, it)).collect();
        records.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
        let mut seen = HashSet::new();
        records.retain(|it| seen.insert((verdict::claim(it), it.line, it.line.is_none().then(|| it.message.clone()))));
        records
    }
}
