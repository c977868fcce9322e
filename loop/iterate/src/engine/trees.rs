//! A loop's view of the work tree: snapshots, checkpoints under private refs, and tamper checks between them. The
//! project may be a folder within the repository, so paths are turned at this edge.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use common::{Record, paths};
use gate_git::Repo;
use gate_git::tamper::{self, Allowance, Context};
use gate_tests::Project;
use tree::{Checkpoints, Restored};

use super::fingerprint;
use crate::journal::Home;
use crate::state::State;

pub const NOTHING_KEPT: &str = "outside a git repository no attempt is kept, so none can be restored";

pub struct Trees {
    /// `None` outside git, where a snapshot is only a hash and nothing is kept.
    git: Option<(Repo, Checkpoints)>,
    root: PathBuf,
    /// The project's folder within the repository.
    prefix: PathBuf,
    /// Outside git, what each snapshot of this process held.
    listings: Mutex<HashMap<String, fingerprint::Listing>>,
}

impl Trees {
    pub fn new(home: &Home, state: &State) -> Trees {
        let (root, prefix) = (state.settings.root.clone(), state.in_repository.clone().unwrap_or_default());
        let repo = home.repo.as_ref().map(|repo| repo.for_project(&prefix));
        let git = repo.map(|repo| (repo.clone(), Checkpoints::new(&repo, &state.id)));
        Trees { git, root, prefix, listings: Mutex::default() }
    }

    pub fn snapshot(&self) -> Result<String, String> {
        if let Some((_, checkpoints)) = &self.git {
            return Ok(checkpoints.snapshot()?.tree.clone());
        }
        let (tree, listing) = fingerprint::of_folder(&self.root);
        self.listings.lock().unwrap_or_else(PoisonError::into_inner).insert(tree.clone(), listing);
        Ok(tree)
    }

    /// Every path that differs, from the project's folder. `None` if one of the trees is not at hand.
    pub fn differing(&self, from: &str, to: &str) -> Option<Vec<String>> {
        if from == to {
            return Some(Vec::new());
        }
        if let Some((repo, checkpoints)) = &self.git {
            let paths = repo.changed_paths(&checkpoints.comparable(from).ok()?, to).ok()?;
            return Some(paths.iter().map(|file| Project::new(repo, &self.prefix).in_project(file)).collect());
        }
        let listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let mut files: Vec<_> = listings.get(from)?.symmetric_difference(listings.get(to)?).collect();
        files.dedup_by_key(|(file, _)| file);
        Some(files.into_iter().map(|(file, _)| paths::shown(&self.root, file)).collect())
    }

    /// Keeps a tree from git's garbage collection, and within the user's reach.
    pub fn keep(&self, tree: &str, name: &str) -> Result<(), String> {
        self.git.as_ref().map_or(Ok(()), |(_, checkpoints)| checkpoints.keep(tree, name))
    }

    /// `spared` are files of the project that stay as they are.
    pub fn restore_but(&self, name: &str, tree: &str, spared: &[String]) -> Result<Restored, String> {
        let (_, checkpoints) = self.git.as_ref().ok_or(NOTHING_KEPT)?;
        let from_top = |file: &String| paths::normalize(&self.prefix.join(file)).to_string_lossy().into_owned();
        checkpoints
            .restore_but(name, tree, &spared.iter().map(from_top).collect::<Vec<_>>())
            .map_err(|error| error.to_string())
    }

    pub fn repo(&self) -> Result<&Repo, String> {
        Ok(&self.git.as_ref().ok_or(NOTHING_KEPT)?.0)
    }

    pub fn project(&self) -> Option<Project<'_>> {
        self.git.as_ref().map(|(repo, _)| Project::new(repo, &self.prefix))
    }

    /// A tree of the journal, fit to be compared with a snapshot or laid out in a copy.
    pub fn comparable(&self, tree: &str) -> Result<String, String> {
        self.git.as_ref().map_or_else(|| Ok(tree.to_owned()), |(_, checkpoints)| checkpoints.comparable(tree))
    }

    /// A finding for each path that the last snapshot could not see.
    pub fn unseen(&self, allow: &[Allowance]) -> Vec<Record> {
        let Some(((_, checkpoints), project)) = self.git.as_ref().zip(self.project()) else { return Vec::new() };
        let found = checkpoints.latest().map(|latest| tamper::unseen(&latest, &[])).unwrap_or_default();
        found.into_iter().filter_map(|finding| project.finding(allow, finding)).collect()
    }

    /// The tamper checks between two trees. `failing` and the findings have the project's paths.
    pub fn inspect(
        &self,
        from: &str,
        to: &str,
        failing: &[Record],
        allow: &[Allowance],
    ) -> Result<Vec<Record>, String> {
        let Some(((repo, _), project)) = self.git.as_ref().zip(self.project()) else { return Ok(Vec::new()) };
        let failing: Vec<Record> = failing.iter().map(|record| project.placed(record)).collect();
        let context = Context { failing: &failing, ..Context::default() };
        let found = tamper::inspect(repo, &self.comparable(from)?, to, &context)?.findings;
        Ok(found.into_iter().filter_map(|finding| project.finding(allow, finding)).collect())
    }
}
