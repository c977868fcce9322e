//! The gate for a clean work tree. Files that the gate's own test runs left behind, such as `__pycache__`, are
//! remembered under the git directory and not held against the work.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use common::{Record, gate};
use tree::Snapshot;

use crate::Repo;

const LEFTOVERS: &str = "gate-git-leftovers";
const SHOWN: usize = 3;

pub fn check(repo: &Repo, now: &Snapshot) -> Result<Option<Record>, String> {
    let mut entries = repo.status()?;
    let leftovers = leftovers(repo);
    if !leftovers.is_empty() {
        let others: BTreeSet<Vec<u8>> = repo.untracked()?.difference(&leftovers).cloned().collect();
        let holds_another = |path: &[u8]| {
            others
                .range(path.to_vec()..)
                .next()
                .is_some_and(|other| other == path || (path.ends_with(b"/") && other.starts_with(path)))
        };
        entries.retain(|entry| entry.strip_prefix(b"?? ").is_none_or(holds_another));
    }
    if entries.is_empty() {
        entries = hidden_by_flags(repo, now)?;
    }
    let text = |(index, entry): (usize, &Vec<u8>)| {
        format!("'{}'", String::from_utf8_lossy(if index == 0 { entry.trim_ascii_start() } else { entry }))
    };
    let shown: Vec<String> = entries.iter().take(SHOWN).enumerate().map(text).collect();
    Ok((!shown.is_empty()).then(|| gate::failure(format!("Uncommitted files: [{}]", shown.join(", ")))))
}

/// Runs `work`, and remembers the untracked files that appear meanwhile.
pub fn noting_leftovers<T>(repo: &Repo, work: impl FnOnce() -> T) -> Result<T, String> {
    let before = repo.untracked()?;
    let result = work();
    let known = leftovers(repo);
    let after = repo.untracked().unwrap_or_default();
    let left: Vec<Vec<u8>> = after.into_iter().filter(|path| known.contains(path) || !before.contains(path)).collect();
    if !(left.is_empty() && known.is_empty()) {
        // Where this cannot be written, the next run only finds more to complain of.
        let _ = fs::write(repo.git_dir().join(LEFTOVERS), left.join(&0));
    }
    Ok(result)
}

fn leftovers(repo: &Repo) -> BTreeSet<Vec<u8>> {
    let listed = fs::read(repo.git_dir().join(LEFTOVERS)).unwrap_or_default();
    listed.split(|&byte| byte == 0).filter(|path| !path.is_empty()).map(<[u8]>::to_vec).collect()
}

/// `git status` takes the index's word for a file that is marked assume-unchanged or skip-worktree.
fn hidden_by_flags(repo: &Repo, now: &Snapshot) -> Result<Vec<Vec<u8>>, String> {
    let marked = repo.unwatched()?;
    if marked.is_empty() {
        return Ok(Vec::new());
    }
    let changed = BTreeSet::from_iter(repo.changed_paths(&repo.tree_beside("HEAD", now)?, &now.tree)?);
    let entry =
        |path: &[u8]| [if repo.root().join(OsStr::from_bytes(path)).exists() { b" M " } else { b" D " }, path].concat();
    Ok(marked.iter().filter(|path| changed.contains(&*String::from_utf8_lossy(path))).map(|path| entry(path)).collect())
}
