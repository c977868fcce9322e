//! Keeps the copy's files as a tree has them, writing only what differs.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::disk;
use super::doubts;
use super::error::ScratchError;
use super::extras::{Extras, is_cache};
use super::git;
use super::places::Places;
use crate::entry::Entry;
use crate::git::Git;
use crate::listing::{Listed, Listing};
use crate::path;
use crate::repo::Repo;
use crate::stamp::Stamp;

/// A file that we wrote.
#[derive(Debug)]
struct Laid {
    /// `None` for one that was copied from the project's disk.
    entry: Option<Entry>,
    stamp: Option<Stamp>,
    doubt: Option<String>,
}

#[derive(Debug)]
pub struct Layout {
    pub places: Places,
    pub extras: Extras,
    project: Repo,
    copy: Git,
    laid: BTreeMap<PathBuf, Laid>,
    /// Paths within installs that the caller has changed.
    disturbed: BTreeSet<PathBuf>,
    /// What a sparse checkout leaves out. A run in the project does not see it, so one in the copy must not.
    sparse: BTreeSet<PathBuf>,
}

impl Layout {
    /// A copy with the installs in it, and no tree yet.
    pub fn new(project: &Repo, places: Places) -> Result<Layout, ScratchError> {
        let (mut in_tree, mut sparse) = (BTreeSet::new(), BTreeSet::new());
        for (path, listed) in Listing::of(project).map_err(ScratchError::Git)?.paths {
            let paths = if matches!(listed, Listed::LeftOut(_)) { &mut sparse } else { &mut in_tree };
            paths.insert(path::under("".as_ref(), &path));
        }
        sparse.retain(|path| !places.project.join(path).exists());
        let is_committed = |folder: &Path| {
            project.git.run(&["cat-file", "-e", &format!("HEAD:{}", folder.to_string_lossy())], &[]).is_ok()
        };
        let extras = Extras::survey(&places.project, &in_tree, is_committed);
        let copy = git::init(project, &places.copy)?;
        for folder in extras.installed.folders.iter().map(|folder| places.copy.join(folder)) {
            fs::create_dir_all(&folder).map_err(ScratchError::at(&folder))?;
        }
        disk::carry(&places, &extras.installed.files)?;
        let (laid, disturbed) = Default::default();
        let mut layout = Layout { places, extras, project: project.clone(), copy, laid, disturbed, sparse };
        let records =
            layout.extras.installed.files.iter().filter(|path| doubts::is_fixed_install(&layout.places, path));
        for record in records.cloned().collect::<Vec<_>>() {
            layout.note(&record);
        }
        Ok(layout)
    }

    pub fn switch_to(&mut self, tree: &str) -> Result<(), ScratchError> {
        let copy = self.copy.clone();
        std::thread::scope(|scope| {
            // Only tests that call git need the index, and they say so themselves if it is wrong.
            scope.spawn(|| copy.run(&["read-tree", "--end-of-options", tree], &[]));
            self.lay(tree)
        })
    }

    fn lay(&mut self, tree: &str) -> Result<(), ScratchError> {
        let mut entries = git::list(&self.project, tree)?;
        entries.retain(|path, _| !self.extras.is_installed(path));
        let in_the_way =
            |path: &Path| path.ancestors().any(|above| entries.contains_key(above)) || holds(&entries, path);
        let loose = self.extras.loose.files.iter().filter(|path| !in_the_way(path));
        let mut wanted: BTreeMap<PathBuf, Option<&Entry>> = loose.map(|path| (path.clone(), None)).collect();
        wanted.extend(entries.iter().map(|(path, entry)| (path.clone(), Some(entry))));

        let kept = self.clear_all_but(&wanted)?;
        self.laid.retain(|path, _| kept.contains(path.as_os_str()) || self.extras.is_installed(path));
        let loose_folders = self.extras.loose.folders.iter();
        for folder in loose_folders.filter(|folder| !folder.ancestors().any(|above| entries.contains_key(above))) {
            disk::make_folder(&self.places.copy, folder)?;
        }
        let missing = wanted.iter().filter(|(path, entry)| entry.is_none() && !kept.contains(path.as_os_str()));
        let mut missing: Vec<PathBuf> = missing.map(|(path, _)| path.clone()).collect();
        for path in std::mem::take(&mut self.disturbed) {
            disk::remove(&self.places.copy, &path)?;
            missing.extend(self.extras.installed.files.iter().filter(|file| file.starts_with(&path)).cloned());
        }
        missing.sort();
        missing.dedup();
        missing.iter().try_for_each(|path| disk::make_room(&self.places.copy, path).map(drop))?;
        disk::carry(&self.places, &missing)?;
        for path in &missing {
            self.note(path);
        }
        self.check_out(entries.iter().filter(|(path, _)| !kept.contains(path.as_os_str())).collect())
    }

