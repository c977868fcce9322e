//! What this process has learnt of git's objects, which never change. It makes a turn cost what changed in that turn.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use common::temp::TempDir;

use crate::entry::{self, Entries, Entry};

/// Past these, all is forgotten and git is asked again.
const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_DIFFERENCES: usize = 200_000;

#[derive(Debug, Default)]
pub struct Recall {
    trees: Mutex<Trees>,
    texts: Mutex<Texts>,
    /// The folder of an index that the last tree was written from, and its entries.
    index: Mutex<Option<(TempDir, Entries)>>,
}

#[derive(Debug, Default)]
struct Trees {
    first: Entries,
    /// How each differs from the first.
    by_id: HashMap<String, BTreeMap<Vec<u8>, Option<Entry>>>,
    differences: usize,
}

#[derive(Debug, Default)]
struct Texts {
    /// By a blob's id, and whether it was read as source code.
    by_id: HashMap<(String, bool), Arc<str>>,
    bytes: usize,
}

/// A path, with what it was and what it is.
pub type Difference = (Vec<u8>, Option<Entry>, Option<Entry>);

impl Recall {
    pub fn note_tree(&self, id: &str, entries: &Entries) {
        let mut trees = locked(&self.trees);
        if trees.by_id.contains_key(id) {
            return;
        }
        if trees.by_id.is_empty() || trees.differences > MAX_DIFFERENCES {
            *trees = Trees { first: entries.clone(), ..Trees::default() };
        }
        let changed = entry::changes(&trees.first, entries).into_iter();
        let changed: BTreeMap<_, _> = changed.map(|(path, entry)| (path.clone(), entry.cloned())).collect();
        trees.differences += changed.len();
        trees.by_id.insert(id.to_owned(), changed);
    }

    /// In git's order. `None` unless both trees have been noted.
    pub fn differences(&self, from: &str, to: &str) -> Option<Vec<Difference>> {
        let trees = locked(&self.trees);
        let (from, to) = (trees.by_id.get(from)?, trees.by_id.get(to)?);
        let difference = |path: &Vec<u8>| {
            let [before, after] = [from, to].map(|side| side.get(path).map_or(trees.first.get(path), Option::as_ref));
            (before != after).then(|| (path.clone(), before.cloned(), after.cloned()))
        };
        Some(from.keys().chain(to.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(difference).collect())
    }

    pub fn text(&self, blob: &(String, bool)) -> Option<Arc<str>> {
        locked(&self.texts).by_id.get(blob).cloned()
    }

    pub fn note_text(&self, blob: (String, bool), text: Arc<str>) {
        let mut texts = locked(&self.texts);
        if texts.bytes > MAX_TEXT_BYTES {
            *texts = Texts::default();
        }
        texts.bytes += text.len();
        texts.by_id.insert(blob, text);
    }

    pub fn index(&self) -> MutexGuard<'_, Option<(TempDir, Entries)>> {
        locked(&self.index)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
