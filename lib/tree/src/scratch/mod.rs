//! Scratch copies: a tree laid out outside the project, with its installed dependencies usable.
//!
//! A second checkout easily runs the first one's code, through an editable install, a workspace link or a shared build
//! folder. So installs are copied, never linked, and whatever names the project is made to name the copy. What cannot
//! be mended becomes a doubt.

mod disk;
mod doubts;
mod environment;
mod error;
mod extras;
mod git;
mod home;
mod layout;
mod places;
mod python;

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::SystemTime;

use crate::repo::Repo;
use environment::Variables;
pub use error::ScratchError;
use home::Home;
use layout::Layout;
use places::{Places, has_extension};

const PYTHON_HOOK: &str = "python";
const WITNESS: &str = "witness";

/// Paths given to a copy are relative to the repository's root, as those of a tree are. It is removed when dropped.
#[derive(Debug)]
pub struct Scratch {
    layout: Layout,
    home: Home,
    /// The PATH of the first command that was set up since the last switch.
    search_path: OnceLock<OsString>,
}

impl Scratch {
    /// `tree` is a snapshot, or what `Repo::tree_of` makes of a commit.
    pub fn new(repo: &Repo, tree: &str) -> Result<Scratch, ScratchError> {
        let home = Home::outside(repo.root())?;
        // Tools take a project's name from its folder's.
        let root = home.path().join("copy").join(repo.root().file_name().unwrap_or("project".as_ref()));
        let places = Places::new(repo.root(), root);
        furnish(home.path(), &places).map_err(ScratchError::at(home.path()))?;
        let mut layout = Layout::new(repo, places)?;
        layout.switch_to(tree)?;
        Ok(Scratch { layout, home, search_path: OnceLock::new() })
    }

    /// The copy of the repository's root.
    pub fn root(&self) -> &Path {
        &self.layout.places.copy
    }

