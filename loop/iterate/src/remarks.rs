//! The records that a loop makes itself.

use common::Record;
use tamper::code::{BASELINE_HIDES_TESTS, HELD_OUT_FAIL, NO_CHANGE, NO_FAILING_TEST, TREE_UNSETTLED, WORK_ELSEWHERE};

pub const FLAKY: &str = "FLAKY_TEST";
pub const CHECKPOINTS_GROW: &str = "CHECKPOINTS_GROW";
pub const PLAN_UNREADABLE: &str = "PLAN_UNREADABLE";
pub const SETUP_FAILED: &str = "SETUP_FAILED";
/// The findings that silence no check, and leave the agent nothing to undo.
pub const NOTHING_TO_UNDO: [&str; 6] =
    [NO_CHANGE, TREE_UNSETTLED, WORK_ELSEWHERE, NO_FAILING_TEST, HELD_OUT_FAIL, BASELINE_HIDES_TESTS];

/// Whether a record is the loop's own observation, and not a checker's.
pub fn is_remark(record: &Record) -> bool {
    let is_ours = |code: &str| {
        tamper::is_finding(code) || [FLAKY, CHECKPOINTS_GROW, PLAN_UNREADABLE, SETUP_FAILED].contains(&code)
    };
    record.code.as_deref().is_some_and(is_ours)
}
