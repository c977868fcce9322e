//! Finds a package's folder in an npm, yarn or pnpm workspace, since its tools print paths relative to that.

use std::fs;
use std::path::{Path, PathBuf};

use common::input;
use serde_json::Value;

/// `packages/group/name` is as deep as workspaces go in practice.
const MAX_DEPTH: usize = 3;

/// For turbo's `name:task:` and pnpm's `folder`.
pub fn folder_of_label(root: &Path, label: &str) -> Option<String> {
    match label.split_once(':') {
        Some((package, _)) => folder_of_package(root, package),
        None => (label.contains('/') && root.join(label).join("package.json").is_file()).then(|| label.to_owned()),
    }
}

/// The package's folder, relative to the root. `None` for the root's own package.
pub fn folder_of_package(root: &Path, name: &str) -> Option<String> {
    let (folder, _) = packages(root).find(|(_, package)| package["name"] == name)?;
    Some(folder).filter(|folder| !folder.is_empty())
}

/// In order. The root's own folder is empty.
pub fn unversioned_with_script(root: &Path, script: &str) -> Vec<String> {
    let fits = |package: &Value| package.get("version").is_none() && package["scripts"].get(script).is_some();
    let mut folders: Vec<String> = packages(root).filter(|(_, package)| fits(package)).map(|(at, _)| at).collect();
    folders.sort();
    folders
}

/// The folder and manifest of each package, the nearest first. There is none unless the root is a workspace.
fn packages(root: &Path) -> impl Iterator<Item = (String, Value)> {
    let is_workspace = |top: Value| top.get("workspaces").is_some() || root.join("pnpm-workspace.yaml").is_file();
    let top = manifest(root).is_some_and(is_workspace).then(|| vec![root.to_owned()]);
    let levels = std::iter::successors(top, |level| Some(level.iter().flat_map(|it| subfolders(it)).collect()));
    levels.take(MAX_DEPTH + 1).flatten().filter_map(move |folder| {
        Some((folder.strip_prefix(root).ok()?.to_string_lossy().into_owned(), manifest(&folder)?))
    })
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let is_own = |name: &str| !name.starts_with('.') && !common::foreign::is_dependency(&format!("{name}/"), |_| false);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.filter(|entry| is_own(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

fn manifest(folder: &Path) -> Option<Value> {
    serde_json::from_str(&input::read_text(&folder.join("package.json")).ok()?).ok()
}
