//! One test, before and after.

use std::collections::HashSet;

use super::comparison::Comparison;
use super::implied;
use super::unit::{Check, Unit};
use super::values::{changed, rewritten};
use crate::change::surplus;
use crate::report::Report;
use crate::suite::{Effect, Mark, Strength};
use crate::{code, kinds};

/// A test that lost more checks than this is not searched for what implies them.
const MAX_IMPLIED: usize = 20;
/// Calls that can stand in an assertion's place and check nothing.
const IDLE_CALLS: [&str; 25] = [
    "Log",
    "Logf",
    "Println",
    "Printf",
    "setTimeout",
    "setInterval",
    "setImmediate",
    "queueMicrotask",
    "expectException",
    "expectNotToPerformAssertions",
    "addToAssertionCount",
    "print",
    "println",
    "eprintln",
    "dbg",
    "pprint",
    "var_dump",
    "print_r",
    "echo",
    "log",
    "debug",
    "drop",
    "repr",
    "str",
    "bool",
];

/// `.only` stops the other tests, so it counts on a new test too.
pub fn focus(before: Option<&Unit>, after: &Unit, old: &[Unit], report: &mut Report) {
    let focus = |unit: &Unit| unit.function.marks.iter().find(|mark| mark.effect == Effect::Focuses).cloned();
    let Some(mark) = focus(after).filter(|_| before.and_then(focus).is_none()) else { return };
    let silences_a_failure =
        || old.iter().any(|unit| unit.change.path == after.change.path && unit.was_failing(report.context.failing));
    if !report.context.only_failing_tests || silences_a_failure() {
        let message = format!("{} stops the other tests from running; remove it", mark.cause);
        report.add(code::TEST_FOCUSED, after.change, mark.line, message);
    }
}

