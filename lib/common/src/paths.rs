//! Paths as records hold them: relative to the project's root, with forward slashes.

use std::borrow::Cow;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::input;

/// Source files past this size are not opened for a line of context.
const MAX_SOURCE: u64 = 16 * 1024 * 1024;

/// A URL's path as a file's.
pub fn percent_decoded(path: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(path).decode_utf8_lossy()
}

/// The working directory, or `.` if it is gone.
pub fn current_dir() -> PathBuf {
    std::env::current_dir().unwrap_or_else(|_| PathBuf::from("."))
}

/// Removes `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// The path relative to `root` when it is under it; else as given.
pub fn shown(root: &Path, path: &Path) -> String {
    let full = normalize(&root.join(path));
    let inside = full.strip_prefix(root).ok().filter(|inside| !inside.as_os_str().is_empty());
    inside.unwrap_or(path).to_string_lossy().into_owned()
}

/// The real path of `path`, if it exists and lies under `root` once every link is followed.
pub fn inside(root: &Path, path: &Path) -> Option<PathBuf> {
    let real = root.join(path).canonicalize().ok()?;
    real.starts_with(root.canonicalize().ok()?).then_some(real)
}

/// The text of an ordinary file of the project. Tool output can name any path, so no other is read.
pub fn source_text(root: &Path, file: &str) -> Option<String> {
    let path = inside(root, Path::new(file))?;
    fs::metadata(&path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_SOURCE)?;
    input::read_text(&path).ok()
}

/// One line of such a file, counted from 1.
pub fn source_line(root: &Path, file: &str, line: u32) -> Option<String> {
    source_text(root, file)?.lines().nth(line.checked_sub(1)? as usize).map(str::to_owned)
}

/// The nearest folder, from this one up, that has a `.git`. It asks no git, so that a filter can afford it.
pub fn repository_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}
