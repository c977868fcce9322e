//! Lists the source files under a folder, passing over what git ignores and what is not the project's own.

use std::fs;
use std::path::{Path, PathBuf};

use common::input;

use super::ignored::Ignored;
use crate::folders::VENDORED;

const NOT_SOURCE: [&str; 6] = [".git", ".hg", ".svn", ".yarn", "__pycache__", ".mypy_cache"];
/// What a virtual environment or a cache, such as cargo's `target`, holds.
const MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/// A folder that cannot be read is added to `problems`. Links to folders are not followed.
pub fn files(top: &Path, root: &Path, wanted: impl Fn(&Path) -> bool, problems: &mut Vec<String>) -> Vec<PathBuf> {
    let mut ignored = Ignored::under(top, root);
    let (mut files, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        ignored.enter(&folder);
        match fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(error) => problems.push(input::cannot_read(&folder, &error)),
            Ok(entries) => {
                for (path, kind) in entries.iter().map(|entry| (entry.path(), entry.file_type())) {
                    match kind {
                        Ok(kind) if !kind.is_dir() && !wanted(&path) => {}
                        _ if ignored.contains(&path) => {}
                        Ok(kind) if kind.is_dir() => folders.extend(Some(path).filter(|path| is_source_folder(path))),
                        Ok(kind) if kind.is_file() || path.is_file() => files.push(path),
                        Ok(_) => {}
                        Err(error) => problems.push(input::cannot_read(&path, &error)),
                    }
                }
            }
        }
    }
    files
}

fn is_source_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    let is_marked = || MARKS.iter().any(|mark| folder.join(mark).exists());
    !VENDORED.iter().chain(&NOT_SOURCE).any(|known| name == *known) && !is_marked()
}
