//! Finds a package's folder in an npm, yarn, pnpm, bun or nx workspace, since its tools print paths relative to that.

use std::fs;
use std::path::{Path, PathBuf};

use common::input;
use serde_json::Value;

/// `packages/group/name` is as deep as workspaces go in practice.
const MAX_DEPTH: usize = 3;

/// The packages, the nearest first. There is none unless the root is a workspace.
pub struct Workspace(Vec<Package>);

struct Package {
    /// Relative to the root, so empty for the root's own.
    folder: String,
    manifest: Value,
}

impl Workspace {
    pub fn at(root: &Path) -> Workspace {
        let is_marked = || ["pnpm-workspace.yaml", "nx.json"].iter().any(|name| root.join(name).is_file());
        let is_workspace = manifest(root).is_some_and(|top| top.get("workspaces").is_some() || is_marked());
        let top = is_workspace.then(|| vec![root.to_owned()]);
        let levels = std::iter::successors(top, |level| Some(level.iter().flat_map(|it| subfolders(it)).collect()));
        let package = |folder: PathBuf| {
            let manifest = manifest(&folder)?;
            Some(Package { folder: folder.strip_prefix(root).ok()?.to_string_lossy().into_owned(), manifest })
        };
        Workspace(levels.take(MAX_DEPTH + 1).flatten().filter_map(package).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.folder_of_package(name).is_some()
    }

    /// For turbo's `name:task:`, pnpm's `folder`, and the bare name.
    pub fn folder_of_label(&self, label: &str) -> Option<String> {
        let is_folder = self.0.iter().any(|package| package.folder == label);
        self.folder_of_package(label.split(':').next()?).or(is_folder.then(|| label.to_owned()))
    }

    /// `None` for the root's own package.
    pub fn folder_of_package(&self, name: &str) -> Option<String> {
        let package = self.0.iter().find(|package| package.manifest["name"] == name)?;
        Some(package.folder.clone()).filter(|folder| !folder.is_empty())
    }

    /// In order.
    pub fn unversioned_with_script(&self, script: &str) -> Vec<String> {
        let fits = |it: &&Package| it.manifest.get("version").is_none() && it.manifest["scripts"].get(script).is_some();
        let mut folders: Vec<String> = self.0.iter().filter(fits).map(|package| package.folder.clone()).collect();
        folders.sort();
        folders
    }
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let is_own = |name: &str| !name.starts_with('.') && !common::foreign::is_dependency(&format!("{name}/"), |_| false);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.filter(|entry| is_own(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

/// A project of nx need not be a package.
fn manifest(folder: &Path) -> Option<Value> {
    let read = |name: &&str| serde_json::from_str(&input::read_text(&folder.join(name)).ok()?).ok();
    ["package.json", "project.json"].iter().find_map(read)
}
