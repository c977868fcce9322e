//! What an agent's reply declares.

use agent::Reply;

use crate::promise::{self, Declared};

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
