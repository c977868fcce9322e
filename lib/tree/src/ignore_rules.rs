//! What git ignores, by the rules on disk or by those of a tree. Each submodule and nested clone has its own.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::entry::Entries;
use crate::git::{self, Git, fields};
use crate::listing::{Listed, Listing};
use crate::part::{self, Part};
use crate::path;
use crate::repo::Repo;

const IGNORED: [&str; 6] = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];

/// For a walk that needs no snapshot. An ignored folder is one entry. `None` if git cannot say.
pub fn ignored_under(folder: &Path) -> Option<HashSet<PathBuf>> {
    Some(fields(&Git::at(folder).run(&IGNORED, &[]).ok()?).map(|name| path::under(folder, name)).collect())
}

impl Repo {
    /// The ignored files and folders that are on disk. A folder ends in a slash, and stands for all that is in it.
    pub fn ignored_paths(&self) -> Result<Vec<String>, String> {
        Ok(ignored_in(&Listing::of(self)?.parts)?.iter().map(|path| path::shown(path)).collect())
    }

    /// Those of the paths that git ignores. They need not exist, and one that is tracked is never ignored.
    pub fn ignored_among(&self, paths: &[impl AsRef<str>]) -> Result<Vec<String>, String> {
        let listing = Listing::of(self)?;
        // To git a link is a file, and what lies beyond it shares its fate.
        let up_to_link = |path| path::folders_above(path).find(|above| self.path(above).is_symlink()).unwrap_or(path);
        let judged: Vec<&[u8]> = paths.iter().map(|path| up_to_link(path.as_ref().as_bytes())).collect();
        let may_be_ignored =
            |path: &&[u8]| matches!(listing.paths.get(*path), None | Some(Listed::OnDisk { is_ignored: true, .. }));
        let asked: Vec<&[u8]> = judged.iter().copied().filter(may_be_ignored).collect();
        let mut ignored = BTreeSet::new();
        for (part, paths) in part::sort_into(&listing.parts, &asked) {
            ignored.extend(part.matching_rules(&paths)?);
        }
        let found = paths.iter().zip(judged).filter(|(_, judged)| ignored.contains(*judged));
        Ok(found.map(|(path, _)| path.as_ref().to_owned()).collect())
    }

    /// Whether git would see nothing new in the folder given to `for_project`.
    pub fn is_project_ignored(&self) -> Result<bool, String> {
        Ok(Listing::of(self)?.parts.iter().any(|part| part.prefix == self.project && part.stand_in.is_some()))
    }

    /// Those of the paths that the `.gitignore` files of `tree` would ignore.
    pub(crate) fn ignored_by(&self, tree: &Entries, parts: &[Part], paths: &[&[u8]]) -> Result<Vec<Vec<u8>>, String> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let is_rules = |path: &[u8]| path == b".gitignore" || path.ends_with(b"/.gitignore");
        let rules = tree.iter().filter(|(path, entry)| is_rules(path) && entry.kind.is_regular());
        let (files, ids): (Vec<_>, Vec<String>) = rules.map(|(path, entry)| (path, entry.id.clone())).unzip();
        let copy = git::temp_dir()?;
        let cannot_write = |error| format!("cannot write in {}: {error}", copy.path().display());
        for (file, text) in files.into_iter().zip(self.blobs(&ids)?) {
            let file = path::under(copy.path(), file);
            file.parent().map_or(Ok(()), fs::create_dir_all).map_err(cannot_write)?;
            fs::write(file, text.unwrap_or_default()).map_err(cannot_write)?;
        }
        let mut ignored = Vec::new();
        for (part, paths) in part::sort_into(parts, paths) {
            let dir = path::under(copy.path(), &part.prefix);
            fs::create_dir_all(&dir).map_err(cannot_write)?;
            ignored.extend(part.moved_to(&dir)?.matching_rules(&paths)?);
        }
        Ok(ignored)
    }
}

pub fn ignored_in(parts: &[Part]) -> Result<BTreeSet<Vec<u8>>, String> {
    let mut ignored = BTreeSet::<Vec<u8>>::new();
    for part in parts {
        // A project in an ignored folder is a part of its own, whose rules have the last word.
        ignored.retain(|path| !part.prefix.starts_with(path) || !path.ends_with(b"/"));
        ignored.retain(|path| !path.starts_with(&part.prefix));
        let output = part.git.run(&IGNORED, &[])?;
        let listed: Vec<&[u8]> = fields(&output).collect();
        // Git also lists a folder that merely holds nothing else, and then what is in it.
        let is_opened = |at: usize| {
            listed[at].ends_with(b"/") && listed.get(at + 1).is_some_and(|next| next.starts_with(listed[at]))
        };
        ignored.extend((0..listed.len()).filter(|&at| !is_opened(at)).map(|at| part.outside(listed[at])));
    }
    Ok(ignored)
}
