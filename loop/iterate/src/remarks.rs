//! The records that a loop makes itself.

use common::Record;

pub const FLAKY: &str = "FLAKY_TEST";
pub const BASELINE_HIDES: &str = "BASELINE_HIDES_TESTS";

/// Whether a record is the loop's own observation, and not a checker's.
pub fn is_remark(record: &Record) -> bool {
    let is_ours = |code: &str| gate_git::tamper::is_finding(code) || [FLAKY, BASELINE_HIDES].contains(&code);
    record.code.as_deref().is_some_and(is_ours)
}
