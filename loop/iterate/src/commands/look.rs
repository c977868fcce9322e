//! `backpressure status` and `backpressure log`.

use common::Exit;
use common::cli::{Flag, Spec, Tool};

use super::call::{Call, ID, plainly};
use crate::engine::Standing;
use crate::problem::Problem;
use crate::report::{handover, history};
use crate::results;
use crate::said;
use crate::state::Status;

pub const STATUS: Tool = Tool { spec: &STATUS_SPEC, run: |args| plainly(args, status) };
pub const LOG: Tool = Tool { spec: &LOG_SPEC, run: |args| plainly(args, log) };

const JSON: Flag = Flag::switch("json", "Print JSON");

const STATUS_SPEC: Spec = Spec {
    name: "backpressure status",
    summary: "say how the latest loop stands",
    usage: &["[--json] [ID]"],
    details: "Its state is running, done, escalated or cancelled. For an escalated loop it prints the hand-over.\n\
        It exits 0 whatever the state, and 2 if there is no loop or its journal cannot be read.",
    flags: &[&[JSON, ID]],
    examples: &["backpressure status --json | jq -r .state"],
};

const LOG_SPEC: Spec = Spec {
    name: "backpressure log",
    summary: "show a loop's turns, with a chart of its errors",
    usage: &["[--json] [ID]"],
    details: "Prints a row for each validation, and the folder that has each turn's prompt and full output.\n\
        With --json each row is an object on a line.",
    flags: &[&[JSON, ID]],
    examples: &["backpressure log"],
};

fn status(call: &mut Call) -> Result<Exit, Problem> {
    let standing = call.standing()?;
    let state = &standing.state;
    if call.args.has("json") {
        call.output.json(&results::status(&standing));
    } else if state.status == Status::Escalated {
        let handover = handover::text(state, &standing.folder, &said::kept(state, &standing.folder));
        call.print(&format!("{}\n\n{handover}", history::headline(state)));
    } else {
        call.print(&history::headline(state));
        let last_turn = state.rows.last().map(history::line);
        let so_far = history::so_far(state);
        [last_turn.as_deref(), Some(&so_far), results::unattended(&standing)]
            .into_iter()
            .flatten()
            .for_each(|line| call.print(line));
    }
    Ok(Exit::Pass)
}

fn log(call: &mut Call) -> Result<Exit, Problem> {
    let Standing { state, folder, .. } = call.standing()?;
    if call.args.has("json") {
        state.rows.iter().for_each(|row| call.output.json(row));
    } else {
        let (headline, table) = (history::headline(&state), history::table(&state, usize::MAX));
        let allowed = history::leniencies(&state);
        call.print(&format!("{headline}\n{table}{allowed}Prompts and output: {}", folder.display()));
    }
    Ok(Exit::Pass)
}
