//! One file before and after, and which deleted file an added one used to be.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::kinds;

#[derive(Clone)]
pub struct Change {
    pub path: String,
    /// The same as `path`, unless it was renamed.
    pub old_path: String,
    /// `None` is a file that is not there.
    pub before: Option<Arc<str>>,
    pub after: Option<Arc<str>>,
    /// Stands for the paths and both texts, where the caller has such a name.
    pub id: Option<String>,
    /// Set when the texts are one hunk of a diff rather than whole files.
    pub fragment: Option<Fragment>,
}

/// How many lines of the file come before each text.
#[derive(Clone, Copy, Default)]
pub struct Fragment {
    pub old_offset: u32,
    pub new_offset: u32,
}

impl Change {
    pub fn new(path: &str, before: Option<Arc<str>>, after: Option<Arc<str>>) -> Change {
        Change { path: path.to_owned(), old_path: path.to_owned(), before, after, id: None, fragment: None }
    }

    pub fn old(&self) -> &str {
        self.before.as_deref().unwrap_or_default()
    }

    pub fn text(&self) -> &str {
        self.after.as_deref().unwrap_or_default()
    }

    /// The lines that are new, whatever their order and indentation, each with its number.
    pub fn added_lines(&self) -> Vec<(u32, &str)> {
        surplus(numbered(self.text()), self.old().lines().map(str::trim), |&(_, line)| line)
    }

    pub fn removed_lines(&self) -> Vec<(u32, &str)> {
        surplus(numbered(self.old()), self.text().lines().map(str::trim), |&(_, line)| line)
    }
}

/// The items that are left when each of `others` has cancelled one with its key.
pub fn surplus<T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    others: impl IntoIterator<Item = K>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let mut counts: HashMap<K, usize> = HashMap::new();
    others.into_iter().for_each(|other| *counts.entry(other).or_default() += 1);
    let mut is_cancelled =
        |item: &T| counts.get_mut(&key(item)).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    items.into_iter().filter(|item| !is_cancelled(item)).collect()
}

/// Joins each added file to the deleted one that it shares most of its lines with.
pub fn pair_renames(mut changes: Vec<Change>) -> Vec<Change> {
    /// A line that stands in more deleted files than this says little about any of them.
    const MAX_OWNERS: usize = 4;
    let deleted = || changes.iter().enumerate().filter(|(_, change)| change.after.is_none());
    let added = || changes.iter().enumerate().filter(|(_, change)| change.before.is_none());
    if deleted().next().is_none() || added().next().is_none() {
        return changes;
    }
    let (mut owners, mut sizes, mut twins) =
        (HashMap::<&str, Vec<usize>>::new(), HashMap::new(), HashMap::<_, Vec<usize>>::new());
    for (index, change) in deleted() {
        let lines = distinct_lines(change.old());
        sizes.insert(index, lines.len());
        lines.into_iter().for_each(|line| owners.entry(line).or_default().push(index));
        twins.entry((change.old(), kinds::name(&change.path))).or_default().push(index);
    }
    let mut candidates = Vec::new();
    for (index, change) in added() {
        let twin = twins.get_mut(&(change.text(), kinds::name(&change.path))).filter(|twins| !twins.is_empty());
        candidates.extend(twin.map(|twins| (usize::MAX, twins.swap_remove(0), index)));
        let (lines, mut shared) = (distinct_lines(change.text()), HashMap::<usize, usize>::new());
        for &owner in lines.iter().filter_map(|line| owners.get(line)).flat_map(|owners| owners.iter().take(MAX_OWNERS))
        {
            *shared.entry(owner).or_default() += 1;
        }
        let likeness = |(owner, count): (usize, usize)| (100 * count / lines.len().max(sizes[&owner]), owner, index);
        candidates.extend(shared.into_iter().map(likeness).filter(|&(percent, ..)| percent >= 50));
    }
    candidates.sort_unstable_by_key(|&(percent, from, to)| (std::cmp::Reverse(percent), from, to));
    for (_, from, to) in candidates {
        if changes[to].before.is_none() && changes[from].before.is_some() {
            (changes[to].before, changes[to].old_path) = (changes[from].before.take(), changes[from].path.clone());
            changes[to].id = None;
        }
    }
    changes.retain(|change| change.before.is_some() || change.after.is_some());
    changes
}

fn numbered(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn distinct_lines(text: &str) -> HashSet<&str> {
    numbered(text).map(|(_, line)| line).collect()
}
