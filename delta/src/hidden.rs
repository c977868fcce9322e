//! The records beside which an error that is missing may only be out of sight.

use common::{Record, Severity, code};

/// The code of a record which says that a run did not show all that it could find. It is a warning while every error
/// counts, and an error once a baseline excuses one.
pub const HIDDEN: &str = "BASELINE_HIDES_TESTS";

pub(crate) fn hides_others(record: &Record) -> bool {
    is_blinding(record) || record.is_masking() || record.has_code(HIDDEN)
}

pub(crate) fn is_blinding(record: &Record) -> bool {
    record.severity == Severity::FatalTool || record.has_code(code::CHECK_FAILED)
}
