//! What trees hold, and the files that differ between two, whole. No diff driver or attribute has a say in it.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use common::input::{self, NotText};

use crate::entry::{Entry, Kind};
use crate::git::{Git, fields};
use crate::path;
use crate::recall::Difference;
use crate::repo::Repo;
use crate::store::{self, Piece};

/// The largest file that is read as text.
pub const MAX_TEXT: u64 = 16 * 1024 * 1024;

/// `None` is a file that is not there. A link has no text, so a file that becomes one is gone. In place of binary
/// content stands a line with its id.
#[non_exhaustive]
pub struct FileChange {
    pub path: String,
    pub before: Option<Arc<str>>,
    pub after: Option<Arc<str>>,
    /// Stands for both versions.
    pub ids: String,
    /// One version is past `MAX_TEXT`, so neither was read. The user must be told.
    pub is_too_large: bool,
}

impl Repo {
    pub fn changed_paths(&self, from_tree: &str, to_tree: &str) -> Result<Vec<String>, String> {
        Ok(self.differences(from_tree, to_tree)?.iter().map(|(path, ..)| path::shown(path)).collect())
    }

    /// A partial clone fetches the versions that it lacks of these files, and of no others.
    pub fn changes(&self, from_tree: &str, to_tree: &str) -> Result<Vec<FileChange>, String> {
        let blobs = |(path, before, after): Difference| {
            let path = path::shown(&path);
            let blob = |entry: Entry| entry.kind.is_regular().then(|| (entry.id, (self.watch.is_source)(&path)));
            let sides = [before, after].map(|side| side.and_then(blob));
            (path, sides)
        };
        let files: Vec<_> = self.differences(from_tree, to_tree)?.into_iter().map(blobs).collect();
        let (mut texts, mut unread) = (HashMap::new(), Vec::new());
        for (path, blob) in files.iter().flat_map(|(path, sides)| sides.iter().flatten().map(move |blob| (path, blob)))
        {
            match self.recall.text(blob) {
                Some(text) => drop(texts.insert(blob.clone(), text)),
                None => unread.push((path, blob)),
            }
        }
        let sizes = store::sizes(&self.git.fetching(), &unread.iter().map(|(_, (id, _))| id).collect::<Vec<_>>())?;
        let mut too_large = HashSet::new();
        for (&(path, _), size) in unread.iter().zip(sizes) {
            too_large.extend(
                (size.ok_or_else(|| format!("git has lost the content of {path}"))? > MAX_TEXT).then_some(path),
            );
        }
        let wanted = unread.iter().filter(|(path, _)| !too_large.contains(path)).map(|&(_, blob)| blob.clone());
        let wanted: Vec<(String, bool)> = wanted.collect();
        read_texts(&self.git, &wanted, |at, text| {
            let text = texts.entry(wanted[at].clone()).or_insert_with(|| text.into());
            self.recall.note_text(wanted[at].clone(), text.clone());
        })?;
        let change = |(path, sides): &(String, [Option<(String, bool)>; 2])| {
            let is_too_large = too_large.contains(path);
            let text = |blob| texts.get(blob).filter(|_| !is_too_large).cloned();
            let [before, after] =
                sides.each_ref().map(|side| side.as_ref().map(|it| text(it).unwrap_or_else(|| stand_in(&it.0))));
            let ids = sides.each_ref().map(|side| side.as_ref().map_or("", |(id, _)| id)).join(" ");
            FileChange { path: path.clone(), before, after, ids, is_too_large }
        };
        Ok(files.iter().map(change).collect())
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
        for (at, text) in places.into_iter().zip(texts_at_hand(&self.git, read)?) {
            files[at].1 = text;
        }
        Ok(files)
    }

    /// The text of each blob, or `None` where the repository has no such blob, or it is binary or past `MAX_TEXT`.
    pub fn blobs(&self, ids: &[String]) -> Result<Vec<Option<String>>, String> {
        texts_at_hand(&self.git, ids.iter().map(|id| (id.clone(), false)).collect())
    }

    fn differences(&self, from_tree: &str, to_tree: &str) -> Result<Vec<Difference>, String> {
        if let Some(known) = self.recall.differences(from_tree, to_tree) {
            return Ok(known);
        }
        let flags = ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none"];
        let listing = self.git(&[&flags[..], &["--end-of-options", from_tree, to_tree, "--"]].concat())?;
        let (mut differences, mut fields) = (Vec::new(), fields(&listing));
        while let (Some(header), Some(path)) = (fields.next().map(path::shown), fields.next()) {
            let [old_mode, new_mode, old_id, new_id, _] = header[1..].split(' ').collect::<Vec<_>>()[..] else {
                return Err("`git diff-tree` printed a line of an unknown shape".to_owned());
            };
            let side = |mode, id: &str| Kind::from_mode(mode).map(|kind| Entry { kind, id: id.to_owned() });
            differences.push((path.to_vec(), side(old_mode, old_id), side(new_mode, new_id)));
        }
        Ok(differences)
    }
}

/// `Repo::blobs`, at the cost of one call of git, for a caller that has no other use for the repository around `dir`.
pub fn blobs_near(dir: &Path, ids: &[String]) -> Result<Vec<Option<String>>, String> {
    texts_at_hand(&Git::at(dir), ids.iter().map(|id| (id.clone(), false)).collect())
}

fn texts_at_hand(git: &Git, blobs: Vec<(String, bool)>) -> Result<Vec<Option<String>>, String> {
    let mut texts = vec![None; blobs.len()];
    read_texts(git, &blobs, |at, text| texts[at] = Some(text))?;
    Ok(texts)
}

/// Takes each blob's id, and whether it is source code. One that is binary or too large is passed over.
fn read_texts(git: &Git, blobs: &[(String, bool)], mut on_text: impl FnMut(usize, String)) -> Result<(), String> {
    let mut content = Vec::new();
    store::stream_blobs(git, &blobs.iter().map(|(id, _)| id).collect::<Vec<_>>(), |at, piece| match piece {
        Piece::Start => content.clear(),
        _ if content.len() as u64 > MAX_TEXT => {}
        Piece::Bytes(bytes) => content.extend_from_slice(bytes),
        Piece::End if blobs[at].1 || !is_binary(&content) => on_text(at, input::decode(&content)),
        Piece::End => {}
    })
}

/// By a file's first bytes.
pub fn is_binary(start: &[u8]) -> bool {
    let is_utf16 = matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    !is_utf16 && NotText::of(start).is_some_and(|why| why != NotText::Wide)
}

fn stand_in(id: &str) -> Arc<str> {
    format!("(binary {})\n", id.get(..12).unwrap_or(id)).into()
}
