//! Runs a rule's command so that what it hides is known, and for a rule with a baseline so that it hides little.

use std::time::Instant;

use gate_tests::hidden::{self, Hidden, Listener, Shown};

use super::bench::Bench;
use super::command::Found;
use super::outcome::{Outcome, Sight};
use crate::config::CommandCheck;

/// How much must be known of a run beside its errors.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// Nothing, since every error counts.
    Errors,
    /// What it hides, since a baseline further on may excuse its errors.
    Hidden,
    /// The same, and it is made to go on after a failure.
    Whole,
}

pub type Runner = fn(&CommandCheck, &mut Bench) -> Found;

pub fn run(check: &CommandCheck, runner: Runner, view: View, bench: &mut Bench) -> Outcome {
    match view {
        View::Errors => outcome_of(runner(check, bench), Sight::default()),
        View::Whole if check.expected_exit_code.unwrap_or(0) == 0 => in_parts(check, runner, bench),
        _ => listening(check, runner, bench),
    }
}

fn in_parts(check: &CommandCheck, runner: Runner, bench: &mut Bench) -> Outcome {
    let (folder, started) = (check.working_directory.as_deref().unwrap_or_default(), Instant::now());
    // Which step writes a report is not known.
    let parts = hidden::apart(&check.command, bench.root, folder, check.reports().is_empty());
    let mut whole = Outcome::default();
    for (at, part) in parts.iter().enumerate() {
        let left = u64::try_from(check.limit().saturating_sub(started.elapsed()).as_millis()).unwrap_or(u64::MAX);
        let timeout = if at == 0 { check.timeout } else { Some(left.max(1)) };
        let outcome =
            listening(&CommandCheck { command: part.command.clone(), timeout, ..check.clone() }, runner, bench);
        let unreached = parts.get(at + 1).filter(|_| !outcome.passed() && !part.only_checks);
        add(&mut whole, outcome);
        if let Some(next) = unreached {
            let (failed, next) = (&part.written, &next.written);
            let cause =
                format!("it stops when `{failed}` fails, so `{next}` does not run; give each step a rule of its own");
            whole.sight.cause.get_or_insert(cause);
        }
        if unreached.is_some() || bench.control.cancel.is_cancelled() {
            break;
        }
    }
    whole
}

fn listening(check: &CommandCheck, runner: Runner, bench: &mut Bench) -> Outcome {
    let mut listener = Listener::new(bench.log);
    let found = runner(check, &mut Bench { log: &mut listener, ..*bench });
    let (heard, folder) = (listener.finish(), check.working_directory.as_deref().unwrap_or_default());
    let shown = Shown::new(&check.command, bench.root, folder, &found.records, &found.summary);
    let Hidden { cause, may_be_unread, .. } = Hidden::of(&shown, &heard);
    outcome_of(found, Sight { cause, may_be_unread, alarms: heard.alarms, gate_codes: heard.gate_codes })
}

fn outcome_of(Found { records, summary, outcomes }: Found, sight: Sight) -> Outcome {
    Outcome { records, tests: summary.tests, outcomes, sight, ..Outcome::default() }
}

fn add(whole: &mut Outcome, part: Outcome) {
    whole.records.extend(part.records);
    whole.tests = whole.tests.into_iter().chain(part.tests).reduce(|sum, count| sum + count);
    part.outcomes.into_iter().for_each(|outcomes| whole.outcomes.get_or_insert_default().extend(outcomes));
    let (sight, more) = (&mut whole.sight, part.sight);
    sight.cause = sight.cause.take().or(more.cause);
    sight.may_be_unread |= more.may_be_unread;
    sight.alarms.extend(more.alarms);
    sight.gate_codes.extend(more.gate_codes);
}
