//! `backpressure restore`, `cancel` and `prune`.

use common::cli::{Flag, Spec, Tool};
use common::{Exit, text};

use super::call::{Call, ID, plainly};
use crate::engine;
use crate::engine::Loop;
use crate::problem::Problem;
use crate::report::history;

pub const RESTORE: Tool = Tool { spec: &RESTORE_SPEC, run: |args| plainly(args, restore) };
pub const CANCEL: Tool = Tool { spec: &CANCEL_SPEC, run: |args| plainly(args, cancel) };
pub const PRUNE: Tool = Tool { spec: &PRUNE_SPEC, run: |args| plainly(args, prune) };

const RESTORE_SPEC: Spec = Spec {
    name: "backpressure restore",
    summary: "return the work tree to the loop's best attempt",
    usage: &["[--turn N] [ID]"],
    details: "First saves the tree as it is under a private ref, which it names. The branch, the index, the stash\n\
        and ignored files stay as they are. The best attempt has the fewest errors among those that were not\n\
        tampered with and hide none behind a syntax or load error.",
    flags: &[&[Flag::option("turn", "N", "Return to this row of `backpressure log`; 0 is the start"), ID]],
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
    usage: &["[--keep N]"],
    details: "A loop that is still open is never removed.",
    flags: &[&[Flag::option("keep", "N", "Keep this many of the latest loops (1)")]],
    examples: &["backpressure prune --keep 5"],
};

fn restore(call: &mut Call) -> Result<Exit, Problem> {
    let (row, saved_as) = Loop::open(&call.here, call.id()?.as_deref())?.restore(call.args.text("turn").as_deref())?;
    call.print(&format!("Restored {} ({}).", history::name(&row), text::plural(row.errors, "error")));
    call.print(&format!("The tree as it was is saved; `git restore --source {saved_as} :/` brings its files back."));
    Ok(Exit::Pass)
}

fn cancel(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    let outcome = engine::cancel(&call.here)?;
    call.print(&outcome);
    Ok(Exit::Pass)
}

fn prune(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    let removed = engine::prune(&call.here, call.args.count("keep")?.unwrap_or(1))?;
    call.print(&format!("Removed {}.", text::plural(removed.len(), "loop")));
    Ok(Exit::Pass)
}
