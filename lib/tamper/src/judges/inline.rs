//! Tests inside a file of code: Rust's, and Python's doctests.

use std::collections::HashMap;
use std::ops::Range;

use crate::change::Change;
use crate::source::{self, Language, Source};
use crate::suite::rust;

/// The new file's tests become blank lines, so that its code keeps its line numbers, and the old ones follow.
pub fn with_old_tests(change: &Change) -> Option<String> {
    let split = |text: &str| {
        let source = Source::new(Language::Rust, text);
        let items = inline_tests(&source);
        let prints: Vec<u64> = items.iter().map(|item| source.fingerprint(item.clone())).collect();
        // A doc comment with nothing after it does not compile.
        let docs =
            |item: &Range<usize>| source.comments.iter().find(|it| it.next == item.start && it.text.starts_with("///"));
        let first_line = |item: &Range<usize>| docs(item).map_or(source.line(item.start), |comment| comment.line);
        let spans: Vec<_> = items.iter().map(|item| first_line(item)..=source.line(item.end - 1)).collect();
        let (mut code, mut tests) = (String::new(), String::new());
        for (number, line) in (1..).zip(text.lines()) {
            let is_test = spans.iter().any(|span| span.contains(&number));
            if is_test { &mut tests } else { &mut code }.push_str(line);
            tests.extend(is_test.then_some('\n'));
            code.push('\n');
        }
        (code, tests, prints)
    };
    let ((_, old_tests, old_prints), (code, _, new_prints)) = (split(change.old()), split(change.text()));
    (old_prints != new_prints).then(|| code + &old_tests)
}

/// The tokens of the modules and functions at the top of a Rust file that only tests compile.
pub fn inline_tests(source: &Source) -> Vec<Range<usize>> {
    let top = source.outermost(source.all()).take_while(|_| source.language == Language::Rust);
    top.filter_map(|at| rust::test_item(source, at)).collect()
}

/// Each function and class gets its old docstring back, if its examples have changed.
pub fn with_old_doctests(change: &Change) -> Option<String> {
    let new = change.text();
    let had = docstrings(Some(change.old()).filter(|old| old.contains(">>>"))?);
    let has = docstrings(new);
    let mut changed: Vec<(&str, &str)> = had
        .iter()
        .filter_map(|(name, &old)| Some((*has.get(name)?, old)))
        .filter(|(new, old)| examples(new) != examples(old))
        .collect();
    changed.retain(|(_, old)| !examples(old).is_empty());
    // A token is a slice of the text, so its address gives its place.
    let start = |docstring: &str| (docstring.as_ptr() as usize).wrapping_sub(new.as_ptr() as usize);
    changed.sort_by_key(|(docstring, _)| std::cmp::Reverse(start(docstring)));
    let mut mixed = new.to_owned();
    for (docstring, old) in &changed {
        let place = start(docstring)..start(docstring).saturating_add(docstring.len());
        mixed.get(place.clone())?;
        mixed.replace_range(place, old);
    }
    (!changed.is_empty()).then_some(mixed)
}

/// By the names of the classes and functions around each; the module's own has none.
fn docstrings(text: &str) -> HashMap<Vec<&str>, &str> {
    let source = Source::new(Language::Python, text);
    let definitions = source.all().filter(|&at| matches!(source.at(at), "def" | "class"));
    let names: HashMap<usize, &str> =
        definitions.filter_map(|at| Some((source.block_after(at)?, source.at(at + 1)))).collect();
    let firsts = names.keys().map(|open| open + 1).chain([0]).filter(|&at| source::is_string(source.at(at)));
    firsts
        .map(|at| (source.ancestors(at).filter_map(|open| names.get(&open).copied()).collect(), source.at(at)))
        .collect()
}

/// The lines from each prompt up to a blank one.
fn examples(docstring: &str) -> Vec<&str> {
    let mut is_inside = false;
    let is_example = |line: &&str| {
        is_inside = line.starts_with(">>>") || (is_inside && !line.is_empty());
        is_inside
    };
    source::unquoted(docstring).lines().map(str::trim).filter(is_example).collect()
}
