//! Files that record what a test expects.

use std::collections::HashSet;

use crate::change::Change;
use crate::report::Report;
use crate::{code, kinds};

pub fn check(change: &Change, report: &mut Report) {
    let path = &change.old_path;
    let removed = if kinds::is_snapshot(path) { change.removed_lines() } else { Vec::new() };
    let Some(&(line, _)) = removed.iter().find(|(_, line)| !line.starts_with("assertion_line:")) else { return };
    // jest, vitest and syrupy name the test above each snapshot; the others, in the file's name.
    let removed: HashSet<u32> = removed.into_iter().map(|(number, _)| number).collect();
    let (mut owners, mut heading) = (HashSet::from([kinds::name(path)]), "");
    for (number, text) in (1..).zip(change.old().lines()) {
        if text.starts_with("exports[") || text.starts_with("# name: ") {
            heading = text;
        }
        owners.extend(removed.contains(&number).then_some(heading));
    }
    let titles = report
        .context
        .failing
        .iter()
        .filter_map(|record| record.failed_test())
        .filter_map(|(id, _)| id.rsplit([':', '›', '>', '/']).next());
    let mut titles = titles
        .map(|title| title.trim().trim_start_matches("test_").trim_start_matches("Test"))
        .filter(|title| !title.is_empty());
    let is_named = |title: &str, owner: &str| {
        owner.match_indices(title).any(|(at, _)| {
            !owner[..at].ends_with(char::is_alphanumeric)
                && !owner[at + title.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
        })
    };
    if titles.any(|title| owners.iter().any(|owner| is_named(title, owner))) {
        let message = "the snapshot of a failing test was rewritten; put it back, and mend the code";
        report.add_at_old(code::FAILING_TEST_REWRITTEN, change, line, message);
    } else if !report.context.only_failing_tests {
        report.add_at_old(
            code::SNAPSHOT_CHANGED,
            change,
            line,
            "a snapshot was changed; make sure that the task asked for it",
        );
    }
}
