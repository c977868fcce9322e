//! The id of each file at the last snapshot, so that the next reads only what changed. A cache is replaced whole, so
//! any number of programs may share one, and one that cannot be read or written only costs time.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use common::hash;
use common::random::Random;

use crate::entry::Entries;
use crate::stamp::Moment;

const FORMAT: &str = "backpressure-files-1";

#[derive(Default)]
pub struct Cache {
    /// By `Stamp::key`.
    pub ids: HashMap<u64, String>,
    /// The last snapshot, and the `digest` of its entries.
    pub tree: String,
    pub digest: u64,
}

/// The next cache. It is made before any file is looked at, so that its time tells which may be changing still.
pub struct Draft {
    path: PathBuf,
    file: File,
    pub made: Moment,
}

impl Cache {
    pub fn read(file: &Path) -> Option<Cache> {
        let text = fs::read_to_string(file).ok()?;
        let pair = |line: &str| {
            let (number, id) = line.split_once(' ')?;
            Some((u64::from_str_radix(number, 16).ok()?, id.to_owned()))
        };
        // The format's name stands at both ends, which shows a file that was cut short.
        let mut lines = text.strip_prefix(FORMAT)?.strip_suffix(FORMAT)?.trim().lines().map(pair);
        let (digest, tree) = lines.next()??;
        Some(Cache { ids: lines.collect::<Option<_>>()?, tree, digest })
    }
}

impl Draft {
    pub fn beside(cache_file: &Path) -> Option<Draft> {
        fs::create_dir_all(cache_file.parent()?).ok()?;
        let path = cache_file.with_added_extension(hash::hex(Random::from_entropy().next_u64()));
        let file = File::create(&path).ok()?;
        let made = file.metadata().map(|made| Moment::of_making(&made)).unwrap_or_default();
        Some(Draft { path, file, made })
    }

    pub fn replace(mut self, cache_file: &Path, cache: &Cache) {
        let pairs = [(&cache.digest, &cache.tree)].into_iter().chain(&cache.ids);
        let mut lines = String::new();
        pairs.for_each(|(number, id)| writeln!(lines, "{number:x} {id}").unwrap_or_default());
        let written = self.file.write_all(format!("{FORMAT}\n{lines}{FORMAT}").as_bytes());
        let _ = written.and_then(|()| fs::rename(&self.path, cache_file));
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub fn digest(entries: &Entries) -> u64 {
    hash::of_parts(entries.iter().flat_map(|(path, entry)| [path, entry.kind.mode().as_bytes(), entry.id.as_bytes()]))
}
