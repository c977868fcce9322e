//! The project on one side of a change.

use std::collections::{BTreeMap, BTreeSet};

/// The build files and configs that were read, and every path that exists.
pub struct Side<'a> {
    pub texts: BTreeMap<&'a str, &'a str>,
    pub paths: BTreeSet<&'a str>,
}

impl Side<'_> {
    /// Whether there is such a file or folder.
    pub fn has(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        self.paths.contains(path)
            || self.paths.range(folder.as_str()..).next().is_some_and(|next| next.starts_with(&folder))
    }
}
