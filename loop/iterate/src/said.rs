//! An agent's last message: what it declares, and where it is kept.

use std::path::{Path, PathBuf};

use agent::Reply;
use common::input;

use crate::promise::{self, Declared};
use crate::state::State;

pub fn declared(reply: &Reply, prompt: &str) -> Declared {
    if reply.is_joined {
        promise::find(&without_early_promises(&reply.text), prompt)
    } else {
        promise::find(&reply.text, prompt)
    }
}

/// For messages with nothing to mark where one ends. Only the last line is surely of the latest.
pub fn without_early_promises(text: &str) -> String {
    let (earlier, last) = text.trim().rsplit_once('\n').unwrap_or(("", text.trim()));
    let says_done = |line: &&str| {
        let declared = promise::find(line, "");
        !declared.promises.is_empty() && declared.way_out().is_none()
    };
    earlier.lines().filter(|line| !says_done(line)).chain([last]).collect::<Vec<_>>().join("\n")
}

/// `folder` is the loop's.
pub fn file(state: &State, folder: &Path) -> PathBuf {
    folder.join(format!("phase-{}.reply.txt", state.phase + 1))
}

/// Empty before the phase's first turn.
pub fn kept(state: &State, folder: &Path) -> String {
    input::read_text(&file(state, folder)).unwrap_or_default()
}
