//! What differs between two trees, for a person to read.

use crate::git::fields;
use crate::path;
use crate::repo::Repo;

const DIFF: [&str; 5] = ["diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color"];

#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Counted {
    pub path: String,
    /// In lines; `None` for a binary file.
    pub added: Option<u64>,
    pub removed: Option<u64>,
}

impl Repo {
    /// A patch that `git apply` takes if `with_binaries`. `left_out` are paths from the repository's top.
    pub fn patch(&self, from: &str, to: &str, left_out: &[String], with_binaries: bool) -> Result<Vec<u8>, String> {
        let left_out: Vec<String> = left_out.iter().map(|file| format!(":(exclude,literal){file}")).collect();
        let flags = ["-M", if with_binaries { "--binary" } else { "-p" }, "--end-of-options", from, to, "--"];
        self.git(&DIFF.into_iter().chain(flags).chain(left_out.iter().map(String::as_str)).collect::<Vec<_>>())
    }

    pub fn count_changes(&self, from: &str, to: &str) -> Result<Vec<Counted>, String> {
        let listing =
            self.git(&[&DIFF[..], &["--numstat", "--no-renames", "-z", "--end-of-options", from, to, "--"]].concat())?;
        let read = |line: String| {
            let [added, removed, path] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else { return None };
            Some(Counted { path: path.to_owned(), added: added.parse().ok(), removed: removed.parse().ok() })
        };
        Ok(fields(&listing).map(path::shown).filter_map(read).collect())
    }
}
