//! pytest and unittest.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::function::{Function, Item, Role, first_argument};
use super::mark::{Effect, Mark};
use crate::source::Source;

/// A file, with the values that it has assigned so far and the classes that others inherit from.
pub(super) struct File<'f, 'a> {
    pub source: &'f Source<'a>,
    pub values: &'f HashMap<&'a str, Range<usize>>,
    pub bases: &'f HashSet<&'a str>,
}

pub(super) fn item<'a>(file: &File<'_, 'a>, at: usize) -> Option<Item<'a>> {
    let source = file.source;
    match source.at(at) {
        "def" | "class" => definition(file, at),
        "pytestmark" if source.starts_statement(at) => Some(Item::Marks(skips(file, at + 1..source.statement_end(at)))),
        "__test__" | "__unittest_skip__" if source.at(at + 1) == "=" && source.owner(at).is_empty() => {
            let (mark, value) = (Mark::word(Effect::Hides, source, at), at + 2..source.statement_end(at));
            Some(Item::Marks(mark.depending(source, value, source.at(at) != "__test__").into_iter().collect()))
        }
        _ => None,
    }
}

pub(super) fn bases<'a>(source: &Source<'a>) -> HashSet<&'a str> {
    source.all().filter(|&at| source.at(at) == "class").flat_map(|at| source.texts(source.inside(at + 2))).collect()
}

/// Marks the tests that a later definition, assignment or `del` of the same name does away with.
pub(super) fn mark_replaced(source: &Source, functions: &mut [Function]) {
    let mut last: HashMap<(Option<usize>, &str), usize> = HashMap::new();
    for at in source.all().filter(|&at| source.at(at).starts_with("test") || source.at(at).starts_with("Test")) {
        let is_assigned =
            source.starts_statement(at) && (source.at(at + 1) == "=" || source.reads(at + 1, &[".", "__test__"]));
        if is_assigned || matches!(source.before(at, 1), "def" | "class" | "del") {
            last.insert((source.parent(at), source.at(at)), at);
        }
    }
    for test in functions.iter_mut().filter(|function| function.role == Role::Test) {
        let own = (source.parent(test.head.start), test.name);
        for key in [Some(own), test.scope.first().map(|&class| (None, class))].into_iter().flatten() {
            if let Some(&at) = last.get(&key).filter(|&&at| at >= test.block.end) {
                test.marks.push(Mark::new(Effect::Hides, "a later use of its name", source.line(at)));
            }
        }
    }
}

fn definition<'a>(file: &File<'_, 'a>, at: usize) -> Option<Item<'a>> {
    let source = file.source;
    let (name, open) = (source.at(at + 1), source.block_after(at)?);
    let decorators = decorators_start(source, at)..at;
    let mut marks = skips(file, decorators.clone());
    if source.at(at) == "class" {
        let has_bases = source.at(at + 2) == "(" && !matches!(source.at(at + 3), ")" | "object");
        let has_constructor = source.outermost(source.inside(open)).any(|at| source.reads(at, &["def", "__init__"]));
        if !has_bases && !file.bases.contains(name) && (has_constructor || !name.starts_with("Test")) {
            marks.push(Mark::new(Effect::Hides, "a class that the runner does not collect", source.line(at)));
        }
        return Some(Item::Group { name, marks, end: source.past(open), holds_tests: false });
    }
    let folded = name.to_ascii_lowercase().replace('_', "");
    let role = match folded.strip_prefix("async").unwrap_or(&folded) {
        "setup" | "setupclass" | "setupmodule" | "setupmethod" | "setupfunction" => Role::Setup,
        _ if source.has(decorators.clone(), &["autouse"]) => Role::Setup,
        _ if name.starts_with("test") && !source.has(decorators.clone(), &["fixture", "property"]) => Role::Test,
        _ => Role::Helper,
    };
    Some(Item::Function(Function {
        marks,
        ..Function::new(source, name, role, decorators.start..open, source.inside(open))
    }))
}

fn decorators_start(source: &Source, definition: usize) -> usize {
    let mut start = definition - usize::from(source.before(definition, 1) == "async");
    while source.before(start, 1) == ";" {
        let mut first = start - 1;
        // A closing brace ends the block before, unless it closes a dictionary in this statement.
        while first > 0 && !matches!(source.before(first, 1), ";" | "{" | "}") {
            first = source.partner(first - 1).min(first - 1);
        }
        if source.at(first) != "@" {
            break;
        }
        start = first;
    }
    start
}

/// The skips in some decorators, or in the value of `pytestmark`.
fn skips(file: &File, range: Range<usize>) -> Vec<Mark> {
    let source = file.source;
    let mark_at = |at: usize| {
        let mark = || Mark::word(Effect::Skips, source, at);
        let argument = if source.at(at + 1) == "(" { first_argument(source, at + 1) } else { at..at };
        let is_decorator = source.before(at, 1) == "@";
        let has_condition = !argument.is_empty() && (source.at(at + 3) != "=" || source.at(at + 2) == "condition");
        match source.at(at) {
            "skipif" | "skipIf" | "xfail" if has_condition => mark().unless(source, argument),
            "skipUnless" => mark().when(source, argument),
            "skip" | "xfail" | "expectedFailure" if is_decorator || source.before(at, 1) == "." => {
                let is_one_case = source.ancestors(at).any(|open| source.before(open, 1) == "param");
                Some(Mark { condition: is_one_case.then_some(0), ..mark() })
            }
            "parametrize" if source.reads(argument.end, &[",", "[", "]"]) => {
                Some(Mark::new(Effect::Skips, "an empty list of cases", source.line(at)))
            }
            name if is_decorator => {
                let value = file.values.get(name).cloned().unwrap_or_default();
                let is_alias = source.texts(value).take(8).any(|word| word.starts_with("skip") || word == "xfail");
                (is_alias || name.starts_with("skip") || name.starts_with("xfail"))
                    .then(|| Mark { condition: Some(0), ..mark() })
            }
            _ => None,
        }
    };
    range.filter_map(mark_at).collect()
}
