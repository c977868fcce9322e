//! `--diff`: a unified diff as changes. Where a file's old version is at hand, both versions are rebuilt whole;
//! otherwise each hunk is judged by itself.

mod edits;
mod old_files;
mod parse;

use std::path::Path;

use tamper::{Change, Fragment, kinds};

use edits::{apply, text};
use parse::{FileDiff, Hunk};

pub fn changes(diff: &str, dir: &Path) -> Result<Vec<Change>, String> {
    let files = parse::files(diff)?;
    let mut changes = Vec::new();
    for (file, before) in files.iter().zip(old_files::find(&files, dir)) {
        let edits = file.hunks.iter().map(|hunk| (hunk.old_start, &hunk.before[..], &hunk.after[..]));
        let whole = before.and_then(|before| Some((apply(edits, &before)?, before)));
        let change = |before: String, after: String, fragment| Change {
            path: file.path.clone(),
            old_path: file.old_path.clone(),
            before: (!file.is_added).then(|| before.into()),
            after: (!file.is_deleted).then(|| after.into()),
            id: None,
            fragment,
        };
        match (whole, &file.hunks[..]) {
            (Some((after, before)), _) => changes.push(change(before, after, None)),
            (None, []) => changes.push(change(String::new(), String::new(), Some(Fragment::default()))),
            (None, [hunk]) if file.is_added || file.is_deleted => {
                changes.push(change(text(&hunk.before), text(&hunk.after), None))
            }
            (None, hunks) if hunks.iter().any(|hunk| is_blind(file, hunk)) => {
                return Err(format!(
                    "the diff of {} has no context lines; give it some, or run this in its repository",
                    file.path
                ));
            }
            (None, hunks) => changes.extend(hunks.iter().map(|hunk| {
                // Git's heading is the line that opens the function or class around the hunk.
                let is_inside = hunk
                    .before
                    .iter()
                    .find(|line| !line.is_empty())
                    .is_some_and(|line| line.starts_with([' ', '\t', '}']));
                let heading = Some(hunk.heading).filter(|heading| {
                    is_inside && heading.ends_with([':', '{']) && hunk.old_start.min(hunk.new_start) > 1
                });
                let headed =
                    |lines: &[&str]| heading.map_or(String::new(), |heading| format!("{heading}\n")) + &text(lines);
                let offset = |start: u32| start.saturating_sub(1 + u32::from(heading.is_some()));
                let fragment = Fragment { old_offset: offset(hunk.old_start), new_offset: offset(hunk.new_start) };
                change(headed(&hunk.before), headed(&hunk.after), Some(fragment))
            })),
        }
    }
    Ok(changes)
}

/// Without the lines around it, a new decorator or attribute belongs to no test.
fn is_blind(file: &FileDiff, hunk: &Hunk) -> bool {
    const EMPTY_BLOB: &str = "e69de29";
    let is_whole = hunk.old_start == 1 || file.old_blob.is_some_and(|id| id.starts_with(EMPTY_BLOB));
    let may_hold_tests =
        kinds::language(&file.path).is_some() && (kinds::is_test_code(&file.path) || file.path.ends_with(".rs"));
    !hunk.has_context && !is_whole && may_hold_tests
}
