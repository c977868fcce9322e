//! Carries a plan out. A file is written beside its place and then moved there, so that it is whole or as it was, and
//! so that nothing is written through a link, hard or soft.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write as _};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, lchown, symlink};
use std::path::{Path, PathBuf};

use common::hash;
use common::random::Random;

use super::plan::{Plan, Write};
use crate::entry::Kind;
use crate::notes::Notes;
use crate::path;
use crate::repo::Repo;
use crate::store::{self, Piece};

/// A file or a link on its way. It is removed unless it arrives.
struct Draft {
    path: PathBuf,
    file: Option<File>,
    link_text: Vec<u8>,
}

pub fn apply(repo: &Repo, plan: &Plan, notes: &Notes) -> Result<(), String> {
    for path in &plan.remove {
        match fs::remove_file(repo.path(path)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(format!("cannot remove {}: {error}", path::shown(path)));
            }
            _ => {}
        }
    }
    let (mut draft, mut problem, mut written) = (None, None, 0);
    let ids: Vec<&str> = plan.write.iter().map(|write| write.entry.id.as_str()).collect();
    store::stream_blobs(&repo.git, &ids, |at, piece| {
        let write = &plan.write[at];
        let step = match (piece, draft.take()) {
            (Piece::Start, _) if problem.is_none() => Draft::start(repo, write, notes).map(Some),
            (Piece::Bytes(bytes), Some(open)) => Draft::add(open, bytes).map(Some),
            (Piece::End, Some(open)) => {
                open.finish(&repo.path(&write.path), write).map(|()| written += 1).map(|()| None)
            }
            _ => Ok(None),
        };
        match step {
            Ok(next) => draft = next,
            Err(error) => problem = Some(format!("cannot write {}: {error}", path::shown(&write.path))),
        }
    })?;
    let lost = plan.write.get(written).map(|write| format!("git has lost the content of {}", path::shown(&write.path)));
    problem.or(lost).map_or(Ok(()), Err)?;
    for path in &plan.remove {
        let inside = path::folders_above(path).rev().take_while(|folder| folder.len() >= repo.project.len());
        let is_real = |folder: &PathBuf| folder.canonicalize().is_ok_and(|real| real == *folder);
        let _ = inside.map(|folder| repo.path(folder)).take_while(is_real).try_for_each(fs::remove_dir);
    }
    Ok(())
}

impl Draft {
    fn start(repo: &Repo, write: &Write, notes: &Notes) -> io::Result<Draft> {
        for folder in path::folders_above(&write.path) {
            make_folder(&repo.path(folder), notes.permissions(folder, Kind::Executable))?;
        }
        let name = format!(".backpressure-{}", hash::hex(Random::from_entropy().next_u64()));
        let path = repo.path(&write.path).with_file_name(name);
        let by_umask = if write.entry.kind == Kind::Executable { 0o777 } else { 0o666 };
        let create =
            || File::options().write(true).create_new(true).mode(write.permissions.unwrap_or(by_umask)).open(&path);
        let file = write.entry.kind.is_regular().then(create).transpose()?;
        Ok(Draft { path, file, link_text: Vec::new() })
    }

    fn add(mut self, bytes: &[u8]) -> io::Result<Draft> {
        match &mut self.file {
            Some(file) => file.write_all(bytes)?,
            None => self.link_text.extend_from_slice(bytes),
        }
        Ok(self)
    }

    fn finish(self, place: &Path, write: &Write) -> io::Result<()> {
        match (&self.file, write.permissions) {
            (Some(file), Some(bits)) => file.set_permissions(Permissions::from_mode(bits & 0o777))?,
            (Some(_), None) => {}
            (None, _) => symlink(OsStr::from_bytes(&self.link_text), &self.path)?,
        }
        match fs::symlink_metadata(place) {
            Ok(old) if old.is_dir() => remove_empty(place)?,
            // Only root may give a file away, and only root needs to.
            Ok(old) if write.replaces => drop(lchown(&self.path, Some(old.uid()), Some(old.gid()))),
            Ok(_) => return Err(io::Error::other("a file has appeared there that is not saved")),
            Err(_) => {}
        }
        fs::rename(&self.path, place)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn make_folder(folder: &Path, permissions: Option<u32>) -> io::Result<()> {
    if fs::symlink_metadata(folder).is_ok_and(|found| found.is_dir()) {
        return Ok(());
    }
    fs::create_dir(folder)?;
    permissions.map_or(Ok(()), |bits| fs::set_permissions(folder, Permissions::from_mode(bits & 0o777 | 0o700)))
}

/// Removes a folder that holds only folders, and fails at anything else.
fn remove_empty(folder: &Path) -> io::Result<()> {
    for inside in fs::read_dir(folder)? {
        let inside = inside?;
        if inside.file_type()?.is_dir() {
            remove_empty(&inside.path())?;
        }
    }
    fs::remove_dir(folder)
}
