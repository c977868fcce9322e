//! `backoff`, on the reports of the real `delta`.

mod input;

use std::time::{Duration, Instant};

use crate::delta::{pick, records};
use crate::support::{Project, Run};

fn turn(project: &Project, flags: &str, words: &str) -> Run {
    project.pipe(&format!("delta --state .bp/delta | backoff --state .bp/retry {flags}"), records(words))
}

/// Plays the attempts in order, and checks each decision's route, count, wait and exit code. Returns the last reason.
#[track_caller]
fn check(flags: &str, attempts: &[(&str, &str)]) -> String {
    let (project, mut reason) = (Project::new(), String::new());
    for (words, expected) in attempts {
        let run = turn(&project, flags, words);
        assert_eq!(format!("{} {}", pick(&run.json(), "route count backoff_seconds"), run.code), *expected, "{words}");
        reason = pick(&run.json(), "reason");
    }
    reason
}

#[test]
fn the_decision_for_each_route() {
    let project = Project::new();
    let mut transcript = String::new();
    for words in ["a b", "!s", "?gone", "", "a *key"] {
        let run = turn(&project, "", words);
        let time = run.json()["escalated_at"].as_str().unwrap_or("{TIME}").to_owned();
        transcript += &(run.transcript().replace(&time, "{TIME}") + "\n");
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_stuck_loop_waits_1_2_and_4_seconds_and_then_escalates() {
    let reason = check("", &[("a", "fix 1 1 1"), ("a", "fix 2 2 1"), ("a", "fix 3 4 1"), ("a", "escalate 3 0 3")]);
    assert_eq!(reason, "no progress in 3 retries: the same 1 error as last time");
}

#[test]
fn progress_clears_the_count_unless_strict() {
    check("--max-retries 2", &[("a b", "fix 1 1 1"), ("a b", "fix 2 2 1"), ("a", "fix 1 1 1"), ("", "done 0 0 0")]);
    let reason = check("--max-retries 1 --strict", &[("a b", "fix 1 1 1"), ("a", "escalate 1 0 3")]);
    assert_eq!(reason, "still failing after 1 retry: 1 error (1 fixed, 0 new)");
}

#[test]
fn a_circle_escalates_and_names_the_attempt_it_repeats() {
    let circle =
        [("a", "fix 1 1 1"), ("b", "fix 1 1 1"), ("a", "fix 2 2 1"), ("b", "fix 3 4 1"), ("a", "escalate 3 0 3")];
    assert_eq!(check("", &circle), "no progress in 3 retries: going in circles, back to the 1 error of attempt 1");
}

#[test]
fn attempts_run_out_even_with_progress_and_done_gives_them_back() {
    let attempts = [("a", "fix 1 1 1"), ("", "done 0 0 0"), ("a", "fix 1 1 1"), ("b", "escalate 0 0 3")];
    assert!(check("--max-attempts 2", &attempts).starts_with("the limit on attempts"));
}

#[test]
fn a_clean_attempt_is_done_even_when_no_retry_is_left() {
    check("--max-retries 1 --strict", &[("a", "fix 1 1 1"), ("~w", "done 0 0 0")]);
    check("--max-retries 0", &[("", "done 0 0 0"), ("a", "escalate 0 0 3")]);
}

#[test]
fn a_checker_that_stays_broken_escalates() {
    check(
        "--base 200 --max-retries 2",
        &[("?x !s", "retry 1 200 1"), ("?x", "retry 2 300 1"), ("?x", "escalate 2 0 3")],
    );
}

#[test]
fn danger_escalates_whatever_else_is_true() {
    assert_eq!(check("--safety 0.29", &[("", "escalate 0 0 3")]), "the safety score is 0.29, under 0.3");
    check("--safety 0.3", &[("", "done 0 0 0"), ("?gone *key", "escalate 0 0 3")]);
}

#[test]
fn an_escalation_stands_as_it_was_until_it_is_reset() {
    let project = Project::with(&[(".bp/retry", include_str!("state-v1.json"))]);
    let decision = turn(&project, "--max-retries 9", "").exits(3).says("backoff --state .bp/retry --reset").json();
    assert_eq!(
        pick(&decision, "count last_error escalated_at reason"),
        "3 a.py:1:1: a 2026-01-25T10:15:07Z no progress in 3 retries: the same 1 error as last time"
    );
    project.must("backoff --state .bp/retry --reset");
    turn(&project, "", "").exits(0);
    let first = turn(&project, "", "*key").exits(3).json();
    assert_eq!(turn(&project, "", "").exits(3).json(), first);
}

#[test]
fn jitter_varies_and_stays_under_the_cap() {
    let project = Project::new();
    let wait =
        |_| turn(&project, "--jitter --base 1m --cap 50 --max-retries 99", "a").json()["backoff_seconds"].as_f64();
    let waits: Vec<f64> = (0..8).filter_map(wait).filter(|wait| (25.0..=50.0).contains(wait)).collect();
    assert!(waits.len() == 8 && waits.iter().any(|wait| *wait != waits[0]), "{waits:?}");
}

#[test]
fn it_sleeps_only_when_asked_and_only_before_a_retry() {
    let (project, start) = (Project::new(), Instant::now());
    turn(&project, "--sleep --base 0.3", "a").exits(1);
    assert!(start.elapsed() >= Duration::from_millis(300));
    turn(&project, "--base 7d --cap 7d", "a").exits(1);
    turn(&project, "--base 7d --cap 7d --sleep", "").exits(0);
}
