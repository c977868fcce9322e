//! A rule's baseline: what it may excuse, and what it does to a run of the rule. `check` and the loop both ask here.

use std::path::Path;

use common::{Record, Severity, code, text};
use delta::{Baseline, HIDDEN, SavedBaseline, Sifted};
use serde::{Deserialize, Serialize};
use tamper::Allowance;

use super::outcome::{Old, Outcome};
use crate::config::Rule;

/// The journal stores this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Known {
    baseline: Baseline,
    /// The lines that read like a failure at the loop's start. `None` where there was no start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    usual: Option<Vec<u64>>,
}

impl Known {
    /// The errors of this run that a baseline may hold.
    pub fn seen_in(outcome: &Outcome, root: &Path) -> Known {
        let errors = outcome.errors().filter(|error| may_be_excused(error) && !outcome.is_a_gates(error));
        Known::of(Baseline::of(errors.cloned().collect(), root))
    }

    /// For a journal of release 0.1, which has no places.
    pub fn listed(errors: &[Record]) -> Known {
        Known::of(Baseline::without_places(errors.to_vec()))
    }

    pub fn of(baseline: Baseline) -> Known {
        Known { baseline, usual: None }
    }

    /// The file that the rule names, if it names one.
    pub fn saved_for(rule: &Rule, root: &Path) -> Result<Option<SavedBaseline>, String> {
        let read = |file: String| match root.join(&file) {
            path if path.is_file() => SavedBaseline::read(&path),
            _ => Err(format!("the baseline {file} is missing; `backpressure check --save` writes it")),
        };
        rule.baseline().map(read).transpose()
    }

    /// Takes this run's output for the usual one.
    pub fn starting_from(self, outcome: &Outcome) -> Known {
        Known { usual: Some(outcome.sight.alarms.usual()), ..self }
    }

    pub fn baseline(&self) -> &Baseline {
        &self.baseline
    }

    /// Moves the errors that the baseline holds to `outcome.old`, and adds a record for what they may hide. Where other
    /// errors fail the rule anyway that is a warning, unless `must_be_whole`.
    pub fn excuse(&self, outcome: &mut Outcome, root: &Path, allow: &[Allowance], must_be_whole: bool) -> Sifted {
        let size = self.baseline.records().iter().filter(|record| record.is_error()).count();
        if outcome.put_off {
            outcome.old = Old { left: size, ..Old::default() };
        }
        if outcome.put_off || self.baseline.records().is_empty() {
            return Sifted::default();
        }
        let hidden = self.hidden_in(outcome).and_then(|record| tamper::leveled(allow, record));
        let is_denied = hidden.as_ref().is_some_and(Record::is_error);
        let (mut records, others): (Vec<Record>, Vec<Record>) =
            outcome.records.iter().cloned().partition(|it| may_be_excused(it) && !outcome.is_a_gates(it));
        // These are never excused, and tell the baseline that what it misses may not be mended.
        records.extend(
            others.iter().filter(|it| !Baseline::can_excuse(it)).chain(hidden.iter().filter(|_| is_denied)).cloned(),
        );
        let sifted = self.baseline.sift(records, outcome.outcomes.as_deref().unwrap_or_default(), root);
        outcome.records = sifted.rest.iter().filter(|it| Baseline::can_excuse(it)).cloned().chain(others).collect();

        let is_whole = !is_denied && !outcome.is_incomplete() && outcome.errors().all(Baseline::can_excuse);
        let left = if is_whole { sifted.tolerated.len() } else { size - sifted.mended };
        let rests_on_it = !sifted.tolerated.is_empty() && (must_be_whole || outcome.passed());
        let hidden = hidden.map(|it| if rests_on_it { it } else { Record { severity: Severity::Warning, ..it } });
        let unparsed = sifted.tolerated.iter().find(|error| error.is_masking()).map(behind_a_syntax_error);
        outcome.records.extend(hidden.or(unparsed.and_then(|record| tamper::leveled(allow, record))));
        outcome.old = Old { errors: sifted.tolerated.clone(), left, mended: sifted.mended, is_owed: false };
        sifted
    }

    fn hidden_in(&self, outcome: &Outcome) -> Option<Record> {
        let (sight, usual) = (&outcome.sight, self.usual.as_ref().filter(|_| outcome.sight.may_be_unread));
        let unread = || {
            let line = text::one_line(sight.alarms.unexplained(usual?, outcome.records.iter())?);
            Some(format!("it now also prints a failure that cannot be read as an error: {line}"))
        };
        let cause = sight.cause.clone().or_else(unread)?;
        Some(Record::new(Severity::Error, HIDDEN, format!("old errors hide part of {}: {cause}", outcome.title())))
    }
}

/// What a checker or a test runner reported. A gate states the task, which is never tolerated.
fn may_be_excused(record: &Record) -> bool {
    let is_a_finding = |code: &str| tamper::is_finding(code) || [code::GATE_FAIL, code::NO_TESTS].contains(&code);
    Baseline::can_excuse(record)
        && record.severity != Severity::FatalSafety
        && !record.code.as_deref().is_some_and(is_a_finding)
}

fn behind_a_syntax_error(error: &Record) -> Record {
    let message = "an old syntax error is tolerated here, so new errors in this file may not show";
    Record { file: error.file.clone(), ..Record::new(Severity::Warning, HIDDEN, message) }
}
