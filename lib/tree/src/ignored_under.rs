//! What git ignores under one folder, for a walk that needs no snapshot.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use common::child::Job;

/// An ignored folder is one entry, and a tracked file is never ignored. `None` if git cannot say.
pub fn ignored_under(folder: &Path) -> Option<HashSet<PathBuf>> {
    let mut git = Command::new("git");
    git.args(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]).current_dir(folder);
    let listed = Job::new(git, Duration::from_secs(60)).capture().ok().filter(|listed| listed.ending.succeeded())?;
    Some(listed.stdout.split(|&byte| byte == 0).map(|name| folder.join(OsStr::from_bytes(name))).collect())
}
