//! A repository whose snapshots hold the ignored files that a test runner or a checker reads all the same.

use std::ops::Deref;
use std::path::Path;

use tamper::kinds;
use tree::Watch;

const STEERING: Watch = Watch {
    // Only pytest goes looking for settings in a folder that holds nothing of the project.
    file: |name, in_ignored_folder| name == "conftest.py" || (!in_ignored_folder && kinds::steers_checks(name)),
    is_source,
};

/// Whether a runner or a checker reads it as code or settings.
pub fn is_source(path: &str) -> bool {
    kinds::language(path).is_some() || kinds::steers_checks(kinds::name(path))
}

#[derive(Clone, Debug)]
pub struct Repo(tree::Repo);

impl Repo {
    /// The repository whose work tree holds `dir`.
    pub fn open(dir: &Path) -> Result<Repo, String> {
        tree::Repo::open(dir).map(|repo| Repo(repo.watching(STEERING)))
    }

    /// Like `open`, but being outside any repository, or having no git, is `None`.
    pub fn find(dir: &Path) -> Result<Option<Repo>, String> {
        Ok(tree::Repo::find(dir)?.map(|repo| Repo(repo.watching(STEERING))))
    }

    /// Snapshots then hold this folder even if git ignores it.
    pub fn for_project(&self, dir: &Path) -> Repo {
        Repo(self.0.for_project(dir))
    }

    /// Snapshots and checkpoints then go to this folder, and the git directory is only read.
    pub fn writing_to(&self, folder: &Path) -> Result<Repo, String> {
        self.0.writing_to(folder).map(Repo)
    }
}

impl Deref for Repo {
    type Target = tree::Repo;

    fn deref(&self) -> &tree::Repo {
        &self.0
    }
}
