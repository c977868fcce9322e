//! Merges that are not finished, and conflict markers in any file, committed or not.

use std::collections::BTreeSet;

use common::{Record, gate};
use tree::fields;

use crate::Repo;

const DETECTED: &str = "Merge conflicts detected";

/// What git keeps in its directory while an operation waits, and that operation.
const UNFINISHED: [(&str, &str); 7] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply/applying", "am"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("sequencer/todo", "cherry-pick"),
];

pub fn find(repo: &Repo) -> Result<Vec<Record>, String> {
    let mut findings = Vec::new();
    let grep = [
        "grep",
        "-z",
        "-l",
        "-a",
        "--untracked",
        "--no-color",
        "--no-textconv",
        "-E",
        "-e",
        "^(\u{feff})?<{7}( |\r?$)",
    ];
    let mut marked = BTreeSet::new();
    for path in fields(&repo.git_if_any(&grep)?.unwrap_or_default()).map(String::from_utf8_lossy) {
        let text = common::input::read_text(&repo.root().join(&*path))?;
        if let Some(line) = first_conflict(&path, &text) {
            findings.push(gate::failure(DETECTED).at(&*path, Some(line), None));
            marked.insert(path.into_owned());
        }
    }
    let unmerged = repo.git(&["ls-files", "-z", "--unmerged"])?;
    for line in fields(&unmerged).map(String::from_utf8_lossy) {
        if let Some((_, path)) = line.split_once('\t')
            && marked.insert(path.to_owned())
        {
            findings.push(gate::failure(DETECTED).at(path, None, None));
        }
    }
    if let Some((_, operation)) = UNFINISHED.iter().find(|(mark, _)| repo.git_dir().join(mark).exists()) {
        let advice = format!("end it with `git {operation} --continue` or `--abort`");
        findings.push(gate::failure(format!("{DETECTED}: `git {operation}` is not finished; {advice}")));
    }
    Ok(findings)
}

/// The line of the first opening marker that another marker follows. A fence in a document may show a conflict.
fn first_conflict(path: &str, text: &str) -> Option<u32> {
    let is_markdown = path.ends_with(".md") || path.ends_with(".mdx");
    let (mut opened, mut fenced) = (None, false);
    for (line, number) in text.lines().zip(1..) {
        let is_marker =
            |marker: &str| line.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
        if is_markdown && (line.starts_with("```") || line.starts_with("~~~")) {
            fenced = !fenced;
        } else if is_marker("<<<<<<<") && !fenced {
            opened = opened.or(Some(number));
        } else if opened.is_some() && (is_marker("=======") || is_marker(">>>>>>>")) {
            return opened;
        }
    }
    None
}
