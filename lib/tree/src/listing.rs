//! Which paths belong in a snapshot, and what stands at each on disk.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, Metadata};
use std::io::ErrorKind;

use common::child::Captured;

use crate::entry::{self, Entry, Kind};
use crate::git::{self, fields};
use crate::part::Part;
use crate::repo::Repo;
use crate::{hidden, path};

const LIST: [&str; 6] = ["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"];

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub paths: BTreeMap<Vec<u8>, Listed>,
    /// The repository's own comes first.
    pub parts: Vec<Part>,
    /// Folders that may not be opened.
    pub closed: BTreeSet<Vec<u8>>,
    /// What git named, and is not among the paths.
    pub passed_over: Vec<Vec<u8>>,
    /// The folders in which watched files were looked for.
    pub searched: BTreeSet<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub enum Listed {
    OnDisk {
        kind: Kind,
        file: Metadata,
        is_ignored: bool,
    },
    /// Outside a sparse checkout, or a submodule that is not checked out. The index speaks for it, unless that is a
    /// nested repository's, whose blobs we do not have.
    LeftOut(Option<Entry>),
    /// Likewise.
    Unreadable(Option<Entry>),
}

/// A line of `LIST`.
struct Line<'a> {
    path: &'a [u8],
    indexed: Option<Entry>,
    is_skipped: bool,
}

impl Listing {
    pub fn of(repo: &Repo) -> Result<Listing, String> {
        let mut listing = Listing::default();
        let top = Part::top(repo);
        listing.add(repo, &top, &list(&top)?)?;
        if listing.hides_project(repo)? {
            let project = Part::ignored_project(repo)?;
            listing.add(repo, &project, &list(&project)?)?;
        }
        listing.add_watched(repo);
        Ok(listing)
    }

    /// Returns how many paths the part has, on disk or not.
    fn add(&mut self, repo: &Repo, part: &Part, listed: &Captured) -> Result<usize, String> {
        self.parts.push(part.clone());
        self.closed.extend(closed_folders(&listed.stderr).map(|folder| part.outside(folder)));
        let (mut links, mut is_sparse, mut sound_folder) = (HashMap::new(), None, None);
        for line in fields(&listed.stdout) {
            let line = Line::parse(line).ok_or("`git ls-files` printed a line of an unknown shape")?;
            // A tracked path leads through a link when one has taken its folder's place.
            let is_link =
                |folder| *links.entry(folder).or_insert_with(|| path::under(&part.git.dir, folder).is_symlink());
            let folder = path::folders_above(line.path).next_back();
            if folder != sound_folder && path::folders_above(line.path).any(is_link) {
                self.passed_over.push(part.outside(line.path));
                continue;
            }
            sound_folder = folder;
            let (path, file) = (part.outside(line.path), path::under(&part.git.dir, line.path));
            let commit = line.indexed.clone().filter(|entry| entry.kind == Kind::Commit);
            let indexed = line.indexed.filter(|_| part.prefix.is_empty());
            let listed = match fs::symlink_metadata(&file) {
                Ok(folder) if folder.is_dir() => self.open_up(repo, &path, commit)?,
                Ok(file) => Kind::of(&file).map(|kind| Listed::OnDisk { kind, file, is_ignored: false }),
                Err(error) if error.kind() == ErrorKind::PermissionDenied => Some(Listed::Unreadable(indexed.clone())),
                Err(_) if line.is_skipped && *is_sparse.get_or_insert_with(|| part.git.is_sparse()) => {
                    Some(Listed::LeftOut(indexed.clone()))
                }
                Err(_) => None,
            };
            match listed {
                Some(listed) => drop(self.paths.insert(path, listed.unless_unreadable(&file, indexed))),
                None => self.passed_over.push(path),
            }
        }
        Ok(fields(&listed.stdout).count())
    }

