//! PHPUnit.

use super::function::{Function, Item, MAX_SEARCHED, Role};
use super::mark::{Effect, Mark};
use crate::source::{Source, is_word};

const MODIFIERS: [&str; 7] = ["public", "protected", "private", "static", "final", "abstract", "readonly"];

pub(super) fn item<'a>(source: &Source<'a>, at: usize) -> Option<Item<'a>> {
    if source.at(at) == "__halt_compiler" {
        let marks = vec![Mark::word(Effect::Hides, source, at)];
        return Some(Item::Group { name: "", marks, end: source.tokens.len(), holds_tests: false });
    }
    let name = source.at(at + 1);
    if !matches!(source.at(at), "function" | "class") || !is_word(name) || source.before(at, 1) == "." {
        return None;
    }
    let open = source.block_after(at)?;
    let start = head_start(source, at);
    let first_comment = source.comments.partition_point(|comment| comment.next < start);
    let docs = || {
        source.comments[first_comment..]
            .iter()
            .take_while(|comment| comment.next <= at)
            .filter(|comment| comment.text.starts_with("/**"))
    };
    let annotated = |tag: &str| docs().find(|doc| doc.text.split([' ', '\n', '\t', '*']).any(|word| word == tag));

    let mut marks = Vec::new();
    for word in start..at {
        match source.at(word) {
            "private" | "protected" | "abstract" => marks.push(Mark::word(Effect::Hides, source, word)),
            "DoesNotPerformAssertions" => marks.push(Mark::word(Effect::Skips, source, word)),
            "Depends" if !is_defined(source, crate::source::unquoted(source.at(word + 2))) => {
                marks.push(Mark::new(Effect::Skips, "`Depends` on a test that is not there", source.line(word)));
            }
            text if text.starts_with("Requires") => {
                marks.extend(Mark::word(Effect::Skips, source, word).when(source, word..source.past(word + 1)));
            }
            _ => {}
        }
    }
    marks.extend(
        annotated("@requires")
            .map(|doc| Mark { condition: Some(0), ..Mark::new(Effect::Skips, "`@requires`", doc.line) }),
    );
    if source.at(at) == "class" {
        if !source.has(at..open, &["extends"]) {
            marks.push(Mark::new(Effect::Hides, "a class that extends no TestCase", source.line(at)));
        }
        return Some(Item::Group { name, marks, end: source.past(open), holds_tests: false });
    }
    let role = match name {
        "setUp" | "setUpBeforeClass" => Role::Setup,
        _ if name.starts_with("test") || annotated("@test").is_some() || source.has(start..at, &["Test"]) => Role::Test,
        _ => Role::Helper,
    };
    Some(Item::Function(Function { marks, ..Function::new(source, name, role, start..open, source.inside(open)) }))
}

/// A class that extends another of the project's may inherit the method.
fn is_defined(source: &Source, method: &str) -> bool {
    let is_own_class = source.all().take(2000).any(|at| source.reads(at, &["extends", "TestCase"]));
    !is_own_class || source.tokens.len() > MAX_SEARCHED || source.has(source.all(), &[method])
}

fn head_start(source: &Source, mut at: usize) -> usize {
    loop {
        at = match source.before(at, 1) {
            word if MODIFIERS.contains(&word) => at - 1,
            "]" if source.before(source.partner(at - 1), 1) == "#" => source.partner(at - 1) - 1,
            _ => return at,
        };
    }
}
