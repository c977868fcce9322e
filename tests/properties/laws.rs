//! The arithmetic of `delta`'s reports, and what `backoff` may conclude from them, over random histories.

use backoff::{Circumstances, Policy, Route, State};
use common::{Record, Severity, code};
use delta::{History, Report, Trend};

use super::{Round, for_all};
use crate::support::Project;

#[derive(Clone, Copy, PartialEq)]
enum Errors {
    Plain,
    /// Some mask others, blind the attempt or call a human.
    OfEveryKind,
}

/// Drawn from so few that attempts overlap, repeat and hold equal errors.
fn record(round: &mut Round, errors: Errors) -> Record {
    let name = round.pick(&["x", "y", "z"]);
    let record = match round.random.below(if errors == Errors::Plain { 30 } else { 36 }) {
        0..15 => Record::new(Severity::Error, "E1", format!("{name} is not defined")),
        15..25 => Record::test_failure(name, if round.one_in(2) { "1 != 2" } else { "timed out" }),
        25..30 => Record::new(Severity::Warning, "W1", format!("{name} is unused")),
        30..33 => Record::new(Severity::FatalSyntax, "S1", "'(' was never closed"),
        33 => Record::new(Severity::Error, code::LOAD_ERROR, format!("cannot import {name}")),
        34 => return Record::tool_error("the checker crashed"),
        _ => Record::new(Severity::FatalSafety, "SECRET", "a private key"),
    };
    record.at(*round.pick(&["a.py", "b.py", "gone/a.py", "gone/c.py"]), Some(1 + round.random.below(5) as u32), None)
}

/// Each attempt keeps some of the one before, and adds a few.
fn attempts(round: &mut Round, errors: Errors) -> Vec<Vec<Record>> {
    let mut attempts = vec![Vec::new(); 10];
    for at in 0..attempts.len() {
        let (mut records, odds) = (attempts[at.saturating_sub(1)].clone(), *round.pick(&[1, 2, 4, 100]));
        records.retain(|_| !round.one_in(odds));
        records.extend((0..round.random.below(5)).map(|_| record(round, errors)));
        attempts[at] = records;
    }
    round.input = serde_json::to_vec_pretty(&attempts).unwrap();
    attempts
}

/// Two of the files exist, so errors may seem to have moved there from the others.
fn project() -> Project {
    Project::with(&[("a.py", ""), ("b.py", "")])
}

fn reports(attempts: &[Vec<Record>], project: &Project) -> Vec<Report> {
    let mut history = History::default();
    let report = |records: &Vec<Record>| {
        let attempt = history.attempt(records.clone(), project.root());
        let delta::Comparison { report, new, fixed, persisting } = history.compare(&attempt);
        assert_eq!([new.len(), fixed.len(), persisting.len()], [report.new, report.fixed, report.persisting]);
        assert_eq!(report.errors, records.iter().filter(|record| record.is_error()).count());
        assert_eq!(report.contradiction(), None);
        history.remember(attempt);
        report
    };
    attempts.iter().map(report).collect()
}

#[test]
fn with_no_mask_each_error_is_fixed_new_or_persisting() {
    let project = project();
    for_all("plain-sums", 300, |round| {
        for report in reports(&attempts(round, Errors::Plain), &project) {
            assert_eq!(report.fixed + report.persisting, report.previous.unwrap_or(0), "{report:?}");
            assert_eq!(report.new + report.persisting, report.errors, "{report:?}");
            assert_eq!((report.masked, report.unmasked), (0, 0));
        }
    });
}

/// The errors that were open are those in sight and those masked. Each is now fixed, persisting or masked.
#[test]
fn with_masks_no_open_error_is_lost_or_counted_twice() {
    let project = project();
    for_all("masked-sums", 300, |round| {
        let mut masked_before = 0;
        for report in reports(&attempts(round, Errors::OfEveryKind), &project) {
            let open = report.previous.unwrap_or(0) + masked_before;
            assert_eq!(report.fixed + report.persisting + report.masked, open, "{report:?}");
            assert_eq!(report.new + report.persisting, report.errors, "{report:?}");
            assert!(report.unmasked <= masked_before.min(report.persisting), "{report:?}");
            match report.trend {
                Trend::Blind => assert!(report.fixed == 0 && !report.progress, "{report:?}"),
                _ => masked_before = report.masked,
            }
        }
    });
}

#[test]
fn shuffling_records_or_shifting_lines_changes_no_report() {
    let project = project();
    let without_first_error = |reports: Vec<Report>| -> Vec<Report> {
        reports.into_iter().map(|report| Report { first_error: None, ..report }).collect()
    };
    for_all("shuffling", 200, |round| {
        let mut attempts = attempts(round, Errors::OfEveryKind);
        let before = reports(&attempts, &project);
        attempts.iter_mut().for_each(|records| records.sort_by_cached_key(|_| round.random.next_u64()));
        assert_eq!(reports(&attempts, &project), before);
        for line in attempts.iter_mut().flatten().filter_map(|record| record.line.as_mut()) {
            *line += round.random.below(50) as u32;
        }
        assert_eq!(without_first_error(reports(&attempts, &project)), without_first_error(before));
    });
}

#[test]
fn nothing_but_an_attempt_without_errors_is_done() {
    let project = project();
    for_all("done", 300, |round| {
        let attempts = attempts(round, Errors::OfEveryKind);
        let policy = Policy { max_retries: round.random.below(9) as u32, strict: round.one_in(2), ..Policy::default() };
        let (mut state, mut has_escalated) = (State::default(), false);
        for (records, report) in attempts.iter().zip(reports(&attempts, &project)) {
            let route = backoff::decide(&policy, &mut state, &report, Circumstances::default()).route;
            assert_eq!(route == Route::Done, !has_escalated && !records.iter().any(Record::is_error), "{report:?}");
            has_escalated |= route == Route::Escalate;
        }
    });
}

#[test]
fn no_damage_to_a_failing_report_makes_it_done() {
    let project = project();
    for_all("damaged-reports", 60, |round| {
        let failing = [vec![Record::test_failure("t", "")], vec![Record::tool_error("the checker crashed")]];
        let written: Vec<_> = reports(&failing, &project).iter().map(|it| serde_json::to_vec(it).unwrap()).collect();
        let run = project.pipe("rm -f state; backoff --state state", round.damaged(&written));
        assert!(matches!(run.code, 1..=3) && !run.stdout.contains(r#""route":"done""#), "{run:?}");
    });
}
