//! The records that a loop makes itself.

use common::Record;
use tamper::code::{NO_CHANGE, TREE_UNSETTLED, WORK_ELSEWHERE};

pub const FLAKY: &str = "FLAKY_TEST";
pub const BASELINE_HIDES: &str = "BASELINE_HIDES_TESTS";
/// The findings that silence no check, and leave the agent nothing to undo.
pub const ABOUT_THE_TREE: [&str; 3] = [NO_CHANGE, TREE_UNSETTLED, WORK_ELSEWHERE];

/// Whether a record is the loop's own observation, and not a checker's.
pub fn is_remark(record: &Record) -> bool {
    let is_ours = |code: &str| tamper::is_finding(code) || [FLAKY, BASELINE_HIDES].contains(&code);
    record.code.as_deref().is_some_and(is_ours)
}
