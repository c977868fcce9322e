//! Decides what a restore writes, removes and leaves. It changes nothing.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;

use crate::entry::{self, Entries, Entry, Kind};
use crate::listing::Listed;
use crate::notes::Notes;
use crate::path;
use crate::repo::Repo;
use crate::snapshot::Snapshot;

#[derive(Default)]
pub struct Plan {
    /// Files and links.
    pub remove: BTreeSet<Vec<u8>>,
    pub write: Vec<Write>,
    pub left: Vec<Left>,
}

pub struct Write {
    pub path: Vec<u8>,
    pub entry: Entry,
    /// `None` leaves them to the umask.
    pub permissions: Option<u32>,
    /// Whether a file or a link is there.
    pub replaces: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Left {
    pub path: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    Ignored,
    /// It is unreadable, a repository, a pipe or the like.
    CannotBeSaved,
    NotInCheckpoint,
    NotCheckedOut,
}

struct Planner<'a> {
    repo: &'a Repo,
    now: &'a Snapshot,
    wanted: &'a Entries,
    notes: Option<&'a Notes>,
    plan: Plan,
    /// Ignored files that stand where the checkpoint has one, which are named if they differ.
    ignored: Vec<(&'a [u8], &'a Entry)>,
}

impl Plan {
    pub fn new(repo: &Repo, now: &Snapshot, wanted: &Entries, notes: Option<&Notes>) -> Result<Plan, String> {
        let is_no_folder = |above: &&[u8]| fs::symlink_metadata(repo.path(above)).is_ok_and(|it| !it.is_dir());
        if let Some(above) = path::folders_above(&repo.project).find(is_no_folder) {
            return Err(format!("{} is no longer a folder", repo.path(above).display()));
        }
        let mut planner = Planner { repo, now, wanted, notes, plan: Plan::default(), ignored: Vec::new() };
        planner.plan_removals()?;
        for (path, entry) in entry::below(wanted, &repo.project).filter(|(_, entry)| entry.kind != Kind::Commit) {
            if path.split(|&byte| byte == b'/').any(|name| name == b".." || name.eq_ignore_ascii_case(b".git")) {
                return Err(format!("the checkpoint holds the path {}, which is no file's", path::shown(path)));
            }
            planner.plan_write(path, entry);
        }
        planner.name_ignored()?;
        planner.plan.left.sort_by(|a, b| a.path.cmp(&b.path));
        planner.plan.left.dedup();
        Ok(planner.plan)
    }
}

impl<'a> Planner<'a> {
    fn plan_removals(&mut self) -> Result<(), String> {
        let (listing, mut new) = (&self.now.listing, Vec::new());
        for (path, listed) in entry::below(&listing.paths, &self.repo.project) {
            if self.wanted.contains_key(path) || self.was_aside(path) {
                continue;
            }
            match (self.unseen_then(path), listed) {
                (Some(folder), _) => self.leave(folder, Reason::NotInCheckpoint),
                (_, Listed::OnDisk { is_ignored: false, .. }) => new.push(&path[..]),
                (_, Listed::OnDisk { is_ignored: true, .. }) => self.leave(path, Reason::Ignored),
                (_, Listed::Unreadable(_)) => self.leave(path, Reason::CannotBeSaved),
                (_, Listed::LeftOut(_)) => {}
            }
        }
        self.plan.remove = new.iter().map(|path| path.to_vec()).collect();
        for path in self.repo.ignored_by(self.wanted, &listing.parts, &new)? {
            self.plan.remove.remove(&path);
        }
        for part in listing.parts.iter().filter(|part| part.prefix.len() > self.repo.project.len()) {
            let is_emptied = self.plan.remove.iter().any(|path| path.starts_with(&part.prefix));
            if is_emptied && entry::below(self.wanted, &part.prefix).next().is_none() {
                self.leave(&part.outside(b".git"), Reason::CannotBeSaved);
            }
        }
        Ok(())
    }

