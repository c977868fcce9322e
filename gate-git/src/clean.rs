//! The gate for a clean work tree. Files that the gate's own test runs left behind, such as `__pycache__`, are
//! remembered under the git directory and not held against the work.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use common::{Record, gate};
use tree::fields;

use crate::Repo;

const LEFTOVERS: &str = "gate-git-leftovers";
const SHOWN: usize = 3;

/// `tree` is a snapshot of the work tree.
pub fn check(repo: &Repo, head: Option<&str>, tree: &str) -> Result<Option<Record>, String> {
    let status =
        ["status", "--porcelain=v1", "-z", "--untracked-files=normal", "--ignore-submodules=none", "--no-renames"];
    let mut entries: Vec<Vec<u8>> = fields(&repo.git(&status)?).map(<[u8]>::to_vec).collect();
    let leftovers = leftovers(repo);
    if !leftovers.is_empty() {
        let others: BTreeSet<Vec<u8>> = untracked(repo)?.difference(&leftovers).cloned().collect();
        let holds_another = |path: &[u8]| {
            others
                .range(path.to_vec()..)
                .next()
                .is_some_and(|other| other == path || (path.ends_with(b"/") && other.starts_with(path)))
        };
        entries.retain(|entry| entry.strip_prefix(b"?? ").is_none_or(holds_another));
    }
    if let Some(head) = head.filter(|_| entries.is_empty()) {
        entries = hidden_by_flags(repo, head, tree)?;
    }
    let text = |(index, entry): (usize, &Vec<u8>)| {
        format!("'{}'", String::from_utf8_lossy(if index == 0 { entry.trim_ascii_start() } else { entry }))
    };
    let shown: Vec<String> = entries.iter().take(SHOWN).enumerate().map(text).collect();
    Ok((!shown.is_empty()).then(|| gate::failure(format!("Uncommitted files: [{}]", shown.join(", ")))))
}

/// Runs `work`, and remembers the untracked files that appear meanwhile.
pub fn noting_leftovers<T>(repo: &Repo, work: impl FnOnce() -> T) -> Result<T, String> {
    let before = untracked(repo)?;
    let result = work();
    let known = leftovers(repo);
    let after = untracked(repo).unwrap_or_default();
    let left: Vec<Vec<u8>> = after.into_iter().filter(|path| known.contains(path) || !before.contains(path)).collect();
    if !(left.is_empty() && known.is_empty()) {
        // Where this cannot be written, the next run only finds more to complain of.
        let _ = fs::write(repo.git_dir().join(LEFTOVERS), left.join(&0));
    }
    Ok(result)
}

fn leftovers(repo: &Repo) -> BTreeSet<Vec<u8>> {
    fields(&fs::read(repo.git_dir().join(LEFTOVERS)).unwrap_or_default()).map(<[u8]>::to_vec).collect()
}

fn untracked(repo: &Repo) -> Result<BTreeSet<Vec<u8>>, String> {
    Ok(fields(&repo.git(&["ls-files", "-z", "--others", "--exclude-standard"])?).map(<[u8]>::to_vec).collect())
}

/// `git status` takes the index's word for a file that is marked assume-unchanged or skip-worktree.
fn hidden_by_flags(repo: &Repo, head: &str, tree: &str) -> Result<Vec<Vec<u8>>, String> {
    let listing = repo.git(&["ls-files", "-z", "-v"])?;
    let marked: HashSet<&[u8]> =
        fields(&listing).filter(|line| !line.starts_with(b"H")).filter_map(|line| line.get(2..)).collect();
    if marked.is_empty() {
        return Ok(Vec::new());
    }
    let changed = repo.git(&["diff-tree", "-r", "-z", "--name-only", head, tree, "--"])?;
    let entry =
        |path: &[u8]| [if repo.root().join(OsStr::from_bytes(path)).exists() { b" M " } else { b" D " }, path].concat();
    Ok(fields(&changed).filter(|path| marked.contains(path)).map(entry).collect())
}
