//! `backpressure check`.

use std::io::{self, IsTerminal};
use std::path::Path;

use brief::TextOptions;
use common::cli::{Flag, Spec, Tool};
use common::{Exit, Record, Severity, output, paths, text};
use delta::HIDDEN;
use tree::Repo;

use super::call::{Call, call};
use super::saved::Saved;
use crate::config::{Config, Rule, flags};
use crate::problem::Problem;
use crate::rules::{self, Bench, Control, Outcome, View};

pub const CHECK: Tool = Tool {
    spec: &SPEC,
    run: |args| {
        call(args, check, |output, problem| output.record(&Record::tool_error(format!("backpressure: {problem}"))))
    },
};

const SPEC: Spec = Spec {
    name: "backpressure check",
    summary: "run the rules once, and keep no state",
    usage: &["[--gate CMD]... [--phase NAME] [--json] [--save | --shrink]"],
    details: "Prints a line for each rule on stderr. Its findings go to stdout: as a brief on a terminal, and as\n\
        records elsewhere, for `delta` or `brief`. A rule that names a baseline fails only for errors beyond it.\n\
        Exits 0 if every rule passes, 1 if not, 2 if one could not run.",
    flags: &[
        flags::RULES,
        &[
            Flag::option("phase", "NAME", "Check this phase's rules (the last phase's)"),
            Flag::switch("json", "Print records on a terminal too"),
            Flag::switch("save", "Write today's errors to the baseline that each rule names"),
            Flag::switch("shrink", "Drop from those baselines what is gone"),
        ],
    ],
    examples: &["backpressure check", "backpressure check | delta --state .bp/delta", "backpressure check --shrink"],
};

fn check(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    let config = flags::rules_config(&call.args, &call.here)?.config;
    let (rules, root) = (rules_of(&config, call.args.text("phase"))?, &config.root);
    let saved = Saved::open(&rules, &config, &call.args)?;
    let prints_records = call.args.has("json") || !io::stdout().is_terminal();
    let plain_view = if prints_records { View::Hidden } else { View::Errors };
    let viewed: Vec<_> =
        rules.iter().map(|&rule| (rule, rule.baseline().map_or(plain_view, |_| View::Whole))).collect();
    let mut bench = Bench { root, agent_text: None, copy: None, control: &Control::default(), log: &mut io::sink() };
    let is_new = |at, syntax| saved.beyond(at, syntax).iter().any(|error| !is_committed(error, root));
    let mut outcomes = rules::run_all(&viewed, &mut bench, is_new)?;
    for (at, outcome) in outcomes.iter_mut().enumerate() {
        let news = saved.apply(at, outcome)?;
        say(outcome);
        news.inspect(|news| output::say(news));
        if prints_records && rules[at].baseline().is_none() {
            outcome.records.extend(what_it_hides(outcome));
        }
    }
    let records: Vec<Record> = outcomes.into_iter().flat_map(|outcome| outcome.records).collect();
    if prints_records {
        records.iter().for_each(|record| call.output.record(record));
    } else if !records.is_empty() {
        let colour = output::wants_colour(&io::stdout());
        call.output.verbatim(&brief::text(&records, &TextOptions { colour, ..TextOptions::at(root) }));
    }
    Ok(Exit::for_records(&records))
}

fn rules_of(config: &Config, phase: Option<String>) -> Result<Vec<&Rule>, String> {
    let names = || config.phases.iter().map(|phase| phase.name.as_str());
    let phase = match phase {
        None => config.phases.last(),
        Some(name) => Some(config.phases.iter().find(|phase| phase.name == name).ok_or_else(|| {
            let hint = text::nearest(&name, names()).map(|near| format!("; did you mean '{near}'?"));
            format!("there is no phase '{name}'{}", hint.unwrap_or_default())
        })?),
    };
    let rules: Vec<&Rule> = config.rules.iter().chain(phase.iter().flat_map(|phase| &phase.rules)).collect();
    if rules.is_empty() {
        return Err("there is no rule to check; give --gate CMD, or run `backpressure init`".to_owned());
    }
    Ok(rules)
}

fn say(outcome: &Outcome) {
    let word = match (outcome.passed(), outcome.put_off) {
        (true, _) => "PASS",
        (_, true) => "WAIT",
        _ => "FAIL",
    };
    output::say(&format!("{word} {}: {}", text::one_line(&outcome.name), outcome.message()));
}

/// For a `delta --baseline` further on, which would otherwise take what did not run for clean.
fn what_it_hides(outcome: &Outcome) -> Option<Record> {
    let cause =
        outcome.sight.cause.as_deref().or(outcome.put_off.then_some("it waits for a syntax error to be fixed"))?;
    Some(Record::new(Severity::Warning, HIDDEN, format!("{} may not show every error: {cause}", outcome.title())))
}

/// Whether the error's file is as the last commit has it. Such an error may be there to stay.
fn is_committed(error: &Record, root: &Path) -> bool {
    let is_as_committed = || {
        let (repo, file) = (Repo::find(root).ok()??, error.file.as_deref()?);
        let path = paths::shown(repo.root(), &paths::inside(root, Path::new(file))?);
        let files = repo.files(&repo.stored_tree("HEAD").ok()?, |other| other == path).ok()?;
        Some(files.into_iter().find_map(|(_, text)| text)? == paths::source_text(root, file)?)
    };
    is_as_committed() == Some(true)
}
