//! The loop's commands, as `backpressure NAME` runs them.

mod call;
mod check;
mod init;
mod look;
mod morning;
mod reply;
mod run;
mod saved;
mod steps;
mod upkeep;
mod words;

use common::cli::Tool;

/// In the order that `--help` lists them.
pub const COMMANDS: &[Tool] = &[
    init::INIT,
    check::CHECK,
    run::RUN,
    look::STATUS,
    look::LOG,
    morning::REPORT,
    morning::DIFF,
    run::RESUME,
    words::SAY,
    words::PAUSE,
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
