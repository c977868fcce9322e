//! `backpressure say` and `backpressure pause`.

use common::Exit;
use common::cli::{Spec, Tool};

use super::call::{Call, plainly};
use crate::engine::{Standing, inbox, no_loop, own_agent};
use crate::problem::Problem;
use crate::report::history;
use crate::state::Status;

pub const SAY: Tool = Tool { spec: &SAY_SPEC, run: |args| plainly(args, say) };
pub const PAUSE: Tool = Tool { spec: &PAUSE_SPEC, run: |args| plainly(args, pause) };

const SAY_SPEC: Spec = Spec {
    name: "backpressure say",
    summary: "give a running loop's agent a word for its next turn",
    usage: &["TEXT..."],
    details: "The turn that is under way goes on. To answer a loop that has stopped, use `resume --say`.",
    flags: &[],
    examples: &["backpressure say 'keep the old names'"],
};

const PAUSE_SPEC: Spec = Spec {
    name: "backpressure pause",
    summary: "stop the running loop after this turn, to be resumed",
    usage: &[""],
    details: "The turn is judged as usual, and the runner then exits 3. --on-escalate is not run.",
    flags: &[],
    examples: &["backpressure pause"],
};

fn say(call: &mut Call) -> Result<Exit, Problem> {
    let words: Vec<String> = call.args.paths().iter().map(|word| word.to_string_lossy().into_owned()).collect();
    if words.iter().all(|word| word.trim().is_empty()) {
        return Err("there is nothing to say; give the text".to_owned().into());
    }
    let standing = find(call, "say", Status::is_open)?;
    inbox::leave_word(&standing.folder, &words.join(" "))?;
    call.print(&format!("The agent of loop {} will read that in its next turn.", standing.state.id));
    Ok(Exit::Pass)
}

fn pause(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    let standing = find(call, "pause", |status| status == Status::Running)?;
    inbox::ask_for_pause(&standing.folder)?;
    call.print(&format!("Loop {} will stop after this turn; `backpressure resume` goes on.", standing.state.id));
    Ok(Exit::Pass)
}

fn find(call: &Call, command: &str, listens: fn(Status) -> bool) -> Result<Standing, Problem> {
    own_agent::refuse(&call.here, command)?;
    let standing = Standing::find(&call.here, None)?.ok_or_else(no_loop)?;
    if listens(standing.state.status) { Ok(standing) } else { Err(history::headline(&standing.state).into()) }
}
