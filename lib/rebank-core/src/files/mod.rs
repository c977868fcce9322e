//! File mode: finds the files that the arguments name, and hands each language's to its checker.

mod checking;
mod ignored;
mod parallel;
mod script;
mod toolchain;
pub(crate) mod walk;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use common::Record;

pub use checking::Checking;
pub use parallel::{in_batches, one_by_one};
pub use toolchain::{Toolchain, find_upward, on_path};

pub struct Language {
    /// `Python`.
    pub name: &'static str,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    pub toolchain: Toolchain,
    /// Checks ordinary files, given by absolute path. Each file that it could not judge gives a `FATAL_TOOL` record.
    pub check: fn(&[PathBuf], &Checking) -> Vec<Record>,
}

impl Language {
    pub fn owns(&self, file: &Path) -> bool {
        let extension = file.extension().or_else(|| script::extension(file).map(OsStr::new)).unwrap_or_default();
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

/// Checks files and folders, whose paths are absolute or relative to the root. With one language, a file named outright
/// is checked whatever its extension; with several, one of another kind is passed over.
pub fn check(languages: &[&Language], targets: &[PathBuf], checking: &Checking) -> Vec<Record> {
    let language_of = |file: &Path| languages.iter().position(|language| language.owns(file));
    let mut groups: Vec<Vec<PathBuf>> = vec![Vec::new(); languages.len()];
    let mut records = Vec::new();
    for target in targets {
        let path = absolute(&checking.root, target);
        let mut problems = Vec::new();
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => {
                let files = walk::files(&path, &checking.root, |file| language_of(file).is_some(), &mut problems);
                if files.is_empty() {
                    let kinds = languages.iter().map(|language| language.name).collect::<Vec<_>>().join(", ");
                    problems.push(format!("the folder {} has no file to check ({kinds})", target.display()));
                }
                files.into_iter().for_each(|file| groups[language_of(&file).unwrap_or_default()].push(file));
            }
            Ok(metadata) if metadata.is_file() => {
                if let Some(language) = language_of(&path).or((languages.len() == 1).then_some(0)) {
                    groups[language].push(path);
                }
            }
            Ok(_) => problems.push(format!("{} is not an ordinary file; pipe tool output to stdin", target.display())),
            Err(error) => problems.push(format!(
                "cannot check {}: {error}; mend the path, or leave deleted files out (git diff --diff-filter=d)",
                target.display()
            )),
        }
        records.extend(problems.into_iter().map(Record::tool_error));
    }
    for (language, mut files) in languages.iter().zip(groups).filter(|(_, files)| !files.is_empty()) {
        files.sort();
        files.dedup();
        records.extend((language.check)(&files, checking));
    }
    records
}

fn absolute(root: &Path, target: &Path) -> PathBuf {
    let joined = root.join(target);
    // After a link, only the file system knows where `..` leads.
    let climbs = target.components().any(|name| name == std::path::Component::ParentDir);
    climbs.then(|| joined.canonicalize().ok()).flatten().unwrap_or_else(|| joined.components().collect())
}
