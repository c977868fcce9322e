//! The private folder that holds a copy. A watcher removes it when we let go or die. If the watcher is killed too, the
//! next copy's sweep does: the folder is in use for as long as its lock is held.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use common::random::Random;

use super::error::ScratchError;

const PREFIX: &str = "backpressure-scratch-";
const LOCK: &str = "lock";

/// Tests leave read-only folders behind, and after a kill they may write for a moment longer.
const WATCHER: &str = r#"trap '' INT TERM HUP; read -r _; PATH=/bin:/usr/bin:$PATH
for pause in 0 1 5; do rm -rf "$1" && exit; chmod -R u+rwx "$1"; sleep "$pause"; done"#;

#[derive(Debug)]
pub struct Home {
    path: PathBuf,
    _watcher: Watcher,
    _lock: File,
}

impl Home {
    /// Inside the project, a copy would find the project's `node_modules` and settings above it.
    pub fn outside(project: &Path) -> Result<Home, ScratchError> {
        let folders = [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()];
        let mut real = folders.iter().filter_map(|folder| folder.canonicalize().ok());
        let temp = real.find(|folder| !folder.starts_with(project)).ok_or(ScratchError::NoRoom)?;
        Home::within(&temp).map_err(ScratchError::at(&temp))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn within(temp: &Path) -> io::Result<Home> {
        let path = temp.join(format!("{PREFIX}{}", common::hash::hex(Random::from_entropy().next_u64())));
        DirBuilder::new().mode(0o700).create(&path)?;
        let watcher = Watcher::start(&path)?;
        // It gets its name once it is held, so that no sweep finds it free.
        let unnamed = path.join("locking");
        let lock = File::create(&unnamed)?;
        lock.lock()?;
        fs::rename(unnamed, path.join(LOCK))?;
        sweep(temp, lock.metadata()?.uid());
        Ok(Home { path, _watcher: watcher, _lock: lock })
    }
}

fn sweep(temp: &Path, user: u32) {
    let entries = fs::read_dir(temp).into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()));
    for entry in named.filter(|entry| entry.metadata().is_ok_and(|folder| folder.is_dir() && folder.uid() == user)) {
        if let Ok(lock) = File::open(entry.path().join(LOCK))
            && lock.try_lock().is_ok()
        {
            drop(Watcher::start(&entry.path()));
        }
    }
}

/// A shell that waits on a pipe which only we hold, and removes a folder when that pipe closes.
#[derive(Debug)]
struct Watcher(Child);

impl Watcher {
    fn start(folder: &Path) -> io::Result<Watcher> {
        let mut command = common::child::shell(WATCHER);
        command.arg("sh").arg(folder).current_dir("/").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Watcher)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait();
    }
}
