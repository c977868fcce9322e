//! `gate_md` and `gate_git`.

use std::collections::HashSet;
use std::time::Duration;

use common::gate::Verdict;
use common::{Record, input};
use gate_git::{Allowance, Options, Repo};
use gate_md::{BUILT_IN, Checking, Rules, Source};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::tool::{Context, Effect, Outcome, Tool};
use super::{findings, schema};
use crate::project::{Project, tampering};

pub const MARKDOWN: Tool = Tool {
    name: "gate_md",
    title: "Check a markdown document",
    description: "Checks a markdown file against rules. review asks for a review's sections and no placeholder, spec \
        for complete phases and code blocks that parse, and plan for no open task box. A missing file fails.",
    effect: Effect::Reads,
    input: || {
        let properties = json!({
            "file": schema::short_text("The document's path, inside the project"),
            "rules": schema::short_text("review, spec, plan, or the path of a rule file inside the project"),
            "name": schema::short_text("What the header calls the document"),
        });
        schema::input(&["file", "rules"], properties)
    },
    output: || findings::schema(json!({"lines": lines_property()}), json!({})),
    run: markdown,
};

pub const GIT: Tool = Tool {
    name: "gate_git",
    title: "Check the repository",
    description: "Checks that all is committed, that no merge is half done, and that no test or checker was tampered \
        with and nothing unsafe was added since the open loop began, or else since this server started.",
    effect: Effect::Snapshots,
    input: || {
        let properties = json!({
            "name": schema::short_text("What the work is called; warns if the last commit's subject lacks it"),
            "phase": schema::count_from(0, "The phase's number, for the header"),
            "since": schema::short_text("A further revision to check the changes from"),
            "allowDirty": schema::of("boolean", "Accept uncommitted changes"),
            "test": schema::short_text("A shell command that runs the tests; the server needs --allow-commands"),
            "timeout": schema::count_from(1, "The time limit of test, in milliseconds (120000)"),
        });
        schema::input(&[], properties)
    },
    output: || {
        let own = json!({
            "lines": lines_property(),
            "since": schema::texts("The revisions that the changes were checked from"),
            "skipped": schema::texts("The gates that this call did not run: tests, clean tree"),
        });
        findings::schema(own, json!({}))
    },
    run: git,
};

fn markdown(arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    let project = context.project;
    let rules = match arguments.required("rules") {
        name if BUILT_IN.iter().any(|&(built_in, _)| built_in == name) => Rules::load(name)?,
        path => match project.file(path)? {
            file if file.exists() => Rules::load(file)?,
            _ => return Err(format!("there are no rules {path}; give review, spec, plan or a rule file")),
        },
    };
    let path = project.file(arguments.required("file"))?;
    let checking = Checking { cancel: context.cancel.clone(), ..Checking::at(&project.root) };
    let file = &checking.shown(&path);
    let name = arguments.text("name").unwrap_or(file);
    let verdict = match path.exists() {
        true => rules.check(Source { text: &input::read_text(&path)?, file, name }, &checking),
        false => rules.missing(file, name),
    };
    let lines = verdict.lines();
    findings::of(verdict.findings, json!({"lines": lines}), context)
}

fn git(arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    let project = context.project;
    let (test, further) = (arguments.text("test"), arguments.text("since"));
    if let Some(test) = test {
        project.permit_command("test")?;
        if test.trim().is_empty() {
            return Err("test is empty".to_owned());
        }
    }
    if further.is_some_and(|revision| revision.starts_with('-')) {
        return Err("since must be a revision, and none starts with a dash".to_owned());
    }
    let (base, allowances) = base_and_allowances(project)?;
    let (defaults, dir) = (Options::default(), project.root.clone());
    let options = Options {
        dir: dir.clone(),
        name: arguments.text("name").map(str::to_owned),
        phase: arguments.count("phase").map(u64::from),
        test: test.map(str::to_owned),
        test_limit: arguments.count("timeout").map_or(defaults.test_limit, |ms| Duration::from_millis(ms.into())),
        since: Some(base.clone()),
        allow_dirty: arguments.get("allowDirty") == Some(&Value::Bool(true)),
        ..Options::default()
    };
    let Verdict { title, findings: mut records } = gate_git::verify(&options, &context.cancel);
    // The caller's revision is checked as well and never instead, or it could name a commit made after its cheat.
    if let Some(revision) = further {
        let options = Options { dir, since: Some(revision.to_owned()), allow_dirty: true, ..defaults };
        let known: HashSet<Record> = records.iter().cloned().collect();
        let found = gate_git::verify(&options, &context.cancel).findings;
        records.extend(found.into_iter().filter(|record| !known.contains(record)));
    }
    if let Some(repo) = Repo::find(&project.root)? {
        tampering::apply_levels(&mut records, &allowances, &repo, &project.root);
    }

    let verdict = Verdict { title, findings: records };
    let since: Vec<&str> = [base.as_str()].into_iter().chain(further).collect();
    let skipped = [test.is_none().then_some("tests"), options.allow_dirty.then_some("clean tree")];
    let skipped: Vec<&str> = skipped.into_iter().flatten().collect();
    let own = json!({"lines": verdict.lines(), "since": since, "skipped": skipped});
    findings::of(verdict.findings, own, context)
}

/// The open loop's, or else the project's as the server found it. Neither is the caller's to choose.
fn base_and_allowances(project: &Project) -> Result<(String, Vec<Allowance>), String> {
    let open = project.latest_loop()?.filter(|state| state.status.is_open() && state.in_repository.is_some());
    if let Some((state, start)) = open.as_ref().and_then(|state| Some((state, state.start_tree()?))) {
        return Ok((start.to_owned(), state.settings.allow.clone()));
    }
    let base = project.first_commit.as_deref().unwrap_or("HEAD");
    Ok((base.to_owned(), project.rules()?.settings.allow.clone()))
}

fn lines_property() -> Value {
    schema::of("string", "The gate lines: a header, RESULT: PASS or FAIL, and a line for each finding")
}
