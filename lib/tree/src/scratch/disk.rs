//! Files in the copy. Nothing here follows a link there, since a link may lead out of it.

use std::fs::{self, File, FileTimes, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::error::ScratchError;
use super::places::{Places, holds_commands_or_settings};

/// The path without `.`, if it stays within a tree.
pub fn checked(path: &Path) -> Result<PathBuf, ScratchError> {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let plain = |part: Component| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    if parts.clone().all(plain) { Ok(parts.collect()) } else { Err(ScratchError::NotInTree(path.to_owned())) }
}

/// Visits what is below `root/folder`, as paths from `root`, and enters the folders for which `visit` says so.
/// A `.git` is passed over: a copy of one may name the user's repository.
pub fn walk(root: &Path, folder: &Path, visit: &mut impl FnMut(&Path, &Metadata) -> bool) {
    let mut waiting = vec![folder.to_owned()];
    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let path = folder.join(entry.file_name());
            let Some(file) = entry.metadata().ok().filter(|_| !path.ends_with(".git")) else { continue };
            if visit(&path, &file) && file.is_dir() {
                waiting.push(path);
            }
        }
    }
}

/// Removes whatever is at `path`.
pub fn remove(root: &Path, path: &Path) -> Result<(), ScratchError> {
    let is_folder = |path: &Path| fs::symlink_metadata(root.join(path)).is_ok_and(|file| file.is_dir());
    if !path.ancestors().skip(1).all(is_folder) {
        return Ok(());
    }
    let file = root.join(path);
    // Python trusts bytecode whose source has the same size and the same time, to the second.
    if path.extension().is_some_and(|extension| extension == "py") {
        let _ = fs::remove_dir_all(file.with_file_name("__pycache__"));
    }
    match if is_folder(path) { fs::remove_dir_all(&file) } else { fs::remove_file(&file) } {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(ScratchError::File(file, error)),
        _ => Ok(()),
    }
}

/// Makes a real folder of `folder` and of each above it.
pub fn make_folder(root: &Path, folder: &Path) -> Result<(), ScratchError> {
    let mut made = root.to_owned();
    for name in folder {
        made.push(name);
        if !fs::symlink_metadata(&made).is_ok_and(|file| file.is_dir()) {
            let _ = fs::remove_file(&made);
            fs::create_dir(&made).map_err(ScratchError::at(&made))?;
        }
    }
    Ok(())
}

/// Clears the way for a new file at `path`, and returns its full path.
pub fn make_room(root: &Path, path: &Path) -> Result<PathBuf, ScratchError> {
    make_folder(root, path.parent().ok_or_else(|| ScratchError::NotInTree(path.to_owned()))?)?;
    remove(root, path)?;
    Ok(root.join(path))
}

/// Copies files of the project into folders that exist. Each keeps its time, so that bytecode stays valid and a build
/// tool finds old output older than the sources.
pub fn carry(places: &Places, paths: &[PathBuf]) -> Result<(), ScratchError> {
    let carry = |path: &PathBuf| match carry_one(places, path) {
        // What has gone since, or cannot be read, is no use to a run in the project either.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => Ok(()),
        result => result.map_err(ScratchError::at(&places.project.join(path))),
    };
    on_all_cores(places, paths, carry).map(drop)
}

/// The result of the work on each file, in their order.
pub fn on_all_cores<T: Sync, R: Send>(
    places: &Places,
    files: &[T],
    work: impl Fn(&T) -> Result<R, ScratchError> + Sync,
) -> Result<Vec<R>, ScratchError> {
    const FEWEST_FOR_A_THREAD: usize = 500;
    let threads = std::thread::available_parallelism().map_or(1, |count| count.get().min(8));
    let work_on = |share: &[T]| share.iter().map(&work).collect::<Result<Vec<R>, _>>();
    std::thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(threads).max(FEWEST_FOR_A_THREAD));
        let workers: io::Result<Vec<_>> =
            shares.map(|share| std::thread::Builder::new().spawn_scoped(scope, move || work_on(share))).collect();
        let mut results = Vec::new();
        for worker in workers.map_err(ScratchError::at(&places.copy))? {
            results.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(results)
    })
}

fn carry_one(places: &Places, path: &Path) -> io::Result<()> {
    let (from, to) = (places.project.join(path), places.copy.join(path));
    if common::signals::interrupted() {
        return Err(ErrorKind::Interrupted.into());
    }
    let file = fs::symlink_metadata(&from)?;
    if file.is_symlink() {
        symlink(fs::read_link(from)?, &to)?;
    } else {
        fs::copy(from, &to)?;
    }
    settle(places, path, &file, file.modified()?)
}

/// Makes a new file of the copy name the copy where it named the project, and sets its time.
pub fn settle(places: &Places, path: &Path, file: &Metadata, mut modified: SystemTime) -> io::Result<()> {
    let to = places.copy.join(path);
    if file.is_symlink() {
        let target = places.link_target(path, fs::read_link(&to)?);
        return fs::remove_file(&to).and_then(|()| symlink(target, to));
    }
    if (is_executable(file) || holds_commands_or_settings(path))
        && let Some(text) = places.moved_content(&to)
    {
        fs::remove_file(&to)?;
        fs::write(&to, text)?;
        fs::set_permissions(&to, file.permissions())?;
        // An editable install's finder is a module, whose bytecode came along.
        if path.extension().is_some_and(|extension| extension == "py") {
            modified = SystemTime::now();
        }
    }
    File::open(to)?.set_times(FileTimes::new().set_modified(modified).set_accessed(modified))
}

pub fn is_executable(file: &Metadata) -> bool {
    file.is_file() && file.permissions().mode() & 0o111 != 0
}
