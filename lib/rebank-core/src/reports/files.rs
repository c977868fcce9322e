//! The report files that a command writes. One that it left as it was tells of an earlier run, and is not read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use common::glob;

/// No report lies there, and a walk through them would cost more than most test runs.
const NEVER_ENTERED: [&str; 2] = [".git", "node_modules"];

pub struct Awaited {
    pattern: String,
    folder: PathBuf,
    before: BTreeMap<PathBuf, Stamp>,
}

/// Tells whether a file has been written since: its inode, its size, and the time of its last change, which no program
/// can set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(u64, u64, Duration);

impl Awaited {
    /// Call this before the command starts in `folder`.
    pub fn new(pattern: &str, folder: &Path) -> Awaited {
        let before = matching(pattern, folder);
        before.values().map(|stamp| stamp.2).max().into_iter().for_each(wait_for_tick_after);
        Awaited { pattern: pattern.to_owned(), folder: folder.to_owned(), before }
    }

    /// Never empty.
    fn written(&self) -> Result<Vec<PathBuf>, String> {
        let (pattern, mut now) = (&self.pattern, matching(&self.pattern, &self.folder));
        if now.is_empty() {
            return Err(format!("the command wrote no report: no file matches {pattern}"));
        }
        now.retain(|file, stamp| self.before.get(file) != Some(stamp));
        if now.is_empty() {
            return Err(format!("the command wrote no report: what matches {pattern} is stale, from an earlier run"));
        }
        Ok(now.into_keys().collect())
    }
}

/// The files to read, each once, and a problem for each glob that has none.
pub fn written(awaited: &[Awaited]) -> (Vec<PathBuf>, Vec<String>) {
    let (mut files, mut problems) = (BTreeSet::new(), Vec::new());
    for written in awaited.iter().map(Awaited::written) {
        written.map_or_else(|problem| problems.push(problem), |written| files.extend(written));
    }
    (files.into_iter().collect(), problems)
}

fn matching(pattern: &str, folder: &Path) -> BTreeMap<PathBuf, Stamp> {
    paths_matching(pattern, folder).into_iter().filter_map(|file| Stamp::of(&file).map(|stamp| (file, stamp))).collect()
}

/// What a glob names from `folder`, whether or not git ignores it.
pub fn paths_matching(pattern: &str, folder: &Path) -> Vec<PathBuf> {
    let first_wild = pattern.find(['*', '?']).map(|at| pattern[..at].rfind('/').map_or(0, |slash| slash + 1));
    let (plain, wild) = pattern.split_at(first_wild.unwrap_or(pattern.len()));
    let top = folder.join(plain);
    let depth = (!wild.contains("**")).then(|| wild.split_terminator('/').count());
    let mut walk = ignore::WalkBuilder::new(&top);
    walk.standard_filters(false).max_depth(depth);
    walk.filter_entry(|entry| !NEVER_ENTERED.iter().any(|name| entry.file_name() == *name));
    let fits = |file: &PathBuf| {
        let below = file.strip_prefix(&top).unwrap_or(file).to_string_lossy();
        wild.is_empty() || glob::matches(&format!("./{wild}"), &below)
    };
    walk.build().flatten().map(ignore::DirEntry::into_path).filter(fits).collect()
}

impl Stamp {
    /// `None` unless it is an ordinary file.
    pub fn of(path: &Path) -> Option<Stamp> {
        let file = path.metadata().ok().filter(Metadata::is_file)?;
        let changed = Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32);
        Some(Stamp(file.ino(), file.size(), changed))
    }
}

/// A file that is written twice within one tick of the file system's clock would look untouched.
fn wait_for_tick_after(changed: Duration) {
    let tick = if changed.subsec_nanos() == 0 { Duration::from_secs(2) } else { Duration::from_millis(20) };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    std::thread::sleep(tick.saturating_sub(now.saturating_sub(changed)));
}
