//! Whether a setting that is limited to some paths or modules touches anything that was checked.
//!
//! A pattern may be a glob or a regular expression, and its tool may match it anywhere in a path. So it is only taken
//! to miss a file whose path lacks one of its words.

use common::{Record, foreign, glob};

use super::entry::{Entry, RUNNERS, language};
use crate::change::Change;
use crate::kinds;
use crate::source::Language;
use crate::surroundings::Surroundings;

/// The endings of files that hold no code in any language.
const DATA: [&str; 14] =
    ["json", "yml", "yaml", "toml", "lock", "xml", "csv", "snap", "css", "svg", "png", "jpg", "gif", "map"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touch {
    Nothing,
    NewFiles,
    /// Also where we cannot tell.
    Checked,
}

/// The project's own files that one tool may check, in lower case.
pub struct Files {
    /// Under their old names and their new ones, with those in which an error was seen.
    old: Vec<String>,
    new: Vec<String>,
    /// False for a diff, and for a tool whose language the project does not seem to use.
    are_known: bool,
}

impl Files {
    pub fn of(tool: &str, changes: &[Change], surroundings: &Surroundings, failing: &[Record]) -> Files {
        let is_source =
            |path: &str| kinds::language(path) == language(tool) && kinds::tool_of(kinds::name(path)).is_none();
        // pytest also finds examples in the code under test.
        let needs_tests = RUNNERS.contains(&tool) && language(tool) != Some(Language::Python);
        let may_check = |path: &&String| {
            let is_data =
                kinds::is_prose(path) || DATA.contains(&kinds::extension(path)) || kinds::name(path).starts_with('.');
            let is_code = kinds::language(path).map_or(!is_data, |own| Some(own) == language(tool));
            is_code
                && (!needs_tests || kinds::is_test_code(path))
                && foreign::find(path, |path| surroundings.paths.contains(path)).is_none()
        };
        let paths = |is_new: bool| changes.iter().filter(move |it| it.before.is_none() == is_new).map(|it| &it.path);
        let errors = failing.iter().filter(|record| record.is_error()).filter_map(|record| record.file.as_ref());
        let old = surroundings.paths.iter().filter(may_check).chain(paths(false).filter(may_check)).chain(errors);
        let moved = changes.iter().filter(|it| it.path != it.old_path && may_check(&&it.old_path)).map(|it| &it.path);
        Files {
            old: old.chain(moved).map(|path| path.to_lowercase()).collect(),
            new: paths(true).filter(may_check).map(|path| path.to_lowercase()).collect(),
            are_known: language(tool).is_some() && surroundings.paths.iter().any(|path| is_source(path)),
        }
    }

    pub fn touched_by(&self, entry: &Entry) -> Touch {
        entry.scope.iter().map(|pattern| self.matched_by(&pattern.to_lowercase())).max().unwrap_or(Touch::Checked)
    }

    fn matched_by(&self, pattern: &str) -> Touch {
        let pattern = pattern.replace("<rootdir>", ".").replace("%currentworkingdirectory%", ".").replace("\\.", ".");
        if is_output(&pattern) {
            let holds_sources = self.old.iter().any(|path| glob::matches(&pattern, path));
            return if holds_sources { Touch::Checked } else { Touch::Nothing };
        }
        let Some(words) = words(&pattern).filter(|_| self.are_known) else { return Touch::Checked };
        let is_among = |paths: &[String]| paths.iter().any(|path| words.iter().all(|word| path.contains(word)));
        match (is_among(&self.old), is_among(&self.new)) {
            (true, _) => Touch::Checked,
            (_, true) => Touch::NewFiles,
            _ => Touch::Nothing,
        }
    }
}

/// Whether a pattern ends in a name that builds, installs and caches use.
fn is_output(pattern: &str) -> bool {
    let names = pattern.split(['/', '\\']).map(|name| name.trim_matches(['*', '^', '$']));
    let last = names.rev().find(|name| !matches!(*name, "" | "."));
    last.is_some_and(|name| foreign::of(&format!("{name}/")).is_some())
}

/// What every path that the pattern matches must hold; `None` if that cannot be told.
fn words(pattern: &str) -> Option<Vec<&str>> {
    let is_outside = pattern.contains("..") || (pattern.starts_with('/') && pattern.trim_matches('/').contains('/'));
    let is_computed = pattern.trim_end_matches('$').contains(['|', '(', '[', '?', '+', '!', '\\', '$', '%', '~']);
    // What stands in braces is a choice.
    let fixed = pattern.split_once('{').map_or(pattern, |(start, _)| start);
    let words = fixed.split_inclusive(|c: char| !c.is_alphanumeric()).map(|piece| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        // In a regular expression, a star or a count may do away with the letter before it.
        let is_last_optional = piece.ends_with('*') || (word == piece && fixed != pattern);
        if is_last_optional { &word[..word.floor_char_boundary(word.len().saturating_sub(1))] } else { word }
    });
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    (!is_outside && !is_computed && !words.is_empty()).then_some(words)
}

/// Whether the change is the first to import each module that the setting is limited to.
pub fn are_new_imports(entry: &Entry, changes: &[Change], failing: &[Record]) -> bool {
    let sources = || changes.iter().filter(|change| kinds::language(&change.path) == Some(Language::Python));
    let is_new = |module: &String| {
        let module = module.trim_end_matches(['.', '*']);
        let imports = |text: &str| text.lines().any(|line| line.contains("import ") && line.contains(module));
        let is_elsewhere = |record: &Record| !sources().any(|change| record.file.as_ref() == Some(&change.path));
        sources().any(|change| imports(change.text()))
            && !sources().any(|change| imports(change.old()))
            && !failing.iter().any(|record| record.message.contains(module) && is_elsewhere(record))
    };
    entry.scope.iter().all(is_new)
}
