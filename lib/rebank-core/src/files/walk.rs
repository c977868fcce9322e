//! Lists the source files under a folder, passing over what git ignores and what is not the project's own.

use std::fs;
use std::path::{Path, PathBuf};

use common::foreign::{self, Kind};
use common::input;

use super::ignored::Ignored;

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
                        Ok(kind) if ignored.contains(&path, kind.is_dir()) => {}
                        Ok(kind) if kind.is_dir() => {
                            folders.extend(Some(path).filter(|path| is_source_folder(root, path)))
                        }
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

/// A folder named `build` that git does not ignore may well hold sources.
fn is_source_folder(root: &Path, folder: &Path) -> bool {
    matches!(foreign::on_disk(root, folder), None | Some(Kind::Output))
}
