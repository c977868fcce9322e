//! Finds the ignored files that a test runner or a checker reads all the same, so that an ignore rule hides none.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use common::foreign;

/// How many ignored folders are searched, nearest first. It bounds the cost of a large folder of data.
const MAX_IGNORED_FOLDERS: usize = 500;

/// Which files the checks read: ignored ones among them belong in a snapshot.
#[derive(Clone, Copy, Debug)]
pub struct Watch {
    /// Takes a file's name, and whether its whole folder is ignored.
    pub file: fn(&str, bool) -> bool,
    /// Takes a path. Such a file is read as text even if it holds NUL bytes, so that one in a comment hides nothing.
    pub is_source: fn(&str) -> bool,
}

impl Watch {
    pub(crate) const NOTHING: Watch = Watch { file: |_, _| false, is_source: |_| false };
}

/// `folders` are those that hold files of the project, the root (empty) among them. `searched` gains each folder
/// that is looked at.
pub fn watched_files(
    root: &Path,
    folders: &BTreeSet<&[u8]>,
    watch: Watch,
    searched: &mut BTreeSet<Vec<u8>>,
) -> Vec<Vec<u8>> {
    let mut found = Vec::new();
    let mut waiting: VecDeque<(Vec<u8>, bool)> = folders.iter().map(|folder| (folder.to_vec(), false)).collect();
    for _ in 0..folders.len() + MAX_IGNORED_FOLDERS {
        let Some((folder, ignored)) = waiting.pop_front() else { break };
        let path = root.join(OsStr::from_bytes(&folder));
        searched.insert(folder.clone());
        if ignored && (foreign::on_disk(root, &path).is_some() || path.join(".git").exists()) {
            continue;
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let text = name.to_string_lossy();
            let inside =
                || if folder.is_empty() { name.as_bytes().to_vec() } else { [&folder, name.as_bytes()].join(&b'/') };
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if (watch.file)(&text, ignored) {
                    found.push(inside());
                }
            } else if text == ".cargo" || !text.starts_with('.') {
                let inside = inside();
                if !folders.contains(&inside[..]) {
                    waiting.push_back((inside, text != ".cargo"));
                }
            }
        }
    }
    found
}
