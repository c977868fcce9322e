//! A loop's view of the work tree: snapshots, checkpoints under private refs, and tamper checks between them. The
//! project may be a folder within the repository, so paths are turned at this edge.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use common::{Record, paths};
use gate_git::Repo;
use gate_git::tamper::{self, Context, Inspection};

use super::fingerprint;
use crate::journal::Home;
use crate::state::State;

const REFS: &str = "refs/backpressure";
const FILES_NAMED: usize = 5;

pub struct Trees {
    /// `None` outside git, where a snapshot is only a hash and nothing is kept.
    repo: Option<Repo>,
    root: PathBuf,
    /// The project's folder within the repository.
    prefix: PathBuf,
    index_file: PathBuf,
    id: String,
}

impl Trees {
    pub fn new(home: &Home, state: &State) -> Trees {
        let (root, prefix) = (state.settings.root.clone(), state.in_repository.clone().unwrap_or_default());
        Trees { repo: home.repo.clone(), root, prefix, index_file: home.index_file(), id: state.id.clone() }
    }

    pub fn snapshot(&self) -> Result<String, String> {
        self.repo
            .as_ref()
            .map_or_else(|| Ok(fingerprint::of_folder(&self.root)), |repo| repo.snapshot(&self.index_file))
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
        let Some(repo) = self.repo.as_ref().filter(|_| from != to) else {
            return (from != to).then(|| "some files".to_owned());
        };
        // The tree that the rules left is not kept, and the names are only a courtesy.
        let listing = repo.git(&["diff-tree", "-r", "-z", "--name-only", from, to]).unwrap_or_default();
        let listing = String::from_utf8_lossy(&listing);
        let files: Vec<&str> = listing.split_terminator('\0').collect();
        let named: Vec<String> = files.iter().take(FILES_NAMED).map(|file| self.in_project(file)).collect();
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

pub fn reference(id: &str, checkpoint: &str) -> String {
    format!("{REFS}/{id}/{checkpoint}")
}

pub fn forget(repo: &Repo, id: &str) -> Result<(), String> {
    let deletions = repo.git(&["for-each-ref", "--format=delete %(refname)", &reference(id, "")])?;
    repo.git_with(&["update-ref", "--stdin"], &[], &deletions).map(drop)
}
