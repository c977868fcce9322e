//! The table that turns a report into a route, and the reasons that it gives.

use common::text::plural;
use common::{Severity, clock};
use delta::{Report, Trend};

use crate::{Decision, Escalation, Policy, Route, State};

const LOWEST_SAFE_SCORE: f64 = 0.3;
const SYNTAX_CONFIDENCE_FLOOR: f64 = 0.95;

/// What a decision needs from outside.
#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances {
    /// Another judge's score for the change, from 0 (unsafe) to 1.
    pub safety: Option<f64>,
    /// Seconds since 1970.
    pub now: u64,
    /// From 0 to 1, for jitter.
    pub chance: f64,
}

pub fn decide(policy: &Policy, state: &mut State, report: &Report, circumstances: Circumstances) -> Decision {
    if let Some(escalation) = &state.escalation {
        return escalated(policy, state, escalation);
    }
    if report.progress && !policy.strict {
        state.count = 0;
    }
    let danger = danger(report, circumstances.safety);
    if danger.is_none() && report.trend == Trend::Clean && report.contradiction().is_none() {
        *state = State::default();
        return decision(policy, state, Route::Done, standing(report), None);
    }
    state.attempts = state.attempts.saturating_add(1);
    let last_error = last_error(report);
    if let Some(reason) = danger.or_else(|| exhaustion(policy, state, report)) {
        let escalation = Escalation { reason, count: state.count, last_error, at: clock::timestamp(circumstances.now) };
        let decision = escalated(policy, state, &escalation);
        state.escalation = Some(escalation);
        return decision;
    }
    let route = match report.trend {
        Trend::Blind => Route::Retry,
        _ if has(report, Severity::FatalSyntax) => Route::FixSyntax,
        _ => Route::Fix,
    };
    let backoff_seconds = policy.wait(state.count, circumstances.chance);
    state.count += 1;
    let confidence_floor = (route == Route::FixSyntax).then_some(SYNTAX_CONFIDENCE_FLOOR);
    Decision { backoff_seconds, confidence_floor, ..decision(policy, state, route, standing(report), last_error) }
}

/// Whether the report has an error of one of the fatal severities that decide a route.
pub(crate) fn has(report: &Report, severity: Severity) -> bool {
    let count = match severity {
        Severity::FatalSafety => report.severities.fatal_safety,
        Severity::FatalSyntax => report.severities.fatal_syntax,
        _ => 0,
    };
    count > 0 || report.first_error.as_ref().is_some_and(|first| first.severity == severity)
}

fn decision(policy: &Policy, state: &State, route: Route, reason: String, last_error: Option<String>) -> Decision {
    Decision {
        route,
        count: state.count,
        max_retries: policy.max_retries,
        last_error,
        backoff_seconds: 0.0,
        needs_human: route == Route::Escalate,
        reason,
        attempts: state.attempts,
        confidence_floor: None,
        escalated_at: None,
    }
}

fn escalated(policy: &Policy, state: &State, escalation: &Escalation) -> Decision {
    let Escalation { reason, count, last_error, at } = escalation.clone();
    Decision { count, escalated_at: Some(at), ..decision(policy, state, Route::Escalate, reason, last_error) }
}

fn danger(report: &Report, safety: Option<f64>) -> Option<String> {
    if has(report, Severity::FatalSafety) {
        let what = last_error(report).map_or(String::new(), |error| format!(": {error}"));
        return Some(format!("a safety check failed{what}"));
    }
    let score = safety.filter(|score| score.is_nan() || *score < LOWEST_SAFE_SCORE)?;
    Some(format!("the safety score is {score}, under {LOWEST_SAFE_SCORE}"))
}

fn exhaustion(policy: &Policy, state: &State, report: &Report) -> Option<String> {
    let retries = if state.count == 1 { "1 retry".to_owned() } else { format!("{} retries", state.count) };
    let limit = match state.count {
        count if count < policy.max_retries && state.attempts < policy.max_attempts => return None,
        count if count < policy.max_retries => "the limit on attempts is reached".to_owned(),
        0 => "no retry is allowed".to_owned(),
        _ if policy.strict => format!("still failing after {retries}"),
        _ => format!("no progress in {retries}"),
    };
    Some(format!("{limit}: {}", standing(report)))
}

/// Where the loop stands, in a phrase.
fn standing(report: &Report) -> String {
    let errors = plural(report.errors, "error");
    match (report.trend, report.same_as) {
        (Trend::Blind, _) => "the check could not run".to_owned(),
        (Trend::Clean, _) => "no errors".to_owned(),
        (Trend::First, _) => errors,
        (Trend::Stuck, _) => format!("the same {errors} as last time"),
        (Trend::Oscillating, Some(earlier)) => format!("going in circles, back to the {errors} of attempt {earlier}"),
        (Trend::Oscillating, None) => format!("going in circles, back to the {errors} of an earlier attempt"),
        (Trend::Regressing | Trend::Improving | Trend::Changed, _) => {
            let hidden = format!(", {} hidden by a syntax or load error", report.masked);
            let hidden = if report.masked > 0 { hidden.as_str() } else { "" };
            format!("{errors} ({} fixed, {} new{hidden})", report.fixed, report.new)
        }
    }
}

fn last_error(report: &Report) -> Option<String> {
    Some(report.first_error.as_ref()?.on_one_line(800))
}
