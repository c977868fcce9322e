//! Lines of the project's files. Tool output can name any path, so nothing outside the project is read.

use std::collections::HashMap;
use std::path::Path;

use common::{Record, paths};

/// Reads each file once.
pub(crate) struct Sources<'a> {
    root: &'a Path,
    files: HashMap<&'a str, Vec<String>>,
}

impl<'a> Sources<'a> {
    pub fn under(root: &'a Path) -> Sources<'a> {
        Sources { root, files: HashMap::new() }
    }

    pub fn line(&mut self, record: &'a Record) -> Option<&str> {
        let (file, index) = (record.file.as_deref()?, record.line?.checked_sub(1)?);
        let read = || paths::source_text(self.root, file).unwrap_or_default().lines().map(str::to_owned).collect();
        self.files.entry(file).or_insert_with(read).get(index as usize).map(String::as_str)
    }
}
