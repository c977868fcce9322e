//! Tells whether a file is still as it was, without reading it.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Changes whenever the file does: no ordinary tool can set the time of an inode's last change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    changed: (i64, i64),
    modified: (i64, i64),
    size: u64,
    inode: u64,
}

/// A time by the file system's own clock, which is coarse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment((i64, i64));

impl Stamp {
    pub fn of(file: &Metadata) -> Stamp {
        let (changed, modified) = ((file.ctime(), file.ctime_nsec()), (file.mtime(), file.mtime_nsec()));
        Stamp { changed, modified, size: file.size(), inode: file.ino() }
    }

    pub fn at(path: &Path) -> Option<Stamp> {
        fs::symlink_metadata(path).ok().map(|file| Stamp::of(&file))
    }

    /// A file may change again within the tick of the clock in which we look at it, and keep its stamp.
    pub fn is_settled_by(&self, moment: Moment) -> bool {
        let (seconds, nanoseconds) = self.changed;
        let coarse_tick = if nanoseconds == 0 { 2 } else { 0 };
        (seconds.saturating_add(coarse_tick), nanoseconds) < moment.0
    }

    /// One number for the stamp and the file's path.
    pub fn key(&self, path: &[u8]) -> u64 {
        let times = [self.changed.0, self.changed.1, self.modified.0, self.modified.1].map(i64::to_le_bytes);
        common::hash::of_parts([path, times.as_flattened(), &self.size.to_le_bytes(), &self.inode.to_le_bytes()])
    }
}

impl Moment {
    pub fn of_making(file: &Metadata) -> Moment {
        Moment((file.mtime(), file.mtime_nsec()))
    }
}
