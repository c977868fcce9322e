//! The JSON results of the steps and of `status`, the same on the command line and over MCP.

use common::{Exit, Record, clock};
use serde_json::{Value, json};

use crate::engine::{Loop, Standing};
use crate::journal::{Driver, Verdict};
use crate::promise::{self, BLOCKED, ESCALATE};
use crate::report::{backlog, feedback};
use crate::rules::describe;
use crate::state::{State, Status};

/// A result lists this many records, the new errors first. `report` has the full counts.
const RECORDS_LISTED: usize = 50;
const FEEDBACK_LINES: usize = 10;

pub fn started(open: &Loop) -> Value {
    let state = open.state();
    let result = json!({
        "iterationId": state.id,
        "taskId": state.task_id,
        "iterationNumber": state.iteration,
        "maxIterations": state.loop_cap,
        "config": {
            "maxIterations": state.loop_cap,
            "completionPromises": state.promises.iter().map(|promise| promise::tagged(promise)).collect::<Vec<_>>(),
            "validationRules": state.settings.rules_of(state.phase),
            "circuitBreakerThreshold": state.settings.policy.max_retries,
        },
        "createdAt": clock::timestamp(state.started_at),
        "phase": state.current_phase().name,
        "errors": state.last.as_ref().map(|last| last.report.errors),
        "prompt": open.prompt(),
    });
    with_particulars(state, result)
}

pub fn validated(open: &Loop) -> Value {
    let state = open.state();
    let last = state.last.as_ref();
    let (records, _) = last.map(|last| feedback::new_first(state, last)).unwrap_or_default();
    let (mut records, warnings): (Vec<Record>, Vec<Record>) = records.into_iter().partition(Record::is_error);
    let (errors, signal) = (records.len(), signal(state));
    let mut lines: Vec<String> =
        state.reason.iter().cloned().chain(records.iter().take(FEEDBACK_LINES).map(describe)).collect();
    lines.extend((errors > FEEDBACK_LINES).then(|| format!("and {} more", errors - FEEDBACK_LINES)));
    if let Some(promise) = state.promises.first().filter(|_| errors == 0 && signal == "CONTINUE") {
        let passing = if state.tolerated() > 0 { "no error is new" } else { "the rules pass" };
        lines.push(format!("{passing}; when the whole task is done, promise {}", promise::tagged(promise)));
    }
    if let Some(task) =
        state.night.as_ref().and_then(|night| night.task()).filter(|_| errors == 0 && signal == "CONTINUE")
    {
        lines.push(format!("this task is to be done and marked: {}", task.title));
    }
    lines.extend(backlog::latest(state).filter(|_| errors == 0));
    records.extend(warnings);
    records.truncate(RECORDS_LISTED);
    let known = state.promises.iter().map(String::as_str).chain([BLOCKED, ESCALATE]);
    let detected = known.filter(|&known| state.declared.among(&[known]).is_some());
    let result = json!({
        "iterationId": state.id,
        "iterationNumber": state.iteration,
        "validationPassed": state.status == Status::Running && last.is_some_and(|last| last.passed()),
        "completionSignal": signal,
        "feedback": lines,
        "results": last.map_or(&[][..], |last| &last.results),
        "completionPromisesDetected": detected.map(promise::tagged).collect::<Vec<_>>(),
        "records": records,
        "report": last.map(|last| &last.report),
        "brief": open.feedback(),
    });
    with_particulars(state, result)
}

/// The exit status that goes with `validated`.
pub fn exit_after_validation(state: &State) -> Exit {
    match (signal(state), &state.last) {
        ("COMPLETE", _) => Exit::Pass,
        ("CONTINUE", Some(last)) => last.report.exit().max(Exit::Findings),
        _ => Exit::Human,
    }
}

pub fn advanced(open: &Loop) -> Value {
    let state = open.state();
    json!({
        "iterationId": state.id,
        "iterationNumber": state.iteration,
        "remainingIterations": state.cap().saturating_sub(state.turns_begun()),
    })
}

/// When only a phase is complete, `completedAt` is null, and `phase` and `prompt` are those of the next.
pub fn completed(open: &Loop, promise: Option<&str>) -> Value {
    let state = open.state();
    let is_done = state.status == Status::Done;
    let result = json!({
        "iterationId": state.id,
        "taskId": state.task_id,
        "completedAt": is_done.then(|| clock::timestamp(state.updated_at)),
        "totalIterations": if state.night.is_some() { state.turns_taken() } else { state.iteration - u32::from(!is_done) },
        "completionPromise": promise,
        "state": state.status,
        "phase": state.current_phase().name,
        "prompt": (state.status == Status::Running).then(|| open.prompt()),
    });
    with_particulars(state, result)
}

pub fn status(standing: &Standing) -> Value {
    let state = &standing.state;
    let last = state.rows.last();
    let result = json!({
        "id": state.id,
        "state": state.status,
        "iteration": state.iteration,
        "reason": state.reason.as_deref().or(unattended(standing)),
        "maxIterations": state.cap(),
        "phase": state.current_phase().name,
        "taskId": state.task_id,
        "errors": last.map(|row| row.errors),
        "trend": last.map(|row| row.trend),
        "best": state.best().map(|row| row.turn),
        "cost": state.cost,
        "startedAt": clock::timestamp(state.started_at),
        "updatedAt": clock::timestamp(state.updated_at),
        "folder": standing.folder.to_string_lossy(),
        "turns": state.turns_taken(),
        "seconds": (state.seconds * 1000.0).round() / 1000.0,
        "interrupted": unattended(standing).is_some(),
    });
    with_particulars(state, result)
}

/// Adds the task, in a loop that has a plan, and how the old errors stand, in one that has a baseline.
fn with_particulars(state: &State, mut result: Value) -> Value {
    if let Some(night) = &state.night {
        result["task"] = night.task().map(|task| task.title.as_str()).into();
    }
    if let Some(backlog) = state.rows.last().and_then(|row| row.backlog) {
        result["tolerated"] = backlog.left.into();
        result["mended"] = backlog.mended.into();
        result["target"] = state.settings.target.into();
    }
    result
}

/// Why a loop that counts as running is not.
pub(crate) fn unattended(Standing { state, is_busy, .. }: &Standing) -> Option<&'static str> {
    let has_lost_runner = state.status == Status::Running && state.driver == Driver::Runner && !is_busy;
    has_lost_runner.then_some("its runner was stopped; `backpressure resume` goes on")
}

fn signal(state: &State) -> &'static str {
    match (state.status, state.last.as_ref().map(|last| &last.verdict)) {
        (Status::Escalated, _) if state.declared.way_out() == Some(BLOCKED) => BLOCKED,
        (Status::Escalated | Status::Cancelled, _) => ESCALATE,
        (_, Some(Verdict::Complete)) => "COMPLETE",
        _ => "CONTINUE",
    }
}
