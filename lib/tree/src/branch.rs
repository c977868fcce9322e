//! The user's branch and index, which only a loop with `--commit` moves. Each step can be taken again after a kill.

use serde::{Deserialize, Serialize};

use crate::git::{self, Git, fields, trimmed};
use crate::keep::reference;
use crate::repo::Repo;

/// How the branch and the index stood when a piece of work began.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mark {
    /// `None` before the first commit.
    pub head: Option<String>,
    /// `None` if HEAD is detached.
    pub branch: Option<String>,
    /// The index, as a tree.
    pub index: String,
}

impl Repo {
    /// The error says why no commit could be made here.
    pub fn mark(&self) -> Result<Mark, String> {
        if let Some(operation) = self.unfinished_operation() {
            return Err(format!("a git {operation} is under way; finish it first"));
        }
        if self.git.run(&["var", "GIT_COMMITTER_IDENT"], &[]).is_err() {
            return Err("git does not know who commits; set user.name and user.email".to_owned());
        }
        // Writing a tree also writes the index that it is given.
        let (scratch, index) = (git::temp_dir()?, self.git.path_of("index")?);
        let copy = scratch.path().join("index");
        if index.exists() {
            std::fs::copy(&index, &copy).map_err(|error| format!("cannot copy {}: {error}", index.display()))?;
        }
        let index = self.git.with("GIT_INDEX_FILE", copy).line(&["write-tree", "--missing-ok"], &[])?;
        Ok(Mark { head: self.head()?, branch: self.branch()?, index })
    }

    /// Takes the commits that were made since the mark off the branch, and unstages what was staged since. The commits are
    /// first kept under the loop's ref `NAME.commits`. Another branch that is checked out is left alone.
    pub fn return_to(&self, mark: &Mark, id: &str, name: &str) -> Result<(), String> {
        if self.branch()? != mark.branch {
            return Ok(());
        }
        if let Some(head) = self.head()?.filter(|head| Some(head) != mark.head.as_ref()) {
            self.git.run(&["update-ref", &reference(id, &format!("{name}.commits")), &head], &[])?;
            match &mark.head {
                Some(old) => self.git.run(&["update-ref", "-m", "backpressure: park", "HEAD", old, &head], &[])?,
                None => self.git.run(&["update-ref", "-d", "HEAD", &head], &[])?,
            };
        }
        let flags = ["diff-index", "--cached", "--name-only", "--ita-invisible-in-index", "-z", &mark.index, "--"];
        reset_index(&self.git, &mark.index, &fields(&self.git.run(&flags, &[])?).collect::<Vec<_>>())
    }

    /// The commits of HEAD that touch a file, the latest first. `range` is `^REV` or `--max-age=SECONDS`.
    pub fn commits_of(&self, file: &str, range: &str) -> Vec<String> {
        let listed = self.git.line(&["--literal-pathspecs", "rev-list", "-n", "500", range, "HEAD", "--", file], &[]);
        // Before the first commit, and since a tree, there is no history.
        listed.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn branch(&self) -> Result<Option<String>, String> {
        Ok(self.git.if_any(&["symbolic-ref", "-q", "HEAD"], &[])?.map(|name| trimmed(&name)))
    }
}

/// Gives these paths of the user's index what the tree has.
pub(crate) fn reset_index(git: &Git, tree: &str, paths: &[&[u8]]) -> Result<(), String> {
    // With no path it would reset them all.
    if paths.is_empty() {
        return Ok(());
    }
    let flags = ["--literal-pathspecs", "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", tree];
    git.run(&flags, &paths.join(&0)).map(drop)
}
