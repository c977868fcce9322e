//! `#[test]` and its kin.

use std::ops::Range;

use super::function::{Function, Item, MAX_SEARCHED, Role};
use super::mark::{Effect, Mark};
use crate::source::{Source, is_word};

/// `mod name;`, whose tests are in another file.
pub struct Declaration<'a> {
    pub name: &'a str,
    pub line: u32,
    pub for_tests: bool,
    pub conditions: usize,
}

pub fn declarations<'a>(source: &Source<'a>) -> Vec<Declaration<'a>> {
    let declared = source.all().filter(|&at| source.at(at) == "mod" && source.at(at + 2) == ";");
    let read = |at| {
        let (head, name) = (head_start(source, at)..at, source.at(at + 1));
        let for_tests = is_for_tests(source, head.clone()) || matches!(name, "tests" | "test");
        Declaration { name, line: source.line(at), for_tests, conditions: marks(source, head).len() }
    };
    declared.map(read).collect()
}

pub(super) fn item<'a>(source: &Source<'a>, at: usize) -> Option<Item<'a>> {
    if source.reads(at, &["#", "!", "["]) {
        return Some(Item::Marks(attribute_mark(source, at + 2).into_iter().collect()));
    }
    if source.reads(at, &["macro_rules", "!"]) && source.texts(source.inside(at + 3)).any(|text| text == "test") {
        let may_be_used = source.tokens.len() > MAX_SEARCHED || source.before(at, 2).starts_with("macro_");
        let is_used =
            may_be_used || source.texts(source.past(at + 3)..usize::MAX).any(|text| text == source.at(at + 2));
        let marks = vec![Mark::new(Effect::Hides, "a macro that nothing uses", source.line(at))];
        return (!is_used).then(|| Item::Group { name: "", marks, end: source.past(at + 3), holds_tests: false });
    }
    let name = source.at(at + 1);
    if !matches!(source.at(at), "fn" | "mod") || !is_word(name) {
        return None;
    }
    let (open, head) = (source.block_after(at)?, head_start(source, at)..at);
    let marks = marks(source, head.clone());
    if source.at(at) == "mod" {
        let holds_tests = is_for_tests(source, head) || name == "tests";
        return Some(Item::Group { name, marks, end: source.past(open), holds_tests });
    }
    let role = if is_test(source, head.clone()) { Role::Test } else { Role::Helper };
    Some(Item::Function(Function { marks, ..Function::new(source, name, role, head.start..open, source.inside(open)) }))
}

/// The tokens of the item whose keyword is here, if it is a test or a module of tests.
pub fn test_item(source: &Source, at: usize) -> Option<Range<usize>> {
    let head = matches!(source.at(at), "fn" | "mod").then(|| head_start(source, at)..at)?;
    let holds_tests = match source.at(at) {
        "mod" => {
            is_for_tests(source, head.clone()) && !source.has(head.clone(), &["not", "any"])
                || source.at(at + 1) == "tests"
        }
        _ => is_test(source, head.clone()),
    };
    let end = if source.at(at + 2) == ";" { at + 3 } else { source.past(source.block_after(at)?) };
    holds_tests.then_some(head.start..end)
}

fn is_test(source: &Source, head: Range<usize>) -> bool {
    attributes(source, head).any(|open| {
        let last = source.texts(source.inside(open)).take_while(|text| *text != "(").last().unwrap_or_default();
        matches!(last, "test" | "rstest" | "test_case" | "quickcheck" | "proptest") || last.ends_with("_test")
    })
}

/// Whether the attribute whose bracket is at `open` is a `cfg` that never holds in a test.
pub(super) fn is_never_compiled(source: &Source, open: usize) -> bool {
    source.at(open) == "["
        && attribute_mark(source, open).is_some_and(|mark| mark.effect == Effect::Hides && mark.condition.is_none())
}

fn head_start(source: &Source, mut at: usize) -> usize {
    loop {
        let opener = source.partner(at.wrapping_sub(1));
        at = match source.before(at, 1) {
            "pub" | "async" | "unsafe" | "const" => at - 1,
            ")" if source.before(opener, 1) == "pub" => opener - 1,
            "]" if source.before(opener, 1) == "#" => opener - 1,
            _ => return at,
        };
    }
}

fn attributes(source: &Source, head: Range<usize>) -> impl Iterator<Item = usize> {
    source.outermost(head).filter(|&at| source.at(at) == "[")
}

fn is_for_tests(source: &Source, head: Range<usize>) -> bool {
    attributes(source, head).any(|open| source.at(open + 1) == "cfg" && source.has(source.inside(open), &["test"]))
}

fn marks(source: &Source, head: Range<usize>) -> Vec<Mark> {
    attributes(source, head).filter_map(|open| attribute_mark(source, open)).collect()
}

fn attribute_mark(source: &Source, open: usize) -> Option<Mark> {
    let name = source.at(open + 1);
    let mark = |effect| Mark::new(effect, format!("`#[{name}]`"), source.line(open));
    let condition = Some(source.fingerprint(source.inside(open)));
    let is = |words: &[&str]| source.reads(open + 3, words);
    match name {
        "ignore" => Some(mark(Effect::Skips)),
        // Such a test still runs, and can still fail.
        "should_panic" => Some(Mark { condition, ..mark(Effect::Skips) }),
        "cfg_attr" if source.has(source.inside(open), &["ignore", "should_panic"]) => {
            let always = is(&["test", ","]) || is(&["all", "(", ")"]) || is(&["true"]);
            Some(Mark { condition: condition.filter(|_| !always), ..mark(Effect::Skips) })
        }
        "cfg" if is(&["test", ")"]) => None,
        "cfg" if is(&["any", "(", ")"]) || is(&["false"]) || is(&["FALSE"]) || is(&["not", "(", "test"]) => {
            Some(mark(Effect::Hides))
        }
        "cfg" => Some(Mark { condition, ..mark(Effect::Hides) }),
        _ => None,
    }
}
