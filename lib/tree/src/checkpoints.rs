//! The trees that one loop keeps.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::checkout::Checkout;
use crate::entry::{self, Entries, Kind};
use crate::keep::{self, reference};
use crate::notes::Notes;
use crate::part::Part;
use crate::repo::Repo;
use crate::restore::{RestoreError, Restored};
use crate::snapshot::Snapshot;
use crate::{path, store};

/// How many snapshots are remembered for `keep`.
const RECENT: usize = 4;

pub struct Checkpoints {
    repo: Repo,
    id: String,
    recent: Mutex<VecDeque<Arc<Snapshot>>>,
    /// Those that were there when this was first needed.
    earlier: OnceLock<Result<Vec<Kept>, String>>,
    /// What stands for the parts that release 0.1 did not see.
    first_sight: OnceLock<String>,
}

struct Kept {
    reference: String,
    commit: String,
    tree: String,
    /// Made by release 0.1, which stored files as `git add` does.
    is_filtered: bool,
}

impl Checkpoints {
    pub fn new(repo: &Repo, id: &str) -> Checkpoints {
        let (repo, id) = (repo.clone(), id.to_owned());
        Checkpoints { repo, id, recent: Mutex::default(), earlier: OnceLock::new(), first_sight: OnceLock::new() }
    }

    pub fn snapshot(&self) -> Result<Arc<Snapshot>, String> {
        let snapshot = self.repo.look_after(self.latest())?;
        self.repo.recall.note_tree(&snapshot.tree, &snapshot.entries);
        let mut recent = self.recent();
        recent.retain(|other| other.tree != snapshot.tree);
        recent.truncate(RECENT - 1);
        recent.push_front(snapshot.clone());
        Ok(snapshot)
    }

    /// The latest snapshot of this process.
    pub fn latest(&self) -> Option<Arc<Snapshot>> {
        self.recent().front().cloned()
    }

    /// A name that holds `before-` makes it a save, which `forget` spares.
    pub fn keep(&self, tree: &str, name: &str) -> Result<(), String> {
        let snapshot = self.recent().iter().find(|snapshot| snapshot.tree == tree).cloned();
        let notes = snapshot.map(|snapshot| self.repo.notes_on(&snapshot, &[])).transpose()?;
        self.repo.keep(tree, &notes.unwrap_or_else(|| Notes::new(&self.repo.project)), &self.id, name)
    }

    /// A tree of this loop's, fit to be compared with a snapshot. Only one that release 0.1 made needs any work.
    pub fn comparable(&self, tree: &str) -> Result<String, String> {
        let earlier = self.earlier.get_or_init(|| self.kept()).as_ref().map_err(String::clone)?;
        if !earlier.iter().any(|kept| kept.tree == tree && kept.is_filtered) {
            return Ok(tree.to_owned());
        }
        let now = self.latest().map_or_else(|| self.snapshot(), Ok)?;
        let part = &Part::top(&self.repo);
        let mut entries = Checkout { repo: &self.repo, now: &now, part, tree, is_clean: true }.entries()?;
        // It saw neither into nested repositories nor an ignored project. They count as they were first seen.
        let first = earlier.iter().find(|kept| !kept.is_filtered).map_or(&now.tree, |kept| &kept.tree);
        let seen = store::read_tree(&self.repo.git, self.first_sight.get_or_init(|| first.clone()), b"")?;
        let commits: Entries = entries.extract_if(.., |_, entry| entry.kind == Kind::Commit).collect();
        let ignored_project = now.listing.parts.iter().filter(|part| part.stand_in.is_some());
        let unseen = commits.keys().map(|folder| path::prefix_of(folder));
        for prefix in unseen.chain(ignored_project.map(|part| part.prefix.clone())) {
            for (path, entry) in entry::below(&seen, &prefix) {
                entries.entry(path.clone()).or_insert_with(|| entry.clone());
            }
        }
        entries.extend(seen.into_iter().filter(|(path, _)| commits.contains_key(path)));
        self.repo.write_tree(&entries)
    }

    /// Returns the project's files to the checkpoint of this name, which has this tree.
    pub fn restore(&self, name: &str, tree: &str) -> Result<Restored, RestoreError> {
        self.restore_but(name, tree, &[])
    }

    /// The same, leaving these files as they are. Their paths are from the repository's top.
    pub fn restore_but(&self, name: &str, tree: &str, spared: &[String]) -> Result<Restored, RestoreError> {
        let named = reference(&self.id, name);
        let same_tree = self.kept()?.into_iter().filter(|kept| kept.tree == tree);
        let kept = same_tree.min_by_key(|kept| kept.reference != named);
        self.repo.restore(tree, kept.as_ref().map(|kept| kept.commit.as_str()), &self.id, spared)
    }

    /// Drops the checkpoints. The saves stay.
    pub fn forget(&self) -> Result<(), String> {
        let references = self.kept()?.into_iter().map(|kept| kept.reference);
        self.repo.forget(&references.filter(|reference| !keep::is_save(reference)).collect::<Vec<_>>())
    }

    /// In the order of the turns.
    fn kept(&self) -> Result<Vec<Kept>, String> {
        let format = "--format=%(refname) %(objectname) %(tree) %(contents:body)";
        let (mut kept, all) = (Vec::new(), reference(&self.id, ""));
        for line in self.repo.keeper().line(&["for-each-ref", "--sort=version:refname", format, &all], &[])?.lines() {
            let mut words = line.splitn(4, ' ');
            let (Some(reference), Some(commit), Some(tree)) = (words.next(), words.next(), words.next()) else {
                continue;
            };
            let is_filtered = !words.next().is_some_and(Notes::are_in);
            kept.push(Kept {
                reference: reference.to_owned(),
                commit: commit.to_owned(),
                tree: tree.to_owned(),
                is_filtered,
            });
        }
        Ok(kept)
    }

    fn recent(&self) -> MutexGuard<'_, VecDeque<Arc<Snapshot>>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
