//! The `gate-plan` command.

use std::path::PathBuf;

use common::cli::{Args, Flag, Spec, Tool};
use common::gate::Verdict;
use common::output::{self, Output};
use common::{Exit, Record, input, paths};
use serde_json::{Value, json};

use crate::task::Task;
use crate::{order, read, verdict};

pub const TOOL: Tool = Tool { spec: &SPEC, run };

const SPEC: Spec = Spec {
    name: "gate-plan",
    summary: "fail for each open task of a plan, or hand out the next",
    usage: &["[--json] [FILE]", "--list [FILE]", "--next [FILE]"],
    details: "Reads FILE, or stdin: markdown with task boxes (also spec-kit's, Kiro's and ralphex's), prd.json,\n\
        feature_list.json, Task Master's tasks.json, beads' JSON Lines, or tasks.yaml.\n\n\
        Exits 0 when no task is open, 1 when one is, and 2 when the list cannot be read or has no task. With --list\n\
        it exits 0; with --next, 0 when it printed a task and 1 when none is open.",
    flags: &[&[
        Flag::switch("json", "Print records instead of gate lines"),
        Flag::switch("list", "Print each task's id, title, state and line"),
        Flag::switch("next", "Print the first open task whose dependencies are done, with its details"),
    ]],
    examples: &["gate-plan PLAN.md", "gate-plan --next prd.json | jq -r .title", "bd list --all --json | gate-plan"],
};

fn run(args: Result<Args, String>) -> Exit {
    let mut output = Output::new(SPEC.name);
    let has = |flag: &str| match &args {
        Ok(args) => args.has(flag),
        Err(_) => std::env::args_os().any(|arg| arg == *format!("--{flag}")),
    };
    let (as_list, as_next, as_json) = (has("list"), has("next"), has("json"));
    let (name, findings) = match args.and_then(|args| load(&args)) {
        Ok((_, tasks)) if as_list => {
            tasks.iter().for_each(|task| output.json(&shown(task)));
            return output.finish_with(Exit::Pass);
        }
        Ok((_, tasks)) if as_next => {
            let next = order::next(&tasks, &[]).map(|at| &tasks[at]);
            next.inspect(|task| output.json(&with_details(task)));
            return output.finish_with(if next.is_some() { Exit::Pass } else { Exit::Findings });
        }
        Ok((name, tasks)) => (name.clone(), verdict::findings(&tasks, &name)),
        Err(problem) => {
            output::warn(SPEC.name, &problem);
            (SPEC.name.to_owned(), vec![Record::tool_error(format!("{}: {problem}", SPEC.name))])
        }
    };
    let verdict = Verdict { title: format!("Plan Verification: {name}"), findings };
    // A script that reads tasks must not take a record for one.
    if !(as_list || as_next) {
        verdict.print(&mut output, as_json);
    }
    output.finish_with(verdict.exit())
}

fn load(args: &Args) -> Result<(String, Vec<Task>), String> {
    if args.has("list") && args.has("next") {
        return Err("give --list or --next, not both".to_owned());
    }
    let path = match &args.paths()[..] {
        [] => PathBuf::from("-"),
        [path] => path.clone(),
        _ => return Err("it reads one list; use xargs -n1 for several".to_owned()),
    };
    let name = if path == *"-" { "<stdin>".to_owned() } else { paths::shown(&paths::current_dir(), &path) };
    let text = input::read_all(input::open(SPEC.name, &path)?).map_err(|error| input::cannot_read(&path, &error))?;
    Ok((name.clone(), read::read_plan(&name, &text)?))
}

fn shown(task: &Task) -> Value {
    json!({"id": task.id, "title": task.title, "state": task.state, "line": task.line})
}

fn with_details(task: &Task) -> Value {
    let mut shown = shown(task);
    shown["text"] = json!(task.text);
    shown
}
