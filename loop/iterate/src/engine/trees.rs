//! A loop's view of the work tree: snapshots, checkpoints under private refs, and tamper checks between them. The
//! project may be a folder within the repository, so paths are turned at this edge.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use common::{Record, paths};
use gate_git::Repo;
use gate_git::tamper::{self, Context, Inspection};

use super::fingerprint;
use crate::journal::{Home, reference};
use crate::state::State;

const FILES_NAMED: usize = 5;

pub struct Trees {
    /// `None` outside git, where a snapshot is only a hash and nothing is kept.
    repo: Option<Repo>,
    root: PathBuf,
    /// The project's folder within the repository.
    prefix: PathBuf,
    index_file: PathBuf,
    id: String,
    /// Outside git, what each snapshot of this process held.
    listings: Mutex<HashMap<String, fingerprint::Listing>>,
}

impl Trees {
    pub fn new(home: &Home, state: &State) -> Trees {
        let (root, prefix) = (state.settings.root.clone(), state.in_repository.clone().unwrap_or_default());
        Trees {
            repo: home.repo.clone(),
            root,
            prefix,
            index_file: home.index_file(),
            id: state.id.clone(),
            listings: Mutex::default(),
        }
    }

    pub fn snapshot(&self) -> Result<String, String> {
        if let Some(repo) = &self.repo {
            return repo.snapshot(&self.index_file);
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
        if let Some(repo) = &self.repo {
            return Some(repo.changed_paths(from, to).ok()?.iter().map(|file| self.in_project(file)).collect());
        }
        let listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let mut files: Vec<_> = listings.get(from)?.symmetric_difference(listings.get(to)?).collect();
        files.dedup_by_key(|(file, _)| file);
        Some(files.into_iter().map(|(file, _)| paths::shown(&self.root, file)).collect())
    }

    /// Keeps a tree from git's garbage collection, and within the user's reach.
    pub fn keep(&self, tree: &str, name: &str) -> Result<(), String> {
        let Some(repo) = &self.repo else { return Ok(()) };
        let variables = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];
        let identity = variables.map(|variable| (variable, OsStr::new("backpressure")));
        let subject = format!("backpressure loop {}, checkpoint {name}", self.id);
        let commit = repo.git_with(&["commit-tree", "-m", &subject, tree], &identity, &[])?;
        let (commit, reference) = (String::from_utf8_lossy(&commit), reference(&self.id, name));
        let update = || repo.git_with(&["update-ref", &reference, commit.trim()], &identity, &[]).map(drop);
        // We hold the loop's lock, so a lock on its ref was left by a process that was killed.
        update().or_else(|problem| {
            let lock = repo.git(&["rev-parse", "--git-path", &format!("{reference}.lock")])?;
            std::fs::remove_file(repo.root().join(String::from_utf8_lossy(&lock).trim())).map_err(|_| problem)?;
            update()
        })
    }

    /// Makes the work tree `wanted`. The last snapshot must be of the tree as it is.
    pub fn check_out(&self, wanted: &str) -> Result<(), String> {
        let repo = self.repo.as_ref().ok_or("outside a git repository no attempt is kept, so none can be restored")?;
        let index = [("GIT_INDEX_FILE", self.index_file.as_os_str())];
        repo.git_with(&["read-tree", "--reset", "-u", wanted], &index, &[]).map(drop)
    }

    /// `failing` and the findings have the project's paths.
    pub fn inspect(&self, from: &str, to: &str, context: Context) -> Result<Inspection, String> {
        let Some(repo) = self.repo.as_ref().filter(|_| from != to) else { return Ok(Inspection::default()) };
        let moved = |record: &Record, to: &dyn Fn(&str) -> String| Record {
            file: record.file.as_deref().map(to),
            ..record.clone()
        };
        let in_repository = |file: &str| paths::normalize(&self.prefix.join(file)).to_string_lossy().into_owned();
        let failing: Vec<Record> = context.failing.iter().map(|record| moved(record, &in_repository)).collect();
        let mut inspection = tamper::inspect(repo, from, to, &Context { failing: &failing, ..context })?;
        inspection.findings =
            inspection.findings.iter().map(|found| moved(found, &|file| self.in_project(file))).collect();
        inspection.findings.retain(|finding| !context.allow.iter().any(|allowance| allowance.allows(finding)));
        Ok(inspection)
    }

    /// The files that differ, as a short phrase. `None` if there are none.
    pub fn changed(&self, from: &str, to: &str) -> Option<String> {
        if from == to {
            return None;
        }
        // The tree that the rules left is not kept, and the names are only a courtesy.
        let files = self.differing(from, to).unwrap_or_default();
        let named = &files[..files.len().min(FILES_NAMED)];
        let more =
            if files.len() > named.len() { format!(" and {} more", files.len() - named.len()) } else { String::new() };
        Some(if files.is_empty() { "some files".to_owned() } else { named.join(", ") + &more })
    }

    fn in_project(&self, file: &str) -> String {
        let below = |(up, folder): (usize, &Path)| {
            Some("../".repeat(up) + &Path::new(file).strip_prefix(folder).ok()?.to_string_lossy())
        };
        self.prefix.ancestors().enumerate().find_map(below).unwrap_or_else(|| file.to_owned())
    }
}

pub fn forget(repo: &Repo, id: &str) -> Result<(), String> {
    let deletions = repo.git(&["for-each-ref", "--format=delete %(refname)", &reference(id, "")])?;
    repo.git_with(&["update-ref", "--stdin"], &[], &deletions).map(drop)
}