    pub fn take_from(&mut self, tree: &str, paths: &BTreeSet<PathBuf>) -> Result<(), ScratchError> {
        let entries = git::list(&self.project, tree)?;
        paths.iter().try_for_each(|path| self.remove(path))?;
        let is_named = |path: &Path| path.ancestors().any(|above| paths.contains(above));
        self.check_out(entries.iter().filter(|(path, _)| is_named(path)).collect())
    }

    pub fn remove(&mut self, path: &Path) -> Result<(), ScratchError> {
        if path.parent().is_none() {
            return Err(ScratchError::NotInTree(path.to_owned()));
        }
        self.laid.retain(|laid, _| !laid.starts_with(path));
        if self.extras.is_installed(path) {
            self.disturbed.insert(path.to_owned());
        }
        disk::remove(&self.places.copy, path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.laid.keys()
    }

    pub fn doubts(&self) -> impl Iterator<Item = &String> {
        self.laid.values().filter_map(|laid| laid.doubt.as_ref())
    }

    /// The files from the project's disk that no run has replaced.
    pub fn untouched_extras(&self) -> impl Iterator<Item = &PathBuf> {
        let carried = self.laid.iter().filter(|(_, laid)| laid.entry.is_none());
        carried.filter(|(path, laid)| laid.stamp == Stamp::at(&self.places.copy.join(path))).map(|(path, _)| path)
    }

    /// Removes all but installs, caches and the files that are as wanted, and returns those files.
    fn clear_all_but(&self, wanted: &BTreeMap<PathBuf, Option<&Entry>>) -> Result<HashSet<OsString>, ScratchError> {
        let (root, mut kept, mut unwanted) = (&self.places.copy, HashSet::new(), Vec::new());
        disk::walk(root, Path::new(""), &mut |path, file| {
            if file.is_dir() {
                if self.extras.installs.contains(path) {
                    return false;
                }
                let holds_install = self.extras.installs.iter().any(|install| install.starts_with(path));
                let needed = !wanted.contains_key(path) && holds(wanted, path);
                if !needed && is_cache(&root.join(path)) {
                    return false;
                }
                unwanted.extend((!needed && !holds_install).then(|| path.to_owned()));
                return needed || holds_install;
            }
            let is_as_wanted = self.laid.get(path).is_some_and(|laid| {
                wanted.get(path) == Some(&laid.entry.as_ref()) && laid.stamp == Some(Stamp::of(file))
            });
            // Built files are laid anew, so that a read of one tells of the runs since this switch.
            if is_as_wanted && !self.extras.built.contains(path) {
                kept.insert(path.as_os_str().to_owned());
            } else {
                unwanted.push(path.to_owned());
            }
            false
        });
        unwanted.iter().try_for_each(|path| disk::remove(root, path)).map(|()| kept)
    }

    fn check_out(&mut self, mut files: Vec<(&PathBuf, &Entry)>) -> Result<(), ScratchError> {
        files.retain(|(path, _)| !self.sparse.contains(*path));
        if files.is_empty() {
            return Ok(());
        }
        // An older tree may have more files outside a sparse checkout, and a partial clone has no content for them.
        let is_left_out = |path: &Path| fs::symlink_metadata(self.places.project.join(path)).is_err();
        let is_laid = |path: &Path| fs::symlink_metadata(self.places.copy.join(path)).is_ok();
        if let Err(error) = git::check_out(&self.copy, &files)
            && !(self.project.git.is_sparse() && files.iter().all(|(path, _)| is_laid(path) || is_left_out(path)))
        {
            return Err(error);
        }
        // The kernel's own stamp is coarse, and could equal that of what the last run built.
        let now = SystemTime::now();
        let laid = disk::on_all_cores(&self.places, &files, |&(path, entry)| {
            let full = self.places.copy.join(path);
            let Ok(file) = fs::symlink_metadata(&full) else { return Ok(None) };
            disk::settle(&self.places, path, &file, now).map_err(ScratchError::at(&full))?;
            Ok(Some((path.clone(), Laid::new(&self.places, path, Some(entry.clone())))))
        })?;
        self.laid.extend(laid.into_iter().flatten());
        Ok(())
    }

    /// For a file that was copied from the project's disk.
    fn note(&mut self, path: &Path) {
        self.laid.insert(path.to_owned(), Laid::new(&self.places, path, None));
    }
}

impl Laid {
    fn new(places: &Places, path: &Path, entry: Option<Entry>) -> Laid {
        let file = fs::symlink_metadata(places.copy.join(path)).ok();
        // Generated files name the folder that they were made in as a matter of course.
        let suspect = file.as_ref().filter(|file| entry.is_some() || file.is_symlink());
        let doubt = suspect.and_then(|file| doubts::about_file(places, path, file));
        Laid { entry, stamp: file.as_ref().map(Stamp::of), doubt }
    }
}

/// Whether `path` or something below it is among the keys.
fn holds<T>(files: &BTreeMap<PathBuf, T>, path: &Path) -> bool {
    files.range(path.to_owned()..).next().is_some_and(|(next, _)| next.starts_with(path))
}
