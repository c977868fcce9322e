//! A loop's view of the work tree: snapshots, checkpoints under private refs, and tamper checks between them. The
//! project may be a folder within the repository, so paths are turned at this edge.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use common::{Record, paths};
use gate_git::Repo;
use gate_git::tamper::{self, Context, Inspection};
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
            return Some(paths.iter().map(|file| self.in_project(file)).collect());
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

    pub fn restore(&self, name: &str, tree: &str) -> Result<Restored, String> {
        let (_, checkpoints) = self.git.as_ref().ok_or(NOTHING_KEPT)?;
        checkpoints.restore(name, tree).map_err(|error| error.to_string())
    }

    /// `failing` and the findings have the project's paths.
    pub fn inspect(&self, from: &str, to: &str, context: Context) -> Result<Inspection, String> {
        let Some((repo, checkpoints)) = &self.git else { return Ok(Inspection::default()) };
        let from = &checkpoints.comparable(from)?;
        let moved = |record: &Record, to: &dyn Fn(&str) -> String| Record {
            file: record.file.as_deref().map(to),
            ..record.clone()
        };
        let in_repository = |file: &str| paths::normalize(&self.prefix.join(file)).to_string_lossy().into_owned();
        let failing: Vec<Record> = context.failing.iter().map(|record| moved(record, &in_repository)).collect();
        let mut inspection = tamper::inspect(repo, from, to, &Context { failing: &failing, ..context })?;
        let latest = checkpoints.latest().filter(|_| !context.only_failing_tests);
        inspection.findings.extend(latest.iter().flat_map(|latest| tamper::unseen(latest, context.allow)));
        let in_project = inspection.findings.iter().map(|found| moved(found, &|file| self.in_project(file)));
        inspection.findings = in_project.filter_map(|finding| tamper::leveled(context.allow, finding)).collect();
        Ok(inspection)
    }

    fn in_project(&self, file: &str) -> String {
        let below = |(up, folder): (usize, &Path)| {
            Some("../".repeat(up) + &Path::new(file).strip_prefix(folder).ok()?.to_string_lossy())
        };
        self.prefix.ancestors().enumerate().find_map(below).unwrap_or_else(|| file.to_owned())
    }
}
