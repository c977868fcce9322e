//! What trees hold, and the files that differ between two, whole. No diff driver or attribute has a say in it.

use common::input;

use crate::repo::{Repo, fields, trimmed};

/// `None` is a file that is not there. A link or a submodule has no text, so a file that becomes one is gone.
#[non_exhaustive]
pub struct FileChange {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Repo {
    /// The tree of a revision, fit to be compared with a snapshot.
    pub fn tree_of(&self, revision: &str) -> Result<String, String> {
        let wanted = format!("{revision}^{{tree}}");
        if let Some(tree) = self.git_if_any(&["rev-parse", "--verify", "-q", "--end-of-options", &wanted])? {
            return Ok(trimmed(&tree));
        }
        // Before the first commit, all that is there is new.
        if revision == "HEAD" && self.git_if_any(&["rev-parse", "--verify", "-q", "HEAD"])?.is_none() {
            return self.git(&["mktree"]).map(|tree| trimmed(&tree));
        }
        let shallow = self.git(&["rev-parse", "--is-shallow-repository"])?.starts_with(b"true");
        let hint = if shallow { "; this is a shallow clone, so try `git fetch --unshallow`" } else { "" };
        Err(format!("there is no revision '{revision}'{hint}"))
    }

    pub fn changed_paths(&self, from_tree: &str, to_tree: &str) -> Result<Vec<String>, String> {
        let listing =
            self.git(&["diff-tree", "-r", "-z", "--name-only", "--end-of-options", from_tree, to_tree, "--"])?;
        Ok(fields(&listing).map(|path| String::from_utf8_lossy(path).into_owned()).collect())
    }

    pub fn changes(&self, from_tree: &str, to_tree: &str) -> Result<Vec<FileChange>, String> {
        let flags = ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none"];
        let listing = self.git(&[&flags[..], &["--end-of-options", from_tree, to_tree, "--"]].concat())?;
        let (mut changes, mut ids) = (Vec::new(), Vec::new());
        let mut fields = fields(&listing).map(String::from_utf8_lossy);
        while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
            let [old_mode, new_mode, old_id, new_id, _] = header[1..].split(' ').collect::<Vec<_>>()[..] else {
                return Err("`git diff-tree` printed a line of an unknown shape".to_owned());
            };
            let (was_file, is_file) = (old_mode.starts_with("100"), new_mode.starts_with("100"));
            ids.extend([was_file.then(|| old_id.to_owned()), is_file.then(|| new_id.to_owned())].into_iter().flatten());
            changes.push(FileChange {
                path: path.into_owned(),
                before: was_file.then(String::new),
                after: is_file.then(String::new),
            });
        }
        let mut blobs = self.blobs(&ids)?.into_iter();
        for change in &mut changes {
            for text in change.before.iter_mut().chain(&mut change.after) {
                *text = blobs.next().flatten().ok_or_else(|| format!("git has lost the content of {}", change.path))?;
            }
        }
        Ok(changes)
    }

    /// Every path of a tree, with its text if it is a file that is `wanted`.
    pub fn files(&self, tree: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, Option<String>)>, String> {
        let listing = self.git(&["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", tree])?;
        let (mut files, mut read, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for entry in fields(&listing).map(String::from_utf8_lossy) {
            let (header, path) = entry.split_once('\t').ok_or("`git ls-tree` printed a line of an unknown shape")?;
            if header.starts_with("100") && wanted(path) {
                ids.extend(header.rsplit(' ').next().map(str::to_owned));
                read.push(files.len());
            }
            files.push((path.to_owned(), None));
        }
        for (at, text) in read.into_iter().zip(self.blobs(&ids)?) {
            files[at].1 = text;
        }
        Ok(files)
    }

    /// The text of each blob, or `None` where the repository has no such blob.
    pub fn blobs(&self, ids: &[String]) -> Result<Vec<Option<String>>, String> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let output = self.git_with(&["cat-file", "--batch", "--buffer"], &[], (ids.join("\n") + "\n").as_bytes())?;
        let (mut texts, mut rest) = (Vec::new(), &output[..]);
        while let Some(end) = memchr::memchr(b'\n', rest) {
            let header = String::from_utf8_lossy(&rest[..end]);
            rest = &rest[end + 1..];
            let size = header.rsplit(' ').next().and_then(|size| size.parse().ok());
            let content = size.and_then(|size: usize| rest.split_off(..size + 1)?.get(..size));
            texts.push(content.filter(|_| header.contains(" blob ")).map(input::decode));
        }
        Ok(texts)
    }
}