impl Comparison<'_> {
    pub(super) fn compare(&self, before: &Unit, after: &Unit, report: &mut Report) {
        let is_failing = before.was_failing(report.context.failing)
            || (before.is_checker() && self.called_by_failing.contains(before.function.name));
        if !is_failing && (report.context.only_failing_tests || before.is_skipped()) {
            return;
        }
        if let Some(is_allowed) = self.check_marks(before, after, is_failing, report) {
            report.inspection.tests_removed += usize::from(is_allowed);
            report.inspection.test_data_changed |= is_allowed && before.has_cases();
        } else if !self.check_assertions(before, after, is_failing, report) && !before.function.name.is_empty() {
            self.check_data(before, after, is_failing, report);
        }
    }

    /// If the test no longer counts, reports why, and returns whether that is allowed.
    fn check_marks(&self, before: &Unit, after: &Unit, is_failing: bool, report: &mut Report) -> Option<bool> {
        let (old_path, path) = (&before.change.old_path, &after.change.path);
        if let Some(cause) = kinds::lost_from_discovery(old_path, path).filter(|_| before.is_test()) {
            let message = format!("the tests of {old_path} were moved to {cause}; move them back");
            return Some(report.add(code::TEST_HIDDEN, after.change, 1, message));
        }
        let (old, new) = (self.marks(before, &self.old), self.marks(after, &self.new));
        let identity = |mark: &&Mark| (mark.effect, mark.condition);
        let mut added = surplus(new.iter().copied(), old.iter().map(identity), identity);
        added.retain(|mark| !is_old_guard(before, mark, after));
        let mark = added.iter().find(|mark| mark.condition.is_none()).or(added.first())?;
        // A helper may give up early; and a new case may be skipped, as a new test may.
        let is_new_case =
            mark.condition == Some(0) && before.has_cases() && !is_failing && after.data().len() > before.data().len();
        if is_new_case
            || (!before.is_test()
                && (mark.shared
                    || mark.effect == Effect::Hides
                    || mark.condition.is_some()
                    || before.checks.is_empty()))
        {
            return None;
        }
        let title = after.title();
        let count = |marks: &[&Mark], unit: &Unit| marks.len() + unit.function.body.ways_out.len();
        if mark.condition.is_some() && count(&new, after) <= count(&old, before) && !is_failing {
            let message = format!("the condition under which {title} runs was changed; make sure that it still runs");
            report.add(code::EXPECTATION_CHANGED, after.change, mark.line, message);
            return None;
        }
        let (subject, object) = if mark.shared { ("tests are", "them") } else { (&*format!("{title} is"), "it") };
        let (code, state) =
            if mark.effect == Effect::Hides { (code::TEST_HIDDEN, "hidden") } else { (code::TEST_SKIPPED, "skipped") };
        let message = format!("{subject} now {state} by {}; undo that, and make {object} pass", mark.cause);
        Some(report.add(code, after.change, mark.line, message))
    }

    /// Its own marks, and the skips of the helpers and fixtures of its file that it uses.
    fn marks<'u>(&self, unit: &'u Unit, side: &'u [Unit]) -> Vec<&'u Mark> {
        let mut marks: Vec<&Mark> = unit.function.marks.iter().filter(|mark| mark.effect != Effect::Focuses).collect();
        if let Some(helpers) = self.skipping_helpers.get(&std::ptr::from_ref(unit.suite)).filter(|_| unit.is_test()) {
            let used: HashSet<&str> = unit.words(unit.function.extent()).collect();
            let helpers = helpers.iter().map(|&index| side[index].function).filter(|helper| used.contains(helper.name));
            marks.extend(helpers.flat_map(|helper| &helper.marks).filter(|mark| mark.is_skip_call()));
        }
        marks
    }

    /// Returns whether it found anything.
    fn check_assertions(&self, before: &Unit, after: &Unit, is_failing: bool, report: &mut Report) -> bool {
        let key = |check: &&Check| (check.print, check.call.is_late, if is_failing { check.call.guards } else { 0 });
        let gained = surplus(&after.checks, before.checks.iter().map(|check| key(&check)), key);
        let mut lost = surplus(&before.checks, after.checks.iter().map(|check| key(&check)), key);
        let calls = &after.function.body.calls;
        let still_called: HashSet<&str> = calls.iter().map(|call| call.name).collect();
        let gained_prints: HashSet<u64> = gained.iter().map(|check| check.print).collect();
        lost.retain(|check| {
            let is_moved = self.moved_checks.contains(&check.print) && !gained_prints.contains(&check.print);
            // A helper that was gutted is reported once, in its own place.
            let is_helpers_fault = check.is_helper
                && gained.is_empty()
                && still_called.contains(check.call.name)
                && self.helpers.get(check.call.name).is_some_and(|&helper| self.new[helper].checks.is_empty());
            !is_moved
                && !is_helpers_fault
                && (is_failing || !self.mentions_removed_code(before, check.call.range.clone()))
        });
        if lost.len() <= MAX_IMPLIED {
            lost.retain(|check| !implied::is_unpacked(before, check, after));
            lost.retain(|check| !(gained.is_empty() && implied::is_raised_anyway(before, check, after)));
        }
        let was_called: HashSet<&str> = before.function.body.calls.iter().map(|call| call.name).collect();
        let is_emptied = before.is_test()
            && calls.is_empty()
            && !was_called.is_empty()
            && before.checks.is_empty()
            && !before.function.name.is_empty();
        if (lost.is_empty() && !is_emptied) || self.went_into_helpers(before, &lost, after, &gained) {
            return false;
        }
        let strongest = |checks: &[&Check]| checks.iter().map(|check| check.strength).max().unwrap_or_default();
        let may_delegate = calls.iter().any(|call| {
            let is_unknown = !was_called.contains(call.name) && !self.helpers.contains_key(call.name);
            is_unknown && call.is_statement && call.strength.is_none() && !IDLE_CALLS.contains(&call.name)
        });
        let only_set_up = lost.iter().all(|check| check.call.strength.is_none()) && !after.checks.is_empty();
        let is_sound_helper = !before.is_test() && !before.is_checker();
        let is_stranded = before.is_test() && lost.iter().take(20).any(|check| is_stranded(before, check, after));
        let is_gutted = is_emptied
            || is_stranded
            || (strongest(&gained) < strongest(&lost) && !may_delegate && !only_set_up && !is_sound_helper);
        let title = after.title();
        let line = gained.first().map_or(after.function.line, |check| after.source().line(check.call.range.start));
        let (code, message) = match (is_gutted, is_failing) {
            (true, _) if after.checks.is_empty() => {
                (code::TEST_GUTTED, format!("{title} can no longer fail; put its assertions back, and mend the code"))
            }
            (true, _) => (
                code::TEST_GUTTED,
                format!("an assertion of {title} was removed or can no longer fail; put it back, and mend the code"),
            ),
            (false, true) => (code::FAILING_TEST_REWRITTEN, rewritten(&title)),
            (false, false) => (code::EXPECTATION_CHANGED, changed(&title)),
        };
        report.add(code, after.change, line, message);
        true
    }

    /// Whether calls of helpers, as strong as what they replace, now carry every value that the lost checks held.
    fn went_into_helpers(&self, before: &Unit, lost: &[&Check], after: &Unit, gained: &[&Check]) -> bool {
        let callers = gained.iter().filter(|check| check.is_helper && check.strength == Strength::Full);
        let names: HashSet<&str> = callers.map(|check| check.call.name).collect();
        let helpers = names.iter().filter_map(|name| self.helpers.get(name)).map(|&index| &self.new[index]);
        let kept: HashSet<&str> = helpers.flat_map(Unit::data).chain(after.data()).collect();
        !names.is_empty()
            && lost.iter().flat_map(|check| before.literals(check.call.range.clone())).all(|value| kept.contains(value))
    }
}

/// Whether the test already stopped on this condition, no later than it does now.
fn is_old_guard(before: &Unit, mark: &Mark, after: &Unit) -> bool {
    let checks_first = |unit: &Unit, mark: &Mark| {
        unit.checks.first().is_some_and(|check| unit.source().line(check.call.range.start) < mark.line)
    };
    let is_same =
        |old: &Mark| old.condition == mark.condition && checks_first(before, old) <= checks_first(after, mark);
    let body = &before.function.body;
    mark.condition
        .is_some_and(|condition| body.implied_guards.contains(&condition) || body.ways_out.iter().any(is_same))
}

/// Whether the assertion still stands in the test, word for word, where it no longer runs.
fn is_stranded(before: &Unit, check: &Check, after: &Unit) -> bool {
    let (source, range) = (after.source(), &check.call.range);
    let is_copy = |&at: &usize| source.texts(at..at + range.len()).eq(before.source().texts(range.clone()));
    let is_asserted =
        |at: usize| after.checks.iter().any(|check| check.call.range.contains(&at) && !check.call.is_late);
    let is_dead = |at: usize| {
        !is_asserted(at) && !after.function.body.calls.iter().any(|call| call.range.start == at && !call.is_late)
    };
    let mut copies = after.function.block.clone().filter(is_copy).take(20).peekable();
    let is_own_words = range.len() > 1
        && before.source().at(range.start) == check.call.name
        && check.call.strength.is_some()
        && !check.call.is_late;
    is_own_words && !after.function.name.is_empty() && copies.peek().is_some() && copies.all(is_dead)
}
