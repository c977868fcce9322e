//! What a command's ending means. Whatever runs a checker asks here.

use common::child::Ending;
use common::{Severity, code};

use crate::tally::Seen;

/// The severity and code of the record that an unsuccessful ending needs beside those that the command gave, if any.
pub fn failure(ending: Ending, records: &[common::Record]) -> Option<(Severity, &'static str)> {
    let mut seen = Seen::default();
    records.iter().for_each(|record| seen.count(record));
    failure_after(ending, seen)
}

pub(crate) fn failure_after(ending: Ending, seen: Seen) -> Option<(Severity, &'static str)> {
    let tool_error = (Severity::FatalTool, code::TOOL_ERROR);
    let Ending::Exited(status) = ending else { return Some(tool_error) };
    // mocha exits with its count of failures, whatever that number means to a shell.
    let counts_failures = u64::try_from(status) == Ok(seen.failed_tests);
    if is_unfinished(status) && !counts_failures {
        return (!seen.blind).then_some(tool_error);
    }
    (seen.errors == 0).then_some((Severity::Error, code::CHECK_FAILED))
}

/// Whether the status says that a checker did not run to its end, so that what it printed may not be all.
pub(crate) fn is_unfinished(status: i32) -> bool {
    const TIMED_OUT: i32 = 124;
    const NOT_EXECUTABLE: i32 = 126;
    const NOT_FOUND: i32 = 127;
    // A shell adds 128 to the signal that ended its child. 128 itself is git's word for any error, and 255 is PHP's.
    matches!(status, TIMED_OUT | NOT_EXECUTABLE | NOT_FOUND | 129..=159)
}
