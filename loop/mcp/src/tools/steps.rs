//! The steps of an open loop, and its status.

use std::sync::OnceLock;

use common::text;
use iterate::config::Settings;
use iterate::{Control, Loop, Problem, Standing, results};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::tool::{Context, Effect, INTERRUPTED, Outcome, Tool};
use super::{findings, schema};
use crate::project::Project;

const CONTEXT_KEPT: usize = 16 * 1024;

pub const VALIDATE: Tool = Tool {
    name: "iteration_validate",
    title: "Judge the work",
    description: "Runs the loop's rules and tamper checks on the tree as it is. Each call is an attempt, and a few \
        without progress stop the loop for a human. CONTINUE: mend what brief lists. COMPLETE: call \
        iteration_complete. BLOCKED or ESCALATE: stop, and tell the user.",
    effect: Effect::RunsRules,
    input: || {
        let text = "Your final text. A promise counts alone on a line: <promise>TEXT</promise>. If you cannot go on, \
            say <promise>BLOCKED</promise> and why.";
        schema::input(
            &["iterationId"],
            json!({"iterationId": id_property(), "agentOutput": schema::of("string", text)}),
        )
    },
    output: || {
        let result =
            json!({"ruleName": {"type": "string"}, "passed": {"type": "boolean"}, "message": {"type": "string"}});
        let properties = json!({
            "iterationId": id_property(),
            "iterationNumber": {"type": "integer"},
            "validationPassed": schema::of("boolean", "Every rule passes, and nothing was tampered with"),
            "completionSignal": schema::choice(&["CONTINUE", "COMPLETE", "BLOCKED", "ESCALATE"], "What to do now"),
            "feedback": {"type": "array", "items": {"type": "string"}},
            "results": {"type": "array", "items": schema::object(result)},
            "completionPromisesDetected": {"type": "array", "items": {"type": "string"}},
            "records": schema::records(),
            "report": schema::or_null("object", "How this attempt compares: errors, fixed, new, trend, progress"),
            "brief": schema::of("string", "What to mend, and how to finish"),
        });
        schema::output(properties, backlog_properties())
    },
    run: validate,
};

pub const NEXT: Tool = Tool {
    name: "iteration_next",
    title: "Go on to the next iteration",
    description: "Counts one iteration as spent. Refused at the loop's cap, and once it waits for a human.",
    effect: Effect::Records,
    input: || {
        let properties = json!({
            "iterationId": id_property(),
            "validationResult": schema::of("object", "Ignored: the loop's history is what it measured"),
            "agentContext": {"type": ["string", "object"], "description": "A note to keep in the journal"},
        });
        schema::input(&["iterationId"], properties)
    },
    output: || {
        let count = json!({"type": "integer"});
        let properties = json!({"iterationId": id_property(), "iterationNumber": count, "remainingIterations": count});
        schema::output(properties, json!({}))
    },
    run: next,
};

pub const COMPLETE: Tool = Tool {
    name: "iteration_complete",
    title: "Close the loop",
    description: "Runs the rules again, and closes the loop only if they pass on the tree as it is now. In a loop \
        with phases or a plan it opens the next phase or task; state is done only after the last.",
    effect: Effect::RunsRules,
    input: || {
        let properties = json!({
            "iterationId": id_property(),
            "completionPromise": {
                "type": "string", "maxLength": 4096, "description": "One of the loop's promises, if it has any",
            },
            "workProductId": schema::short_text("A name for the result, to keep in the journal"),
        });
        schema::input(&["iterationId"], properties)
    },
    output: || {
        let properties = json!({
            "iterationId": id_property(),
            "taskId": {"type": ["string", "null"]},
            "completedAt": schema::or_null("string", "Null while a phase remains"),
            "totalIterations": {"type": "integer"},
            "completionPromise": {"type": ["string", "null"]},
            "state": schema::choice(&["running", "done", "escalated", "cancelled"], "The loop's"),
            "phase": {"type": ["string", "null"]},
            "prompt": schema::or_null("string", "The next phase's task"),
        });
        schema::output(properties, backlog_properties())
    },
    run: complete,
};

