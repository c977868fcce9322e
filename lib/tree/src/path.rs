//! Paths as git has them: bytes, from the top of the repository. A prefix is a folder with its slash, or empty.

use std::collections::BTreeSet;
use std::ffi::{CString, OsStr};
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub fn under(root: &Path, path: &[u8]) -> PathBuf {
    root.join(OsStr::from_bytes(path.strip_suffix(b"/").unwrap_or(path)))
}

pub fn shown(path: &[u8]) -> String {
    String::from_utf8_lossy(path).into_owned()
}

pub fn prefix_of(folder: &[u8]) -> Vec<u8> {
    if folder.is_empty() { Vec::new() } else { [folder, b"/"].concat() }
}

/// The folders above a path, the outermost first.
pub fn folders_above(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    memchr::memchr_iter(b'/', path).map(|end| &path[..end])
}

/// The path, and the folders above it.
pub fn with_folders(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    folders_above(path).chain([path])
}

/// Every folder above any of the paths. It is quickest where neighbours follow one another.
pub fn folders_of<'a>(paths: impl Iterator<Item = &'a [u8]>) -> BTreeSet<&'a [u8]> {
    let mut holders: Vec<&[u8]> = paths.filter_map(|path| folders_above(path).next_back()).collect();
    holders.dedup();
    holders.into_iter().flat_map(with_folders).collect()
}

/// Most files are our own, which spares a call of the system for each.
pub fn is_readable(file: &Path, facts: &Metadata) -> bool {
    // SAFETY: it takes nothing and cannot fail.
    static USER: LazyLock<u32> = LazyLock::new(|| unsafe { libc::geteuid() });
    (facts.uid() == *USER && facts.mode() & 0o400 != 0) || permits(file, libc::R_OK)
}

/// Whether we may use a file in this way: `libc::R_OK` or `libc::W_OK`.
pub fn permits(file: &Path, access: libc::c_int) -> bool {
    // SAFETY: the pointer is to a string that ends in NUL and outlives the call.
    CString::new(file.as_os_str().as_bytes()).is_ok_and(|file| unsafe { libc::access(file.as_ptr(), access) } == 0)
}
