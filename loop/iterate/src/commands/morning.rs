//! `backpressure report` and `backpressure diff`.

use std::io::IsTerminal;

use common::cli::{Flag, Spec, Tool};
use common::{Exit, input};

use super::call::{Call, ID, plainly};
use crate::engine::review;
use crate::problem::Problem;
use crate::report::morning::{FORMATS, TEXT};
use crate::results;

pub const REPORT: Tool = Tool { spec: &REPORT_SPEC, run: |args| plainly(args, report) };
pub const DIFF: Tool = Tool { spec: &DIFF_SPEC, run: |args| plainly(args, diff) };

const REPORT_SPEC: Spec = Spec {
    name: "backpressure report",
    summary: "say what was done, parked and asked, and what to review first",
    usage: &["[--format text|markdown|html] [--json] [ID]"],
    details: "The text fits one screen, the markdown a pull request, and the HTML is one page with no script or\n\
        outside file. It exits 0 however the loop stands, and 2 if there is none.",
    flags: &[&[
        Flag::option("format", "FORMAT", "text, markdown or html (text)"),
        Flag::switch("json", "Print JSON"),
        ID,
    ]],
    examples: &[
        "backpressure report --format markdown | gh pr create --body-file -",
        "backpressure report --format html > night.html",
    ],
};

const DIFF_SPEC: Spec = Spec {
    name: "backpressure diff",
    summary: "show what the loop, or one turn, changed",
    usage: &["[--turn N] [ID]"],
    details: "Compares the loop's checkpoints, so what you had left uncommitted, and what you have changed since, is\n\
        no part of it. Unless it goes to a terminal, it is a patch that `git apply` takes.",
    flags: &[&[Flag::option("turn", "N", "Only this turn of `backpressure log`"), ID]],
    examples: &["backpressure diff | less", "backpressure diff --turn 3"],
};

fn report(call: &mut Call) -> Result<Exit, Problem> {
    let named = |name: &str| FORMATS.iter().find(|(known, _)| *known == name).map(|&(_, format)| format);
    let format = call.args.parsed("format", "text, markdown or html", named)?;
    if format.is_some() && call.args.has("json") {
        return Err("give --format or --json, not both".to_owned().into());
    }
    let standing = call.standing()?;
    let facts = review::facts(&standing.state, &standing.folder, results::unattended(&standing).is_some())?;
    if call.args.has("json") {
        call.output.json(&facts)
    } else {
        call.print(&format.unwrap_or(TEXT)(&facts))
    }
    Ok(Exit::Pass)
}

fn diff(call: &mut Call) -> Result<Exit, Problem> {
    let is_shown = std::io::stdout().is_terminal();
    let patch = review::patch(&call.standing()?.state, call.args.count("turn")?, !is_shown)?;
    if is_shown {
        call.print(&input::decode(&patch))
    } else {
        call.output.bytes(&patch)
    }
    Ok(Exit::Pass)
}
