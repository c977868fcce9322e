//! Assertions that are gone because the test fails on the same fault without them.

use std::collections::HashSet;
use std::ops::Range;

use common::hash;

use super::unit::{Check, Unit};
use crate::source::{Language, Source};

/// Words that change neither how many items a value holds nor whether it is an error.
const NEUTRAL: [&str; 14] =
    ["list", "tuple", "sorted", "keys", "values", "items", "as_ref", "clone", ".", "(", ")", ",", "&", "mut"];
/// How many of a test's unpackings one assertion is held against.
const MAX_UNPACKINGS: usize = 50;

/// What a value must be for a statement to go on.
#[derive(PartialEq)]
enum Shape {
    Length(usize),
    /// `Ok` or `Some`.
    Value,
    Error,
}

/// Whether the check only failed the test on an exception, which now leaves the test by itself.
pub fn is_raised_anyway(before: &Unit, check: &Check, after: &Unit) -> bool {
    let old = handlers(before);
    let is_in_handler = |at: &usize| old.iter().any(|handler| handler.contains(at));
    let start = check.call.range.start;
    let only_fails =
        matches!(check.call.name, "raise" | "throw" | "fail") || before.source().reads(start, &["assert", "False"]);
    if !only_fails || !is_in_handler(&start) {
        return false;
    }
    let called: HashSet<&str> = after.function.body.calls.iter().map(|call| call.name).collect();
    let mut tried = before.function.body.calls.iter().filter(|call| !is_in_handler(&call.range.start));
    let can_fail = |handler: &Range<usize>| after.checks.iter().any(|check| handler.contains(&check.call.range.start));
    tried.all(|call| called.contains(call.name)) && handlers(after).iter().all(can_fail)
}

/// Whether the check was of a value's shape, and the test unpacks that value in a way that fails on any other.
pub fn is_unpacked(before: &Unit, check: &Check, after: &Unit) -> bool {
    let Some((shape, subject)) = checked_shape(before.source(), check.call.range.clone()) else { return false };
    let wanted = spellings(before, subject);
    let unpackings = after.function.body.unpackings.iter().take(MAX_UNPACKINGS);
    unpackings
        .filter_map(|&at| unpacked_shape(after.source(), at))
        .any(|(other, value)| other == shape && spellings(after, value).iter().any(|print| wanted.contains(print)))
}

/// Each stretch of the test that an exception may end in.
fn handlers(unit: &Unit) -> Vec<Range<usize>> {
    let source = unit.source();
    let handler = |at: usize| match (source.at(at), source.before(at, 1)) {
        ("catch", ".") | ("suppress", _) => source.call(at),
        ("except" | "catch", _) => source.block_after(at),
        ("finally", _) => source.block_after(at).filter(|&open| source.has(source.inside(open), &["return"])),
        _ => None,
    };
    unit.function.block.clone().filter_map(handler).map(|open| source.inside(open)).collect()
}

fn checked_shape(source: &Source, check: Range<usize>) -> Option<(Shape, Range<usize>)> {
    let start = check.start;
    let arguments = || source.inside(source.call(start).unwrap_or(start));
    match (source.language, source.at(start)) {
        (Language::Python, "assert") => {
            let condition = source.split(start + 1..check.end, &[","]).into_iter().next()?;
            length(source, &source.split(condition, &["=="]))
        }
        (Language::Python, "assertEqual") => length(source, source.split(arguments(), &[","]).get(..2)?),
        (Language::Rust, "assert") => {
            let condition = source.split(arguments(), &[","]).into_iter().next()?;
            let method = condition.end.checked_sub(3)?;
            let shape = match source.at(method) {
                "is_ok" | "is_some" => Shape::Value,
                "is_err" => Shape::Error,
                _ => return None,
            };
            Some((shape, condition.start..method))
        }
        // The condition of `if let Err(error) = value { panic!() }`.
        (Language::Rust, "let") if matches!(source.at(start + 1), "Err" | "None") => {
            Some((Shape::Value, source.split(check, &["="]).pop()?))
        }
        // An arm of `match value { Err(error) => panic!() }`.
        (Language::Rust, "panic") => {
            let arm = start - usize::from(source.before(start, 1) == "{");
            let pattern = source.partner(arm.checked_sub(2)?);
            let is_absent = source.at(pattern) == "None" || source.before(pattern, 1) == "Err";
            let open = source.parent(arm).filter(|_| is_absent && source.before(arm, 1) == "=>")?;
            Some((Shape::Value, expression_start(source, open)..open))
        }
        _ => None,
    }
}

/// For the two sides of a comparison such as `len(found)` and `2`.
fn length(source: &Source, sides: &[Range<usize>]) -> Option<(Shape, Range<usize>)> {
    let is_length = |side: &&Range<usize>| source.at(side.start) == "len" && source.past(side.start + 1) == side.end;
    let count = sides.iter().filter(|side| side.len() == 1).find_map(|side| source.at(side.start).parse().ok())?;
    Some((Shape::Length(count), source.inside(sides.iter().find(is_length)?.start + 1)))
}

fn unpacked_shape(source: &Source, at: usize) -> Option<(Shape, Range<usize>)> {
    let before = expression_start(source, at)..at;
    match source.at(at) {
        "=" => {
            let is_bracketed = matches!(source.at(before.start), "(" | "[") && source.past(before.start) == at;
            let targets = if is_bracketed { source.inside(before.start) } else { before.clone() };
            let is_pattern = source.has(targets.clone(), &[","]) || source.at(before.start) == "[";
            let is_exact = is_pattern && !source.has(targets.clone(), &["*"]);
            is_exact.then(|| (Shape::Length(source.split(targets, &[","]).len()), at + 1..source.statement_end(at)))
        }
        "unwrap_err" | "expect_err" => Some((Shape::Error, before)),
        _ => Some((Shape::Value, before)),
    }
}

/// Where the expression that ends before this token starts.
fn expression_start(source: &Source, end: usize) -> usize {
    const MAX_STEPS: usize = 100;
    let is_start = |at: usize| match source.before(at, 1) {
        "" | ";" | "{" | "}" | "(" | "[" | "=" | "match" => true,
        "," => source.language == Language::Rust,
        _ => false,
    };
    let back = |&at: &usize| (!is_start(at)).then(|| source.partner(at - 1).min(at - 1));
    std::iter::successors(Some(end), back).take(MAX_STEPS).last().unwrap_or(end)
}

/// The fingerprints of an expression and, if it is a variable, of what was last assigned to it.
fn spellings(unit: &Unit, value: Range<usize>) -> Vec<u64> {
    let source = unit.source();
    let words = |range: Range<usize>| source.texts(range).filter(|text| !NEUTRAL.contains(text)).collect::<Vec<_>>();
    let own = words(value.clone());
    let is_assignment = |&at: &usize| own == [source.at(at)] && source.at(at + 1) == "=";
    let assigned = (unit.function.block.start..value.start).rfind(is_assignment);
    let assigned = assigned.map(|at| words(at + 2..source.statement_end(at + 1)));
    [own].into_iter().chain(assigned).map(hash::of_parts).collect()
}
