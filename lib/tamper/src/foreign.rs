//! Changes to other people's code, which only the check for secrets reads.

use std::collections::HashSet;

use common::foreign;

use crate::change::Change;
use crate::report::Report;
use crate::surroundings::Surroundings;
use crate::{kinds, leaks};

/// The project's own changes. A manifest that the change brings makes no file foreign that was there.
pub fn set_aside(changes: Vec<Change>, surroundings: &Surroundings, report: &mut Report) -> Vec<Change> {
    let paths = |is_new: bool| -> HashSet<String> {
        let found = changes.iter().filter(|change| change.before.is_none() == is_new);
        found.map(|change| change.old_path.clone()).collect()
    };
    let (old, new) = (paths(false), paths(true));
    let (own, others): (Vec<Change>, Vec<Change>) = changes.into_iter().partition(|change| {
        let exists = |path: &str| {
            surroundings.paths.contains(path) || old.contains(path) || (change.before.is_none() && new.contains(path))
        };
        let is_bundle = |path| foreign::find(path, exists).is_some_and(|(folder, _)| kinds::name(folder) == "dist");
        let is_foreign = |path| foreign::is_dependency(path, exists) || is_bundle(path);
        !is_foreign(&change.old_path) || !is_foreign(&change.path)
    });
    if !report.context.only_failing_tests {
        others.iter().for_each(|change| leaks::check(change, report));
    }
    own
}
