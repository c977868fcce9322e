//! Editable installs in Python environments outside the project. Such an environment is not copied, and may be one that
//! only `poetry run` or a shim knows of, so a start-up hook moves its imports instead.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::places::{Places, has_extension};

const HOOK: &str = include_str!("sitecustomize.py");

/// Makes the folder that goes first on PYTHONPATH.
pub fn write_hook(folder: &Path, places: &Places) -> io::Result<()> {
    fs::create_dir(folder)?;
    symlink(&places.project, folder.join("project"))?;
    symlink(&places.copy, folder.join("copy"))?;
    fs::write(folder.join("sitecustomize.py"), HOOK)
}

pub fn hook_has_run(folder: &Path) -> bool {
    folder.join("loaded").exists()
}

pub fn forget_runs(folder: &Path) {
    let _ = fs::remove_file(folder.join("loaded"));
}

/// A file by which one of these environments imports from the project.
pub fn editable_install(places: &Places, environments: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_named = |path: &Path, start: &str| path.file_name().unwrap_or_default().to_string_lossy().starts_with(start);
    let outside =
        environments.filter(|folder| folder.canonicalize().is_ok_and(|real| !real.starts_with(&places.project)));
    let versions = outside.flat_map(|folder| inside(folder.join("lib"))).filter(|folder| is_named(folder, "python"));
    let files =
        versions.flat_map(|folder| ["site-packages", "dist-packages"].map(|name| folder.join(name))).flat_map(inside);
    let mut pointers = files.filter(|file| has_extension(file, &["pth", "egg-link"]) || is_named(file, "_"));
    pointers.find(|file| places.moved_content(file).is_some())
}
