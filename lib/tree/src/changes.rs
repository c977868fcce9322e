//! What trees hold, and the files that differ between two, whole. No diff driver or attribute has a say in it.

use common::input::{self, NotText};

use crate::entry::Kind;
use crate::git::fields;
use crate::path;
use crate::repo::Repo;
use crate::store::{self, Piece};

/// The largest file that is read as text.
pub const MAX_TEXT: u64 = 16 * 1024 * 1024;

/// `None` is a file that is not there. A link has no text, so a file that becomes one is gone. In place of binary
/// content stands a line with its id.
#[non_exhaustive]
pub struct FileChange {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
    /// One version is past `MAX_TEXT`, so neither was read. The user must be told.
    pub is_too_large: bool,
}

impl Repo {
    pub fn changed_paths(&self, from_tree: &str, to_tree: &str) -> Result<Vec<String>, String> {
        let listing =
            self.git(&["diff-tree", "-r", "-z", "--name-only", "--end-of-options", from_tree, to_tree, "--"])?;
        Ok(fields(&listing).map(path::shown).collect())
    }

    /// A partial clone fetches the versions that it lacks of these files, and of no others.
    pub fn changes(&self, from_tree: &str, to_tree: &str) -> Result<Vec<FileChange>, String> {
        let mut changes = self.changed_ids(from_tree, to_tree)?;
        let ids: Vec<&String> = changes.iter().flat_map(|change| change.before.iter().chain(&change.after)).collect();
        let mut sizes = store::sizes(&self.git.fetching(), &ids)?.into_iter();
        let (mut wanted, mut texts) = (Vec::new(), Vec::new());
        for FileChange { path, before, after, is_too_large } in &mut changes {
            for _ in before.iter().chain(&*after) {
                let size = sizes.next().flatten().ok_or_else(|| format!("git has lost the content of {path}"))?;
                *is_too_large |= size > MAX_TEXT;
            }
            for id in before.iter_mut().chain(after) {
                let id_only = std::mem::replace(id, stand_in(id));
                if !*is_too_large {
                    wanted.push((id_only, (self.watch.is_source)(path)));
                    texts.push(id);
                }
            }
        }
        self.read_texts(&wanted, |at, text| *texts[at] = text)?;
        Ok(changes)
    }

    /// Every path of a tree, with its text if it is a file that is `wanted`, and at hand.
    pub fn files(&self, tree: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, Option<String>)>, String> {
        let (mut files, mut places, mut read) = (Vec::new(), Vec::new(), Vec::new());
        for (path, entry) in store::read_tree(&self.git.fetching(), tree, b"")? {
            let path = path::shown(&path);
            if entry.kind.is_regular() && wanted(&path) {
                read.push((entry.id, (self.watch.is_source)(&path)));
                places.push(files.len());
            }
            files.push((path, None));
        }
        for (at, text) in places.into_iter().zip(self.texts_at_hand(read)?) {
            files[at].1 = text;
        }
        Ok(files)
    }

    /// The text of each blob, or `None` where the repository has no such blob, or it is binary or past `MAX_TEXT`.
    pub fn blobs(&self, ids: &[String]) -> Result<Vec<Option<String>>, String> {
        self.texts_at_hand(ids.iter().map(|id| (id.clone(), false)).collect())
    }

    /// The changes, with ids in place of texts.
    fn changed_ids(&self, from_tree: &str, to_tree: &str) -> Result<Vec<FileChange>, String> {
        let flags = ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none"];
        let listing = self.git(&[&flags[..], &["--end-of-options", from_tree, to_tree, "--"]].concat())?;
        let (mut changes, mut fields) = (Vec::new(), fields(&listing).map(path::shown));
        while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
            let [old_mode, new_mode, old_id, new_id, _] = header[1..].split(' ').collect::<Vec<_>>()[..] else {
                return Err("`git diff-tree` printed a line of an unknown shape".to_owned());
            };
            let side = |mode, id: &str| Kind::from_mode(mode).is_some_and(Kind::is_regular).then(|| id.to_owned());
            let (before, after) = (side(old_mode, old_id), side(new_mode, new_id));
            changes.push(FileChange { path, before, after, is_too_large: false });
        }
        Ok(changes)
    }

    fn texts_at_hand(&self, blobs: Vec<(String, bool)>) -> Result<Vec<Option<String>>, String> {
        let mut texts = vec![None; blobs.len()];
        self.read_texts(&blobs, |at, text| texts[at] = Some(text))?;
        Ok(texts)
    }

    /// Takes each blob's id, and whether it is source code. One that is binary or too large is passed over.
    fn read_texts(&self, blobs: &[(String, bool)], mut on_text: impl FnMut(usize, String)) -> Result<(), String> {
        let mut content = Vec::new();
        self.stream_blobs(&blobs.iter().map(|(id, _)| id).collect::<Vec<_>>(), |at, piece| match piece {
            Piece::Start => content.clear(),
            _ if content.len() as u64 > MAX_TEXT => {}
            Piece::Bytes(bytes) => content.extend_from_slice(bytes),
            Piece::End if blobs[at].1 || !is_binary(&content) => on_text(at, input::decode(&content)),
            Piece::End => {}
        })
    }
}

/// By a file's first bytes.
pub fn is_binary(start: &[u8]) -> bool {
    let is_utf16 = matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    !is_utf16 && NotText::of(start).is_some_and(|why| why != NotText::Wide)
}

fn stand_in(id: &str) -> String {
    format!("(binary {})\n", id.get(..12).unwrap_or(id))
}
