//! The settings of test runners and checkers. Those of one tool in one folder are compared as a whole, so that moving
//! them from `setup.cfg` to `pyproject.toml` changes nothing.

mod entry;
mod limits;
mod meaning;
mod newcomer;
mod relaxation;
mod scope;

use std::collections::{BTreeMap, HashSet};

use crate::change::Change;
use crate::report::{Report, Subject};
use crate::shell::tools::settings_of;
use crate::surroundings::Surroundings;
use crate::{commands, gone, kinds};
use entry::{Sides, read};
use relaxation::Around;

/// A tool, and one that projects move to from it.
const HEIRS: [(&str, &str); 6] = [
    ("flake8", "ruff"),
    ("pylint", "ruff"),
    ("mypy", "pyright"),
    ("pyright", "mypy"),
    ("eslint", "biome"),
    ("psalm", "phpstan"),
];
pub fn check(changes: &[Change], surroundings: &Surroundings, report: &mut Report) {
    let mut tools: BTreeMap<(&str, &str), Sides> = BTreeMap::new();
    let deleted = gone::Packages::of(changes, surroundings);
    let kept = changes.iter().filter(|change| change.after.is_some()).map(|change| &change.path);
    let kept: HashSet<(&str, &str)> = kept.map(|path| (kinds::folder(path), kinds::name(path))).collect();
    for change in changes.iter().filter(|change| !kinds::is_sample(&change.path) && !deleted.hold(&change.path)) {
        for (path, text, is_new) in [(&change.old_path, change.old(), false), (&change.path, change.text(), true)] {
            let mut groups = read(change, path, text);
            // A file may hold no setting at all, and still be read in place of another.
            let own =
                kinds::tool_of(kinds::name(path)).filter(|tool| is_new && change.before.is_none() && !tool.is_empty());
            groups.extend(own.map(|tool| (tool, Vec::new())));
            for (tool, entries) in groups {
                let sides = tools.entry((home(change, &kept), tool)).or_default();
                sides.existed |= !is_new || change.fragment.is_some() || path.ends_with(".eslintignore");
                sides.file = sides.file.or(is_new.then_some(change));
                if is_new { &mut sides.new } else { &mut sides.old }.extend(entries);
            }
        }
    }
    if tools.is_empty() {
        return;
    }
    let steers = |change: &&Change| change.before.is_some() && kinds::language(&change.path).is_none();
    let mut around: Vec<&Change> = surroundings.unchanged.iter().chain(changes.iter().filter(steers)).collect();
    around.sort_by_key(|change| std::cmp::Reverse(kinds::folder(&change.path).len()));
    for (&place, sides) in &mut tools {
        report.subject = Subject::Settings(place.1.to_owned());
        newcomer::settle(place, sides, &around, surroundings, report);
    }
    let unused = commands::retired(changes, surroundings);
    // Whether another tool makes up for it is told from the commands. One that may have reported errors is not let go.
    let is_retired = |tool: &str| {
        report.context.failing.is_empty() && unused.iter().any(|name| name == tool || settings_of(name).contains(&tool))
    };
    tools.retain(|&(_, tool), sides| !(sides.new.is_empty() && is_retired(tool)));
    let around = Around { changes, surroundings, retired: &unused | &gone::dependencies(changes) };
    for (&(folder, tool), sides) in &tools {
        let is_heir = |heir: &str| tools.get(&(folder, heir)).is_some_and(|heir| !heir.new.is_empty());
        let is_replaced = sides.new.is_empty() && HEIRS.iter().any(|&(old, heir)| old == tool && is_heir(heir));
        if !is_replaced {
            report.subject = Subject::Settings(tool.to_owned());
            relaxation::check(tool, sides, &around, report);
        }
    }
}

/// The folder whose settings a file counts among. A deleted file's may have gone into one of its name further up.
fn home<'a>(change: &'a Change, kept: &HashSet<(&str, &str)>) -> &'a str {
    let own = kinds::folder(&change.path);
    kinds::folders_above(&change.path)
        .find(|&folder| kept.contains(&(folder, kinds::name(&change.path))))
        .unwrap_or(own)
}
