//! The loop's commands, as `backpressure NAME` runs them.

mod call;
mod check;
mod init;
mod look;
mod reply;
mod run;
mod saved;
mod steps;
mod upkeep;

use common::cli::Tool;

/// In the order that `--help` lists them.
pub const COMMANDS: &[Tool] = &[
    init::INIT,
    check::CHECK,
    run::RUN,
    look::STATUS,
    look::LOG,
    run::RESUME,
    upkeep::RESTORE,
    upkeep::CANCEL,
    upkeep::PRUNE,
    steps::START,
    steps::VALIDATE,
    steps::NEXT,
    steps::COMPLETE,
    reply::REPLY,
    crate::hook::HOOK,
];
