//! A commit's files as they would be on disk, so that they can be compared with a snapshot, and run.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::attributes::{self, Conversion};
use crate::entry::{Entries, Entry, Kind};
use crate::git::{self, Git, fields};
use crate::index::Index;
use crate::listing::Listed;
use crate::part::Part;
use crate::repo::Repo;
use crate::snapshot::Snapshot;
use crate::{path, store};

/// One tree of one part, beside the work tree as it is `now`.
pub struct Checkout<'a> {
    pub repo: &'a Repo,
    pub now: &'a Snapshot,
    pub part: &'a Part,
    pub tree: &'a str,
    /// Whether the tree is known to be as git stores files. Any other may be a snapshot, which must not be smudged.
    pub is_clean: bool,
}

/// The settings by which a checkout differs from its commit.
struct Settings {
    converts_line_ends: bool,
    has_modes: bool,
    has_links: bool,
}

impl Checkout<'_> {
    /// A file that git would call unchanged is as it is on disk, and any other as git would check it out.
    pub fn entries(&self) -> Result<Entries, String> {
        let mut entries = store::read_tree(&self.part.git.fetching(), self.tree, &self.part.prefix)?;
        let is_absent =
            |path: &[u8]| matches!(self.listed(path), Some(Listed::LeftOut(None) | Listed::Unreadable(None)));
        entries.retain(|path, _| self.part.prefix.is_empty() || !is_absent(path));
        if entries.iter().all(|(path, entry)| self.now.entries.get(path) == Some(entry)) {
            return Ok(entries);
        }
        let settings = Settings::of(&self.part.git)?;
        let mut differing: Vec<(&[u8], &mut Entry)> = Vec::new();
        for (path, entry) in &mut entries {
            let present = self.now.entries.get(path);
            entry.kind = present.map_or(entry.kind, |present| settings.kind_on_disk(entry.kind, present.kind));
            if entry.kind.is_regular() && present.is_none_or(|present| present.id != entry.id) {
                differing.push((self.part.inside(path), entry));
            }
        }
        self.convert(differing, &settings)?;
        Ok(entries)
    }

    /// The paths are the part's own.
    fn convert(&self, mut files: Vec<(&[u8], &mut Entry)>, settings: &Settings) -> Result<(), String> {
        let present = attributes::conversions(&self.part.git, &[], &paths_of(&files))?;
        files.retain(|(path, _)| settings.converts_line_ends || present.contains_key(*path));
        if files.is_empty() {
            return Ok(());
        }
        let scratch = git::temp_dir()?;
        let index = scratch.path().join("index");
        let git = self.part.git.fetching().with("GIT_INDEX_FILE", &index);
        git.run(&["read-tree", self.tree], &[])?;

        // A filter can make any edit look like none, so only one that the tree itself asks for is believed.
        let bare = Part::standing_in(self.repo, &self.part.prefix, b"")?;
        let only_tree = bare.git.with("GIT_INDEX_FILE", &index).with("GIT_OBJECT_DIRECTORY", git.path_of("objects")?);
        let committed = attributes::conversions(&only_tree, &["--cached"], &paths_of(&files))?;
        files.retain(|(path, _)| rewrites(&present, path) == rewrites(&committed, path));

        let changed = self.settle_untouched(files)?;
        if self.is_clean { self.smudge(changed, &git, scratch.path().join("files/")) } else { Ok(()) }
    }

    /// Gives the disk's bytes to each file that git would store as the tree has it, and returns the others.
    fn settle_untouched<'e>(
        &self,
        files: Vec<(&'e [u8], &'e mut Entry)>,
    ) -> Result<Vec<(&'e [u8], &'e mut Entry)>, String> {
        let index = Index::read(&self.part.git.path_of("index")?, self.repo.id_length);
        let (mut stored_as, mut unknown) = (HashMap::new(), Vec::new());
        for &(path, _) in &files {
            let Some(Listed::OnDisk { kind, file, .. }) = self.listed(&self.part.outside(path)) else { continue };
            match index.id_of(path, file) {
                Some(id) => drop(stored_as.insert(path, id.to_owned())),
                None => unknown.extend(kind.is_regular().then_some(path)),
            }
        }
        let relative: Vec<PathBuf> = unknown.iter().map(|path| path::under("".as_ref(), path)).collect();
        // Where a filter fails, its files count as changed.
        stored_as.extend(unknown.into_iter().zip(store::hash(&self.part.git, &[], &relative).unwrap_or_default()));
        let mut changed = Vec::new();
        for (path, entry) in files {
            match self.now.entries.get(&self.part.outside(path)).filter(|_| stored_as.get(path) == Some(&entry.id)) {
                Some(present) => entry.id.clone_from(&present.id),
                None => changed.push((path, entry)),
            }
        }
        Ok(changed)
    }

    /// `git` has the tree as its index. A file whose filter fails stays as it is stored.
    fn smudge(&self, mut files: Vec<(&[u8], &mut Entry)>, git: &Git, folder: PathBuf) -> Result<(), String> {
        if files.is_empty() {
            return Ok(());
        }
        let prefix = format!("--prefix={}", folder.display());
        let _ = git.run(&["checkout-index", &prefix, "-z", "--stdin"], &git::joined(paths_of(&files)));
        files.retain(|(path, _)| path::under(&folder, path).is_file());
        let ids = self.repo.store(files.iter().map(|(path, _)| path::under(&folder, path)).collect())?;
        files.into_iter().zip(ids).for_each(|((_, entry), id)| entry.id = id);
        Ok(())
    }

    fn listed(&self, path: &[u8]) -> Option<&Listed> {
        self.now.listing.paths.get(path)
    }
}

impl Settings {
    fn of(git: &Git) -> Result<Settings, String> {
        let args = ["config", "-z", "--get-regexp", r"^core\.(autocrlf|filemode|symlinks)$"];
        let output = git.if_any(&args, &[])?.unwrap_or_default().to_ascii_lowercase();
        let is_on = |name: &[u8]| {
            let value = fields(&output).filter_map(|field| field.strip_prefix(name)).last()?;
            Some(!matches!(value, b"\nfalse" | b"\nno" | b"\noff" | b"\n0" | b"\n"))
        };
        Ok(Settings {
            converts_line_ends: is_on(b"core.autocrlf").unwrap_or(false),
            has_modes: is_on(b"core.filemode").unwrap_or(true),
            has_links: is_on(b"core.symlinks").unwrap_or(true),
        })
    }

    fn kind_on_disk(&self, committed: Kind, present: Kind) -> Kind {
        let git_sees_no_change = match committed {
            Kind::File | Kind::Executable => !self.has_modes,
            Kind::Link => !self.has_links,
            Kind::Commit => false,
        };
        if git_sees_no_change && present.is_regular() { present } else { committed }
    }
}

fn paths_of<'a>(files: &[(&'a [u8], &mut Entry)]) -> Vec<&'a [u8]> {
    files.iter().map(|&(path, _)| path).collect()
}

fn rewrites<'a>(conversions: &'a HashMap<Vec<u8>, Conversion>, path: &[u8]) -> &'a [(Vec<u8>, Vec<u8>)] {
    conversions.get(path).map_or(&[], |conversion| &conversion.rewrites)
}
