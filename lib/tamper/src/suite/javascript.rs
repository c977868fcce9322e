//! Tests that are calls with a title: jest, vitest, mocha, jasmine, node:test, tape, tap, ava, and PHP's Pest.

use std::ops::Range;

use super::function::{Function, Item, Role, first_argument};
use super::mark::{Effect, Mark, RETURN};
use crate::source::{Language, Source, is_string, is_word, unquoted};

pub(super) fn item<'a>(source: &Source<'a>, at: usize, in_function: bool) -> Option<Item<'a>> {
    if let Some(item) = test_or_group(source, at) {
        return Some(item);
    }
    if in_function {
        return None;
    }
    let function = |name, role, block: Range<usize>| {
        Some(Item::Function(Function::new(source, name, role, at..block.start, block)))
    };
    match source.at(at) {
        name @ ("before" | "beforeEach" | "beforeAll" | "setup" | "suiteSetup") => {
            function(name, Role::Setup, callback(source, source.inside(source.call(at)?))?)
        }
        "function" if is_word(source.at(at + 1)) && source.before(at, 1) != "," => {
            function(source.at(at + 1), Role::Helper, source.inside(source.block_after(at)?))
        }
        "const" | "let" | "var" if source.at(at + 2) == "=" => {
            function(source.at(at + 1), Role::Helper, callback(source, at + 3..source.statement_end(at + 2))?)
        }
        "return" if source.starts_statement(at) && source.statement_end(at) == at + 1 => {
            let mark = Mark::new(Effect::Skips, RETURN, source.line(at));
            let end = source.parent(at).map_or(usize::MAX, |open| source.partner(open));
            Some(Item::Group { name: "", marks: vec![mark], end, holds_tests: false })
        }
        _ => None,
    }
}

pub(super) fn test_or_group<'a>(source: &Source<'a>, at: usize) -> Option<Item<'a>> {
    let (is_group, effect) = match source.at(at) {
        "it" | "test" | "specify" => (false, None),
        "xit" | "xtest" | "xspecify" => (false, Some(Effect::Skips)),
        "fit" => (false, Some(Effect::Focuses)),
        "describe" | "context" | "suite" => (true, None),
        "xdescribe" | "xcontext" => (true, Some(Effect::Skips)),
        "fdescribe" => (true, Some(Effect::Focuses)),
        _ => return None,
    };
    let mut marks: Vec<Mark> = effect.map(|effect| Mark::word(effect, source, at)).into_iter().collect();
    let open = modifiers(source, at + 1, &mut marks)?;
    let arguments = source.split(source.inside(open), &[","]);
    let (title, rest) = arguments.split_first()?;
    let block = rest.iter().rev().find_map(|argument| callback(source, argument.clone()));
    let has_title = is_string(source.at(title.start));
    // `pattern.test(text)` is no test, but `t.test('title', () => {})` is one.
    if source.before(at, 1) == "function" || (block.is_none() && (!has_title || source.before(at, 1) == ".")) {
        return None;
    }
    for options in rest.iter().filter(|argument| source.at(argument.start) == "{") {
        marks.extend(source.outermost(source.inside(options.start)).filter_map(|key| option(source, key)));
    }
    if source.language == Language::Php {
        modifiers(source, source.past(open), &mut marks);
    }
    let name = unquoted(source.texts(title.clone()).find(|text| is_string(text)).unwrap_or(source.at(title.start)));
    if is_group {
        return Some(Item::Group { name, marks, end: source.past(open), holds_tests: false });
    }
    if rest.is_empty() {
        marks.push(Mark::new(Effect::Skips, "the loss of its function", source.line(at)));
    }
    let block = block.unwrap_or(title.end..source.partner(open).max(title.end));
    let name = if name.is_empty() { source.at(at) } else { name };
    Some(Item::Function(Function {
        marks,
        line: source.line(at),
        ..Function::new(source, name, Role::Test, at..block.start, block)
    }))
}

/// Reads a chain such as `.skip.each(table)`, and returns the bracket that follows it.
fn modifiers(source: &Source, mut at: usize, marks: &mut Vec<Mark>) -> Option<usize> {
    for _ in 0..8 {
        if !matches!(source.at(at), "." | "[") {
            break;
        }
        let word = unquoted(source.at(at + 1));
        let mark = |effect| Mark::new(effect, format!("`.{word}`"), source.line(at));
        let mut next = if source.at(at) == "." { at + 2 } else { source.past(at) };
        match word {
            "skip" | "todo" | "failing" | "fails" | "fixme" | "fail" | "ignore" => marks.push(mark(Effect::Skips)),
            "only" => marks.push(mark(Effect::Focuses)),
            "skipIf" | "todoIf" => marks.extend(mark(Effect::Skips).unless(source, first_argument(source, next))),
            "runIf" | "if" => marks.extend(mark(Effect::Skips).when(source, first_argument(source, next))),
            "each" | "for" | "with" | "concurrent" | "sequential" | "serial" | "parallel" | "cb" => {}
            _ => return None,
        }
        if matches!(word, "skipIf" | "todoIf" | "runIf" | "if" | "each" | "for" | "with") {
            // Past the types of `each<Row>(table)`.
            next = (next..next + 40).find(|&at| source.at(at) == "(" || is_string(source.at(at)))?;
            next = source.past(next);
        }
        at = next;
    }
    (source.at(at) == "(").then_some(at)
}

/// A key of the options, as in `{ skip: true }`.
fn option(source: &Source, key: usize) -> Option<Mark> {
    let effect = match unquoted(source.at(key)) {
        "skip" | "todo" | "fails" | "expectFailure" => Effect::Skips,
        "only" => Effect::Focuses,
        _ => return None,
    };
    let value = if source.at(key + 1) == ":" { key + 2..source.statement_end(key + 1) } else { key..key + 1 };
    let mark = matches!(source.before(key, 1), "{" | ",").then(|| Mark::word(effect, source, key))?;
    if value.len() == 1 && is_string(source.at(value.start)) { Some(mark) } else { mark.unless(source, value) }
}

/// The body of the function that the range is.
fn callback(source: &Source, range: Range<usize>) -> Option<Range<usize>> {
    let at = source.outermost(range.clone()).take(12).find(|&at| matches!(source.at(at), "function" | "=>"))?;
    match (source.at(at), source.at(at + 1)) {
        ("=>", "{") => Some(source.inside(at + 1)),
        ("=>", _) => Some(at + 1..range.end),
        _ => source.block_after(at).map(|open| source.inside(open)),
    }
}
