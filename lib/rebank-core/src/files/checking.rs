//! The settings of a check of files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use common::child::Cancel;
use common::paths;

/// How files are to be checked.
#[derive(Clone, Debug)]
pub struct Checking {
    /// Absolute. Records are relative to it, and toolchains are looked for from it.
    pub root: PathBuf,
    /// For each compiler process.
    pub limit: Duration,
    pub cancel: Cancel,
    /// The programs chosen by flag, under the flag's name.
    pub chosen: Vec<(&'static str, PathBuf)>,
}

impl Checking {
    pub fn at(root: &Path) -> Checking {
        let limit = crate::run::DEFAULT_LIMIT;
        Checking { root: root.to_owned(), limit, cancel: Cancel::default(), chosen: Vec::new() }
    }

    /// A file's path as a record holds it.
    pub fn shown(&self, file: &Path) -> String {
        paths::shown(&self.root, file)
    }
}
