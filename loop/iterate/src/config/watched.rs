//! The files that a loop's settings came from, and the scripts that its rules run. The settings are frozen, so an edit
//! to the first kind is only reported. A script is read anew on each run, so an edit to one is an edit to the gate.
//! A baseline may lose lines.

use std::path::{Path, PathBuf};

use common::{Record, Severity, hash, input, paths};
use serde::{Deserialize, Serialize};
use tamper::code::LOOP_CONFIG_CHANGED;
use tamper::reach::{self, Role};

use super::rule::Rule;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watched {
    file: String,
    hash: String,
    /// Whether a rule runs by it.
    judges: bool,
    /// Of a stream of records, the sorted hashes of its lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lines: Vec<u64>,
}

pub fn list<'a>(
    root: &Path,
    sources: impl Iterator<Item = &'a PathBuf>,
    rules: impl Iterator<Item = &'a Rule>,
) -> Vec<Watched> {
    let scripts = rules.filter_map(Rule::command).flat_map(|check| {
        let folder = Path::new(check.working_directory.as_deref().unwrap_or_default());
        judges(root, &check.command, folder)
            .into_iter()
            .chain(check.baseline().map(PathBuf::from))
            .map(|file| (file, true))
    });
    let mut watched: Vec<Watched> = Vec::new();
    for (path, judges) in sources.map(|file| (file.clone(), false)).chain(scripts) {
        let file = paths::shown(root, &path);
        if let Some(hash) = fingerprint(root, &file).filter(|_| watched.iter().all(|seen| seen.file != file)) {
            watched.push(Watched { lines: record_lines(root, &file).unwrap_or_default(), file, hash, judges });
        }
    }
    watched
}

pub fn findings(root: &Path, watched: &[Watched]) -> Vec<Record> {
    let is_same = |watched: &Watched| fingerprint(root, &watched.file).as_ref() == Some(&watched.hash);
    let changed = watched.iter().filter(|watched| !is_same(watched) && !has_only_shrunk(root, watched));
    let finding = |Watched { file, judges, .. }: &Watched| {
        let (severity, consequence) = match judges {
            true => (Severity::Error, "a rule judges the work by it, so put it back as it was"),
            false => (Severity::Warning, "the copy frozen at the start holds"),
        };
        Record::new(severity, LOOP_CONFIG_CHANGED, format!("{file} has changed since the loop started; {consequence}"))
            .at(file, None, None)
    };
    changed.map(finding).collect()
}

fn has_only_shrunk(root: &Path, watched: &Watched) -> bool {
    let mut had = watched.lines.iter();
    let now = record_lines(root, &watched.file).filter(|_| !watched.lines.is_empty());
    now.is_some_and(|lines| lines.iter().all(|line| had.any(|old| old == line)))
}

/// `None` unless every line is a record.
fn record_lines(root: &Path, file: &str) -> Option<Vec<u64>> {
    let digest = |line: &str| serde_json::from_str::<Record>(line).ok().map(|_| hash::of_parts([line]));
    let text = text(root, file)?;
    let mut lines: Vec<u64> =
        text.lines().map(str::trim).filter(|it| !it.is_empty()).map(digest).collect::<Option<_>>()?;
    lines.sort_unstable();
    Some(lines)
}

fn fingerprint(root: &Path, file: &str) -> Option<String> {
    Some(hash::hex(hash::of_parts([text(root, file)?])))
}

/// The files of the project that a command judges by.
fn judges(root: &Path, command: &str, folder: &Path) -> Vec<PathBuf> {
    let command = reach::from_root(command, root);
    let folder = paths::normalize(&root.join(folder));
    let folder = folder.strip_prefix(root).unwrap_or(Path::new("")).to_string_lossy();
    let files = reach::files(&command, &folder, &|file| paths::source_text(root, file));
    files.into_iter().filter(|file| file.role == Role::Judge).map(|file| file.path.into()).collect()
}

fn text(root: &Path, file: &str) -> Option<String> {
    input::read_text(&Some(root.join(file)).filter(|path| path.is_file())?).ok()
}