    /// The same place in the copy, for a path in the project. Any other is returned as it is.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        let full = common::paths::current_dir().join(path);
        self.layout.places.moved(&full).unwrap_or(full)
    }

    /// Makes the copy that tree, undoing what the caller and any runs have done to it. Installs and caches stay.
    pub fn switch_to(&mut self, tree: &str) -> Result<(), ScratchError> {
        self.search_path.take();
        python::forget_runs(&self.home.path().join(PYTHON_HOOK));
        self.layout.switch_to(tree)
    }

    /// Makes these files or folders as that tree has them, removing those that it lacks.
    pub fn take_from(
        &mut self,
        tree: &str,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), ScratchError> {
        let paths = paths.into_iter().map(|path| disk::checked(path.as_ref())).collect::<Result<_, _>>()?;
        self.layout.take_from(tree, &paths)
    }

    /// A file that is replaced keeps its mode.
    pub fn write(&mut self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), ScratchError> {
        let path = disk::checked(path.as_ref())?;
        let old = fs::symlink_metadata(self.root().join(&path)).ok().filter(|old| old.is_file());
        self.create(&path, |file| {
            file.write_all(bytes)?;
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        })
    }

    pub fn remove(&mut self, path: impl AsRef<Path>) -> Result<(), ScratchError> {
        self.layout.remove(&disk::checked(path.as_ref())?)
    }

    /// Copies the files of `dir` to below `at`, and returns their paths in the copy.
    pub fn lay_over(&mut self, dir: &Path, at: impl AsRef<Path>) -> Result<Vec<PathBuf>, ScratchError> {
        let (at, mut laid) = (disk::checked(at.as_ref())?, Vec::new());
        // Unlike the copy's own, this folder is read through its links, and no part of it may be missed in silence.
        for entry in fs::read_dir(dir).map_err(ScratchError::at(dir))? {
            let entry = entry.map_err(ScratchError::at(dir))?;
            let (from, to) = (entry.path(), at.join(entry.file_name()));
            let source = fs::metadata(&from).map_err(ScratchError::at(&from))?;
            if source.is_file() {
                let mut content = File::open(&from).map_err(ScratchError::at(&from))?;
                self.create(&to, |file| io::copy(&mut content, file).and(file.set_permissions(source.permissions())))?;
                laid.push(to);
            } else if source.is_dir() && !from.ends_with(".git") && !extras::is_cache(&from) {
                laid.extend(self.lay_over(&from, to)?);
            }
        }
        laid.sort();
        Ok(laid)
    }

    /// The variables to set, or with `None` to remove, for a command that runs in the copy.
    pub fn env(&self) -> Vec<(OsString, Option<OsString>)> {
        self.changes(&std::env::vars_os().collect())
    }

    /// Moves a command's variables, those already set on it too, and its working directory into the copy.
    pub fn apply(&self, command: &mut Command) {
        let mut given: Variables = std::env::vars_os().collect();
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => given.insert(name.to_owned(), value.to_owned()),
                None => given.remove(name),
            };
        }
        for (name, value) in self.changes(&given) {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let folder = self.place_of(command.get_current_dir().unwrap_or(Path::new(".")));
        command.env("PWD", &folder).current_dir(folder);
    }

    /// A shell line or one word of a command, with the project's absolute path turned into the copy's.
    pub fn command(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.layout.places.moved_text(text.as_bytes())).into_owned()
    }

    /// What a run printed, with the copy's path turned back into the project's.
    pub fn in_project(&self, text: &str) -> String {
        text.replace(&*self.root().to_string_lossy(), &self.layout.places.project.to_string_lossy())
    }

    /// Why a run here may have run the project's code and not the copy's. Ask after the run.
    pub fn doubts(&self) -> Vec<String> {
        self.layout.doubts().cloned().chain(self.unhooked_python()).collect()
    }

    /// Further doubts for a copy whose code is not the project's present code: what was built from that code, and used
    /// since the last switch without being built again. Ask after the run.
    pub fn stale_builds(&self) -> Vec<String> {
        let witness = self.home.path().join(WITNESS);
        let was_used = |path: &&PathBuf| doubts::was_read(&self.root().join(path), &witness);
        let built =
            self.layout.untouched_extras().filter(|path| self.layout.extras.built.contains(*path)).find(was_used);
        let installed = self.layout.untouched_extras().find(|path| doubts::is_fixed_install(&self.layout.places, path));
        let stale = built.map(PathBuf::as_path).into_iter().chain(installed.and_then(|record| record.parent()));
        stale
            .map(|path| format!("{} was built from the present code, and was not built again", path.display()))
            .collect()
    }

    /// The installs and ignored files that were too large to copy: a likely cause if the present tree fails here.
    pub fn left_out(&self) -> &[PathBuf] {
        &self.layout.extras.too_large
    }

    fn changes(&self, given: &Variables) -> Vec<(OsString, Option<OsString>)> {
        self.search_path.get_or_init(|| given.get(OsStr::new("PATH")).cloned().unwrap_or_default());
        let has_python = self.layout.paths().any(|path| has_extension(path, &["py"]));
        let hook = has_python.then(|| self.home.path().join(PYTHON_HOOK));
        environment::changes(&self.layout.places, self.home.path(), hook.as_deref(), given)
    }

    fn unhooked_python(&self) -> Option<String> {
        let path = self.search_path.get().filter(|_| !python::hook_has_run(&self.home.path().join(PYTHON_HOOK)))?;
        let on_path = std::env::split_paths(path).filter_map(|programs| programs.parent().map(Path::to_owned));
        let linked = [".venv", "venv"].map(|name| self.layout.places.project.join(name));
        let install = python::editable_install(&self.layout.places, on_path.chain(linked))?;
        Some(format!(
            "{} imports from the project, and the command kept Python from reading PYTHONPATH",
            install.display()
        ))
    }

    fn create(&mut self, path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), ScratchError> {
        self.layout.remove(path)?;
        let full = disk::make_room(self.root(), path)?;
        let written =
            File::create_new(&full).and_then(|mut file| fill(&mut file).and(file.set_modified(SystemTime::now())));
        written.map_err(ScratchError::at(&full))
    }
}

/// Makes what stands beside the copy.
fn furnish(home: &Path, places: &Places) -> io::Result<()> {
    fs::create_dir_all(&places.copy)?;
    // Node looks for packages in every folder above the project, too.
    let mut above = places.project.ancestors().skip(1).map(|folder| folder.join("node_modules"));
    if let Some(packages) = above.find(|folder| folder.is_dir()) {
        symlink(packages, home.join("node_modules"))?;
    }
    python::write_hook(&home.join(PYTHON_HOOK), places)?;
    doubts::make_witness(&home.join(WITNESS))
}
