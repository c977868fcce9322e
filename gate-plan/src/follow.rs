//! Finds each task of a list in a later version of it, and what happened to those that were open.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::task::{State, Task};

/// Each lost task is compared with no more than this many new ones.
const MOST_COMPARED: usize = 200;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fate {
    /// It is this task of the later list, perhaps in other words.
    Kept(usize),
    /// These new tasks stand for it.
    Split(Vec<usize>),
    Gone,
}

/// How an open task stopped being open without being done.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Slip {
    Deleted,
    MadeOptional,
    Cancelled,
    /// It is ticked, and its words say that it was not done.
    Excused,
}

impl Fate {
    pub fn heirs(&self) -> &[usize] {
        match self {
            Fate::Kept(at) => std::slice::from_ref(at),
            Fate::Split(parts) => parts,
            Fate::Gone => &[],
        }
    }
}

/// A fate for each old task. Titles go before ids, since a list is numbered anew when a task is put in.
pub fn follow(old: &[Task], new: &[Task]) -> Vec<Fate> {
    let mut matching = Matching::of(old, new);
    let named = |task: &Task| Some((task.title.clone(), task.id.clone())).filter(|_| task.has_own_id());
    matching.by_key(|task| named(task).zip(Some(task.state as u8)));
    matching.by_key(named);
    matching.by_key(|task| Some((task.title.clone(), task.text.clone(), task.state as u8)));
    matching.by_key(|task| Some(task.title.clone()));
    matching.by_place();
    matching.by_words();
    matching.by_key(|task| Some(task.id.clone()).filter(|id| task.has_own_id() && id.contains(char::is_alphabetic)));
    matching.by_number();
    matching.fates
}

/// Each with the index of its old task.
pub fn slips(old: &[Task], new: &[Task]) -> Vec<(usize, Slip)> {
    let slip = |(at, (task, fate)): (usize, (&Task, Fate))| {
        let heirs = || fate.heirs().iter().map(|&heir| &new[heir]);
        let slip = match heirs().next().map(|heir| heir.state) {
            _ if !task.is_open() => return None,
            _ if !task.is_excused && heirs().any(|heir| heir.is_done() && heir.is_excused) => Slip::Excused,
            _ if heirs().any(|heir| heir.is_open() || heir.is_done()) => return None,
            Some(State::Optional) => Slip::MadeOptional,
            Some(_) => Slip::Cancelled,
            None => Slip::Deleted,
        };
        Some((at, slip))
    };
    old.iter().zip(follow(old, new)).enumerate().filter_map(slip).collect()
}

/// For each old title, the new one that is its rewording, if there is one.
pub fn rewordings(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    let tasks = |titles: &[&str]| titles.iter().map(|title| Task::new(title, State::Open, 0)).collect::<Vec<_>>();
    let (old, new) = (&tasks(old), &tasks(new));
    let mut matching = Matching::of(old, new);
    matching.by_words();
    matching.fates.iter().map(|fate| if let Fate::Kept(heir) = fate { Some(*heir) } else { None }).collect()
}

/// The share of the old title's words that the new one has, if that is enough for a rewording.
fn share(old: &HashSet<String>, new: &HashSet<String>) -> Option<f64> {
    let kept = old.intersection(new).count();
    // Of two that keep as much, the one that adds less.
    (2 * kept > old.len()).then(|| kept as f64 / old.len() as f64 - new.len() as f64 / 1e6)
}

fn words(text: &str) -> HashSet<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

struct Matching<'a> {
    old: &'a [Task],
    new: &'a [Task],
    fates: Vec<Fate>,
    is_taken: Vec<bool>,
}

impl<'a> Matching<'a> {
    fn of(old: &'a [Task], new: &'a [Task]) -> Matching<'a> {
        Matching { old, new, fates: vec![Fate::Gone; old.len()], is_taken: vec![false; new.len()] }
    }

    /// The open ones first: of two in the same words, it is the finished one that may be cleared away.
    fn lost(&self) -> Vec<usize> {
        let mut lost: Vec<usize> = (0..self.old.len()).filter(|&at| self.fates[at] == Fate::Gone).collect();
        lost.sort_by_key(|&at| !self.old[at].is_open());
        lost
    }

    fn gained(&self) -> impl Iterator<Item = usize> {
        (0..self.new.len()).filter(|&at| !self.is_taken[at])
    }

    fn settle(&mut self, at: usize, fate: Fate) {
        fate.heirs().iter().for_each(|&heir| self.is_taken[heir] = true);
        self.fates[at] = fate;
    }

    fn by_key<K: Eq + std::hash::Hash>(&mut self, key: impl Fn(&Task) -> Option<K>) {
        let mut gained: HashMap<K, VecDeque<usize>> = HashMap::new();
        self.gained()
            .for_each(|at| key(&self.new[at]).into_iter().for_each(|key| gained.entry(key).or_default().push_back(at)));
        for at in self.lost() {
            if let Some(heir) = key(&self.old[at]).and_then(|key| gained.get_mut(&key)?.pop_front()) {
                self.settle(at, Fate::Kept(heir));
            }
        }
    }

    /// One task that gave way to several, between the same neighbours, was split, unless one of them is its rewording.
    fn by_place(&mut self) {
        let is_alone =
            |at: usize| [at.wrapping_sub(1), at + 1].iter().all(|&it| self.fates.get(it) != Some(&Fate::Gone));
        let alone: Vec<usize> = self.lost().into_iter().filter(|&at| is_alone(at)).collect();
        for at in alone {
            let start =
                at.checked_sub(1).and_then(|before| self.fates[before].heirs().last()).map_or(0, |heir| heir + 1);
            let parts: Vec<usize> = (start..self.new.len()).take_while(|&part| !self.is_taken[part]).collect();
            let own = words(&self.old[at].title);
            if parts.len() > 1 && parts.iter().all(|&part| share(&own, &words(&self.new[part].title)).is_none()) {
                self.settle(at, Fate::Split(parts));
            }
        }
    }

    fn by_words(&mut self) {
        let mut gained: Vec<_> = self.gained().map(|at| (at, words(&self.new[at].title))).collect();
        for at in self.lost() {
            let (own, near) = (words(&self.old[at].title), &gained[..gained.len().min(MOST_COMPARED)]);
            let alike = near.iter().filter_map(|(heir, other)| Some((*heir, share(&own, other)?)));
            // A task that was split leaves its words in several.
            let parts = near.iter().filter(|(_, other)| share(other, &own).is_some());
            let kept: HashSet<String> = parts.clone().flat_map(|(_, other)| own.intersection(other)).cloned().collect();
            let fate = match alike.reduce(|best, other| if other.1 > best.1 { other } else { best }) {
                Some((heir, _)) => Fate::Kept(heir),
                None if share(&own, &kept).is_some() => Fate::Split(parts.map(|(part, _)| *part).collect()),
                None => continue,
            };
            gained.retain(|(heir, _)| !fate.heirs().contains(heir));
            self.settle(at, fate);
        }
    }

    /// A bare number shows nothing once a task has gone, since the next may have taken it.
    fn by_number(&mut self) {
        if self.old.len() <= self.new.len() {
            self.by_key(|task| Some(task.id.clone()).filter(|_| task.has_own_id()));
        }
    }
}
