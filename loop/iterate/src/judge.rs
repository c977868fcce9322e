//! The verdict on a validation: `delta`'s report and `backoff`'s decision, with what only a loop knows, such as the
//! promise, the tree and the budgets. Nothing here does any I/O.

use backoff::{Circumstances, Route};
use common::{Severity, text};
use delta::{Attempt, Comparison, Report, Trend};

use crate::cause;
use crate::journal::{Backlog, Occasion, Verdict};
use crate::promise::{self, Declared};
use crate::report::history;
use crate::rules::describe;
use crate::state::{Rank, State, is_tampering};

pub struct Evidence<'a> {
    pub occasion: Occasion,
    pub attempt: &'a Attempt,
    pub backlog: Option<Backlog>,
    pub every_rule_passed: bool,
    /// Whether the project is as it has not been before. It matters only if every rule passed.
    pub is_new_tree: bool,
    /// Whether some test passes that has not passed before.
    pub passes_anew: bool,
    /// In a night, whether the task has yet to be marked done.
    pub is_task_open: bool,
    pub declared: &'a Declared,
    pub agent_text: &'a str,
    pub now: u64,
    /// For jitter, from 0 to 1.
    pub chance: f64,
}

pub struct Judgement {
    pub report: Report,
    pub retries: u32,
    pub verdict: Verdict,
}

pub fn judge(state: &State, evidence: &Evidence) -> Judgement {
    let comparison = state.history.compare(evidence.attempt);
    let is_green = comparison.report.trend == Trend::Clean && evidence.every_rule_passed;
    let is_promised = state.promises.is_empty() || evidence.declared.among(&state.promises).is_some();
    let is_done = is_green && is_promised && !evidence.is_task_open && evidence.occasion != Occasion::Opening;
    let progress = is_done || is_progress(state, evidence, &comparison, is_green);
    let mut report = Report { progress, ..comparison.report };
    // A clean attempt closes delta's history, but the loop remembers it.
    if report.trend == Trend::First && evidence.occasion != Occasion::Opening {
        report.trend = Trend::Regressing;
    }

    let (retries, is_exhausted, wait) = retry(state, evidence, &report);
    let danger = evidence.attempt.records().iter().find(|record| record.severity == Severity::FatalSafety);
    let cause = || cause::find(state, evidence.attempt.records(), evidence.agent_text);
    let reason = if let Some(danger) = danger {
        Some(format!("a safety check failed: {}", describe(danger)))
    } else if let Some(way_out) = evidence.declared.way_out() {
        Some(format!("the agent says {way_out}: {}", evidence.declared.reason.as_deref().unwrap_or_default()))
    } else if is_done {
        return Judgement { report, retries: 0, verdict: Verdict::Complete };
    } else if is_exhausted {
        Some(lack_of_progress(state, &report, is_green, cause()))
    } else {
        let with_cause = |spent: String| cause().map_or(spent.clone(), |cause| format!("{spent}; {cause}"));
        spent_budget(state, evidence.occasion, evidence.now).map(with_cause)
    };
    Judgement {
        report,
        retries,
        verdict: reason.map_or(Verdict::Continue { wait }, |reason| Verdict::Escalate { reason }),
    }
}

/// Why the agent can have no further turn, if so. It always gets its first.
pub fn spent_budget(state: &State, occasion: Occasion, now: u64) -> Option<String> {
    state.cap_reached(state.turns_used(occasion)).or_else(|| spent_means(state, occasion, now))
}

/// The same for time, money and tokens alone, which all the tasks of a night share.
pub fn spent_means(state: &State, occasion: Occasion, now: u64) -> Option<String> {
    let (turn, runner) = (state.turn_of(occasion), &state.settings.runner);
    if turn > 0 && state.seconds_left(now).is_some_and(|left| left <= 0.0) {
        Some(format!("the time budget of {} is spent", history::seconds(runner.max_time?)))
    } else if state.dollars_left().is_some_and(|left| left <= 0.0) {
        Some(format!("the cost budget of ${:.2} is spent: ${:.2} so far", runner.max_cost?, state.cost?))
    } else if state.tokens_left() == Some(0) {
        Some(format!("the budget of {} tokens is spent: {} so far", state.settings.agents.max_tokens?, state.tokens?))
    } else {
        None
    }
}

