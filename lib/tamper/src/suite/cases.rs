//! Where a test's cases are written: in a table on its head, or in a loop around it or inside it.

use std::ops::Range;

use super::function::Function;
use super::mark::{Effect, Mark};
use super::unreached::is_over_nothing;
use crate::source::{Language, Source, is_word};

const TABLES: [&str; 9] =
    ["parametrize", "expand", "each", "for", "case", "test_case", "values", "TestWith", "example"];
/// How many tokens back from its block the start of a loop's table is looked for.
const MAX_CHAIN: usize = 20;

/// The arguments of `parametrize`, `each` and their like.
pub fn tables(source: &Source, test: &Function) -> Vec<Range<usize>> {
    let tables = test.head.clone().filter(|&at| TABLES.contains(&source.at(at)));
    tables.map(|at| at + 1..source.past(at + 1)).collect()
}

/// The heads of the loops that define the test once for each case.
pub fn loops_around(source: &Source, test: &Function) -> Vec<Range<usize>> {
    if !matches!(source.language, Language::JavaScript | Language::Php) {
        return Vec::new();
    }
    let start = test.head.start;
    let head = |open: usize| match (source.at(open), source.before(open, 1)) {
        ("(", _) => iterated(source, open.checked_sub(1)?),
        (_, ")") => loop_head(source, source.partner(open - 1).checked_sub(1)?),
        _ => None,
    };
    // A loop needs no braces, so its head may also stand right before the test.
    source.ancestors(start).chain(Some(start)).filter_map(head).collect()
}

pub fn loops_inside(source: &Source, test: &Function) -> Vec<Range<usize>> {
    test.block.clone().filter_map(|at| loop_head(source, at).or_else(|| iterated(source, at))).collect()
}

/// The mark of a test that a loop defines no times.
pub(super) fn none_left(source: &Source, test: &Function) -> Option<Mark> {
    let is_empty =
        |head: &Range<usize>| is_over_nothing(source, head.clone()) || source.texts(head.clone()).eq(["[", "]"]);
    let head = loops_around(source, test).into_iter().find(is_empty)?;
    Some(Mark::new(Effect::Skips, "an empty list of cases", source.line(head.start)))
}

fn loop_head(source: &Source, at: usize) -> Option<Range<usize>> {
    matches!(source.at(at), "for" | "foreach").then(|| source.branch(at))?.map(|branch| branch.condition)
}

/// What stands before the `.forEach` or `.map` at this token.
fn iterated(source: &Source, at: usize) -> Option<Range<usize>> {
    if !matches!(source.at(at), "forEach" | "map") || source.before(at, 1) != "." {
        return None;
    }
    let mut start = source.partner(at.checked_sub(2)?);
    for _ in 0..MAX_CHAIN {
        start = match (source.before(start, 1), source.at(start)) {
            (".", _) => source.partner(start.checked_sub(2)?),
            (callee, "(") if is_word(callee) => start - 1,
            _ => break,
        };
    }
    Some(start..at - 1)
}
