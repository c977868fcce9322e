//! Finds renamed files: an old path that is gone, and a new one that exists and has some of its problems.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use common::hash;

use crate::identity::{base_name, join};
use crate::summary::Summary;

/// How many files are weighed for each clue. Without a bound, moving a folder of like files takes quadratic time.
const CANDIDATES: usize = 8;

struct File<'a> {
    path: &'a str,
    problems: Vec<u64>,
}

/// Of the files that only one side names, those that do not exist. This is all that `find` needs of the disk.
pub(crate) fn absent_files(old: &Summary, new: &Summary, root: &Path) -> Vec<String> {
    let absent = |side: &Summary, other: &Summary| -> Vec<String> {
        let own = side.files.iter().filter(|file| !file.is_empty() && !other.names(file));
        own.filter(|file| !root.join(file).exists()).cloned().collect()
    };
    if new.files.iter().all(|file| old.names(file)) {
        return Vec::new();
    }
    let gone = absent(old, new);
    if gone.is_empty() { gone } else { [gone, absent(new, old)].concat() }
}

/// Pairs of an old path and its new one.
pub(crate) fn find<'a>(old: &'a Summary, new: &'a Summary, absent: &[String]) -> Vec<(&'a str, &'a str)> {
    if absent.is_empty() {
        return Vec::new();
    }
    let absent: HashSet<&str> = absent.iter().map(String::as_str).collect();
    let mut gone = files(old, |path| absent.contains(path) && !new.names(path));
    let mut arrived = files(new, |path| !path.is_empty() && !absent.contains(path) && !old.names(path));
    let surest_first: [fn(&File) -> Vec<u64>; 4] = [
        |file| vec![join(file.name(), file.all_problems())],
        |file| vec![file.all_problems()],
        |file| file.problems.iter().map(|&problem| join(file.name(), problem)).collect(),
        |file| file.problems.clone(),
    ];
    surest_first.into_iter().flat_map(|clues| pair(&mut gone, &mut arrived, clues)).collect()
}

impl File<'_> {
    fn name(&self) -> u64 {
        hash::of_parts([base_name(self.path)])
    }

    fn all_problems(&self) -> u64 {
        self.problems.iter().fold(0, |sum, &problem| sum.wrapping_add(join(problem, 0)))
    }
}

/// Sorted by path, so that the order of the input does not matter.
fn files(side: &Summary, wanted: impl Fn(&str) -> bool) -> Vec<File<'_>> {
    let mut files: Vec<Option<File>> =
        side.files.iter().map(|path| wanted(path).then(|| File { path, problems: Vec::new() })).collect();
    for entry in &side.entries {
        if let Some(file) = &mut files[entry.file] {
            file.problems.push(entry.problem);
        }
    }
    let mut files: Vec<File> = files.into_iter().flatten().collect();
    files.sort_by_key(|file| file.path);
    files
}

/// Gives each gone file the free arrival with which it shares the most clues, and takes both off their lists.
fn pair<'a>(
    gone: &mut Vec<File<'a>>,
    arrived: &mut Vec<File<'a>>,
    clues: fn(&File) -> Vec<u64>,
) -> Vec<(&'a str, &'a str)> {
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, file) in arrived.iter().enumerate().rev() {
        for clue in clues(file) {
            let list = holders.entry(clue).or_default();
            if list.last() != Some(&index) {
                list.push(index);
            }
        }
    }
    let (mut pairs, mut taken) = (Vec::new(), vec![false; arrived.len()]);
    gone.retain(|file| {
        let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
        for clue in clues(file) {
            let Some(list) = holders.get_mut(&clue) else { continue };
            while list.pop_if(|index| taken[*index]).is_some() {}
            for &index in list.iter().rev().take(CANDIDATES).filter(|&&index| !taken[index]) {
                *votes.entry(index).or_default() += 1;
            }
        }
        let Some((best, _)) = votes.into_iter().min_by_key(|&(_, votes)| Reverse(votes)) else { return true };
        taken[best] = true;
        pairs.push((file.path, arrived[best].path));
        false
    });
    let mut taken = taken.into_iter();
    arrived.retain(|_| taken.next() == Some(false));
    pairs
}
