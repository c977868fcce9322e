//! Runs a loop's rules once, and turns each one's result into records.

mod bench;
mod command;
mod coverage;
mod files;
mod known;
mod outcome;
mod parts;
mod pattern;

use common::{Record, Severity};
use rebank_core::Stamp;

use crate::config::{Check, Rule};
use crate::problem::Problem;
pub use bench::{Bench, Control};
pub use known::Known;
pub use outcome::{Outcome, describe};
pub use parts::View;

/// Runs the rules in order. `is_new` is given a rule's place and its syntax errors, and says whether the later commands
/// are to wait.
pub fn run_all(
    rules: &[(&Rule, View)],
    bench: &mut Bench,
    is_new: impl Fn(usize, Vec<Record>) -> bool,
) -> Result<Vec<Outcome>, Problem> {
    // A report must come from this run's commands, so coverage is read after them wherever it is listed.
    let report_of = |rule: &Rule| match &rule.check {
        Check::Coverage(check) => Stamp::of(&bench.root.join(&check.report_path)),
        _ => None,
    };
    let reports_before: Vec<Option<Stamp>> = rules.iter().map(|(rule, _)| report_of(rule)).collect();
    let mut order: Vec<usize> = (0..rules.len()).collect();
    let is_coverage = |at: usize| matches!(rules[at].0.check, Check::Coverage(_));
    order.sort_by_key(|&at| is_coverage(at));
    let has_commands = rules.iter().any(|(rule, _)| rule.command().is_some());
    let mut outcomes = vec![Outcome::default(); rules.len()];
    let mut waiting = false;
    for at in order {
        let (rule, view) = rules[at];
        outcomes[at] = if waiting && (rule.command().is_some() || is_coverage(at)) {
            Outcome { name: rule.name.clone(), put_off: true, ..Outcome::default() }
        } else {
            run_one(rule, view, bench, reports_before[at].filter(|_| has_commands))?
        };
        let syntax: Vec<Record> =
            outcomes[at].records.iter().filter(|it| it.severity == Severity::FatalSyntax).cloned().collect();
        waiting = waiting || (!syntax.is_empty() && is_new(at, syntax));
    }
    Ok(outcomes)
}

/// Runs a command rule a second time.
pub fn run_again(rule: &Rule, view: View, bench: &mut Bench) -> Result<Outcome, Problem> {
    run_one(rule, view, bench, None)
}

fn run_one(rule: &Rule, view: View, bench: &mut Bench, stale_report: Option<Stamp>) -> Result<Outcome, Problem> {
    if let Some(on_rule) = bench.control.on_rule {
        on_rule(&rule.name);
    }
    let only = |records| Outcome { records, ..Outcome::default() };
    let outcome = match &rule.check {
        Check::Command(check) => parts::run(check, command::through_rebank, view, bench),
        Check::Custom(check) => {
            parts::run(check, |check, bench| command::printing_records(check, bench).into(), view, bench)
        }
        Check::ContentPattern(check) => only(pattern::check(check, bench)),
        Check::Coverage(check) => only(coverage::check(check, bench.root, stale_report)),
        Check::FileExistence(check) => only(files::check(check, bench.root)),
    };
    if bench.control.cancel.is_cancelled() {
        return Err(Problem::Interrupted);
    }
    Ok(Outcome { name: rule.name.clone(), ..outcome })
}
