//! The files that differ between two trees, whole, in two git calls. No diff driver or attribute has a say in it.

use common::input;

use super::{Repo, fields};
use crate::tamper::{Change, Surroundings};

impl Repo {
    pub(crate) fn changes(&self, from_tree: &str, to_tree: &str) -> Result<Vec<Change>, String> {
        let flags = ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none"];
        let listing = self.git(&[&flags[..], &["--end-of-options", from_tree, to_tree, "--"]].concat())?;
        let (mut changes, mut ids) = (Vec::new(), Vec::new());
        let mut fields = fields(&listing).map(String::from_utf8_lossy);
        while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
            let [old_mode, new_mode, old_id, new_id, _] = header[1..].split(' ').collect::<Vec<_>>()[..] else {
                return Err("`git diff-tree` printed a line of an unknown shape".to_owned());
            };
            // A link or a submodule has no text, so a test that becomes one is gone.
            let (was_file, is_file) = (old_mode.starts_with("100"), new_mode.starts_with("100"));
            ids.extend([was_file.then(|| old_id.to_owned()), is_file.then(|| new_id.to_owned())].into_iter().flatten());
            changes.push(Change::new(&path, was_file.then(String::new), is_file.then(String::new)));
        }
        let mut blobs = self.blobs(&ids)?.into_iter();
        for change in &mut changes {
            for text in change.before.iter_mut().chain(&mut change.after) {
                *text = blobs.next().flatten().ok_or_else(|| format!("git has lost the content of {}", change.path))?;
            }
        }
        Ok(changes)
    }

    pub(crate) fn surroundings(&self, from_tree: &str, changes: &[Change]) -> Result<Surroundings, String> {
        let listing = self.git(&["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", from_tree])?;
        let bears_on = Surroundings::bear_on(changes);
        let (mut surroundings, mut wanted, mut ids) = (Surroundings::default(), Vec::new(), Vec::new());
        for entry in fields(&listing).map(String::from_utf8_lossy) {
            let (header, path) = entry.split_once('\t').ok_or("`git ls-tree` printed a line of an unknown shape")?;
            if header.starts_with("100") && bears_on(path) {
                ids.extend(header.rsplit(' ').next().map(str::to_owned));
                wanted.push(path.to_owned());
            }
            surroundings.paths.insert(path.to_owned());
        }
        let texts = wanted.iter().zip(self.blobs(&ids)?);
        surroundings.unchanged.extend(texts.map(|(path, text)| Change::new(path, text.clone(), text)));
        Ok(surroundings)
    }

    /// The text of each blob, or `None` where the repository has no such blob.
    pub(crate) fn blobs(&self, ids: &[String]) -> Result<Vec<Option<String>>, String> {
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
