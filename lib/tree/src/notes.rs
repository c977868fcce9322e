//! What a checkpoint knows beyond its tree: permissions, and what stood beside the files. It is the last line of the
//! checkpoint's commit message, and a stored format. A checkpoint of release 0.1 has none.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::entry::Kind;
use crate::git::Git;
use crate::path;

const LEAD: &str = "backpressure-tree-1: ";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// The project's folder, as a prefix.
    pub project: String,
    /// Files, and folders with their slash, that were ignored or unreadable.
    pub aside: BTreeSet<String>,
    /// Files and whole folders that were outside a sparse checkout.
    pub left_out: BTreeSet<String>,
    /// The permissions of most files.
    usual: Option<u32>,
    /// Of the files and folders that differ.
    unusual: BTreeMap<String, u32>,
}

impl Notes {
    pub fn new(project: &[u8]) -> Notes {
        Notes { project: path::shown(project), ..Notes::default() }
    }

    pub fn of_commit(git: &Git, commit: &str) -> Result<Option<Notes>, String> {
        let text = git.line(&["cat-file", "commit", commit], &[])?;
        let json = text.lines().last().and_then(|line| line.strip_prefix(LEAD));
        Ok(json.and_then(|json| serde_json::from_str(json).ok()))
    }

    pub fn are_in(message_line: &str) -> bool {
        message_line.starts_with(LEAD)
    }

    pub fn line(&self) -> String {
        format!("{LEAD}{}", serde_json::to_string(self).unwrap_or_default())
    }

    /// A folder counts as an executable.
    pub fn set_permissions(&mut self, all: &[(&[u8], Kind, u32)]) {
        let mut counts = HashMap::<u32, usize>::new();
        all.iter().for_each(|(.., bits)| *counts.entry(bits & 0o666).or_default() += 1);
        self.usual = counts.into_iter().max_by_key(|&(bits, count)| (count, bits)).map(|(bits, _)| bits);
        let unusual = all.iter().filter(|&&(_, kind, bits)| self.usual_for(kind) != Some(bits));
        self.unusual = unusual.map(|&(path, _, bits)| (path::shown(path), bits)).collect();
    }

    pub fn permissions(&self, path: &[u8], kind: Kind) -> Option<u32> {
        self.unusual.get(&path::shown(path)).copied().or(self.usual_for(kind))
    }

    pub fn set_aside(&self, path: &[u8]) -> bool {
        let in_folder = |folder| self.aside.contains(&path::shown(&path::prefix_of(folder)));
        self.aside.contains(&path::shown(path)) || path::with_folders(path).any(in_folder)
    }

    pub fn was_left_out(&self, path: &[u8]) -> bool {
        path::with_folders(path).any(|path| self.left_out.contains(&path::shown(path)))
    }

    fn usual_for(&self, kind: Kind) -> Option<u32> {
        self.usual.map(|bits| if kind == Kind::Executable { bits | (bits & 0o444) >> 2 } else { bits })
    }
}
