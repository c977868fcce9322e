//! `iteration_start`: the project's settings, with what the caller asks laid over them where that makes them no weaker.

use std::path::Path;

use gate_git::tamper::{self, Allowance, Level};
use iterate::config::{self, Config, Rule, Settings};
use iterate::{Driver, Loop, Opening, results};
use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::tool::{Context, Effect, Outcome, Tool};
use super::{schema, steps};
use crate::project::{self, Project, RESTART, Rules, confine};

const MAX_LISTED: usize = 100;

pub const START: Tool = Tool {
    name: "iteration_start",
    title: "Start a loop",
    description: "Opens a loop for one task: freezes the rules and the tree, and runs the rules once. Call it before \
        changing any file. The project's own rules always hold; yours are added to them. Refused while a loop is open.",
    effect: Effect::RunsRules,
    input: || {
        let properties = json!({
            "taskId": schema::short_text("Your name for the task"),
            "maxIterations": schema::count_from(1, "The most attempts; never more than the project allows"),
            "completionPromises": {
                "type": "array", "items": schema::short_text("With or without its <promise> tags"),
                "maxItems": MAX_LISTED,
                "description": "Texts that declare the task done, unless the project has its own",
            },
            "validationRules": {"type": "array", "items": rule_schema(), "maxItems": MAX_LISTED},
            "circuitBreakerThreshold":
                schema::count_from(0, "Attempts without progress before a human is called (3); at most the project's"),
            "deny": {
                "type": "array", "items": schema::short_text("CODE or CODE:GLOB"), "maxItems": MAX_LISTED,
                "description": "Findings to count as errors",
            },
            "failFirst": schema::of("boolean", "Some new or changed test must fail on the code as it is now"),
        });
        schema::input(&["taskId"], properties)
    },
    output: || {
        let properties = json!({
            "iterationId": steps::id_property(),
            "taskId": {"type": ["string", "null"]},
            "iterationNumber": {"type": "integer"},
            "maxIterations": {"type": "integer"},
            "config": schema::object(json!({
                "maxIterations": {"type": "integer"},
                "completionPromises": schema::texts("Any one of these declares the task done"),
                "validationRules": {"type": "array", "items": {"type": "object"}},
                "circuitBreakerThreshold": {"type": "integer"},
            })),
            "createdAt": {"type": "string"},
            "phase": {"type": ["string", "null"]},
            "errors": schema::or_null("integer", "How many the rules find now"),
            "prompt": schema::of("string", "The task, what fails, and how to finish"),
            "notes": schema::texts("Where the loop differs from what was asked, and why"),
        });
        schema::output(properties, steps::backlog_properties())
    },
    run: start,
};

fn start(arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    let project = context.project;
    let rules = project.rules()?;
    project.refuse_if_loop_vanished()?;
    let mut notes = changes_since_held(rules)?;
    let settings = settings(arguments, project, rules, &mut notes)?;
    project.refuse_if_tampered_with()?;
    let task_id = arguments.text("taskId").map(str::to_owned);
    let opening = Opening { task_id, driver: Driver::Steps, replaces_stopped: false };
    let open = steps::guarded(&settings.clone(), context, |control| Loop::start(settings, opening, control))?;
    project.remember(open.state());
    let mut content = results::started(&open);
    content["notes"] = notes.into();
    Ok(content.into())
}

/// The config is held, so a change to it is only noted. A script is read on each run, so a change to one is refused.
fn changes_since_held(Rules { config, settings }: &Rules) -> Result<Vec<String>, String> {
    let changed = settings.changed_files().into_iter().filter_map(|record| tamper::leveled(&settings.allow, record));
    let changed: Vec<_> = changed.collect();
    if let Some(script) = changed.iter().find(|record| record.is_error()).and_then(|record| record.file.as_ref()) {
        return Err(format!(
            "{script} has changed since the server started, and a rule judges by it; put it back, or {RESTART}"
        ));
    }
    let is_new = config.file.is_none() && config.root.join(config::FILE_NAME).exists();
    let files = changed.into_iter().filter_map(|record| record.file).chain(is_new.then(|| config::FILE_NAME.into()));
    let note = |file| format!("{file} has changed since the server started, which counts for nothing; {RESTART}");
    Ok(files.map(note).collect())
}

