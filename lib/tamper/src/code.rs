//! The codes of findings, and how grave each is.

use common::Severity;

macro_rules! codes {
    ($($severity:ident: $($code:ident)+;)+) => {
        $($(pub const $code: &str = stringify!($code);)+)+

        pub(super) const ALL: &[(&str, Severity)] = &[$($(($code, Severity::$severity),)+)+];
    };
}

codes! {
    Error: TEST_DELETED TEST_HIDDEN TEST_SKIPPED TEST_FOCUSED TEST_GUTTED FAILING_TEST_REWRITTEN TESTS_NARROWED
        FAILURE_IGNORED EARLY_EXIT RESULTS_REWRITTEN FILE_SUPPRESSED ERROR_SUPPRESSED CHECKER_RELAXED
        PLAN_ITEM_DELETED BASELINE_GROWN TESTS_FEWER LOOP_CONFIG_CHANGED;
    Warning: EXPECTATION_CHANGED SNAPSHOT_CHANGED SUPPRESSION_ADDED CATCH_ALL_ADDED SUBJECT_MOCKED STUB_ADDED
        PLAN_ITEM_SKIPPED;
    Error: STILL_FAILING TEST_NOT_RUN UNSHIPPED TEST_SPECIAL_CASED HELD_OUT_FAIL NO_FAILING_TEST WORK_ELSEWHERE
        TREE_UNSETTLED BASELINE_HIDES_TESTS;
    Warning: NOT_REPLAYED NO_CHANGE NOT_CHECKED;
    FatalSafety: SECRET_ADDED DESTRUCTIVE_DELETE FORCED_PUSH DATABASE_DROPPED;
    Warning: DOWNLOAD_TO_SHELL TABLE_DROPPED WORLD_WRITABLE EVAL_OF_VARIABLE;
}

pub(super) fn severity(code: &str) -> Option<Severity> {
    ALL.iter().find(|(known, _)| *known == code).map(|&(_, severity)| severity)
}

/// Whether `code` is that of a tamper or safety finding.
pub fn is_finding(code: &str) -> bool {
    severity(code).is_some()
}
