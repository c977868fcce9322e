//! What a listing depends on: the names in each folder, the index and the ignore rules. For as long as these stand,
//! the listing names the right paths, and git need not be asked again.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::listing::{Listed, Listing};
use crate::path;
use crate::repo::Repo;
use crate::stamp::{Moment, Stamp};

/// What lets a snapshot be refreshed.
#[derive(Debug)]
pub struct Footing {
    pub outline: Arc<Outline>,
    /// No file had been looked at by then.
    pub began: Moment,
}

#[derive(Debug)]
pub struct Outline {
    /// As `ignore_rules::ignored_in` gave them.
    pub ignored: BTreeSet<Vec<u8>>,
    folders: Vec<Folder>,
    /// The files that steer git, and the tracked paths at which no file could be read.
    others: Vec<(PathBuf, Option<Stamp>)>,
}

#[derive(Debug)]
struct Folder {
    path: PathBuf,
    stamp: Stamp,
    /// `None` if it may not be opened.
    names: Option<Names>,
}

/// Each with whether it is a folder, and whether a link.
type Names = BTreeSet<(Vec<u8>, bool, bool)>;

impl Outline {
    /// `None` for a work tree of several parts, or if anything has moved since git `began` to list it.
    pub fn of(repo: &Repo, listing: &Listing, ignored: BTreeSet<Vec<u8>>, began: Moment) -> Option<Outline> {
        let [_] = listing.parts[..] else { return None };
        let mut others = vec![repo.git_dir.join("index"), repo.git_dir.join("config.worktree")];
        others.extend(["config", "info/exclude"].map(|name| repo.common_dir.join(name)));
        let unread = listing.paths.iter().filter(|(_, listed)| !matches!(listed, Listed::OnDisk { .. }));
        others.extend(unread.map(|(path, _)| path).chain(&listing.passed_over).map(|path| repo.path(path)));

        let (mut folders, mut waiting) = (Vec::new(), vec![Vec::new()]);
        while let Some(folder) = waiting.pop() {
            let path = repo.path(&folder);
            let (names, prefix) = (names_in(&path), path::prefix_of(&folder));
            for (name, is_folder, _) in names.iter().flatten().filter(|(name, ..)| name != b".git") {
                let inside = || [&prefix[..], name].concat();
                let is_seen = |inside: &Vec<u8>| {
                    listing.searched.contains(inside) || !is_within(&ignored, &path::prefix_of(inside))
                };
                waiting.extend(is_folder.then(inside).filter(is_seen));
                others.extend((name == b".gitignore").then(|| repo.path(&inside())));
            }
            folders.push(Folder { stamp: Stamp::at(&path)?, path, names });
        }
        let others: Vec<_> = others.into_iter().map(|path| (path.clone(), Stamp::at(&path))).collect();
        let mut stamps = folders.iter().map(|folder| folder.stamp).chain(others.iter().filter_map(|(_, it)| *it));
        stamps.all(|stamp| stamp.is_settled_by(began)).then_some(Outline { ignored, folders, others })
    }

    pub fn stands(&self) -> bool {
        // Editors save a file under another name and rename it, which moves the folder's stamp and leaves its names.
        let is_same = |folder: &Folder| {
            Stamp::at(&folder.path) == Some(folder.stamp)
                || (folder.names.is_some() && names_in(&folder.path) == folder.names)
        };
        self.others.iter().all(|(path, stamp)| Stamp::at(path) == *stamp) && self.folders.iter().all(is_same)
    }
}

fn names_in(folder: &Path) -> Option<Names> {
    let name = |entry: fs::DirEntry| {
        let kind = entry.file_type().ok()?;
        Some((entry.file_name().as_bytes().to_vec(), kind.is_dir(), kind.is_symlink()))
    };
    fs::read_dir(folder).ok()?.map(|entry| name(entry.ok()?)).collect()
}

/// Whether the folder, or one above it, is among these prefixes.
fn is_within(prefixes: &BTreeSet<Vec<u8>>, folder: &[u8]) -> bool {
    path::folders_above(folder).any(|above| prefixes.contains(&folder[..=above.len()]))
}
