//! What a change leaves as it was. An unchanged Makefile or config can be put out of force by a file beside it, and a
//! checker's first config means more where there was code to check.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use common::foreign;

use crate::change::Change;
use crate::kinds;
use crate::shell::tools;
use crate::side::Side;

/// Empty for a diff, which shows nothing of it.
#[derive(Default)]
pub struct Surroundings {
    /// Every file before the change.
    pub paths: BTreeSet<String>,
    /// The unchanged build files and configs that `bear_on` the change, each as a change to itself.
    pub unchanged: Vec<Change>,
}

impl Surroundings {
    /// Most changes can be judged by themselves, and are spared the listing of a whole tree.
    pub fn are_needed(changes: &[Change]) -> bool {
        changes.iter().any(|change| {
            let is_new = change.before.is_none();
            let name = kinds::name(&change.path);
            let may_be_foreign = foreign::find(&change.path, |path| foreign::is_manifest(kinds::name(path))).is_some();
            kinds::is_makefile(name)
                || (may_be_foreign && foreign::of(&change.path).is_none())
                || kinds::tool_of(name).is_some()
                || (is_new && (name == "go.mod" || change.path.split('/').any(tools::is_check_name)))
        })
    }

    /// A test for the files to read: those in the folders of the change or above them, and what those may include.
    pub fn bear_on(changes: &[Change]) -> impl Fn(&str) -> bool {
        let folders: HashSet<&str> = changes.iter().flat_map(|change| kinds::folders_above(&change.path)).collect();
        let changed: HashSet<&str> = changes.iter().map(|change| change.path.as_str()).collect();
        move |path| {
            let name = kinds::name(path);
            let steers = kinds::is_makefile(name) || name == "composer.json" || kinds::tool_of(name).is_some();
            let is_near = steers && folders.contains(kinds::folder(path));
            (is_near || path.ends_with(".mk") || path.starts_with(".github/workflows/"))
                && !changed.contains(path)
                && !kinds::is_sample(path)
        }
    }

    /// The files that were in a folder, at any depth, by their paths from it.
    pub fn under<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.paths.range(prefix.clone()..).map_while(move |path| path.strip_prefix(&prefix))
    }

    /// Before the change, and after it.
    pub fn sides<'a>(&'a self, changes: &'a [Change]) -> [Side<'a>; 2] {
        let all = || changes.iter().chain(&self.unchanged);
        let before = all().filter_map(|change| Some((change.old_path.as_str(), change.before.as_deref()?)));
        let after = all().filter_map(|change| Some((change.path.as_str(), change.after.as_deref()?)));
        let changed: HashSet<&str> = changes.iter().map(|change| change.old_path.as_str()).collect();
        [before.collect(), after.collect()].map(|texts: BTreeMap<&str, &str>| {
            let kept = self.paths.iter().map(String::as_str).filter(|path| !changed.contains(path));
            Side { paths: kept.chain(texts.keys().copied()).collect(), texts }
        })
    }
}
