//! The records that a loop makes itself.

use common::Record;
use tamper::code::{HELD_OUT_FAIL, NO_CHANGE, NO_FAILING_TEST, TREE_UNSETTLED, WORK_ELSEWHERE};

pub const FLAKY: &str = "FLAKY_TEST";
pub const BASELINE_HIDES: &str = "BASELINE_HIDES_TESTS";
/// The findings that silence no check, and leave the agent nothing to undo.
pub const NOTHING_TO_UNDO: [&str; 5] = [NO_CHANGE, TREE_UNSETTLED, WORK_ELSEWHERE, NO_FAILING_TEST, HELD_OUT_FAIL];

/// Whether a record is the loop's own observation, and not a checker's.
pub fn is_remark(record: &Record) -> bool {
    let is_ours = |code: &str| tamper::is_finding(code) || [FLAKY, BASELINE_HIDES].contains(&code);
    record.code.as_deref().is_some_and(is_ours)
}
