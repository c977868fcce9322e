//! Which new function each old one became, from the surest sign to the least.

use std::collections::{HashMap, HashSet, VecDeque};

use common::hash;

use super::unit::Unit;

/// How many new tests that share a rare word with an old one are weighed against it.
const MAX_CANDIDATES: usize = 24;
/// The share of their words and literals, in percent, that makes two tests the same one.
const ALIKE: usize = 60;
/// How many values make a table tell its test, as the bounds of a counting loop do not.
const MIN_ROWS: usize = 3;

/// What two functions must share to be taken for the same one.
type Sign<'a> = &'a dyn Fn(&Unit) -> Option<[u64; 4]>;

pub fn successors(old: &[Unit], new: &[Unit]) -> Vec<Option<usize>> {
    fn place(unit: &Unit) -> u64 {
        hash::of_parts([&unit.change.path])
    }
    fn name(unit: &Unit) -> u64 {
        hash::of_parts([unit.function.name])
    }
    fn scope(unit: &Unit) -> u64 {
        hash::of_parts(&unit.function.scope)
    }
    let hunk = |unit: &Unit| std::ptr::from_ref(unit.change) as u64;
    let signs: [Sign; 9] = [
        &|unit| unit.function.name.is_empty().then(|| [hunk(unit), 0, 0, 0]),
        &|unit| Some([place(unit), scope(unit), name(unit), unit.print]),
        &|unit| Some([name(unit), unit.print, 0, 0]),
        &|unit| Some([place(unit), scope(unit), name(unit), 0]),
        &|unit| (!unit.function.block.is_empty()).then_some([unit.print, 0, 0, 0]),
        &|unit| Some([place(unit), name(unit), 0, 0]),
        &|unit| unit.is_test().then(|| [name(unit), 0, 0, 0]),
        &|unit| unit.is_test().then(|| [hash::of_parts([plain_name(unit.function.name)]), 0, 0, 0]),
        &|unit| {
            let rows = Some(unit).filter(|unit| unit.is_test())?.rows();
            (rows.len() >= MIN_ROWS).then(|| [place(unit), hash::of_parts(rows), 0, 0])
        },
    ];
    let (mut successors, mut taken) = (vec![None; old.len()], vec![false; new.len()]);
    for sign in signs {
        let key = |unit: &Unit| Some((unit.is_test(), sign(unit)?));
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, key) in
            (0..new.len()).filter(|&index| !taken[index]).filter_map(|index| Some((index, key(&new[index])?)))
        {
            waiting.entry(key).or_default().push_back(index);
        }
        for (unit, successor) in old.iter().zip(&mut successors).filter(|(_, successor)| successor.is_none()) {
            *successor =
                key(unit).and_then(|key| waiting.get_mut(&key)?.pop_front()).inspect(|&index| taken[index] = true);
        }
    }
    match_by_likeness(old, new, &mut successors, taken);
    successors
}

/// A name without its style, its plurals and its placeholders: the same for `testAddsItems` and `test_adds_item`, and
/// for `adds %d` and `adds ${item}`.
fn plain_name(name: &str) -> String {
    let fixed = without_placeholders(name);
    let name = if fixed.contains(char::is_alphabetic) { &fixed } else { name };
    let next = name.chars().skip(1).chain([' ']);
    let kept = name.chars().zip(next).filter(|&(c, next)| !matches!(c, '_' | ' ') && (c != 's' || next.is_lowercase()));
    kept.flat_map(|(c, _)| c.to_lowercase()).collect()
}

fn without_placeholders(title: &str) -> String {
    fn after_placeholder(piece: &str) -> &str {
        match piece.strip_prefix('{') {
            Some(rest) => rest.split_once('}').map_or("", |(_, rest)| rest),
            None => piece.trim_start_matches(|c: char| c.is_alphanumeric() || "_.#".contains(c)),
        }
    }
    let mut pieces = title.split(['%', '$']);
    pieces.next().into_iter().chain(pieces.map(after_placeholder)).collect()
}

/// For a test that was renamed and edited at once.
fn match_by_likeness(old: &[Unit], new: &[Unit], successors: &mut [Option<usize>], mut taken: Vec<bool>) {
    let lost: Vec<usize> =
        (0..old.len()).filter(|&index| successors[index].is_none() && old[index].is_test()).collect();
    if lost.is_empty() {
        return;
    }
    let (mut vocabularies, mut users) = (HashMap::new(), HashMap::<&str, Vec<usize>>::new());
    for (index, unit) in new.iter().enumerate().filter(|(index, unit)| !taken[*index] && unit.is_test()) {
        let words = vocabulary(unit);
        words.iter().for_each(|word| users.entry(word).or_default().push(index));
        vocabularies.insert(index, words);
    }
    let mut pairs = Vec::new();
    for before in lost {
        let words = vocabulary(&old[before]);
        let mut lists: Vec<&Vec<usize>> = words.iter().filter_map(|word| users.get(word)).collect();
        lists.sort_by_key(|list| (list.len(), &list[..list.len().min(MAX_CANDIDATES)]));
        for &after in lists.into_iter().flatten().take(MAX_CANDIDATES) {
            let shared = words.intersection(&vocabularies[&after]).count();
            let likeness = 200 * shared / (words.len() + vocabularies[&after].len());
            pairs.extend((likeness >= ALIKE).then_some((std::cmp::Reverse(likeness), before, after)));
        }
    }
    pairs.sort_unstable();
    for (_, before, after) in pairs {
        if successors[before].is_none() && !std::mem::replace(&mut taken[after], true) {
            successors[before] = Some(after);
        }
    }
}

fn vocabulary<'s>(unit: &Unit<'s>) -> HashSet<&'s str> {
    unit.words(unit.function.block.clone()).chain(unit.data()).collect()
}
