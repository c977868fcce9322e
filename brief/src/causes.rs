//! Groups records by cause. Records with the same code, whose words differ only in numbers and quoted text, have the
//! same shape. A shape is split by exact words, or for failed tests by the line where they broke, as long as that gives
//! only a few groups: so three odd failures stand out from 4,000 like ones, and 4,000 variations stay one group.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use common::{Record, Severity, steady};

/// The most groups into which a shape is split at once.
const FEW: usize = 6;

pub(crate) struct Cause<'a> {
    /// In the order given, and never empty.
    pub members: Vec<&'a Record>,
    pub is_new: bool,
}

/// The most urgent first, then the new, then those with the most members. The first `new` records are the new ones.
pub(crate) fn group(records: &[Record], new: usize) -> Vec<Cause<'_>> {
    let shapes = shapes(records);
    let shapes = partition(&(0..records.len()).collect::<Vec<_>>(), |index| {
        (records[index].severity, index < new, records[index].code.as_deref(), &shapes[index])
    });
    let mut groups: Vec<Vec<usize>> = shapes.into_iter().flat_map(|shape| split(records, shape)).collect();
    groups.sort_by_key(|group| {
        let (first, severity) = (group[0], records[group[0]].severity);
        // After a fatal error the later ones often follow from it, so those keep their order.
        let weight = if severity >= Severity::Error { group.len() } else { 0 };
        (severity, first >= new, Reverse(weight), first)
    });
    let cause =
        |group: Vec<usize>| Cause { is_new: group[0] < new, members: group.iter().map(|&at| &records[at]).collect() };
    groups.into_iter().map(cause).collect()
}

/// What went wrong: the message, less a failed test's id.
pub(crate) fn what(record: &Record) -> &str {
    record.failed_test().map_or(&record.message, |(_, what)| what)
}

fn gist(record: &Record) -> Cow<'_, str> {
    steady::scrub(what(record))
}

/// Each record's shape. Where one line raises one kind of exception in many shapes, that line is their shape.
fn shapes(records: &[Record]) -> Vec<String> {
    let mut shapes: Vec<String> = records.iter().map(|record| shape(&gist(record))).collect();
    let is_placed_test = |index: &usize| records[*index].failed_test().is_some() && records[*index].line.is_some();
    let tests: Vec<usize> = (0..records.len()).filter(is_placed_test).collect();
    let origin = |index: usize| (records[index].place(), what(&records[index]).split([':', ' ']).next());
    for alike in partition(&tests, origin) {
        if alike.iter().map(|&index| &shapes[index]).collect::<HashSet<_>>().len() > FEW {
            let shared = format!("{:?}", origin(alike[0]));
            alike.iter().for_each(|&index| shapes[index].clone_from(&shared));
        }
    }
    shapes
}

fn split(records: &[Record], mut rest: Vec<usize>) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    while rest.len() > 1 {
        let mut parts = partition(&rest, |index| gist(&records[index]));
        let first = &records[rest[0]];
        if parts.len() > FEW && first.failed_test().is_some() {
            let by_place = partition(&rest, |index| (&records[index].file, records[index].line));
            parts = std::cmp::min_by_key(parts, by_place, Vec::len);
        }
        if parts.len() <= FEW {
            return [groups, parts].concat();
        }
        let is_large = |part: &Vec<usize>| part.len() > 2 && part.len() * FEW >= rest.len();
        let (large, small): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_large);
        if large.is_empty() {
            break;
        }
        groups.extend(large);
        rest = small.concat();
        rest.sort_unstable();
    }
    groups.extend((!rest.is_empty()).then_some(rest));
    groups
}

/// Keeps the order, both of the parts and within each.
fn partition<K: Hash + Eq>(indexes: &[usize], key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let (mut parts, mut numbers) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for &index in indexes {
        let number = *numbers.entry(key(index)).or_insert(parts.len());
        if number == parts.len() {
            parts.push(Vec::new());
        }
        parts[number].push(index);
    }
    parts
}

/// The first line, with each number as `0` and each quoted text as a bare quote.
fn shape(words: &str) -> String {
    let mut rest = first_line(words);
    rest = &rest[..rest.floor_char_boundary(400)];
    let mut shape = String::with_capacity(rest.len());
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        // The apostrophe of "can't" opens nothing.
        let closer = match c {
            '\'' | '"' | '`' if !shape.ends_with(char::is_alphabetic) => Some(c),
            '‘' => Some('’'),
            _ => None,
        };
        if let Some((_, after)) = closer.and_then(|closer| rest.split_once(closer)) {
            shape.push('"');
            rest = after;
        } else if c.is_ascii_digit() {
            shape.truncate(shape.trim_end_matches(['0', '-', '.']).len());
            shape.push('0');
        } else {
            shape.push(c);
        }
    }
    shape
}

pub(crate) fn first_line(words: &str) -> &str {
    words.trim_start().lines().next().unwrap_or_default().trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(line: u32, what: &str) -> Record {
        Record::test_failure("t", what).at("t.py", Some(line), None)
    }

    fn sizes(many: impl Fn(u32) -> Record, others: &[Record]) -> Vec<usize> {
        let records: Vec<Record> = others.iter().cloned().chain((100..200).map(many)).collect();
        group(&records, 0).iter().map(|cause| cause.members.len()).collect()
    }

    #[test]
    fn odd_failures_stand_out_even_with_the_same_shape() {
        let keys = [failure(1, "KeyError: 'a'"), failure(2, "KeyError: 'b'")];
        assert_eq!(sizes(|line| failure(line, "KeyError: 'rate'"), &keys), [100, 1, 1]);
        let sums = [failure(1, "assert 1 == 2"), failure(2, "assert 3 == 4")];
        assert_eq!(sizes(|n| failure(7, &format!("assert {n} == 0")), &sums), [100, 1, 1]);
    }

    #[test]
    fn one_line_that_raises_in_many_wordings_is_one_cause() {
        let unquoted = |n| failure(7, &format!("ValueError: no such item as {}", "x".repeat(n as usize)));
        assert_eq!(sizes(unquoted, &[failure(7, "TypeError: None"), failure(9, "ValueError: empty")]), [100, 1, 1]);
    }

    #[test]
    fn endless_variations_are_one_cause() {
        let varied = |n| failure(n, &format!("can't use 'v{n}': {}", 150.5 - f64::from(n) / 2.0 * 3.0));
        assert_eq!(sizes(varied, &[failure(1, "TypeError")]), [100, 1]);
        let unlike: Vec<Record> = (1..10).map(|n| failure(n, &format!("KeyError: 'k{n}'"))).collect();
        assert_eq!(sizes(|line| failure(line, "KeyError: 'rate'"), &unlike), [100, 9]);
    }
}
