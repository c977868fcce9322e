//! A gate for a project that is already red: only what the baseline lacks counts.

use std::path::Path;

use common::{Record, Severity, code};

use crate::diff::{self, FirstPaths};
use crate::renames;
use crate::summary::Summary;

/// The records that the baseline lacks, in their order. Each of its records excuses one equal record, also in a file
/// renamed since; a warning excuses no error. `FATAL_TOOL` and `CHECK_FAILED` always stay, since they say nothing of
/// what lies behind them.
pub fn subtract_baseline(baseline: &[Record], mut records: Vec<Record>, root: &Path) -> Vec<Record> {
    let mut stays: Vec<bool> = records.iter().map(is_never_excused).collect();
    for errors in [true, false] {
        let (old, new) = (excusable(baseline, errors), excusable(&records, errors));
        let absent = renames::absent_files(&old, &new, root);
        for unmatched in diff::diff(&old, &new, &absent, &FirstPaths::new()).new {
            stays[unmatched.entry.record] = true;
        }
    }
    let mut stays = stays.into_iter();
    records.retain(|_| stays.next() == Some(true));
    records
}

fn is_never_excused(record: &Record) -> bool {
    record.severity == Severity::FatalTool || record.has_code(code::CHECK_FAILED)
}

fn excusable(records: &[Record], errors: bool) -> Summary {
    let mut summary = Summary::default();
    for record in records {
        if record.is_error() == errors && !is_never_excused(record) {
            summary.enter(record, None, false);
        } else {
            summary.skip();
        }
    }
    summary
}
