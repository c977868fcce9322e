//! Commits one piece of work, and nothing that the user had left uncommitted before it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::branch::{Mark, reset_index};
use crate::entry::{Entries, Entry, Kind};
use crate::repo::Repo;
use crate::snapshot::Snapshot;
use crate::{git, path, store};

/// What was done between two snapshots.
pub struct Work<'a> {
    pub mark: &'a Mark,
    pub from: &'a str,
    pub to: &'a str,
    /// For the files that changed and are no part of it, by their paths from the repository's top.
    pub is_left_out: &'a dyn Fn(&str) -> bool,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Committed {
    /// HEAD, unless it is as the mark has it.
    pub commit: Option<String>,
    /// The files whose change cannot be parted from the user's own, or lies in a nested repository.
    pub left: Vec<String>,
}

/// A file at each point, with the bytes that a checkout gives.
struct Versions<'a> {
    marked_head: Option<&'a Entry>,
    head: Option<&'a Entry>,
    from: Option<&'a Entry>,
    to: Option<&'a Entry>,
}

impl Repo {
    /// What is committed already, by the agent or before a kill, is not committed again. No hook runs.
    pub fn commit(&self, work: &Work, message: &str) -> Result<Committed, String> {
        let (now, head) = (self.look()?, self.head()?);
        let read = |tree: &str| store::read_tree(&self.git, tree, b"");
        let on_disk = |commit: &Option<String>| {
            commit.as_ref().map_or(Ok(Entries::new()), |it| read(&self.tree_beside(it, &now)?))
        };
        let (from, to, at_head) = (read(work.from)?, read(work.to)?, on_disk(&head)?);
        let at_mark = if head == work.mark.head { at_head.clone() } else { on_disk(&work.mark.head)? };
        let stored = work.mark.head.as_ref().map_or(Ok(Entries::new()), |commit| read(commit))?;
        let (staged, visible) = (read(&work.mark.index)?, self.visible()?);

        let changed: BTreeSet<&Vec<u8>> =
            from.keys().chain(to.keys()).filter(|it| from.get(*it) != to.get(*it)).collect();
        let (mut changes, mut taken, mut left) = (Vec::new(), Vec::new(), Vec::new());
        for file in changed.into_iter().filter(|file| !(work.is_left_out)(&path::shown(file))) {
            let is_nested =
                now.listing.parts.iter().any(|part| !part.prefix.is_empty() && file.starts_with(&part.prefix));
            if !(is_nested || visible.contains(file) || at_head.contains_key(file) || !to.contains_key(file)) {
                continue;
            }
            let versions = Versions {
                marked_head: at_mark.get(file),
                head: at_head.get(file),
                from: from.get(file),
                to: to.get(file),
            };
            let is_free = !is_nested && staged.get(file) == stored.get(file);
            match is_free.then(|| self.without_users_part(&versions)).transpose()?.flatten() {
                Some(wanted) => {
                    taken.push(&file[..]);
                    changes.extend((wanted.as_ref() != versions.head).then_some((&file[..], wanted)));
                }
                None => left.push(path::shown(file)),
            }
        }
        if !changes.is_empty() {
            self.advance(head.as_deref(), &self.as_git_stores(changes, &now)?, message)?;
        }
        let head = self.head()?;
        head.as_ref().map_or(Ok(()), |head| reset_index(&self.git, head, &taken))?;
        Ok(Committed { commit: head.filter(|head| Some(head) != work.mark.head.as_ref()), left })
    }

    /// What HEAD is to have. The outer `None` is a change that cannot be made without the user's.
    fn without_users_part(&self, versions: &Versions) -> Result<Option<Option<Entry>>, String> {
        let Versions { marked_head, head, from, to } = *versions;
        if from == marked_head || head == to {
            return Ok(Some(to.cloned()));
        }
        let regular = [marked_head, from, to].map(|entry| entry.filter(|entry| entry.kind.is_regular()));
        let [Some(ours), Some(base), Some(theirs)] = regular else { return Ok(None) };
        let scratch = git::temp_dir()?;
        for (name, entry) in [("ours", ours), ("base", base), ("theirs", theirs)] {
            let bytes = self.git.run(&["cat-file", "blob", &entry.id], &[])?;
            std::fs::write(scratch.path().join(name), bytes)
                .map_err(|error| format!("cannot merge a file: {error}"))?;
        }
        let Ok(merged) = git::Git::at(scratch.path()).run(&["merge-file", "-p", "ours", "base", "theirs"], &[]) else {
            return Ok(None);
        };
        let id = self.git.line(&["hash-object", "-w", "--no-filters", "--stdin"], &merged)?;
        Ok(Some(Some(Entry { kind: if base.kind == theirs.kind { ours.kind } else { theirs.kind }, id })))
    }

    /// Through the filters and line-end rules, as `git add` would.
    fn as_git_stores<'a>(&self, mut changes: Vec<Change<'a>>, now: &Snapshot) -> Result<Vec<Change<'a>>, String> {
        let files = changes
            .iter_mut()
            .filter_map(|(file, entry)| Some((*file, entry.as_mut().filter(|it| it.kind.is_regular())?)));
        let (on_disk, others): (Vec<_>, Vec<_>) =
            files.partition(|(file, entry)| now.entries.get(*file) == Some(entry));
        let ids =
            store::hash(&self.git, &["-w"], &on_disk.iter().map(|(file, _)| self.path(file)).collect::<Vec<_>>())?;
        on_disk.into_iter().zip(ids).for_each(|((_, entry), id)| entry.id = id);
        for (file, entry) in others {
            let (bytes, name) =
                (self.git.run(&["cat-file", "blob", &entry.id], &[])?, OsStr::from_bytes(file).to_string_lossy());
            entry.id = self.git.line(&["hash-object", "-w", "--stdin", &format!("--path={name}")], &bytes)?;
        }
        Ok(changes)
    }

    fn advance(&self, head: Option<&str>, changes: &[Change], message: &str) -> Result<(), String> {
        let mut entries = head.map_or(Ok(Entries::new()), |head| store::read_tree(&self.git, head, b""))?;
        for (file, entry) in changes {
            match entry {
                Some(entry) if entry.kind != Kind::Commit => drop(entries.insert(file.to_vec(), entry.clone())),
                Some(_) => {}
                None => drop(entries.remove(*file)),
            }
        }
        let tree = self.write_tree(&entries)?;
        let parent = head.into_iter().flat_map(|head| ["-p", head]);
        let commit =
            self.git.line(&["commit-tree", &tree].into_iter().chain(parent).collect::<Vec<_>>(), message.as_bytes())?;
        self.git
            .run(&["update-ref", "-m", "backpressure: commit", "HEAD", &commit, head.unwrap_or_default()], &[])
            .map(drop)
    }
}

/// A path, and what it is to hold.
type Change<'a> = (&'a [u8], Option<Entry>);
