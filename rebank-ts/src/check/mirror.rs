//! A scratch copy of a workspace's sources, in which referenced projects can be built.
//!
//! A project sees the ones it references only through their built declarations, which may be missing or stale, and a
//! package's name leads to them through `node_modules` and `package.json`. So pointing `outDir` elsewhere is not enough.

use std::collections::HashSet;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use common::temp::TempDir;

use super::config::{self, Config};
use super::projects::Project;

const SOURCES: [&str; 9] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "json"];
const PACKAGES: &str = "node_modules";

/// Each copy lies at its original's absolute path under the scratch folder, so relative paths keep their meaning.
pub struct Mirror {
    scratch: TempDir,
    top: PathBuf,
}

impl Mirror {
    /// `root` is the folder that tsc will run in.
    pub fn of(projects: &[Project], root: &Path) -> io::Result<Mirror> {
        let mirror = Mirror { scratch: TempDir::new()?, top: top_of(projects) };
        if mirror.top.parent().is_none() {
            return Err(io::Error::other("they have no folder in common"));
        }
        mirror.copy_sources()?;
        for folder in mirror.top.ancestors().skip(1) {
            let present = [PACKAGES, "package.json"].map(|name| folder.join(name)).into_iter().filter(|at| at.exists());
            for path in present {
                symlink(&path, mirror.copy_of(&path))?;
            }
        }
        fs::create_dir_all(mirror.copy_of(root))?;
        Ok(mirror)
    }

    pub fn covers(&self, projects: &[Project]) -> bool {
        top_of(projects).starts_with(&self.top)
    }

    pub fn copy_of(&self, path: &Path) -> PathBuf {
        self.scratch.path().join(path.strip_prefix("/").unwrap_or(path))
    }

    pub fn without_prefix(&self, text: &str) -> String {
        text.replace(&*self.scratch.path().to_string_lossy(), "")
    }

    /// Whether all that the project writes stays inside, as it does unless a path is absolute or passes through a link.
    pub fn confines(&self, project: &Config) -> bool {
        let is_inside = |output: &Path| {
            let existing = output.ancestors().find_map(|folder| folder.canonicalize().ok());
            existing.is_some_and(|real| real.starts_with(self.scratch.path()))
        };
        let copy = Config::load(&self.copy_of(&project.path));
        copy.outputs().chain([copy.folder()]).all(is_inside)
    }

    fn copy_sources(&self) -> io::Result<()> {
        let (mut folders, mut followed) = (vec![self.top.clone()], HashSet::new());
        while let Some(folder) = folders.pop() {
            fs::create_dir_all(self.copy_of(&folder))?;
            // What we cannot read, tsc cannot either, and it says so if it matters.
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let (path, name) = (entry.path(), entry.file_name());
                let target = entry.file_type()?.is_symlink().then(|| path.canonicalize().ok()).flatten();
                if name == PACKAGES && path.is_dir() {
                    self.link_packages(&path)?;
                } else if let Some(target) = target.as_ref().filter(|target| self.is_copied(target)) {
                    symlink(self.copy_of(target), self.copy_of(&path))?;
                } else if path.is_dir() {
                    let is_new = target.is_none_or(|target| !self.top.starts_with(&target) && followed.insert(target));
                    folders.extend((is_new && name != ".git" && path != self.scratch.path()).then_some(path));
                } else if path.is_file() && SOURCES.iter().any(|&kind| path.extension() == Some(kind.as_ref())) {
                    io::copy(&mut fs::File::open(&path)?, &mut fs::File::create(self.copy_of(&path))?)?;
                }
            }
        }
        Ok(())
    }

    /// Links an installed package to the original, and one of the workspace to its copy.
    fn link_packages(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(self.copy_of(folder))?;
        for entry in fs::read_dir(folder)?.flatten() {
            let (path, name) = (entry.path(), entry.file_name());
            let Ok(real) = path.canonicalize() else { continue };
            if name.as_encoded_bytes().starts_with(b"@") && folder.ends_with(PACKAGES) && real.is_dir() {
                self.link_packages(&path)?;
            } else {
                symlink(if self.is_copied(&real) { self.copy_of(&real) } else { real }, self.copy_of(&path))?;
            }
        }
        Ok(())
    }

    fn is_copied(&self, real: &Path) -> bool {
        real.strip_prefix(&self.top).is_ok_and(|inner| inner.iter().all(|name| name != PACKAGES))
    }
}

/// The folder that holds all that the projects name, or the top of the workspace that it is in.
fn top_of(projects: &[Project]) -> PathBuf {
    let named = projects.iter().flat_map(|project| project.inputs().chain(&project.bases).chain([&project.path]));
    let mut top = projects.first().map(|project| project.folder().to_owned()).unwrap_or_default();
    for path in named.filter(|path| path.iter().all(|name| name != PACKAGES)) {
        while !path.starts_with(&top) && top.pop() {}
    }
    let repository = common::paths::repository_around(&top).unwrap_or(Path::new("/"));
    let is_workspace = |folder: &&Path| {
        folder.starts_with(repository)
            && folder.parent().is_some()
            && ["package.json", config::NAME].iter().any(|name| folder.join(name).is_file())
    };
    top.ancestors().filter(is_workspace).last().unwrap_or(&top).to_owned()
}
