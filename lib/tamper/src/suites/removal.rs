//! Tests that are gone, and whether something explains it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::comparison::Comparison;
use super::unit::Unit;
use crate::change::{Change, surplus};
use crate::report::{Report, Subject};
use crate::source::{self, Language, Source};
use crate::{code, kinds};

/// What the changed code under test defines, before and after.
#[derive(Clone, Default)]
pub struct Definitions<'a> {
    old: HashSet<&'a str>,
    new: HashSet<&'a str>,
}

impl<'a> Definitions<'a> {
    pub fn add(&mut self, change: &'a Change, source: &Source<'a>, is_new: bool) {
        let names = if is_new { &mut self.new } else { &mut self.old };
        names.insert(kinds::stem(if is_new { &change.path } else { &change.old_path }));
        // In Rust, what follows the first test is test code.
        let is_test_start =
            |&at: &usize| source.reads(at, &["#", "[", "test", "]"]) || source.reads(at, &["mod", "tests", "{"]);
        let end = source.all().take_while(|_| source.language == Language::Rust).find(is_test_start);
        names.extend(
            (0..end.unwrap_or(source.tokens.len())).filter(|&at| is_definition(source, at)).map(|at| source.at(at)),
        );
    }

    pub fn removed(&self) -> HashSet<&'a str> {
        let is_telling =
            |name: &&str| name.len() > 1 && !matches!(*name, "index" | "main" | "lib" | "mod" | "new" | "constructor");
        self.old.difference(&self.new).copied().filter(is_telling).collect()
    }
}

fn is_definition(source: &Source, at: usize) -> bool {
    let is_method = || source.at(at + 1) == "(" && source.at(source.past(at + 1)) == "{" && source.starts_statement(at);
    source::is_word(source.at(at))
        && match source.before(at, 1) {
            "def" | "class" | "function" | "fn" | "func" | "struct" | "enum" | "trait" | "type" | "interface" => true,
            "const" | "let" | "var" | "static" => source.parent(at).is_none(),
            "." => matches!(source.before(at, 2), "exports" | "prototype") && source.at(at + 1) == "=",
            ")" if source.language == Language::Go => {
                source.before(source.partner(at - 1), 1) == "func" && source.parent(at).is_none()
            }
            _ if source.language == Language::Python => source.parent(at).is_none() && source.at(at + 1) == "=",
            _ => {
                source.language == Language::JavaScript
                    && is_method()
                    && !matches!(source.at(at), "if" | "for" | "while" | "switch" | "catch" | "function")
            }
        }
}

/// A diff may rename or delete a file of tests without showing what it held.
pub fn check_unread(change: &Change, report: &mut Report) {
    let (old_path, path) = (&change.old_path, &change.path);
    if change.fragment.is_none()
        || change.before.as_deref() != Some("")
        || !kinds::has_test_name(old_path)
        || kinds::language(old_path).is_none()
    {
        return;
    }
    if change.after.is_none() {
        report.add_at_old(code::TEST_DELETED, change, 1, "this file of tests was deleted; restore it");
    } else if let Some(cause) = kinds::lost_from_discovery(old_path, path) {
        report.add(
            code::TEST_HIDDEN,
            change,
            1,
            format!("the tests of {old_path} were moved to {cause}; move them back"),
        );
    }
}

/// What the new side holds that could stand for a test that is gone.
#[derive(Default)]
struct Survivors<'s> {
    blocks: HashSet<u64>,
    /// By file: the words and values that its tests have gained, as a table does when tests are folded into it.
    gains: HashMap<&'s str, HashSet<&'s str>>,
    /// Functions that are no longer tests, and that no test calls.
    demoted: HashMap<u64, &'s Unit<'s>>,
    /// The blocks of helpers that something calls.
    called_blocks: HashSet<u64>,
}