    fn plan_write(&mut self, path: &'a [u8], entry: &'a Entry) {
        let is_same = self.now.entries.get(path) == Some(entry);
        let permissions = self.notes.and_then(|notes| notes.permissions(path, entry.kind));
        let mut write = Write { path: path.to_vec(), entry: entry.clone(), permissions, replaces: false };
        match self.now.listing.paths.get(path) {
            Some(Listed::OnDisk { is_ignored, .. }) if *is_ignored || self.was_aside(path) => {
                return self.leave_unless(is_same, path, Reason::Ignored);
            }
            Some(Listed::OnDisk { kind, file, .. }) => {
                let has_permissions = kind.is_regular() && entry.kind.is_regular();
                write.permissions = if has_permissions { Some(permissions_over(file, &write)) } else { permissions };
                if is_same && (!has_permissions || write.permissions == Some(file.mode() & 0o777)) {
                    return;
                }
                write.replaces = true;
            }
            Some(Listed::Unreadable(_)) => return self.leave(path, Reason::CannotBeSaved),
            Some(Listed::LeftOut(None)) => return,
            Some(Listed::LeftOut(Some(_))) if self.notes.is_none_or(|notes| notes.was_left_out(path)) => {
                return self.leave_unless(is_same, path, Reason::NotCheckedOut);
            }
            _ => match self.in_the_way(path) {
                Some(files) if files == [path] => return self.ignored.push((path, entry)),
                Some(files) => self.plan.remove.extend(files),
                None => return self.leave(path, Reason::CannotBeSaved),
            },
        }
        self.plan.write.push(write);
    }

    /// The files that stand at a path, above it or below it. `None` if one of them cannot be saved.
    fn in_the_way(&self, path: &[u8]) -> Option<Vec<Vec<u8>>> {
        let is_folder = |path: &&[u8]| fs::symlink_metadata(self.repo.path(path)).is_ok_and(|it| it.is_dir());
        let first = path::folders_above(path).find(|above| !is_folder(above)).unwrap_or(path);
        let (mut files, mut waiting) = (Vec::new(), vec![first.to_vec()]);
        while let Some(next) = waiting.pop() {
            let place = self.repo.path(&next);
            match fs::symlink_metadata(&place) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                Ok(folder) if folder.is_dir() && !place.ends_with(".git") => {
                    for inside in fs::read_dir(place).ok()? {
                        waiting.push([&next, inside.ok()?.file_name().as_bytes()].join(&b'/'));
                    }
                }
                found => {
                    let is_readable = Kind::of(&found.ok()?)? == Kind::Link || path::permits(&place, libc::R_OK);
                    files.push(Some(next).filter(|_| is_readable && !place.ends_with(".git"))?);
                }
            }
        }
        Some(files)
    }

    fn name_ignored(&mut self) -> Result<(), String> {
        let ignored = std::mem::take(&mut self.ignored);
        let ids = self.repo.ids_of(ignored.iter().map(|(path, _)| self.repo.path(path)).collect())?;
        for ((path, entry), id) in ignored.into_iter().zip(ids) {
            self.leave_unless(entry.id == id, path, Reason::Ignored);
        }
        Ok(())
    }

    fn was_aside(&self, path: &[u8]) -> bool {
        self.notes.is_some_and(|notes| notes.set_aside(path))
    }

    /// The folder above a path that the checkpoint did not see into: a submodule that it has as a commit or, for
    /// release 0.1, an ignored project.
    fn unseen_then<'p>(&self, path: &'p [u8]) -> Option<&'p [u8]> {
        let is_commit = |folder: &[u8]| self.wanted.get(folder).is_some_and(|entry| entry.kind == Kind::Commit);
        let is_ignored_project = |folder: &[u8]| {
            let prefix = path::prefix_of(folder);
            self.now.listing.parts.iter().any(|part| part.stand_in.is_some() && part.prefix == prefix)
        };
        path::folders_above(path).find(|above| is_commit(above) || (self.notes.is_none() && is_ignored_project(above)))
    }

    fn leave(&mut self, path: &[u8], reason: Reason) {
        self.plan.left.push(Left { path: path::shown(path), reason });
    }

    fn leave_unless(&mut self, is_same: bool, path: &[u8], reason: Reason) {
        if !is_same {
            self.leave(path, reason);
        }
    }
}

/// The checkpoint's, or else the file's own. A file that is private now stays so.
fn permissions_over(file: &Metadata, write: &Write) -> u32 {
    let own = file.mode() & 0o666;
    let own = if write.entry.kind == Kind::Executable { own | 0o100 | (own & 0o044) >> 2 } else { own };
    let is_same_kind = Kind::of(file) == Some(write.entry.kind);
    let bits = write.permissions.unwrap_or(if is_same_kind { file.mode() & 0o777 } else { own });
    if file.mode() & 0o044 == 0 && bits & 0o044 != 0 { bits & 0o700 } else { bits }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Reason::Ignored => "git ignores it",
            Reason::CannotBeSaved => "what is there cannot be saved",
            Reason::NotInCheckpoint => "the checkpoint does not hold its files",
            Reason::NotCheckedOut => "it is outside the sparse checkout",
        })
    }
}
