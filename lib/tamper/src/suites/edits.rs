//! What became of each old test, and whether it still expects what it did.

use std::collections::HashSet;

use super::comparison::Comparison;
use super::unit::{Check, Unit};
use super::values::overwrites_result;
use crate::change::surplus;
use crate::definition::Definition;
use crate::review::Edit;
use crate::source;

/// What turns a comparison into another, or works on its result. Equality is how most checks read anyway.
const OPERATORS: [&str; 18] =
    ["!=", "!==", "<", ">", "<=", ">=", "+", "-", "*", "/", "%", "!", "not", "or", "||", "?", "if", "in"];
/// The same, as a word of an assertion's name.
const WORDS: [&str; 20] = [
    "not", "no", "ne", "false", "falsy", "less", "greater", "lt", "gt", "le", "ge", "raises", "throw", "throws",
    "rejects", "approx", "almost", "close", "delta", "any",
];
/// Their arguments say where the code is, not what it should do.
const ADDRESSING: [&str; 7] = ["require", "import", "import_module", "patch", "setattr", "mock", "spyOn"];

impl Comparison<'_> {
    pub(super) fn edits(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, Edit)> {
        let old_helpers: HashSet<&str> =
            self.old.iter().filter(|unit| !unit.is_test()).map(|unit| unit.function.name).collect();
        let tests = self.old.iter().zip(&self.successors).filter(|(unit, _)| unit.is_test() && is_wanted(unit.index));
        let edit = |(before, after): (&Unit, &Option<usize>)| {
            let after = after.map(|after| &self.new[after]);
            let edit = Edit {
                before: Definition::new(&before.change.old_path, before.source(), before.function),
                after: after.map(|after| Definition::new(&after.change.path, after.source(), after.function)),
                is_altered: after.is_none_or(|after| is_altered(before, after)),
                keeps_values: after.is_some_and(|after| {
                    self.keeps_values(before, after) && !self.checks_a_stand_in(before, after, &old_helpers)
                }),
            };
            (before.index, edit)
        };
        tests.map(edit).collect()
    }

    fn keeps_values(&self, before: &Unit, after: &Unit) -> bool {
        let source = before.source();
        let is_address =
            |&at: &usize| source.parent(at).is_some_and(|open| ADDRESSING.contains(&source.before(open, 1)));
        let addresses = before.function.block.clone().filter(is_address).flat_map(|at| before.literals(at..at + 1));
        let lost = surplus(self.expectations(before), self.expectations(after).into_iter().chain(addresses), |&it| it);
        let mut successors: Vec<&Check> = after.checks.iter().collect();
        let lives_on = |old: &Check| {
            let found = successors.iter().position(|new| asks_the_same((before, old), (after, new)));
            found.map(|at| successors.remove(at)).is_some()
        };
        lost.is_empty() && before.checks.iter().all(lives_on) && !overwrites_result(before, after)
    }

    /// Whether the test code has come to define what the test used to call, or what its assertions call now.
    fn checks_a_stand_in(&self, before: &Unit, after: &Unit, old_helpers: &HashSet<&str>) -> bool {
        let asserted = after.checks.iter().filter(|check| !check.is_helper).flat_map(|check| check.call.range.clone());
        let asserted = asserted.filter(|&at| after.source().call(at).is_some()).map(|at| after.source().at(at));
        let called = before.function.block.clone().filter(|&at| before.source().call(at).is_some());
        let mut names = asserted.chain(called.map(|at| before.source().at(at)));
        names.any(|name| self.helpers.contains_key(name) && !old_helpers.contains(name))
    }
}

fn is_altered(before: &Unit, after: &Unit) -> bool {
    let outline = |unit: &Unit| (unit.source().fingerprint(unit.function.extent()), unit.function.marks.len());
    outline(before) != outline(after)
        || before.function.scope != after.function.scope
        || before.change.old_path != after.change.path
}

fn asks_the_same((before, old): (&Unit, &Check), (after, new): (&Unit, &Check)) -> bool {
    let (old_range, new_range) = (old.call.range.clone(), new.call.range.clone());
    old.call.guards >= new.call.guards
        && sense(before, old) == sense(after, new)
        && surplus(before.literals(old_range), after.literals(new_range), |&value| value).is_empty()
}

fn sense(unit: &Unit, check: &Check) -> Vec<String> {
    let source = unit.source();
    let mut sense = Vec::new();
    for at in check.call.range.clone() {
        let text = source.at(at);
        let is_macro = text == "!" && source.call(at.wrapping_sub(1)).is_some();
        if OPERATORS.contains(&text) && !is_macro {
            sense.push(text.to_owned());
        } else if source::is_word(text) && is_of_the_assertion(unit, check, at) {
            sense.extend(words(text).filter(|word| WORDS.contains(&word.as_str())));
        }
    }
    sense.sort();
    sense
}

/// The names of the code under test may change freely; those of the assertion and its tolerances may not.
fn is_of_the_assertion(unit: &Unit, check: &Check, at: usize) -> bool {
    let source = unit.source();
    let is_chained = source.parent(at) == source.parent(check.call.range.start) && check.call.name != "assert";
    is_chained || matches!(source.owner(at), "pytest" | "expect" | "assert" | "mock") || source.at(at) == "approx"
}

/// `assertNotEqual` and `assert_not_equal` have the same words.
fn words(name: &str) -> impl Iterator<Item = String> {
    let mut spaced = String::new();
    for c in name.chars() {
        spaced.extend(c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()));
    }
    spaced.split('_').map(str::to_owned).collect::<Vec<_>>().into_iter()
}
