//! Why a scratch copy could not be made or changed.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug)]
#[non_exhaustive]
pub enum ScratchError {
    /// Git's own complaint.
    Git(String),
    File(PathBuf, io::Error),
    /// A path that is absolute, climbs with `..`, or names `.git`.
    NotInTree(PathBuf),
    /// Every temporary folder lies in the project.
    NoRoom,
}

impl ScratchError {
    /// For `map_err`.
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> ScratchError {
        move |error| ScratchError::File(path.to_owned(), error)
    }
}

impl fmt::Display for ScratchError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "cannot make a scratch copy: ")?;
        match self {
            ScratchError::Git(complaint) => write!(out, "{complaint}"),
            ScratchError::File(path, error) => write!(out, "{}: {error}", path.display()),
            ScratchError::NotInTree(path) => write!(out, "`{}` is not a path within the project", path.display()),
            ScratchError::NoRoom => write!(out, "the temporary folder is inside the project; set TMPDIR to another"),
        }
    }
}

impl std::error::Error for ScratchError {}

impl From<ScratchError> for String {
    fn from(error: ScratchError) -> String {
        error.to_string()
    }
}
