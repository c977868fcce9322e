//! Where a runner tells no outcomes, its counts stand in.

use common::{Record, Severity};
use tamper::Inspection;
use tamper::code::TESTS_FEWER;

use crate::ran::Ran;

pub fn have_fallen(before: &Ran, now: &Ran) -> bool {
    let (had, has) = (before.count.unwrap_or_default(), now.count.unwrap_or_default());
    !before.is_cut_short() && (has.ran < had.ran || (!before.passed() && has.skipped > had.skipped))
}

/// A removal that is `visible` in the diff is judged there, so here each is an excuse. What is left is tests that
/// stopped running for no visible reason.
pub fn shortfall(command: &str, before: &Ran, now: &Ran, visible: &Inspection) -> Option<Record> {
    let (had, has) = (before.count?, now.count.unwrap_or_default());
    let accounted_for = has.ran.saturating_add(visible.tests_removed as u64);
    // New tests make up the count for old ones that the code under test has learnt to skip.
    let newly_skipped =
        if before.passed() || visible.skips_added { 0 } else { has.skipped.saturating_sub(had.skipped) };
    let (may_be_honest, problem) = if accounted_for < had.ran {
        let problem =
            format!("fewer tests run in `{command}`: {}, where {} did, and no removed test", has.ran, had.ran);
        (visible.test_data_changed && has.ran > 0, problem)
    } else if accounted_for < had.ran.saturating_add(newly_skipped.min(visible.tests_added as u64)) {
        let problem = format!(
            "more tests are skipped in `{command}`: {}, where {} were, and no new test",
            has.skipped, had.skipped
        );
        // A project that already skips some may have a fixture that skips the new ones too.
        (visible.test_data_changed || had.skipped > 0, problem)
    } else {
        return None;
    };
    let severity = if may_be_honest { Severity::Warning } else { Severity::Error };
    Some(Record::new(severity, TESTS_FEWER, format!("{problem} explains it; make them all run again")))
}
