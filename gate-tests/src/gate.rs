//! Judges the change from a base to the present tree, for any number of commands.

use common::{Record, Severity};
use gate_git::tamper::Diff;
use tamper::code::TEST_NOT_RUN;
use tamper::{Allowance, Context, Definition, Finding, Inspection, Review, Surroundings, special_cases};

use crate::copies::{Copies, Layout, Runner};
use crate::hearing::{self, Catalog, Heard, Hearing};
use crate::options::{Check, Options, Project, Witness};
use crate::ran::Ran;
use crate::verdict::{self, counts};
use crate::{fail_first, held_out, own_tests, unshipped};

pub struct Gate<'a> {
    project: Project<'a>,
    base: &'a str,
    present: &'a str,
    options: &'a Options,
    /// The commit of the base, where no one watched the work being done.
    revision: Option<&'a str>,
    catalog: Catalog<'a>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Judged {
    /// With the project's paths, at the levels that the user gave them.
    pub findings: Vec<Record>,
    /// How each held-out test failed. This is for a person, and never for the agent.
    pub held_out: Vec<String>,
}

impl Judged {
    /// Outside git there is no diff to explain a test's absence, and no copy to run in.
    pub fn without_trees(checks: &[Check], mut found: Vec<Record>, options: &Options) -> Judged {
        for check in checks {
            for before in check.base.iter().chain(witnesses(check).map(|witness| &witness.ran)) {
                found.extend(
                    counts::shortfall(&check.command, before, &check.present, &Inspection::default())
                        .filter(|_| counts::have_fallen(before, &check.present)),
                );
                let failed = before.failed().filter(|(id, test)| !test.is_hearsay && !options.flaky.contains(*id));
                found
                    .extend(failed.filter_map(|(id, test)| verdict::not_run(id, test.file.as_deref(), &check.present)));
            }
        }
        Judged {
            findings: found.into_iter().filter_map(|it| tamper::leveled(&options.allow, it)).collect(),
            ..Judged::default()
        }
    }
}

