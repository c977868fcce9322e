//! `backpressure restore`, `cancel` and `prune`.

use common::cli::{Flag, Spec, Tool};
use common::{Exit, text};
use tree::Restored;

use super::call::{Call, ID, plainly};
use crate::engine;
use crate::engine::{Loop, own_agent};
use crate::problem::Problem;
use crate::report::{backlog, history};

pub const RESTORE: Tool = Tool { spec: &RESTORE_SPEC, run: |args| plainly(args, restore) };
pub const CANCEL: Tool = Tool { spec: &CANCEL_SPEC, run: |args| plainly(args, cancel) };
pub const PRUNE: Tool = Tool { spec: &PRUNE_SPEC, run: |args| plainly(args, prune) };

const RESTORE_SPEC: Spec = Spec {
    name: "backpressure restore",
    summary: "return the work tree to the loop's best attempt",
    usage: &["[--turn N] [ID]", "--from REF"],
    details: "First saves all that it will overwrite or remove under a private ref, which it names. The branch, the\n\
        index, the stash, ignored files and all outside the project stay as they are. The best attempt has the\n\
        fewest errors among those that were not tampered with and hide none behind a syntax or load error.",
    flags: &[&[
        Flag::option("turn", "N", "Return to this row of `backpressure log`; 0 is the start"),
        Flag::option("from", "REF", "Bring back the save that an earlier restore named"),
        ID,
    ]],
    examples: &["backpressure restore", "backpressure restore --turn 0"],
};

const CANCEL_SPEC: Spec = Spec {
    name: "backpressure cancel",
    summary: "give up the latest loop",
    usage: &[""],
    details: "Ends its runner and agent, if they are at work, and leaves the tree as it is. A journal that cannot be\n\
        read is set aside.",
    flags: &[],
    examples: &["backpressure cancel"],
};

const PRUNE_SPEC: Spec = Spec {
    name: "backpressure prune",
    summary: "remove old loops' journals, logs and checkpoints",
    usage: &["[--keep N] [--saves]"],
    details: "A loop that is still open is never removed. Saves, which may hold the only copy of your work, stay\n\
        unless --saves is given.",
    flags: &[&[
        Flag::option("keep", "N", "Keep this many of the latest loops (1)"),
        Flag::switch("saves", "Also remove the saves of the loops that are removed, or were earlier"),
    ]],
    examples: &["backpressure prune --keep 5"],
};

fn restore(call: &mut Call) -> Result<Exit, Problem> {
    own_agent::refuse(&call.here, "restore")?;
    let (turn, id) = (call.args.text("turn"), call.id()?);
    let (what, Restored { saved_as, left, .. }) = match call.args.text("from") {
        Some(_) if turn.is_some() || id.is_some() => {
            return Err("--from names what to restore, so it cannot go with --turn or a loop".to_owned().into());
        }
        Some(reference) => (reference.clone(), engine::restore_from(&call.here, &reference)?),
        None => {
            let (row, restored) = Loop::open(&call.here, id.as_deref())?.restore(turn.as_deref())?;
            (format!("{} ({})", history::name(&row), backlog::errors(&row)), restored)
        }
    };
    call.print(&format!("Restored {what}."));
    call.print(&format!(
        "The tree as it was is saved; `backpressure restore --from {saved_as}` brings its files back."
    ));
    left.iter().for_each(|left| call.print(&format!("Left as it is, since {}: {}", left.reason, left.path)));
    Ok(Exit::Pass)
}

fn cancel(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    own_agent::refuse(&call.here, "cancel")?;
    let outcome = engine::cancel(&call.here)?;
    call.print(&outcome);
    Ok(Exit::Pass)
}

fn prune(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    own_agent::refuse(&call.here, "prune")?;
    let removed = engine::prune(&call.here, call.args.count("keep")?.unwrap_or(1))?;
    call.print(&format!("Removed {}.", text::plural(removed.len(), "loop")));
    let removes = call.args.has("saves");
    let saves = engine::stray_saves(&call.here, removes)?;
    let counted = text::plural(saves, "save");
    if removes {
        call.print(&format!("Removed {counted}."));
    } else if saves > 0 {
        call.print(&format!("Kept {counted}, which `backpressure prune --saves` removes for good."));
    }
    Ok(Exit::Pass)
}
