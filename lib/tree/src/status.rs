//! What git itself says of the work tree. These answers stop at a submodule's edge, as git's do.

use std::collections::BTreeSet;

use crate::entry;
use crate::git::fields;
use crate::repo::Repo;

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

impl Repo {
    /// The lines of `git status --porcelain`, whatever the user's settings hide.
    pub fn status(&self) -> Result<Vec<Vec<u8>>, String> {
        let shown = ["--untracked-files=normal", "--ignore-submodules=none", "--no-renames"];
        Ok(fields(&self.git(&[&["status", "--porcelain=v1", "-z"], &shown[..]].concat())?)
            .map(<[u8]>::to_vec)
            .collect())
    }

    /// The files that are neither tracked nor ignored.
    pub fn untracked(&self) -> Result<BTreeSet<Vec<u8>>, String> {
        self.list_files(&["--others", "--exclude-standard"], |line| Some(line))
    }

    /// The files that are tracked, or not ignored.
    pub fn visible(&self) -> Result<BTreeSet<Vec<u8>>, String> {
        self.list_files(&["--cached", "--others", "--exclude-standard"], |line| Some(line))
    }

    /// The files marked assume-unchanged or skip-worktree, for which `git status` takes the index's word.
    pub fn unwatched(&self) -> Result<BTreeSet<Vec<u8>>, String> {
        self.list_files(&["-v"], |line| line.get(2..).filter(|_| !line.starts_with(b"H")))
    }

    pub fn unmerged(&self) -> Result<BTreeSet<Vec<u8>>, String> {
        self.list_files(&["--unmerged"], |line| entry::words_and_path(line).map(|(_, path)| path))
    }

    /// The git command, such as `rebase`, that waits to be continued.
    pub fn unfinished_operation(&self) -> Option<&'static str> {
        UNFINISHED.iter().find(|(mark, _)| self.git_dir.join(mark).exists()).map(|&(_, operation)| operation)
    }

    /// `None` before the first commit.
    pub fn last_subject(&self) -> Result<Option<String>, String> {
        self.head()?.map(|head| self.git.line(&["log", "-1", "--format=%s", &head, "--"], &[])).transpose()
    }

    fn list_files(&self, flags: &[&str], path: fn(&[u8]) -> Option<&[u8]>) -> Result<BTreeSet<Vec<u8>>, String> {
        let output = self.git.run(&[&["ls-files", "-z"], flags].concat(), &[])?;
        Ok(fields(&output).filter_map(path).map(<[u8]>::to_vec).collect())
    }
}
