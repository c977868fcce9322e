//! Finds a package's folder in an npm, yarn or pnpm workspace, since its tools print paths relative to that.

use std::fs;
use std::path::Path;

use common::input;
use serde_json::Value;

use crate::folders::VENDORED;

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
    let top = manifest(root)?;
    let is_workspace = top.get("workspaces").is_some() || root.join("pnpm-workspace.yaml").is_file();
    if !is_workspace || top["name"] == name {
        return None;
    }
    let mut level = vec![root.to_owned()];
    for _ in 0..MAX_DEPTH {
        let mut deeper = Vec::new();
        for entry in level.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten() {
            let folder_name = entry.file_name().to_string_lossy().into_owned();
            let passed_over = folder_name.starts_with('.') || VENDORED.contains(&&*folder_name);
            if passed_over || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                continue;
            }
            if manifest(&entry.path()).is_some_and(|package| package["name"] == name) {
                return Some(common::paths::shown(root, &entry.path()));
            }
            deeper.push(entry.path());
        }
        level = deeper;
    }
    None
}

fn manifest(folder: &Path) -> Option<Value> {
    serde_json::from_str(&input::read_text(&folder.join("package.json")).ok()?).ok()
}
