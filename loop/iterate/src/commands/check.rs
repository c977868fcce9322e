//! `backpressure check`.

use std::io::{self, IsTerminal};

use brief::TextOptions;
use common::cli::{Flag, Spec, Tool};
use common::{Exit, Record, Severity, output, text};

use super::call::{Call, call};
use crate::config::{Rule, flags};
use crate::problem::Problem;
use crate::rules::{self, Bench, Control};

pub const CHECK: Tool = Tool {
    spec: &SPEC,
    run: |args| {
        call(args, check, |output, problem| output.record(&Record::tool_error(format!("backpressure: {problem}"))))
    },
};

const SPEC: Spec = Spec {
    name: "backpressure check",
    summary: "run the rules once, and keep no state",
    usage: &["[--gate CMD]... [--phase NAME] [--json]"],
    details: "Prints a line for each rule on stderr. Its findings go to stdout: as a brief on a terminal, and as\n\
        records elsewhere, for `delta` or `brief`. Exits 0 if every rule passes, 1 if not, 2 if one could not run.",
    flags: &[
        flags::RULES,
        &[
            Flag::option("phase", "NAME", "Check this phase's rules (the last phase's)"),
            Flag::switch("json", "Print records on a terminal too"),
        ],
    ],
    examples: &["backpressure check", "backpressure check | delta --state .bp/delta"],
};

fn check(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    let config = flags::rules_config(&call.args, &call.here)?.config;
    let names = || config.phases.iter().map(|phase| phase.name.as_str());
    let phase = match call.args.text("phase") {
        None => config.phases.last(),
        Some(name) => Some(config.phases.iter().find(|phase| phase.name == name).ok_or_else(|| {
            let hint = text::nearest(&name, names()).map(|near| format!("; did you mean '{near}'?"));
            format!("there is no phase '{name}'{}", hint.unwrap_or_default())
        })?),
    };
    let rules: Vec<&Rule> = config.rules.iter().chain(phase.iter().flat_map(|phase| &phase.rules)).collect();
    if rules.is_empty() {
        return Err("there is no rule to check; give --gate CMD, or run `backpressure init`".to_owned().into());
    }
    let mut bench =
        Bench { root: &config.root, agent_text: None, copy: None, control: &Control::default(), log: &mut io::sink() };
    let has_syntax_error = |records: &[Record]| records.iter().any(|record| record.severity == Severity::FatalSyntax);
    let outcomes = rules::run_all(&rules, &mut bench, has_syntax_error)?;
    for outcome in &outcomes {
        let word = if outcome.passed() {
            "PASS"
        } else if outcome.put_off {
            "WAIT"
        } else {
            "FAIL"
        };
        output::say(&format!("{word} {}: {}", text::one_line(&outcome.name), outcome.message()));
    }
    let records: Vec<Record> = outcomes.into_iter().flat_map(|outcome| outcome.records).collect();
    if call.args.has("json") || !io::stdout().is_terminal() {
        records.iter().for_each(|record| call.output.record(record));
    } else if !records.is_empty() {
        let colour = output::wants_colour(&io::stdout());
        call.output.verbatim(&brief::text(&records, &TextOptions { colour, ..TextOptions::at(&config.root) }));
    }
    Ok(Exit::for_records(&records))
}
