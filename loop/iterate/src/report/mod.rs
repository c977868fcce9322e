//! A loop's state as text and JSON, for the agent, for a person and for scripts. Nothing here changes a loop.

pub mod feedback;
pub mod handover;
pub mod history;
pub mod results;

use std::path::Path;

use brief::TextOptions;
use common::Record;

use crate::engine::{BASELINE_HIDES, FLAKY};

/// Whether a record is the loop's own observation, and not a checker's.
pub fn is_remark(record: &Record) -> bool {
    let is_ours = |code: &str| gate_git::tamper::is_finding(code) || [FLAKY, BASELINE_HIDES].contains(&code);
    record.code.as_deref().is_some_and(is_ours)
}

/// The records within `budget` bytes. The first `new` of them are marked as new.
fn brief_of(records: &[Record], new: usize, root: &Path, budget: usize) -> String {
    brief::text(records, &TextOptions { budget, new, ..TextOptions::at(root) }).trim_end().to_owned()
}