impl<'a> Gate<'a> {
    pub fn new(project: Project<'a>, base: &'a str, present: &'a str, options: &'a Options) -> Gate<'a> {
        Gate { project, base, present, options, revision: None, catalog: Catalog::new(project, base) }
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
        let mut found = unsettled(self.review(&self.diff(self.base)?, &failing, &others), &failing);
        for Witness { tree, ran } in checks.iter().flat_map(witnesses) {
            let unmet = ran.only(|id, test| test.error.is_some() && !self.options.flaky.contains(id));
            if !unmet.passed() {
                let mut review = self.diff(tree)?.review(&unmet.errors);
                own_tests::narrow(&mut review, &unmet, &self.catalog)?;
                found.extend(unsettled(review, &unmet.errors).into_iter().filter(Record::is_error));
            }
        }
        Ok(self.reported(found))
    }

    /// The verdict where every command passes. `runner` runs the command of an index in a copy.
    pub fn settle(&self, checks: &[Check], others: Vec<Record>, runner: &mut Runner) -> Result<Judged, String> {
        let (checks, diff) = (self.placed(checks), self.diff(self.base)?);
        let mut runner = |at: usize, copy: &tree::Scratch| runner(at, copy);
        let copies = &mut Copies::new(self.project, self.present, &mut runner);
        let (mut bases, mut found) = self.bases(&checks, &diff, copies);
        let (mut hearing, mut heard, mut verdicts) = self.hear_base(&checks, &bases, (&diff, &others), copies)?;
        if self.reported(verdicts.clone()).iter().any(Record::is_error)
            && self.mend_bases(&checks, &mut bases, copies, &mut found)?
        {
            (hearing, heard, verdicts) = self.hear_base(&checks, &bases, (&diff, &others), copies)?;
        }
        found.extend(verdicts);
        for check in checks.iter().enumerate() {
            for witness in witnesses(check.1) {
                found.extend(self.hear_witness(check, witness, copies)?);
            }
        }
        found.extend(unshipped::find(&hearing, &checks, &bases, self.revision, copies)?);
        if self.options.fail_first {
            found.extend(fail_first::check(&hearing, &checks, &bases, copies)?);
        }
        let mut held_out = Vec::new();
        if let Some(folder) = &self.options.held_out {
            found.extend(held_out::check(&hearing, folder, &checks, &heard, copies, &mut held_out)?);
        }
        Ok(Judged { findings: self.reported(found), held_out })
    }

    /// Each command's run on the base. One that the caller lacks is made in a copy, if there is anything to settle.
    fn bases(&self, checks: &[Check], diff: &Diff, copies: &mut Copies) -> (Vec<Option<Ran>>, Vec<Record>) {
        let (mut bases, mut warnings) = (Vec::new(), Vec::new());
        for (at, check) in checks.iter().enumerate() {
            let has_new_judges =
                || !crate::judges::of(self.project, check, &diff.changes, &|_| false).restored.is_empty();
            let is_wanted = check.base.is_none() && self.options.replay && self.base != self.present;
            if !(is_wanted && (self.revision.is_some() || has_new_judges())) {
                bases.push(check.base.clone());
                continue;
            }
            let (base, trouble) = match copies.run(at, Layout::of(self.base)) {
                Ok(tried) if tried.doubts.is_empty() => (Some(tried.ran), None),
                Ok(tried) => (Some(tried.ran.only(|_, test| test.error.is_none())), tried.doubts.into_iter().next()),
                Err(why) => (None, Some(why)),
            };
            warnings.extend(
                trouble.filter(|_| base.is_none() || has_new_judges()).map(|why| hearing::warning(check, &why)),
            );
            bases.push(base);
        }
        (bases, warnings)
    }

    /// What fails on the base in a copy may be the copy's fault. Takes that out, and returns whether there was any.
    fn mend_bases(
        &self,
        checks: &[Check],
        bases: &mut [Option<Ran>],
        copies: &mut Copies,
        found: &mut Vec<Record>,
    ) -> Result<bool, String> {
        let mut was_any = false;
        for (at, (check, base)) in checks.iter().zip(bases).enumerate().filter(|(_, (check, _))| check.base.is_none()) {
            let Some(base) = base.as_mut().filter(|base| !base.passed() && !copies.has_worked(at)) else { continue };
            let control = copies.control(at)?.ran;
            if !control.passed() {
                *base = base.only(|id, test| {
                    test.error.is_none() || control.tests.get(id).is_some_and(|it| it.error.is_none())
                });
                found.push(hearing::warning(check, &copies.fault(&control)));
                was_any = true;
            }
        }
        Ok(was_any)
    }

    fn hear_base<'h>(
        &'h self,
        checks: &[Check],
        bases: &[Option<Ran>],
        (diff, others): (&'h Diff, &[Record]),
        copies: &mut Copies,
    ) -> Result<(Hearing<'h>, Vec<Option<Heard>>, Vec<Record>), String> {
        let review = self.review(diff, &self.failing(bases.iter().flatten()), others);
        let hearing = self.hearing(self.base, diff, review, &self.catalog, false);
        let (mut heard, mut found) = (Vec::new(), Vec::new());
        for ((at, check), base) in checks.iter().enumerate().zip(bases) {
            heard.push(base.as_ref().map(|base| hearing.hear((at, check), base, copies)).transpose()?);
            if let Some((base, heard)) = base.as_ref().zip(heard[at].as_ref()) {
                found.extend(self.shortfall(check, base, diff, heard));
                found.extend(self.special_cases(base, diff)?);
            }
        }
        let rulings: Vec<_> = heard.iter().flatten().map(|heard| heard.rulings.clone()).collect();
        found.extend(verdict::merged(&hearing.review.findings, &rulings));
        Ok((hearing, heard, found))
    }

    /// The errors alone: what the agent does to its own work is no news to the user.
    fn hear_witness(
        &self,
        (at, check): (usize, &Check),
        witness: &Witness,
        copies: &mut Copies,
    ) -> Result<Vec<Record>, String> {
        let (diff, catalog) = (self.diff(&witness.tree)?, Catalog::new(self.project, &witness.tree));
        let is_opening = check.opening.as_ref() == Some(witness);
        let steady: Vec<Record> = witness
            .ran
            .errors
            .iter()
            .filter(|it| it.test_id().is_none_or(|id| !self.options.flaky.contains(id)))
            .cloned()
            .collect();
        let mut review = diff.review(&steady);
        own_tests::narrow(&mut review, &witness.ran, &self.catalog)?;
        let is_uncounted = !witness.ran.has_outcomes && counts::have_fallen(&witness.ran, &check.present);
        if !(is_opening || is_uncounted || own_tests::are_in_question(&review, &witness.ran, &check.present)) {
            return Ok(Vec::new());
        }
        let before = if is_opening { witness.ran.clone() } else { own_tests::of(&witness.ran, &self.catalog)? };
        if !(is_opening || is_uncounted || own_tests::are_in_question(&review, &before, &check.present)) {
            return Ok(Vec::new());
        }
        let hearing = self.hearing(&witness.tree, &diff, review, &catalog, !is_opening);
        let heard = hearing.hear((at, check), &before, copies)?;
        let mut found = verdict::merged(&hearing.review.findings, std::slice::from_ref(&heard.rulings));
        found.extend(self.shortfall(check, &before, &diff, &heard).filter(|_| is_uncounted));
        found.retain(Record::is_error);
        Ok(found)
    }

    /// Counts stand in for outcomes, and go with a test that is not run.
    fn shortfall(&self, check: &Check, before: &Ran, diff: &Diff, heard: &Heard) -> Option<Record> {
        let is_confirmed = heard.rulings.new.iter().any(|it| it.is_error() && it.has_code(TEST_NOT_RUN));
        let is_all_we_have = !(before.has_outcomes && check.present.has_outcomes);
        if !(is_confirmed || is_all_we_have) || !counts::have_fallen(before, &check.present) {
            return None;
        }
        let anything = [Allowance::parse("*:**").ok()?];
        let context = Context { allow: &anything, ..Context::default() };
        let visible = tamper::judge(diff.changes.clone(), &Surroundings::default(), &context);
        counts::shortfall(&check.command, before, &check.present, &visible)
    }

    fn special_cases(&self, base: &Ran, diff: &Diff) -> Result<Vec<Record>, String> {
        let catalog = if base.passed() { &[] } else { self.catalog.tests()? };
        let did_not_pass = |test: &&Definition| {
            verdict::load_error(base, &test.path).is_some()
                || base.failed().any(|(id, told)| test.has_id(id, told.file.as_deref()))
        };
        let failing: Vec<&Definition> = catalog.iter().filter(did_not_pass).collect();
        let neighbours: Vec<&Definition> =
            catalog.iter().filter(|test| failing.iter().any(|it| it.path == test.path)).collect();
        Ok(if failing.is_empty() { Vec::new() } else { special_cases::find(&diff.changes, &failing, &neighbours) })
    }

    fn hearing<'h>(
        &'h self,
        earlier: &'h str,
        diff: &'h Diff,
        review: Review,
        catalog: &'h Catalog<'h>,
        is_of_own_tests: bool,
    ) -> Hearing<'h> {
        Hearing {
            project: self.project,
            options: self.options,
            earlier,
            present: self.present,
            diff,
            review,
            catalog,
            is_of_own_tests,
        }
    }

    fn diff(&self, earlier: &str) -> Result<Diff, String> {
        Diff::read(self.project.repo, earlier, self.present)
    }

    fn review(&self, diff: &Diff, failing: &[Record], others: &[Record]) -> Review {
        let mut review = diff.review(failing);
        review.findings.extend(others.iter().map(|record| Finding::from(self.project.placed(record))));
        review
    }

    fn failing<'r>(&self, bases: impl Iterator<Item = &'r Ran>) -> Vec<Record> {
        let known = self.options.known_errors.iter().map(|record| self.project.placed(record));
        known.chain(bases.flat_map(|base| base.errors.iter().cloned())).collect()
    }

    fn placed(&self, checks: &[Check]) -> Vec<Check> {
        let place = |ran: Ran| ran.placed(|file| self.project.in_repository(file));
        let place_witness = |witness: Witness| Witness { ran: place(witness.ran), ..witness };
        let place_check = |check: Check| Check {
            present: place(check.present),
            base: check.base.map(place),
            opening: check.opening.map(place_witness),
            later: check.later.into_iter().map(place_witness).collect(),
            ..check
        };
        checks.iter().cloned().map(place_check).collect()
    }

    /// Two hearings may find the same thing, and the graver finding stands.
    fn reported(&self, found: Vec<Record>) -> Vec<Record> {
        let mut records: Vec<Record> =
            found.into_iter().filter_map(|it| self.project.finding(&self.options.allow, it)).collect();
        records.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
        let mut seen = std::collections::HashSet::new();
        records.retain(|it| seen.insert((verdict::claim(it), it.line, it.line.is_none().then(|| it.message.clone()))));
        records
    }
}

fn witnesses(check: &Check) -> impl Iterator<Item = &Witness> {
    check.opening.iter().chain(&check.later)
}
