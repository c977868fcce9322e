//! The work tree as a git tree: the bytes that are on disk, through submodules and nested clones.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use crate::cache::{self, Cache, Draft};
use crate::entry::{self, Entries, Entry, Kind};
use crate::index::Index;
use crate::listing::{Listed, Listing};
use crate::outline::Footing;
use crate::part::Part;
use crate::repo::Repo;
use crate::stamp::Stamp;
use crate::{attributes, path, store};

const CACHE: &str = "backpressure-files";
/// A file may vanish between being listed and being read.
const TRIES: usize = 3;

#[derive(Debug)]
pub struct Snapshot {
    pub tree: String,
    /// What the tree should hold and does not. The user must be told.
    pub unseen: Vec<Unseen>,
    pub(crate) entries: Entries,
    pub(crate) listing: Listing,
    pub(crate) footing: Option<Footing>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unseen {
    pub path: String,
    /// Reads after the path.
    pub why: &'static str,
}

type OnDisk<'a> = (&'a Vec<u8>, Kind, &'a Metadata);

impl Repo {
    /// The tree id of the work tree as it is: tracked files, untracked ones that are not ignored, and ignored ones that
    /// steer a test runner or a checker. `index_file` is a cache; keep it, and later calls read only what changed. The
    /// user's index is never written.
    pub fn snapshot(&self, index_file: &Path) -> Result<String, String> {
        self.look_through(index_file).map(|snapshot| snapshot.tree)
    }

    /// A snapshot, through a cache in the git directory.
    pub fn look(&self) -> Result<Snapshot, String> {
        self.look_through(&self.cache_file())
    }

    pub(crate) fn cache_file(&self) -> PathBuf {
        self.overlay.as_ref().map_or(self.git_dir(), |overlay| overlay.path()).join(CACHE)
    }

    fn look_through(&self, cache_file: &Path) -> Result<Snapshot, String> {
        (1..TRIES).fold(self.look_once(cache_file), |looked, _| looked.or_else(|_| self.look_once(cache_file)))
    }

    fn look_once(&self, cache_file: &Path) -> Result<Snapshot, String> {
        let draft = Draft::beside(cache_file);
        let (listing, old) = std::thread::scope(|scope| {
            // `git gc` may have pruned what the cache names. It keeps a tree's blobs for as long as the tree.
            let is_sound = |cache: &Cache| self.has_object(&cache.tree);
            let old = scope.spawn(move || Cache::read(cache_file).filter(is_sound));
            (Listing::of(self), old.join().ok().flatten())
        });
        let listing = listing?;
        let (entries, was_any_read) = self.entries_of(&listing, old.as_ref())?;
        let digest = cache::digest(&entries);
        let same = old.filter(|old| old.digest == digest);
        let tree = same.as_ref().map_or_else(|| self.write_tree(&entries), |same| Ok(same.tree.clone()))?;
        if let Some(draft) = draft.filter(|_| same.is_none() || was_any_read) {
            let stamps = on_disk(&listing, b"").map(|(path, _, file)| (path, Stamp::of(file)));
            let settled = stamps.filter(|(_, stamp)| stamp.is_settled_by(draft.made));
            let ids = settled.map(|(path, stamp)| (stamp.key(path), entries[path].id.clone())).collect();
            draft.replace(cache_file, &Cache { ids, tree: tree.clone(), digest });
        }
        Ok(Snapshot { tree, unseen: self.unseen_in(&listing), entries, listing, footing: None })
    }

    /// Also says whether any file had to be read.
    fn entries_of(&self, listing: &Listing, cache: Option<&Cache>) -> Result<(Entries, bool), String> {
        let (mut cached, mut unknown) = (Vec::with_capacity(listing.paths.len()), Vec::<OnDisk>::new());
        for (path, listed) in &listing.paths {
            let known = match listed {
                Listed::OnDisk { kind, file, .. } => cache
                    .and_then(|cache| cache.ids.get(&Stamp::of(file).key(path)))
                    .map(|id| Entry { kind: *kind, id: id.clone() }),
                Listed::LeftOut(indexed) | Listed::Unreadable(indexed) => indexed.clone(),
            };
            match (known, listed) {
                (Some(entry), _) => cached.push((path.clone(), entry)),
                (None, Listed::OnDisk { kind, file, .. }) => unknown.push((path, *kind, file)),
                (None, _) => {}
            }
        }
        // A map is built much faster from sorted items than an item at a time.
        let (mut entries, was_any_read) = (Entries::from_iter(cached), !unknown.is_empty());
        // Whatever goes wrong here only leaves more to be read.
        for part in listing.parts.iter().filter(|part| cache.is_none() && part.stand_in.is_none()) {
            entries.extend(self.known_to_index(listing, part).unwrap_or_default());
        }
        unknown.retain(|(path, ..)| !entries.contains_key(*path));
        let ids = self.store(unknown.iter().map(|(path, ..)| self.path(path)).collect())?;
        entries.extend(unknown.into_iter().zip(ids).map(|((path, kind, _), id)| (path.clone(), Entry { kind, id })));
        Ok((entries, was_any_read))
    }

    /// The files that git has stored as they are. A change of line ends shows in the size; a filter's need not.
    fn known_to_index(&self, listing: &Listing, part: &Part) -> Result<Entries, String> {
        let index = Index::read(&part.git.path_of("index")?, self.id_length);
        let indexed =
            |(path, kind, file): OnDisk| Some((path.clone(), kind, file.len(), index.id_of(part.inside(path), file)?));
        let files: Vec<_> = on_disk(listing, &part.prefix).filter_map(indexed).collect();
        let (paths, ids): (Vec<&[u8]>, Vec<&str>) = files.iter().map(|(path, .., id)| (part.inside(path), *id)).unzip();
        let conversions = attributes::conversions(&part.git, &[], &paths)?;
        let mut entries = Entries::new();
        for ((path, kind, size, id), stored) in files.into_iter().zip(store::sizes(&part.git, &ids)?) {
            if stored == Some(size) && conversions.get(part.inside(&path)).is_none_or(|it| it.rewrites.is_empty()) {
                entries.insert(path, Entry { kind, id: id.to_owned() });
            }
        }
        if !part.prefix.is_empty() {
            self.import(&part.git, &entries)?;
        }
        Ok(entries)
    }

    fn unseen_in(&self, listing: &Listing) -> Vec<Unseen> {
        let is_named = |path: &[u8]| path::folders_above(path).any(|folder| listing.closed.contains(folder));
        let files = listing.paths.iter().filter(|(_, listed)| matches!(listed, Listed::Unreadable(_)));
        let unreadable = listing.closed.iter().chain(files.map(|(path, _)| path)).filter(|path| !is_named(path));
        let mut unseen: Vec<Unseen> =
            unreadable.map(|path| Unseen { path: path::shown(path), why: "cannot be read" }).collect();
        let project = listing.parts.iter().find(|part| part.prefix == self.project && part.stand_in.is_some());
        let any_name = [&self.project[..], b"any-name"].concat();
        if project.is_some_and(|part| part.matching_rules(&[&any_name]).is_ok_and(|matched| !matched.is_empty())) {
            unseen.push(Unseen { path: path::shown(&self.project), why: "has a rule that ignores any new file" });
        }
        unseen
    }
}

fn on_disk<'a>(listing: &'a Listing, prefix: &'a [u8]) -> impl Iterator<Item = OnDisk<'a>> {
    entry::below(&listing.paths, prefix).filter_map(|(path, listed)| match listed {
        Listed::OnDisk { kind, file, .. } => Some((path, *kind, file)),
        _ => None,
    })
}
