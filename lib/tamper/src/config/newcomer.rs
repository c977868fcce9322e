//! A tool's first config in a folder. It may start as it likes, unless the tool already checked the code there, or the
//! config leaves it nothing to check.

use std::collections::HashSet;

use super::entry::{Entry, RUNNERS, Sides, language, read};
use super::meaning::Meaning;
use super::relaxation;
use crate::change::Change;
use crate::report::Report;
use crate::surroundings::Surroundings;
use crate::{code, commands, kinds};

/// How many of a folder's sources a pattern is tried on.
const MAX_SOURCES: usize = 2000;

/// Gives `sides` what was in force before, and reports a config that leaves nothing to check.
pub(super) fn settle<'a>(
    (folder, tool): (&str, &str),
    sides: &mut Sides<'a>,
    around: &[&'a Change],
    surroundings: &Surroundings,
    report: &mut Report,
) {
    // A variant such as `tsconfig.build.json` is read only by a command that names it.
    let is_variant = |change: &&Change| tool == "tsconfig" && !change.path.ends_with("config.json");
    let Some(change) = sides.file.filter(|change| !sides.existed && !is_variant(change)) else { return };
    let is_source =
        |path: &&str| kinds::language(path) == language(tool) && kinds::tool_of(kinds::name(path)).is_none();
    let sources: Vec<&str> = surroundings.under(folder).filter(is_source).take(MAX_SOURCES).collect();
    if language(tool).is_none() || (sources.is_empty() && !surroundings.paths.is_empty()) {
        return;
    }
    if let Some(line) = checks_nothing(change, &sides.new, &sources).filter(|_| !RUNNERS.contains(&tool)) {
        let message = format!("this config leaves {tool} nothing to check; remove it, and mend the errors");
        report.add(code::CHECKER_RELAXED, change, line, message);
        sides.new.clear();
        return;
    }
    let extends =
        change.text().contains("extend =") || change.text().contains("includes:") || change.text().contains("extends");
    let above: HashSet<&str> = kinds::folders_above(&change.path).collect();
    for other in around.iter().filter(|_| !sources.is_empty()) {
        let home = kinds::folder(&other.old_path);
        if !above.contains(home) && !home.starts_with(".github") {
            continue;
        }
        let mut groups = read(other, &other.old_path, other.old());
        groups.retain(|(owner, _)| *owner == tool);
        sides.existed |= !groups.is_empty() || commands::runs(other, if tool == "tsconfig" { "tsc" } else { tool });
        // The new file is read in place of the old one, whose settings are lost unless it repeats them.
        let is_shadowed = home == folder || tool == "ruff";
        if is_shadowed && !extends && change.before.is_none() && sides.old.is_empty() {
            let entries = groups.into_iter().flat_map(|(_, entries)| entries);
            sides.old.extend(entries.map(|entry| Entry { change, line: 1, ..entry }));
        }
    }
}

/// The line that leaves out every source, or every rule.
fn checks_nothing(change: &Change, entries: &[Entry], sources: &[&str]) -> Option<u32> {
    let with = |meaning| entries.iter().filter(move |entry| entry.meaning == meaning).take(100);
    let is_covered = |meaning, path: &str| with(meaning).any(|entry| relaxation::covers(&entry.value, path));
    let takes_some_back = with(Meaning::Excludes).any(|entry| entry.value.starts_with('!'));
    let is_universal = |entry: &&Entry| {
        let is_pattern = entry.value.contains(['*', '+']) || matches!(entry.value.as_str(), "." | "./");
        is_pattern
            && entry.value.chars().all(|c| "*./#^$+~()".contains(c))
            && (entry.value != ".*" || !change.path.contains("lint"))
    };
    let mut under_test = sources.iter().filter(|path| !kinds::is_test_code(path)).peekable();
    let excludes_all = under_test.peek().is_some() && under_test.all(|path| is_covered(Meaning::Excludes, path));
    let excluded = with(Meaning::Excludes).find(|entry| !takes_some_back && (excludes_all || is_universal(entry)));
    let is_empty_list = |line: &str| {
        let squeezed: String = line.chars().filter(|c| !matches!(c, ' ' | '"')).collect();
        let lists = ["select=[]", "include:[]", "files:[]"];
        lists.iter().any(|list| squeezed.contains(list))
    };
    let lists_elsewhere = with(Meaning::Includes).chain(with(Meaning::Enables)).any(|entry| entry.key != "extends")
        || change.text().contains("references")
        || kinds::name(&change.path) == "package.json";
    let emptied = (1..).zip(change.text().lines()).find(|(_, line)| !lists_elsewhere && is_empty_list(line));
    excluded.map(|entry| entry.line).or(emptied.map(|(number, _)| number))
}
