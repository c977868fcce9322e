//! Where there is no diff, a test that failed must be seen to pass under the same id.

use common::outcome::Outcome;
use common::{Record, Severity, text};
use tamper::code::TEST_NOT_RUN;

use crate::ran::Ran;

/// `None` if the test, which failed before, has run.
pub fn not_run(id: &str, file: Option<&str>, ran: &Ran) -> Option<Record> {
    let now = match ran.outcome(id) {
        Some(Outcome::Skipped) => "is skipped",
        Some(_) => return None,
        None if ran.has_outcomes => "did not run",
        None => "has no outcome, nor has any other test",
    };
    let message = format!("{} failed before, and now {now}; make it run and pass under that name", text::cut(id, 600));
    Some(Record { file: file.map(str::to_owned), ..Record::new(Severity::Error, TEST_NOT_RUN, message) })
}