    /// Lists a submodule or a nested clone. Only one without any file is its commit.
    fn open_up(&mut self, repo: &Repo, folder: &[u8], commit: Option<Entry>) -> Result<Option<Listed>, String> {
        let (dir, own) = (repo.path(folder), Part::nested(repo, folder));
        if fs::read_dir(&dir).is_err() {
            self.closed.insert(folder.to_vec());
            return Ok(commit.map(|commit| Listed::LeftOut(Some(commit))));
        }
        let is_repository = dir.join(".git").exists();
        if !is_repository && fs::read_dir(&dir).is_ok_and(|mut inside| commit.is_none() || inside.next().is_none()) {
            return Ok(commit.map(|commit| Listed::LeftOut(Some(commit))));
        }
        // A path in conflict is listed more than once, and another worktree is no part of this one.
        if self.parts.iter().any(|part| part.prefix == own.prefix) || repo.has_worktree_at(&dir) {
            return Ok(None);
        }
        let (part, listed) = match list(&own) {
            Ok(listed) => (own, listed),
            Err(_) => Part::standing_in(repo, &own.prefix, b"").and_then(|plain| Ok((plain.clone(), list(&plain)?)))?,
        };
        if self.add(repo, &part, &listed)? > 0 {
            return Ok(None);
        }
        let head = part.git.line(&["rev-parse", "--verify", "-q", "HEAD"], &[]).ok();
        let head = head.filter(|id| id.len() == repo.id_length * 2).map(|id| Entry { kind: Kind::Commit, id });
        Ok(head.or(commit).map(|commit| Listed::LeftOut(Some(commit))))
    }

    /// Whether a rule ignores the project's folder, or all that is in it.
    fn hides_project(&self, repo: &Repo) -> Result<bool, String> {
        let Some(folder) = repo.project.strip_suffix(b"/") else { return Ok(false) };
        let is_own_part = self.parts.iter().any(|part| part.prefix == repo.project);
        if is_own_part || repo.path(folder).canonicalize().ok() != Some(repo.path(folder)) {
            return Ok(false);
        }
        let any_name = [&repo.project[..], b"any-name"].concat();
        let probe = if entry::has_files_in(&self.paths, &repo.project) { folder } else { &any_name };
        Ok(!self.parts[0].matching_rules(&[probe])?.is_empty())
    }

    fn add_watched(&mut self, repo: &Repo) {
        let mut folders = path::folders_of(self.paths.keys().map(Vec::as_slice));
        folders.insert(b"");
        for path in hidden::watched_files(repo.root(), &folders, repo.watch, &mut self.searched) {
            let file = repo.path(&path);
            let found = fs::symlink_metadata(&file).ok().and_then(|file| Some((Kind::of(&file)?, file)));
            let Some(listed) = found.map(|(kind, file)| Listed::OnDisk { kind, file, is_ignored: true }) else {
                continue;
            };
            self.paths.entry(path).or_insert_with(|| listed.unless_unreadable(&file, None));
        }
    }
}

impl Listed {
    fn unless_unreadable(self, file: &std::path::Path, indexed: Option<Entry>) -> Listed {
        match self {
            Listed::OnDisk { kind, file: facts, .. } if kind.is_regular() && !path::is_readable(file, &facts) => {
                Listed::Unreadable(indexed)
            }
            listed => listed,
        }
    }
}

impl Line<'_> {
    fn parse(line: &[u8]) -> Option<Line<'_>> {
        if let Some(path) = line.strip_prefix(b"? ") {
            return Some(Line { path: path.strip_suffix(b"/").unwrap_or(path), indexed: None, is_skipped: false });
        }
        let (words, path) = entry::words_and_path(line)?;
        let [tag, mode, id, _] = words[..] else { return None };
        let indexed = Some(Entry { kind: Kind::from_mode(mode)?, id: id.to_owned() });
        Some(Line { path, indexed, is_skipped: tag == "S" })
    }
}

fn list(part: &Part) -> Result<Captured, String> {
    let captured = part.git.capture(&LIST, &[]).map_err(git::cannot_start)?;
    let (ending, stderr) = (captured.ending, captured.stderr.clone());
    Ok(Captured { ending, stderr, stdout: git::output_of(&LIST, captured)? })
}

/// Git only warns of a folder that it cannot open.
fn closed_folders(stderr: &[u8]) -> impl Iterator<Item = &[u8]> {
    stderr.split(|&byte| byte == b'\n').filter_map(|line| {
        let rest = line.strip_prefix(b"warning: could not open directory '")?;
        rest.strip_suffix(b"/': Permission denied")
    })
}
