//! The files that our own stdout and stderr end up in: by a redirection, or on Linux through a pipe, as with `| tee`.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

/// The mode of a link in /proc/PID/fd shows how its file was opened.
const OPEN_FOR_WRITING: u32 = 0o200;

/// Each as its device and inode.
pub struct OwnOutput(Vec<(u64, u64)>);

impl OwnOutput {
    pub fn find() -> OwnOutput {
        let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
        let mut waiting: Vec<Metadata> =
            streams.into_iter().flatten().filter_map(|stream| File::from(stream).metadata().ok()).collect();
        let mut reached = Vec::new();
        while let Some(sink) = waiting.pop() {
            if reached.contains(&identity(&sink)) {
                continue;
            }
            reached.push(identity(&sink));
            if sink.file_type().is_fifo() {
                waiting.extend(readers(&sink).iter().flat_map(|reader| written_by(reader)));
            }
        }
        OwnOutput(reached)
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok_and(|file| self.0.contains(&identity(&file)))
    }
}

/// The folder of open files of each process whose stdin is this pipe.
fn readers(pipe: &Metadata) -> Vec<PathBuf> {
    // The link is read and not followed: another program's stdin may lie on a mount that hangs.
    let name = PathBuf::from(format!("pipe:[{}]", pipe.ino()));
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten().map(|process| process.path().join("fd"));
    processes.filter(|open| open.join("0").read_link().is_ok_and(|stdin| stdin == name)).collect()
}

fn written_by(open: &Path) -> Vec<Metadata> {
    let links = fs::read_dir(open).into_iter().flatten().flatten();
    let written = links.filter(|link| link.metadata().is_ok_and(|link| link.mode() & OPEN_FOR_WRITING != 0));
    written.filter_map(|link| fs::metadata(link.path()).ok()).collect()
}

fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}