pub const STATUS: Tool = Tool {
    name: "iteration_status",
    title: "Say how the loop stands",
    description: "Gives the id and state of the latest loop, or of the one named. Runs no rule, and costs no attempt.",
    effect: Effect::Reads,
    input: || schema::input(&[], json!({"iterationId": id_property()})),
    output: || {
        let states = ["running", "done", "escalated", "cancelled", "none"];
        let of_a_loop = json!({
            "id": id_property(),
            "iteration": {"type": "integer"},
            "reason": schema::or_null("string", "Why it is not running"),
            "maxIterations": {"type": "integer"},
            "phase": {"type": ["string", "null"]},
            "taskId": {"type": ["string", "null"]},
            "errors": schema::or_null("integer", "At the last validation"),
            "trend": {"type": ["string", "null"]},
            "best": schema::or_null("integer", "The iteration that came nearest to done"),
            "cost": {"type": ["number", "null"]},
            "startedAt": {"type": "string"},
            "updatedAt": {"type": "string"},
            "folder": schema::of("string", "Where its journal and logs are"),
            "turns": {"type": "integer"},
            "seconds": {"type": "number"},
            "interrupted": schema::of("boolean", "It counts as running, and its runner has died"),
        });
        let of_a_loop = [of_a_loop, backlog_properties()]
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(key, it)| (key.clone(), it.clone()))
            .collect();
        schema::output(json!({"state": schema::choice(&states, "none if there has been no loop")}), of_a_loop)
    },
    run: status,
};

pub fn id_property() -> Value {
    schema::short_text("The loop's id")
}

/// Only a loop with a plan or a baseline has these.
pub fn backlog_properties() -> Value {
    json!({
        "task": schema::or_null("string", "The title of the plan's task that is to be done now"),
        "tolerated": schema::of("integer", "The baseline's errors that are left"),
        "mended": schema::of("integer", "Those that are gone"),
        "target": schema::or_null("integer", "The most that may stay"),
    })
}

/// Does work that runs the loop's rules. A link can be made while an earlier rule runs, so the paths are looked at
/// again as each rule starts, and one that has turned outward ends the work before anything is recorded.
pub fn guarded<T>(
    settings: &Settings,
    context: &Context,
    work: impl FnOnce(&Control) -> Result<T, Problem>,
) -> Result<T, String> {
    context.project.refuse_new_exits(settings)?;
    let refusal = OnceLock::new();
    let on_rule = |name: &str| {
        (context.report)(name);
        if let Err(problem) = context.project.refuse_new_exits(settings) {
            refusal.get_or_init(|| problem);
            context.cancel.cancel();
        }
    };
    let done = work(&Control { cancel: context.cancel.clone(), on_rule: Some(&on_rule) });
    done.map_err(|problem| refusal.into_inner().unwrap_or_else(|| worded(problem)))
}

fn validate(arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    let mut open = open(arguments, context.project)?;
    guarded(&open.state().settings.clone(), context, |control| {
        open.validate(arguments.text("agentOutput").unwrap_or_default(), control)
    })?;
    let all = open.state().last.as_ref().map_or(0, |last| last.records().len());
    Ok(findings::noting_unlisted(results::validated(&open), all).into())
}

fn next(arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    let mut open = open(arguments, context.project)?;
    // As text, so that no depth of nesting can make the journal unreadable.
    let note = arguments.get("agentContext").map(|note| note.as_str().map_or_else(|| note.to_string(), str::to_owned));
    open.next(note.map(|note| text::cut(&note, CONTEXT_KEPT).into())).map_err(worded)?;
    Ok(results::advanced(&open).into())
}

fn complete(arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    let mut open = open(arguments, context.project)?;
    let (promise, product) = (arguments.text("completionPromise"), arguments.text("workProductId").map(str::to_owned));
    guarded(&open.state().settings.clone(), context, |control| open.complete(promise, product, control))?;
    context.project.remember(open.state());
    Ok(results::completed(&open, promise).into())
}

fn status(arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    let standing = Standing::find(&context.project.root, arguments.text("iterationId")).map_err(worded)?;
    let Some(standing) = standing else { return Ok(json!({"state": "none"}).into()) };
    context.project.remember(&standing.state);
    Ok(results::status(&standing).into())
}

fn open(arguments: &Arguments, project: &Project) -> Result<Loop, String> {
    let open = Loop::open(&project.root, Some(arguments.required("iterationId"))).map_err(worded)?;
    project.remember(open.state());
    Ok(open)
}

fn worded(problem: Problem) -> String {
    if problem == Problem::Interrupted { INTERRUPTED.to_owned() } else { problem.to_string() }
}
