//! Lists the source files under a folder, passing over what git ignores and what is not the project's own.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use common::child::Job;
use common::input;

use crate::folders::VENDORED;

const NOT_SOURCE: [&str; 6] = [".git", ".hg", ".svn", ".yarn", "__pycache__", ".mypy_cache"];

/// A folder that cannot be read is added to `problems`. Links to folders are not followed.
pub fn files(top: &Path, wanted: impl Fn(&Path) -> bool, problems: &mut Vec<String>) -> Vec<PathBuf> {
    let ignored = ignored_by_git(top);
    let (mut files, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        match fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(error) => problems.push(input::cannot_read(&folder, &error)),
            Ok(entries) => {
                for (path, kind) in entries.iter().map(|entry| (entry.path(), entry.file_type())) {
                    match kind {
                        _ if ignored.contains(&path) => {}
                        Ok(kind) if kind.is_dir() => folders.extend(Some(path).filter(|path| is_source_folder(path))),
                        Ok(kind) if wanted(&path) && (kind.is_file() || path.is_file()) => files.push(path),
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
    let is_virtual_environment = || folder.join("pyvenv.cfg").exists() || folder.join("conda-meta").exists();
    !VENDORED.iter().chain(&NOT_SOURCE).any(|known| name == *known) && !is_virtual_environment()
}

/// Empty if git cannot say, which checks more files and never fewer.
fn ignored_by_git(top: &Path) -> HashSet<PathBuf> {
    if !top.ancestors().any(|folder| folder.join(".git").exists()) {
        return HashSet::new();
    }
    let mut git = Command::new("git");
    git.args(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]).current_dir(top);
    let listed = Job::new(git, Duration::from_secs(60)).capture().ok().filter(|listed| listed.ending.succeeded());
    let names = listed.map(|listed| listed.stdout).unwrap_or_default();
    names.split(|&byte| byte == 0).map(|name| top.join(OsStr::from_bytes(name))).collect()
}
