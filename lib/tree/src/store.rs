//! Puts files and trees into git's store and reads them back, with no filter in between and in bounded memory.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::entry::{self, Entries, Entry, Kind};
use crate::git::{self, Git, fields};
use crate::repo::Repo;

/// What `stream_blobs` has of one blob. One that is missing has no piece.
pub enum Piece<'a> {
    Start,
    Bytes(&'a [u8]),
    End,
}

/// The paths get `prefix` before them.
pub fn read_tree(git: &Git, tree: &str, prefix: &[u8]) -> Result<Entries, String> {
    let listing = git.run(&["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", tree], &[])?;
    let read = |line| {
        let (words, path) = entry::words_and_path(line)?;
        let [mode, _, id] = words[..] else { return None };
        Some(([prefix, path].concat(), Entry { kind: Kind::from_mode(mode)?, id: id.to_owned() }))
    };
    fields(&listing).map(read).collect::<Option<_>>().ok_or("`git ls-tree` printed a line of an unknown shape".into())
}

/// The size of each blob, or `None` where there is no such blob.
pub fn sizes(git: &Git, ids: &[impl AsRef<str>]) -> Result<Vec<Option<u64>>, String> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let output = git.line(&["cat-file", "--batch-check", "--buffer"], &git::lines(ids))?;
    Ok(output.lines().map(|header| size_in(header).filter(|_| header.contains(" blob "))).collect())
}

/// The ids that `git hash-object` gives to files, with these flags.
pub fn hash(git: &Git, flags: &[&str], files: &[PathBuf]) -> Result<Vec<String>, String> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let args = [&["hash-object", "--stdin-paths"], flags].concat();
    let output = git.line(&args, &git::lines(files.iter().map(|file| git::quoted(file))))?;
    let ids: Vec<String> = output.lines().map(str::to_owned).collect();
    if ids.len() == files.len() { Ok(ids) } else { Err("`git hash-object` left a file out".to_owned()) }
}

impl Repo {
    /// Stores the bytes of each file, or the text of a link, and returns their ids.
    pub(crate) fn store(&self, files: Vec<PathBuf>) -> Result<Vec<String>, String> {
        self.hash_as_is(files, &["--no-filters", "-w"])
    }

    /// The ids that `store` would return.
    pub(crate) fn ids_of(&self, files: Vec<PathBuf>) -> Result<Vec<String>, String> {
        self.hash_as_is(files, &["--no-filters"])
    }

    fn hash_as_is(&self, mut files: Vec<PathBuf>, flags: &[&str]) -> Result<Vec<String>, String> {
        // Git would follow a link, so it is given a file with the link's text.
        let mut texts = None;
        for (at, link) in files.iter_mut().enumerate().filter(|(_, file)| file.is_symlink()) {
            let folder = texts.take().map_or_else(git::temp_dir, Ok)?;
            let file = texts.insert(folder).path().join(at.to_string());
            fs::read_link(&link)
                .and_then(|text| fs::write(&file, text.as_os_str().as_bytes()))
                .map_err(|error| format!("cannot read the link {}: {error}", link.display()))?;
            *link = file;
        }
        hash(&self.git, flags, &files)
    }

    /// A partial clone lacks the files outside its checkout, so blobs may be missing.
    pub(crate) fn write_tree(&self, entries: &Entries) -> Result<String, String> {
        let mut kept = self.recall.index();
        // An index that is left from the last tree needs only what has changed, and knows the ids of the other folders.
        let last = kept.take().filter(|(folder, _)| folder.path().join("index").exists());
        let (folder, mut indexed) = last.map_or_else(|| git::temp_dir().map(|new| (new, Entries::new())), Ok)?;
        let (none, mut input, mut changes) = ("0".repeat(self.id_length * 2), Vec::new(), Vec::new());
        for (path, entry) in entry::changes(&indexed, entries) {
            let (mode, id) = entry.map_or(("0", &none), |entry| (entry.kind.mode(), &entry.id));
            input.extend([mode.as_bytes(), b" ", id.as_bytes(), b"\t", path, b"\0"].concat());
            changes.push((path.clone(), entry.cloned()));
        }
        let git = self.git.with("GIT_INDEX_FILE", folder.path().join("index"));
        git.run(&["update-index", "-z", "--index-info"], &input)?;
        let tree = git.line(&["write-tree", "--missing-ok"], &[])?;
        for (path, entry) in changes {
            indexed.remove(&path);
            indexed.extend(entry.map(|entry| (path, entry)));
        }
        *kept = Some((folder, indexed));
        Ok(tree)
    }

    pub(crate) fn has_object(&self, id: &str) -> bool {
        let is_loose = |(folder, name)| self.object_dirs().iter().any(|dir| dir.join(folder).join(name).is_file());
        id.split_at_checked(2).is_some_and(is_loose) || self.git.run(&["cat-file", "-e", id], &[]).is_ok()
    }

    /// Copies the blobs that we lack from a nested repository, as they are packed there.
    pub(crate) fn import(&self, from: &Git, entries: &Entries) -> Result<(), String> {
        let blobs = entries.values().filter(|entry| entry.kind != Kind::Commit);
        let ids: Vec<&str> = blobs.map(|entry| entry.id.as_str()).collect();
        let lacking = ids.iter().zip(sizes(&self.git, &ids)?).filter(|(_, size)| size.is_none());
        let lacking: Vec<&str> = lacking.map(|(&id, _)| id).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        // Asking for them makes a partial clone fetch them, if `from` may.
        sizes(from, &lacking)?;
        let pack = self.object_dirs()[0].join("pack/pack");
        let git = self.git.with("GIT_ALTERNATE_OBJECT_DIRECTORIES", git::quoted(&from.path_of("objects")?));
        git.run(&["pack-objects", "-q", "--window=0", &pack.to_string_lossy()], &git::lines(lacking)).map(drop)
    }
}

/// Passes on each blob in pieces, with its place among `ids`.
pub fn stream_blobs(git: &Git, ids: &[impl AsRef<str>], mut on_piece: impl FnMut(usize, Piece)) -> Result<(), String> {
    if ids.is_empty() {
        return Ok(());
    }
    // `left` counts down a blob's bytes. A line break follows them, as one ends a header.
    let (mut at, mut header, mut left) = (0, Vec::new(), None::<u64>);
    git.stream(&["cat-file", "--batch", "--buffer"], &git::lines(ids), |mut bytes| {
        while let Some((&first, rest)) = bytes.split_first() {
            if let Some(left @ 1..) = &mut left {
                let (piece, rest) = bytes.split_at((*left).min(bytes.len() as u64) as usize);
                on_piece(at, Piece::Bytes(piece));
                (*left, bytes) = (*left - piece.len() as u64, rest);
                continue;
            }
            bytes = rest;
            if first != b'\n' {
                header.push(first);
            } else if left.take().is_some() {
                on_piece(at, Piece::End);
                at += 1;
            } else {
                left = size_in(&git::trimmed(&std::mem::take(&mut header)));
                if left.is_some() { on_piece(at, Piece::Start) } else { at += 1 }
            }
        }
    })
}

fn size_in(header: &str) -> Option<u64> {
    header.rsplit(' ').next()?.parse().ok()
}
