//! Work that is in the repository and not in this work tree: on another branch, in the stash, or in another worktree.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use common::hash;

use crate::git::fields;
use crate::repo::Repo;

const BRANCHES: &str = "refs/heads/";
const STASH: &str = "refs/stash";

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// One that no other worktree has checked out.
    Branch(String),
    Stash,
    Worktree(PathBuf),
}

struct Worktree {
    folder: PathBuf,
    commit: String,
    branch: Option<String>,
}

impl Repo {
    /// How the other places stand, for a later `work_since`. Each value is a commit; a worktree that has uncommitted
    /// changes has a blank and their hash after it.
    pub fn other_work(&self) -> Result<BTreeMap<String, String>, String> {
        let refs = self.git(&["for-each-ref", "--format=%(refname) %(objectname)", BRANCHES, STASH])?;
        let refs = String::from_utf8_lossy(&refs);
        let tips = refs.lines().filter_map(|line| line.split_once(' ')).map(|(name, id)| (name.into(), id.into()));
        let worktrees = self.worktrees()?.into_iter().map(|Worktree { folder, commit, .. }| {
            let changes = uncommitted(&folder).map(|hash| format!(" {hash}")).unwrap_or_default();
            (folder.to_string_lossy().into_owned(), commit + &changes)
        });
        Ok(tips.chain(worktrees).collect())
    }

    /// The places that have gained uncommitted changes, or a commit that is neither old nor part of HEAD.
    pub fn work_since(&self, before: &BTreeMap<String, String>) -> Result<Vec<Place>, String> {
        let known: String =
            before.values().map(|mark| parts(mark).0).chain(["HEAD"]).map(|id| format!("^{id}\n")).collect();
        let (worktrees, mut places) = (self.worktrees()?, Vec::new());
        for (name, mark) in self.other_work()?.into_iter().filter(|(name, mark)| before.get(name) != Some(mark)) {
            if worktrees.iter().any(|worktree| worktree.branch.as_ref() == Some(&name)) {
                continue;
            }
            let (commit, changes) = parts(&mark);
            let has_new_changes = changes.is_some() && changes != before.get(&name).and_then(|mark| parts(mark).1);
            let args = ["rev-list", "-1", "--ignore-missing", "--stdin"];
            if has_new_changes || !self.git_with(&args, &[], format!("{commit}\n{known}").as_bytes())?.is_empty() {
                places.push(match name.strip_prefix(BRANCHES) {
                    Some(branch) => Place::Branch(branch.to_owned()),
                    None if name == STASH => Place::Stash,
                    None => Place::Worktree(name.into()),
                });
            }
        }
        Ok(places)
    }

    fn worktrees(&self) -> Result<Vec<Worktree>, String> {
        let listing = self.git(&["worktree", "list", "--porcelain"])?;
        let read = |block: &str| {
            let value = |key: &str| block.lines().find_map(|line| line.strip_prefix(key)).map(str::to_owned);
            Some(Worktree { folder: value("worktree ")?.into(), commit: value("HEAD ")?, branch: value("branch ") })
        };
        // For a submodule, git lists its git directory in place of its folder.
        let is_other = |worktree: &Worktree| {
            worktree.folder.canonicalize().is_ok_and(|folder| folder != self.root() && folder != self.git_dir())
        };
        Ok(String::from_utf8_lossy(&listing).split("\n\n").filter_map(read).filter(is_other).collect())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::Branch(name) => write!(f, "the branch {name}"),
            Place::Stash => f.write_str("the stash"),
            Place::Worktree(folder) => write!(f, "the worktree {}", folder.display()),
        }
    }
}

fn parts(mark: &str) -> (&str, Option<&str>) {
    mark.split_once(' ').map_or((mark, None), |(commit, changes)| (commit, Some(changes)))
}

/// A hash of the changed files' names, sizes and times. `None` if there are none, or git cannot look there.
fn uncommitted(folder: &Path) -> Option<String> {
    let status = Repo::open(folder).ok()?.git(&["status", "--porcelain", "-z", "-uall", "--no-renames"]).ok()?;
    // A folder is listed only if it is a repository of its own, such as this work tree.
    let files = fields(&status).filter_map(|line| line.get(3..)).filter(|path| !path.ends_with(b"/"));
    let stamp = |path: &[u8]| {
        let file = folder.join(OsStr::from_bytes(path)).symlink_metadata().ok();
        [path, format!("{:?}", file.map(|file| (file.size(), file.mtime(), file.mtime_nsec()))).as_bytes()].concat()
    };
    let stamps: Vec<Vec<u8>> = files.map(stamp).collect();
    (!stamps.is_empty()).then(|| hash::hex(hash::of_parts(stamps)))
}
