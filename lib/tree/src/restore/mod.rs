//! Returns the project's files to a checkpoint. All that will be overwritten or removed is saved first.

mod apply;
mod plan;

use std::fmt;
use std::fs;
use std::os::unix::fs::MetadataExt;

use common::signals;

use crate::checkout::Checkout;
use crate::entry::{Entry, Kind};
use crate::notes::Notes;
use crate::part::Part;
use crate::repo::Repo;
use crate::snapshot::Snapshot;
use crate::{keep, path, store};
use plan::Plan;
pub use plan::{Left, Reason};

#[derive(Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The ref that holds the project as it was.
    pub saved_as: String,
    /// What still differs from the checkpoint. The user must be told.
    pub left: Vec<Left>,
}

#[derive(Debug)]
#[non_exhaustive]
pub enum RestoreError {
    /// No file was touched.
    NotBegun(String),
    HalfWay {
        saved_as: String,
        problem: String,
    },
}

impl Repo {
    /// Returns to a checkpoint or a save by its ref, within the project that it was made for.
    pub fn restore_ref(&self, reference: &str) -> Result<Restored, RestoreError> {
        let id = keep::loop_of(reference);
        let missing = || format!("there is no save '{reference}'; `git for-each-ref refs/backpressure` lists them");
        let commit = self.keeper().line(&["show-ref", "--verify", "--hash", "--", reference], &[]).ok();
        let (id, commit) = id.zip(commit).ok_or_else(missing)?;
        let project = Notes::of_commit(&self.git, &commit)?.unwrap_or_default().project;
        self.for_project(project.as_ref()).restore(&self.stored_tree(&commit)?, Some(&commit), id, &[])
    }

    /// `commit` is the checkpoint that keeps the tree, unless it is gone. The save goes among the refs of the loop `id`.
    pub(crate) fn restore(
        &self,
        tree: &str,
        commit: Option<&str>,
        id: &str,
        spared: &[String],
    ) -> Result<Restored, RestoreError> {
        let now = self.look()?;
        let notes = commit.map(|commit| Notes::of_commit(&self.git, commit)).transpose()?.flatten();
        let wanted = match notes {
            Some(_) => store::read_tree(&self.git, tree, b"")?,
            None => {
                let (part, is_clean) = (&Part::top(self), commit.is_some());
                Checkout { repo: self, now: &now, part, tree, is_clean }.entries()?
            }
        };
        let mut plan = Plan::new(self, &now, &wanted, notes.as_ref())?;
        plan.remove.retain(|file| !spared.contains(&path::shown(file)));
        plan.write.retain(|file| !spared.contains(&path::shown(&file.path)));
        let ids: Vec<&str> = plan.write.iter().map(|file| file.entry.id.as_str()).collect();
        if let Some(at) = store::sizes(&self.git.fetching(), &ids)?.iter().position(Option::is_none) {
            return Err(format!("git has lost the content of {}", path::shown(&plan.write[at].path)).into());
        }
        let saved_as = self.save(&now, &plan, id)?;
        // Ctrl-C must not end us between the first removal and the naming of the save.
        let _deferral = signals::defer();
        match apply::apply(self, &plan, &notes.unwrap_or_default()) {
            Ok(()) => Ok(Restored { saved_as, left: plan.left }),
            Err(problem) => Err(RestoreError::HalfWay { saved_as, problem }),
        }
    }

    /// Reads each file that is to go once more, trusting no cache with the only copy.
    fn save(&self, now: &Snapshot, plan: &Plan, id: &str) -> Result<String, String> {
        let mut doomed = Vec::new();
        for path in plan.remove.iter().chain(plan.write.iter().filter(|file| file.replaces).map(|file| &file.path)) {
            let found = fs::symlink_metadata(self.path(path)).ok();
            doomed.extend(found.and_then(|file| Some((&path[..], Kind::of(&file)?, file.mode() & 0o777))));
        }
        let ids = self.store(doomed.iter().map(|(path, ..)| self.path(path)).collect())?;
        let mut entries = now.entries.clone();
        for (&(path, kind, _), id) in doomed.iter().zip(ids) {
            entries.insert(path.to_vec(), Entry { kind, id });
        }
        let tree = self.write_tree(&entries)?;
        let stored = store::read_tree(&self.git, &tree, b"")?;
        if let Some((path, ..)) = doomed.iter().find(|(path, ..)| stored.get(*path) != entries.get(*path)) {
            return Err(format!("git cannot save {}; move it out of the way", path::shown(path)));
        }
        // Named by its content, so that no save ever replaces another.
        let name = format!("before-restore-{}", tree.get(..12).unwrap_or(&tree));
        doomed.retain(|&(_, kind, _)| kind.is_regular());
        self.keep(&tree, &self.notes_on(now, &doomed)?, id, &name)?;
        Ok(keep::reference(id, &name))
    }
}

impl From<String> for RestoreError {
    fn from(problem: String) -> RestoreError {
        RestoreError::NotBegun(problem)
    }
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            RestoreError::NotBegun(problem) => write!(f, "nothing was restored: {problem}"),
            RestoreError::HalfWay { saved_as, problem } => {
                write!(f, "the restore stopped half way: {problem}; the tree as it was is saved as {saved_as}")
            }
        }
    }
}
