//! What a change removes whole, so that its settings and commands have nothing left to check.

use std::collections::HashSet;

use common::foreign;

use crate::change::Change;
use crate::surroundings::Surroundings;
use crate::{kinds, settings};

/// The folders, other than the root, that lost their code, manifest or config, and keep no source.
pub struct Packages<'a>(HashSet<&'a str>);

impl<'a> Packages<'a> {
    pub fn of(changes: &'a [Change], surroundings: &Surroundings) -> Packages<'a> {
        let deleted: HashSet<&str> =
            changes.iter().filter(|it| it.after.is_none()).map(|it| it.path.as_str()).collect();
        let folders = |path: &'a str| kinds::folders_above(path).filter(|folder| !folder.is_empty());
        let is_config = |path: &str| kinds::tool_of(kinds::name(path)).is_some();
        let emptied: HashSet<&str> =
            deleted.iter().filter(|path| !is_config(path)).flat_map(|path| folders(path)).collect();
        let mut packages = HashSet::new();
        for &path in &deleted {
            let folder = kinds::folder(path);
            // A folder such as `.config` holds settings for the code around it.
            let lost_its_config = is_config(path) && emptied.contains(folder) && !kinds::name(folder).starts_with('.');
            if kinds::language(path).is_some() && !kinds::is_test_code(path) && !is_config(path) {
                packages.extend(folders(path));
            } else if lost_its_config || foreign::is_manifest(kinds::name(path)) {
                packages.extend(folders(path).take(1));
            }
        }
        let moved = changes.iter().filter(|change| change.path != change.old_path).map(|it| it.old_path.as_str());
        let left: HashSet<&str> = deleted.iter().copied().chain(moved).collect();
        let sources =
            surroundings.paths.iter().filter(|path| !left.contains(path.as_str()) && kinds::language(path).is_some());
        let kept = changes.iter().filter(|change| change.after.is_some()).map(|change| &change.path);
        for folder in kept.chain(sources).flat_map(|path| kinds::folders_above(path)) {
            packages.remove(folder);
        }
        Packages(packages)
    }

    /// Whether the file or folder was one of them, or in one.
    pub fn hold(&self, path: &str) -> bool {
        self.0.contains(path) || kinds::folders_above(path).any(|folder| self.0.contains(folder))
    }
}

/// The packages that a changed `package.json` or `composer.json` no longer depends on.
pub fn dependencies(changes: &[Change]) -> HashSet<String> {
    let manifests = changes.iter().filter(|it| matches!(kinds::name(&it.path), "package.json" | "composer.json"));
    let named = |text: fn(&Change) -> &str| -> HashSet<String> {
        let is_dependency = |parent: &String| parent.ends_with("ependencies") || parent.starts_with("require");
        let all = manifests.clone().flat_map(|change| settings::read(&change.path, text(change)));
        all.filter(|it| it.parent().last().is_some_and(is_dependency)).map(|it| it.key().to_owned()).collect()
    };
    &named(Change::old) - &named(Change::text)
}
