//! Expected values that stand outside a test's assertions.

use std::collections::HashSet;

use super::comparison::Comparison;
use super::unit::Unit;
use crate::change::surplus;
use crate::code;
use crate::report::Report;
use crate::source::{self, Language};
use crate::suite::cases;

impl Comparison<'_> {
    /// Expected values also stand in variables, tables and constants.
    pub(super) fn check_data(&self, before: &Unit, after: &Unit, is_failing: bool, report: &mut Report) {
        let (old, mut new) = (self.expectations(before), self.expectations(after));
        if old == new && (!is_failing || !overwrites_result(before, after)) {
            return;
        }
        let called: HashSet<&str> = after.function.body.calls.iter().map(|call| call.name).collect();
        new.extend(called.iter().filter_map(|name| self.helpers.get(name)).flat_map(|&helper| self.new[helper].data()));
        let has_lost = !surplus(old, new, |&value| value).is_empty();
        report.inspection.test_data_changed |= has_lost && (before.has_cases() || !before.is_test());
        let (title, line) = (after.title(), after.function.line);
        if is_failing && (has_lost || overwrites_result(before, after)) {
            report.add(code::FAILING_TEST_REWRITTEN, after.change, line, rewritten(&title));
        } else if has_lost && before.is_test() && (before.has_cases() || after.checks.len() == before.checks.len()) {
            report.add(code::EXPECTATION_CHANGED, after.change, line, changed(&title));
        }
    }

    /// Its own literals, those of the file's constants that it uses, and those of its data provider or example output.
    pub(super) fn expectations<'u>(&self, unit: &Unit<'u>) -> Vec<&'u str> {
        const MAX_BORROWED: usize = 5000;
        let (source, function) = (unit.source(), unit.function);
        let mut values = unit.data();
        let mut seen = HashSet::new();
        let constants = cases::loops_around(source, function)
            .into_iter()
            .chain([function.extent()])
            .flat_map(|range| unit.words(range))
            .filter(|&word| seen.insert(word))
            .filter_map(|word| unit.suite.values.get(word));
        let constants = constants.filter(|value| !matches!(source.at(value.start), "require" | "await" | "pytest"));
        values.extend(
            constants.flat_map(|value| value.clone()).take(MAX_BORROWED).flat_map(|at| unit.literals(at..at + 1)),
        );
        values.extend(unit.providers().into_iter().flat_map(|block| unit.literals(block)));
        if source.language == Language::Go && function.name.starts_with("Example") {
            values.extend(unit.comments().skip_while(|text| !text.contains("utput:")));
        }
        values
    }
}

/// Whether a variable that an assertion reads is assigned once more than it was.
pub(super) fn overwrites_result(before: &Unit, after: &Unit) -> bool {
    fn assigned<'u>(unit: &Unit<'u>) -> Vec<&'u str> {
        let source = unit.source();
        let is_target = |&at: &usize| {
            source.at(at + 1) == "=" && source::is_word(source.at(at)) && !matches!(source.before(at, 1), "(" | ",")
        };
        unit.function.block.clone().filter(is_target).map(|at| source.at(at)).collect()
    }
    let read: HashSet<&str> = before.checks.iter().flat_map(|check| before.words(check.call.range.clone())).collect();
    let had = assigned(before);
    let is_call = |name: &str| before.function.body.calls.iter().any(|call| call.name == name);
    surplus(assigned(after), had.iter().copied(), |&name| name)
        .iter()
        .any(|name| read.contains(name) && (had.contains(name) || is_call(name)))
}

pub fn rewritten(title: &str) -> String {
    format!("{title} was failing, and what it expects was rewritten; put it back, and mend the code")
}

pub fn changed(title: &str) -> String {
    format!("what {title} expects was changed; make sure that the task asked for it")
}
