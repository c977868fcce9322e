//! Turns a revision into a tree like a snapshot.

use std::time::{Duration, SystemTime};

use crate::checkout::Checkout;
use crate::entry::{self, Entries, Kind};
use crate::git::trimmed;
use crate::notes::Notes;
use crate::part::Part;
use crate::repo::Repo;
use crate::snapshot::Snapshot;
use crate::{path, store};

impl Repo {
    /// The tree of a revision, fit to be compared with a snapshot and to be laid out byte for byte: filters and
    /// line-end rules have had their say, and submodules are opened up.
    pub fn tree_of(&self, revision: &str) -> Result<String, String> {
        self.tree_beside(revision, &self.look()?)
    }

    /// `tree_of`, for a caller that has just taken a snapshot.
    pub fn tree_beside(&self, revision: &str, now: &Snapshot) -> Result<String, String> {
        let commit = self.resolve(&format!("{revision}^{{commit}}"))?;
        let tree = self.stored_tree(revision)?;
        if commit.as_ref().map(|commit| Notes::of_commit(&self.git, commit)).transpose()?.flatten().is_some() {
            return Ok(tree);
        }
        let part = &Part::top(self);
        let entries = self.opened_up(Checkout { repo: self, now, part, tree: &tree, is_clean: commit.is_some() })?;
        if entries == now.entries { Ok(now.tree.clone()) } else { self.write_tree(&entries) }
    }

    /// Whether a revision has any file of the project, other than one that only holds its folder's place.
    pub fn has_project_in(&self, revision: &str) -> bool {
        let entries = self.stored_tree(revision).and_then(|tree| store::read_tree(&self.git, &tree, b""));
        entries.is_ok_and(|entries| entry::has_files_in(&entries, &self.project))
    }

    /// The commit that is checked out. `None` before the first.
    pub fn head(&self) -> Result<Option<String>, String> {
        self.resolve("HEAD")
    }

    /// When a revision was committed. `None` for one that is no commit.
    pub fn time_of(&self, revision: &str) -> Result<Option<SystemTime>, String> {
        let Some(commit) = self.resolve(&format!("{revision}^{{commit}}"))? else { return Ok(None) };
        let seconds = trimmed(&self.git(&["show", "-s", "--format=%ct", &commit, "--"])?).parse().ok();
        Ok(seconds.and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))))
    }

    /// The tree of a revision as git has it. Before the first commit `HEAD` is the empty tree, so that all is new.
    pub fn stored_tree(&self, revision: &str) -> Result<String, String> {
        if let Some(tree) = self.resolve(&format!("{revision}^{{tree}}"))? {
            return Ok(tree);
        }
        if revision == "HEAD" && self.head()?.is_none() {
            return self.git.line(&["mktree"], &[]);
        }
        let is_shallow = self.git.line(&["rev-parse", "--is-shallow-repository"], &[])? == "true";
        let hint = if is_shallow { "; this is a shallow clone, so try `git fetch --unshallow`" } else { "" };
        Err(format!("there is no revision '{revision}'{hint}"))
    }

    fn resolve(&self, name: &str) -> Result<Option<String>, String> {
        Ok(self.git_if_any(&["rev-parse", "--verify", "-q", "--end-of-options", name])?.map(|id| trimmed(&id)))
    }

    fn opened_up(&self, checkout: Checkout) -> Result<Entries, String> {
        let (now, mut entries) = (checkout.now, checkout.entries()?);
        if !checkout.part.prefix.is_empty() {
            self.import(&checkout.part.git.fetching(), &entries)?;
        }
        for part in now.listing.parts.iter().filter(|part| part.prefix.len() > checkout.part.prefix.len()) {
            let folder = &part.prefix[..part.prefix.len() - 1];
            let is_to_open = entries.get(folder).filter(|&entry| now.entries.get(folder) != Some(entry));
            let Some(commit) = is_to_open.filter(|entry| entry.kind == Kind::Commit).cloned() else { continue };
            entries.remove(folder);
            // A submodule that has become an ordinary folder has no history to compare with.
            if part.stand_in.is_some() {
                continue;
            }
            if part.git.run(&["cat-file", "-e", &commit.id], &[]).is_err() {
                let (folder, id) = (path::shown(folder), commit.id);
                return Err(format!("the submodule {folder} lacks the commit {id}; fetch it there"));
            }
            entries.extend(self.opened_up(Checkout { repo: self, now, part, tree: &commit.id, is_clean: true })?);
        }
        Ok(entries)
    }
}