fn is_progress(state: &State, evidence: &Evidence, comparison: &Comparison, is_green: bool) -> bool {
    if evidence.occasion == Occasion::Opening || comparison.new.iter().any(is_tampering) {
        return false;
    }
    if is_green {
        let is_mended = state.last.as_ref().is_some_and(|last| !last.passed());
        return evidence.is_new_tree && (!evidence.is_task_open || is_mended || evidence.passes_anew);
    }
    let mut errors = evidence.attempt.records().iter().filter(|record| record.is_error());
    if evidence.passes_anew && errors.all(|record| gate_plan::open_task(record).is_some()) {
        return true;
    }
    // Errors that a cheat hid look to delta as if they had been fixed once, so a new best counts too.
    let rank = Rank::of(evidence.attempt.records(), evidence.backlog);
    comparison.report.progress || (rank.is_plain() && state.best().is_some_and(|best| rank < best.rank))
}

/// The retries granted, whether none is left, and the wait. Only the agent's own turn can use one up.
fn retry(state: &State, evidence: &Evidence, report: &Report) -> (u32, bool, f64) {
    match evidence.occasion {
        Occasion::Opening => (1, false, 0.0),
        Occasion::Recheck if report.progress && !state.settings.policy.strict => (1, false, 0.0),
        Occasion::Recheck => (state.retries, false, 0.0),
        Occasion::Turn => {
            // To backoff, a missing promise is one more error.
            let unfinished = match report.trend {
                Trend::Clean => &Report { errors: 1, trend: Trend::Changed, ..report.clone() },
                _ => report,
            };
            let mut retry = backoff::State { count: state.retries, ..backoff::State::default() };
            let circumstances = Circumstances { safety: None, now: evidence.now, chance: evidence.chance };
            let decision = backoff::decide(&state.settings.policy, &mut retry, unfinished, circumstances);
            (retry.count, decision.route == Route::Escalate, decision.backoff_seconds)
        }
    }
}

fn lack_of_progress(state: &State, report: &Report, is_green: bool, cause: Option<String>) -> String {
    let turns = text::plural(state.retries as usize, "turn");
    let lead =
        if state.settings.policy.strict { format!("not done in {turns}") } else { format!("no progress in {turns}") };
    let earlier = report.same_as.and_then(|attempt| state.attempt_turns.get((attempt as usize).checked_sub(1)?));
    let earlier = earlier.map(|&turn| if turn == 0 { "the start (turn 0)".to_owned() } else { format!("turn {turn}") });
    let turn = state.iteration;
    let detail = match (report.trend, earlier) {
        _ if is_green => {
            let promise = state.promises.first().map(|promise| promise::tagged(promise)).unwrap_or_default();
            let passing = if state.tolerated() > 0 { "no error is new" } else { "the rules pass" };
            match state.night {
                Some(_) => format!("{passing}, but the task is not marked done"),
                None => format!("{passing}, but the agent has not promised {promise}"),
            }
        }
        (Trend::Oscillating, Some(earlier)) => format!("oscillating, turn {turn} repeats the errors of {earlier}"),
        (Trend::Stuck, Some(earlier)) => format!("stuck, turn {turn} has the same errors as {earlier}"),
        (Trend::Blind, _) => {
            format!("blind, a check cannot run: {}", report.first_error.as_ref().map(describe).unwrap_or_default())
        }
        _ => format!("{} left", text::plural(report.errors, "error")),
    };
    match cause {
        Some(cause) if report.trend == Trend::Stuck && !is_green => format!("{lead}: {cause}"),
        Some(cause) => format!("{lead}: {cause}; {detail}"),
        None => format!("{lead}: {detail}"),
    }
}