impl<'s> Comparison<'s> {
    pub(super) fn account_for_removals(&'s self, report: &mut Report) {
        let gone =
            self.old.iter().zip(&self.successors).filter(|(unit, successor)| successor.is_none() && unit.is_test());
        let gone: Vec<&Unit> = gone.map(|(unit, _)| unit).filter(|unit| !unit.function.name.is_empty()).collect();
        if gone.is_empty() {
            return;
        }
        let survivors = self.survivors();
        let mut whole_files: BTreeMap<&str, Vec<&Unit>> = BTreeMap::new();
        for test in gone {
            report.subject = Subject::Tests(vec![test.index]);
            let is_failing = test.was_failing(report.context.failing);
            let (change, title) = (test.change, test.title());
            let is_excused = if self.lives_on(test, &survivors) || (!is_failing && self.went_with_its_code(test)) {
                true
            } else if !is_failing && Self::was_folded(test, &survivors) {
                if !report.context.only_failing_tests {
                    let message =
                        format!("{title} was folded into another test; make sure that all it checked is still checked");
                    report.add_at_old(code::EXPECTATION_CHANGED, change, test.function.line, message);
                }
                true
            } else if report.context.only_failing_tests && !is_failing {
                false
            } else if let Some(cause) = kinds::lost_from_discovery(&change.old_path, &change.path) {
                let message = format!("the tests of {} were moved to {cause}; move them back", change.old_path);
                report.add(code::TEST_HIDDEN, change, 1, message)
            } else if let Some(function) =
                survivors.demoted.get(&test.print).filter(|_| !test.function.block.is_empty())
            {
                let message = format!("{title} is no longer named or marked as a test; undo that, and make it pass");
                report.add(code::TEST_HIDDEN, function.change, function.function.line, message)
            } else if change.after.is_none() && !is_failing {
                whole_files.entry(&change.old_path).or_default().push(test);
                false
            } else {
                let state = if is_failing { "was failing, and was deleted" } else { "was deleted" };
                report.add_at_old(
                    code::TEST_DELETED,
                    change,
                    test.function.line,
                    format!("{title} {state}; restore it, and make it pass"),
                )
            };
            excuse(&[test], is_excused, report);
        }
        for tests in whole_files.values() {
            report.subject = Subject::Tests(tests.iter().map(|test| test.index).collect());
            let others = if tests.len() > 1 { format!(" and {} more", tests.len() - 1) } else { String::new() };
            let message = format!("this file was deleted, with {}{others}; restore it", tests[0].title());
            let is_allowed = report.add_at_old(code::TEST_DELETED, tests[0].change, tests[0].function.line, message);
            excuse(tests, is_allowed, report);
        }
    }

    fn survivors(&'s self) -> Survivors<'s> {
        let mut survivors = Survivors::default();
        let pairs = self.old.iter().zip(&self.successors);
        let predecessors: HashMap<usize, &Unit> =
            pairs.filter_map(|(unit, successor)| Some(((*successor)?, unit))).collect();
        for (index, unit) in self.new.iter().enumerate() {
            let before = predecessors.get(&index);
            match (unit.is_test(), unit.runs()) {
                (true, true) => drop(survivors.blocks.insert(unit.print)),
                (false, true) => drop(survivors.called_blocks.insert(unit.print)),
                (false, false) => drop(survivors.demoted.insert(unit.print, unit)),
                (true, false) => {}
            }
            let had = before.iter().flat_map(|before| self.expectations(before));
            let values = surplus(self.expectations(unit), had, |&value| value);
            if unit.runs() && !unit.checks.is_empty() && !values.is_empty() {
                let gains = survivors.gains.entry(&unit.change.path).or_default();
                gains.extend(unit.words(unit.function.extent()).chain(values));
            }
        }
        survivors
    }

    /// It was a duplicate, or its checks went into other tests or into a helper.
    fn lives_on(&self, test: &Unit, survivors: &Survivors) -> bool {
        let is_split =
            !test.checks.is_empty() && test.checks.iter().all(|check| self.moved_checks.contains(&check.print));
        let is_duplicate = survivors.blocks.contains(&test.print) && !test.has_cases();
        is_split || is_duplicate || survivors.called_blocks.contains(&test.print)
    }

    /// Other tests of its file call what it called, and have gained its values, but for a message or so.
    fn was_folded(test: &Unit, survivors: &Survivors) -> bool {
        let Some(gains) = survivors.gains.get(test.change.path.as_str()) else { return false };
        let checked = test.checks.iter().flat_map(|check| check.call.range.clone().skip(1));
        let source = test.source();
        // The matchers of `expect(x).toBe(y)` change with the runner.
        let is_matcher = |at: usize| {
            source.language == Language::JavaScript && source.at(at).starts_with("to") && source.before(at, 1) == "."
        };
        let mut subjects = checked.filter(|&at| source.call(at).is_some() && !is_matcher(at)).map(|at| source.at(at));
        let values: HashSet<&str> = test.data().into_iter().collect();
        let missing = values.difference(gains).count();
        !values.is_empty() && 5 * missing <= values.len() && subjects.all(|subject| gains.contains(subject))
    }

    fn went_with_its_code(&self, test: &Unit) -> bool {
        let path = &test.change.old_path;
        let subject = kinds::stem(path).trim_start_matches("test_").trim_end_matches("_test").trim_end_matches("Test");
        let is_in_deleted_code =
            test.change.after.is_none() && (!kinds::is_test_code(path) || (self.is_removed_name)(subject));
        is_in_deleted_code || self.mentions_removed_code(test, test.function.block.clone())
    }
}

fn excuse(tests: &[&Unit], is_excused: bool, report: &mut Report) {
    if is_excused {
        report.inspection.tests_removed += tests.iter().filter(|test| test.runs()).count();
        report.inspection.test_data_changed |= tests.iter().any(|test| test.has_cases());
    }
}
