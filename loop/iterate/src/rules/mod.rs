//! Runs a loop's rules once, and turns each one's result into records.

mod bench;
mod command;
mod coverage;
mod files;
mod pattern;

use common::outcome::TestOutcome;
use common::{Record, Severity, text};
use gate_tests::Ran;
use rebank_core::{Stamp, TestCount};

use crate::config::{Check, Rule};
use crate::problem::Problem;
pub use bench::{Bench, Control};

/// One rule's result.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub name: String,
    pub records: Vec<Record>,
    pub tests: Option<TestCount>,
    /// `None` if no runner told its tests' outcomes.
    pub outcomes: Option<Vec<TestOutcome>>,
    /// It did not run, because an earlier rule found a new syntax error. It has not passed.
    pub put_off: bool,
    /// How many of its errors the baseline holds. They are not among `records`.
    pub tolerated: usize,
}

impl Outcome {
    pub fn errors(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.is_error())
    }

    pub fn passed(&self) -> bool {
        !self.put_off && self.errors().next().is_none()
    }

    /// `baseline` is the rule's share of the errors that are tolerated.
    pub fn ran(&self, baseline: &[Record]) -> Ran {
        Ran::new(&self.records, self.outcomes.as_deref(), self.tests, baseline)
    }

    /// Whether what it did not report may be hidden, and not absent.
    pub fn is_incomplete(&self) -> bool {
        self.put_off || self.errors().any(|record| record.is_masking() || record.severity == Severity::FatalTool)
    }

    /// One line on how it went.
    pub fn message(&self) -> String {
        let tests = self.tests.map(|TestCount { ran, skipped }| format!("{ran} ran, {skipped} skipped"));
        let tolerated = (self.tolerated > 0).then(|| format!("{} tolerated by the baseline", self.tolerated));
        let notes: String = tests.into_iter().chain(tolerated).map(|note| format!(" ({note})")).collect();
        match self.errors().min_by_key(|record| record.severity) {
            _ if self.put_off => "not run: it waits for the syntax error to be fixed".to_owned(),
            None => format!("passed{notes}"),
            Some(first) => format!("{}{notes}: {}", text::plural(self.errors().count(), "error"), describe(first)),
        }
    }
}

/// A record on one short line.
pub fn describe(record: &Record) -> String {
    record.on_one_line(300)
}

/// Runs the rules in order. `is_new_syntax_error` says whether a rule's records make the later commands wait.
pub fn run_all(
    rules: &[&Rule],
    bench: &mut Bench,
    is_new_syntax_error: impl Fn(&[Record]) -> bool,
) -> Result<Vec<Outcome>, Problem> {
    // A report must come from this run's commands, so coverage is read after them wherever it is listed.
    let report_of = |rule: &Rule| match &rule.check {
        Check::Coverage(check) => Stamp::of(&bench.root.join(&check.report_path)),
        _ => None,
    };
    let reports_before: Vec<Option<Stamp>> = rules.iter().map(|rule| report_of(rule)).collect();
    let mut order: Vec<usize> = (0..rules.len()).collect();
    order.sort_by_key(|&at| reports_before[at].is_some());
    let has_commands = rules.iter().any(|rule| rule.command().is_some());
    let mut outcomes = vec![Outcome::default(); rules.len()];
    let mut waiting = false;
    for at in order {
        let rule = rules[at];
        outcomes[at] = if waiting && (rule.command().is_some() || reports_before[at].is_some()) {
            Outcome { name: rule.name.clone(), put_off: true, ..Outcome::default() }
        } else {
            run_one(rule, bench, reports_before[at].filter(|_| has_commands))?
        };
        waiting = waiting || is_new_syntax_error(&outcomes[at].records);
    }
    Ok(outcomes)
}

/// Runs a command rule a second time.
pub fn run_again(rule: &Rule, bench: &mut Bench) -> Result<Outcome, Problem> {
    run_one(rule, bench, None)
}

fn run_one(rule: &Rule, bench: &mut Bench, stale_report: Option<Stamp>) -> Result<Outcome, Problem> {
    if let Some(on_rule) = bench.control.on_rule {
        on_rule(&rule.name);
    }
    let command::Found { records, tests, outcomes } = match &rule.check {
        Check::Command(check) => command::through_rebank(check, bench),
        Check::Custom(check) => command::printing_records(check, bench).into(),
        Check::ContentPattern(check) => pattern::check(check, bench).into(),
        Check::Coverage(check) => coverage::check(check, bench.root, stale_report).into(),
        Check::FileExistence(check) => files::check(check, bench.root).into(),
    };
    if bench.control.cancel.is_cancelled() {
        return Err(Problem::Interrupted);
    }
    Ok(Outcome { name: rule.name.clone(), records, tests, outcomes, ..Outcome::default() })
}