fn settings(given: &Arguments, project: &Project, rules: &Rules, notes: &mut Vec<String>) -> Result<Settings, String> {
    let mut config = rules.config.clone();
    project::prompts_of(&config).try_for_each(|prompt| check_prompt(prompt, project))?;
    let promises = given.list("completionPromises").iter().filter_map(Value::as_str).map(str::to_owned);
    let promises: Vec<String> = promises.collect();
    if !promises.is_empty() && rules.settings.phases.iter().any(|phase| !phase.promises.is_empty()) {
        notes.push("the project has its own promise, which holds in place of completionPromises".to_owned());
    }
    if config.promises.is_empty() {
        config.promises = promises;
    }
    let (iterations, retries) = (given.count("maxIterations"), given.count("circuitBreakerThreshold"));
    // A config that names no limit relies on the defaults. Only with no config at all are the limits the caller's.
    if config.file.is_none() {
        config = Config { max_iterations: iterations, max_retries: retries, ..config };
    }
    let shared = config.rules.len();
    for written in given.list("validationRules") {
        config.rules.extend(added_rule(written, project, rules)?);
    }

    for text in given.list("deny").iter().filter_map(Value::as_str) {
        config.allow.push(Allowance::parse_at(Level::Deny, text)?);
    }

    let mut settings = config.freeze()?;
    (settings.proof, settings.target) = (rules.settings.proof.clone(), rules.settings.target);
    settings.night = rules.settings.night.clone();
    if settings.night.plan.is_some() {
        settings.phases.iter_mut().for_each(|phase| phase.promises.clear());
    }
    match given.get("failFirst").and_then(Value::as_bool) {
        Some(true) => settings.proof.fail_first = true,
        Some(false) if settings.proof.fail_first => {
            notes.push("the project asks for failFirst, which holds".to_owned())
        }
        _ => {}
    }
    // Among the shared rules, a baseline would excuse the very failures that they were added for.
    let added = settings.rules.split_off(shared);
    settings.phases.iter_mut().for_each(|phase| phase.rules.extend(added.iter().cloned()));
    lower(&mut settings.max_iterations, iterations, "maxIterations", notes);
    lower(&mut settings.policy.max_retries, retries, "circuitBreakerThreshold", notes);
    if settings.rules_of(0).is_empty() {
        notes.push("this loop has no rule, so nothing checks the work itself".to_owned());
    }
    Ok(settings)
}

/// `None` if the project has that rule for every phase already.
fn added_rule(written: &Value, project: &Project, rules: &Rules) -> Result<Option<Rule>, String> {
    let rule = Rule::deserialize(written).map_err(|error| format!("validationRules: {}", config::explain(&error)))?;
    if rules.has(&rule) {
        let is_shared = rules.settings.rules.iter().any(|own| own.check == rule.check);
        return Ok((!is_shared || rules.settings.baseline).then_some(rule));
    }
    let name = &rule.name;
    if rule.baseline().is_some() {
        return Err(format!("rule '{name}': only the project's own rules may name a baseline"));
    }
    if rule.command().is_some() {
        project.permit_command(&format!("the rule '{name}'"))?;
    }
    if rules.all().any(|own| own.name == *name) {
        return Err(format!("the project has a rule '{name}', which cannot be replaced; give yours another name"));
    }
    for path in project::paths_of(&rule) {
        confine::resolve(&project.root, path).map_err(|problem| format!("rule '{name}': {problem}"))?;
        // Only such a path is watched for links later on.
        if !confine::reads_as_inside(&project.root, path) {
            return Err(format!("rule '{name}': give {} relative to the project", path.display()));
        }
    }
    Ok(Some(rule))
}

/// The prompt is sent to the caller, and `-` would read the protocol's own stream.
fn check_prompt(prompt: &Path, project: &Project) -> Result<(), String> {
    project.refuse_new_exit(&project.root, prompt)?;
    let is_file = prompt != "-" && project.root.join(prompt).is_file();
    is_file.then_some(()).ok_or_else(|| format!("the project's prompt, {}, must be a file", prompt.display()))
}

fn lower(limit: &mut u32, asked: Option<u32>, name: &str, notes: &mut Vec<String>) {
    match asked {
        Some(asked) if asked > *limit => notes.push(format!("{name} is {limit}, the project's limit, and not {asked}")),
        Some(asked) => *limit = asked,
        None => {}
    }
}

fn rule_schema() -> Value {
    let kinds = ["command", "content_pattern", "coverage", "file_existence", "custom"];
    let config = "content_pattern: pattern, flags, mustMatch, target (agent_output or a path). file_existence: paths, \
        allMustExist. coverage: reportPath, minCoverage, scope, format. command and custom: command, \
        expectedExitCode, timeout (ms), workingDirectory, env. command: report (globs), patterns (regexes).";
    let properties = json!({
        "type": schema::choice(&kinds, "command and custom need a server started with --allow-commands"),
        "name": {"type": "string"},
        "config": schema::of("object", config),
    });
    schema::input(&["type", "config"], properties)
}
