//! `backpressure start`, `validate`, `next` and `complete`: the loop, a step at a time, for a driver of one's own.

use std::path::Path;

use backoff::POLICY_FLAGS;
use common::cli::{Args, Flag, Spec, Tool};
use common::{Exit, input};
use tamper::Level;

use super::call::{Call, ID, PROGRAM, call};
use super::run;
use crate::config::{flags, night};
use crate::engine::{Loop, Opening};
use crate::journal::Driver;
use crate::problem::Problem;
use crate::results;
use crate::rules::Control;
use crate::state::Status;

pub const START: Tool = Tool { spec: &START_SPEC, run: |args| step(args, start) };
pub const VALIDATE: Tool = Tool { spec: &VALIDATE_SPEC, run: |args| step(args, validate) };
pub const NEXT: Tool = Tool { spec: &NEXT_SPEC, run: |args| step(args, next) };
pub const COMPLETE: Tool = Tool { spec: &COMPLETE_SPEC, run: |args| step(args, complete) };

const START_SPEC: Spec = Spec {
    name: "backpressure start",
    summary: "open a loop for a hook or a script to drive",
    usage: &["[--gate CMD]... [--prompt FILE] [FLAG...]"],
    details: "Freezes the rules, the prompt and the tree, validates once, and prints the loop as JSON, with the\n\
        agent's first prompt. It takes the flags of `run`.",
    flags: &[flags::RULES, flags::LOOP, night::FLAGS, Level::FLAGS, flags::PROOF, flags::RUNNER, POLICY_FLAGS],
    examples: &["backpressure start --gate 'make test' --promise DONE"],
};

const VALIDATE_SPEC: Spec = Spec {
    name: "backpressure validate",
    summary: "judge the work in the open loop",
    usage: &["[--agent-output FILE] [ID]"],
    details: "Prints JSON, whose completionSignal goes with the exit code: COMPLETE 0; CONTINUE 1, or 2 if a rule\n\
        could not run; BLOCKED and ESCALATE 3. Each call is an attempt, and those without progress use up retries.",
    flags: &[&[Flag::option("agent-output", "FILE", "The agent's final text, for its promise; - reads stdin"), ID]],
    examples: &["backpressure validate --agent-output reply.txt | jq -r .brief"],
};

const NEXT_SPEC: Spec = Spec {
    name: "backpressure next",
    summary: "go on to the open loop's next iteration",
    usage: &["[--context TEXT] [ID]"],
    details: "Prints the iteration's number, and how many remain, as JSON. At the cap it exits 3.",
    flags: &[&[Flag::option("context", "TEXT", "A note to keep in the journal"), ID]],
    examples: &["backpressure next"],
};

const COMPLETE_SPEC: Spec = Spec {
    name: "backpressure complete",
    summary: "close the open loop, if its work is done",
    usage: &["[--promise TEXT] [ID]"],
    details: "Runs the rules again, and exits 1 unless they pass on the tree as it is now. With phases or a plan it\n\
        closes the present one and opens the next; `state` in its JSON is `done` only after the last.",
    flags: &[&[
        Flag::option("promise", "TEXT", "The loop's promise, if it has one"),
        Flag::option("work-product", "ID", "A name for the result, to keep in the journal"),
        ID,
    ]],
    examples: &["backpressure complete --promise DONE"],
};

fn step(args: Result<Args, String>, command: fn(&mut Call) -> Result<Exit, Problem>) -> Exit {
    call(args, command, |output, problem| output.json(&serde_json::json!({ "error": problem.to_string() })))
}

fn start(call: &mut Call) -> Result<Exit, Problem> {
    let settings = flags::settings(&call.args, &call.here)?;
    let opening = Opening { task_id: call.args.text("task-id"), driver: Driver::Steps, replaces_stopped: true };
    let open = Loop::start(settings, opening, &Control::default())?;
    run::say_what_is_lacking(open.state());
    call.output.json(&results::started(&open));
    Ok(Exit::Pass)
}

fn validate(call: &mut Call) -> Result<Exit, Problem> {
    let read =
        |file: &Path| input::read_all(input::open(PROGRAM, file)?).map_err(|error| input::cannot_read(file, &error));
    let agent_text = call.args.path("agent-output").map(|file| read(&file)).transpose()?;
    let mut open = Loop::open(&call.here, call.id()?.as_deref())?;
    open.validate(&agent_text.unwrap_or_default(), &Control::default())?;
    call.output.json(&results::validated(&open));
    Ok(results::exit_after_validation(open.state()))
}

fn next(call: &mut Call) -> Result<Exit, Problem> {
    let mut open = Loop::open(&call.here, call.id()?.as_deref())?;
    open.next(call.args.text("context").map(serde_json::Value::String))?;
    call.output.json(&results::advanced(&open));
    Ok(Exit::Pass)
}

fn complete(call: &mut Call) -> Result<Exit, Problem> {
    let mut open = Loop::open(&call.here, call.id()?.as_deref())?;
    let promise = call.args.text("promise");
    open.complete(promise.as_deref(), call.args.text("work-product"), &Control::default())?;
    call.output.json(&results::completed(&open, promise.as_deref()));
    Ok(if open.state().status == Status::Escalated { Exit::Human } else { Exit::Pass })
}
