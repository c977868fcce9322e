//! Keeps a tree under a private ref: safe from git's garbage collection, and within the user's reach.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::entry::{self, Kind};
use crate::listing::Listed;
use crate::notes::Notes;
use crate::repo::Repo;
use crate::snapshot::Snapshot;
use crate::{ignore_rules, path};

const REFS: &str = "refs/backpressure";
/// In the name of a ref that may hold the only copy of somebody's work.
const SAVE: &str = "before-";

pub fn reference(id: &str, name: &str) -> String {
    format!("{REFS}/{id}/{name}")
}

/// The id that `reference` was given.
pub fn loop_of(reference: &str) -> Option<&str> {
    Some(reference.strip_prefix(REFS)?.strip_prefix('/')?.split_once('/')?.0)
}

pub fn is_save(reference: &str) -> bool {
    reference.rsplit('/').next().is_some_and(|name| name.contains(SAVE))
}

impl Repo {
    /// The refs of the saves whose loops have lost their checkpoints to `Checkpoints::forget`, in any worktree.
    pub fn stray_saves(&self) -> Result<Vec<String>, String> {
        let all = self.keeper().line(&["for-each-ref", "--format=%(refname)", REFS], &[])?;
        let (saves, checkpoints): (Vec<&str>, Vec<&str>) = all.lines().partition(|reference| is_save(reference));
        let loops: BTreeSet<_> = checkpoints.into_iter().map(loop_of).collect();
        Ok(saves.into_iter().filter(|save| !loops.contains(&loop_of(save))).map(str::to_owned).collect())
    }

    pub fn forget(&self, references: &[String]) -> Result<(), String> {
        let deletions: String = references.iter().map(|reference| format!("delete {reference}\n")).collect();
        self.keeper().run(&["update-ref", "--stdin"], deletions.as_bytes()).map(drop)
    }

    /// The caller must be the only one to write this ref.
    pub(crate) fn keep(&self, tree: &str, notes: &Notes, id: &str, name: &str) -> Result<(), String> {
        if self.is_read_only() {
            return Err(format!("cannot keep a checkpoint: {} is read-only", self.git_dir.display()));
        }
        let variables = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];
        let git = variables.iter().fold(self.keeper(), |git, variable| git.with(variable, "backpressure"));
        let message = format!("backpressure loop {id}, checkpoint {name}\n\n{}\n", notes.line());
        let (commit, reference) = (git.line(&["commit-tree", tree], message.as_bytes())?, reference(id, name));
        let update = || git.run(&["update-ref", &reference, &commit], &[]).map(drop);
        // So a lock on it was left by a process that was killed.
        update().or_else(|problem| {
            fs::remove_file(git.path_of(&format!("{reference}.lock"))?).map_err(|_| problem)?;
            update()
        })
    }

    /// `more` are files beyond the snapshot's, each with its permissions.
    pub(crate) fn notes_on(&self, snapshot: &Snapshot, more: &[(&[u8], Kind, u32)]) -> Result<Notes, String> {
        let (mut notes, listing) = (Notes::new(&self.project), &snapshot.listing);
        let ignored = match &snapshot.footing {
            Some(footing) => footing.outline.ignored.clone(),
            None => ignore_rules::ignored_in(&listing.parts)?,
        };
        notes.aside.extend(ignored.iter().filter(|path| path.starts_with(&self.project)).map(|path| path::shown(path)));
        notes.aside.extend(listing.closed.iter().map(|folder| path::shown(&path::prefix_of(folder))));
        let mut permissions = more.to_vec();
        for (path, listed) in entry::below(&listing.paths, &self.project) {
            match listed {
                Listed::OnDisk { kind: Kind::Link, .. } => {}
                Listed::LeftOut(Some(_)) if notes.was_left_out(path) => {}
                Listed::LeftOut(Some(_)) => {
                    let outermost = path::folders_above(path).find(|folder| !self.path(folder).exists());
                    notes.left_out.insert(path::shown(outermost.unwrap_or(path)));
                }
                Listed::OnDisk { kind, file, .. } => permissions.push((path, *kind, file.mode() & 0o777)),
                Listed::Unreadable(_) | Listed::LeftOut(None) => drop(notes.aside.insert(path::shown(path))),
            }
        }
        let folders = path::folders_of(permissions.iter().map(|&(path, ..)| path));
        let of_folder = |folder| Some((folder, Kind::Executable, fs::metadata(self.path(folder)).ok()?.mode() & 0o777));
        permissions.extend(folders.into_iter().filter_map(of_folder));
        notes.set_permissions(&permissions);
        Ok(notes)
    }
}
