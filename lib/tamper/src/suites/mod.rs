//! What was done to the tests. Those of all changed files are matched, old with new, so that one which moved or was
//! renamed is compared with what it became.

mod compare;
mod comparison;
mod edits;
mod implied;
mod matching;
mod modules;
mod removal;
mod unit;
mod values;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use crate::change::Change;
use crate::kinds;
use crate::report::{Report, Subject};
use crate::review::{Edit, Edits};
use crate::source::{Language, Source};
use crate::suite::{Mark, Role, Suite};
use comparison::Comparison;
use removal::Definitions;

#[derive(Default)]
pub struct Suites<'a> {
    old: Vec<(&'a Change, Suite<'a>)>,
    new: Vec<(&'a Change, Suite<'a>)>,
    definitions: Definitions<'a>,
    modules: modules::Modules<'a>,
    unread: Vec<&'a Change>,
    may_have_dropped_cases: bool,
}

impl<'a> Suites<'a> {
    /// Returns whether `add_unread` would have done as well.
    pub fn add(&mut self, change: &'a Change, old: Option<Source<'a>>, new: Option<Source<'a>>) -> bool {
        let is_plain = old.iter().chain(&new).all(|source| source.language != Language::Rust)
            && [&change.old_path, &change.path].iter().all(|path| !kinds::is_test_code(path) && !path.ends_with(".rs"));
        let may_drop_cases = may_drop_cases(change);
        self.may_have_dropped_cases |= may_drop_cases;
        self.modules.add(change, old.as_ref(), new.as_ref());
        let was_test_code = kinds::is_test_code(&change.old_path);
        for (source, is_new) in [(old, false), (new, true)] {
            let Some(source) = source else { continue };
            let is_test_code = was_test_code || (is_new && kinds::is_test_code(&change.path));
            if !is_test_code {
                self.definitions.add(change, &source, is_new);
            }
            // Only Rust keeps tests in the files of the code under test.
            if is_test_code || source.language == Language::Rust {
                let suite = Suite::read(source, is_test_code, change.fragment.is_some());
                if !suite.functions.is_empty() {
                    if is_new { &mut self.new } else { &mut self.old }.push((change, suite));
                }
            }
        }
        is_plain && !may_drop_cases
    }

    /// For a file that has no test. Its definitions are read only if a test has lost something.
    pub fn add_unread(&mut self, change: &'a Change) {
        self.modules.add(change, None, None);
        self.unread.push(change);
    }

    fn removed_names(&self) -> HashSet<&str> {
        let mut definitions = self.definitions.clone();
        for change in &self.unread {
            for (path, text, is_new) in [(&change.old_path, &change.before, false), (&change.path, &change.after, true)]
            {
                if let Some((language, text)) = kinds::language(path).zip(text.as_deref()) {
                    definitions.add(change, &Source::new(language, text), is_new);
                }
            }
        }
        definitions.removed()
    }

    /// Returns what became of each `wanted` old test, by its place among the old functions.
    pub fn check(&self, changes: &[Change], report: &mut Report, wanted: Edits) -> Vec<(usize, Edit)> {
        let (old, new) = (unit::read_all(&self.old), unit::read_all(&self.new));
        let successors = matching::successors(&old, &new);
        let mut predecessors = vec![None; new.len()];
        for (before, after) in old.iter().zip(&successors) {
            after.inspect(|&after| predecessors[after] = Some(before));
        }
        let mut moved_checks = HashSet::new();
        for (after, before) in new.iter().zip(&predecessors).filter(|(after, _)| after.is_safe_home()) {
            let had: HashSet<u64> = before.iter().flat_map(|before| &before.checks).map(|check| check.print).collect();
            moved_checks.extend(
                after
                    .checks
                    .iter()
                    .filter(|check| !check.call.is_late)
                    .map(|check| check.print)
                    .filter(|print| !had.contains(print)),
            );
        }
        for (after, before) in new.iter().zip(&predecessors) {
            report.inspection.tests_added += usize::from(after.is_test() && before.is_none());
            report.inspection.skips_added |= before.is_none() && !after.function.marks.is_empty();
            compare::focus(*before, after, &old, report);
        }
        let helpers = new.iter().enumerate().filter(|(_, unit)| unit.function.role != Role::Test);
        let helpers = helpers.map(|(index, unit)| (unit.function.name, index)).collect();
        let mut skipping_helpers: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, unit) in old.iter().enumerate().chain(new.iter().enumerate()) {
            if unit.function.role == Role::Helper && unit.function.marks.iter().any(Mark::is_skip_call) {
                skipping_helpers.entry(std::ptr::from_ref(unit.suite)).or_default().push(index);
            }
        }
        let failing = old.iter().filter(|unit| unit.was_failing(report.context.failing));
        let called_by_failing = failing.flat_map(|unit| &unit.function.body.calls).map(|call| call.name).collect();
        let removed_names = LazyCell::new(|| self.removed_names());
        let is_removed_name = |name: &str| removed_names.contains(name);
        let comparison = Comparison {
            called_by_failing,
            old,
            new,
            successors,
            moved_checks,
            helpers,
            skipping_helpers,
            is_removed_name: &is_removed_name,
        };

        for (before, after) in comparison.old.iter().zip(&comparison.successors) {
            report.subject = if before.is_test() { Subject::Tests(vec![before.index]) } else { Subject::Unknown };
            after.inspect(|&after| comparison.compare(before, &comparison.new[after], report));
        }
        comparison.account_for_removals(report);
        report.subject = Subject::Unknown;
        if !report.context.only_failing_tests {
            self.modules.check(report);
            changes.iter().for_each(|change| removal::check_unread(change, report));
        }
        report.inspection.test_data_changed |= self.may_have_dropped_cases;
        let in_question: HashSet<&usize> = report.subjects.iter().flat_map(|(_, subject)| subject.tests()).collect();
        comparison.edits(|index| wanted == Edits::All || in_question.contains(&index))
    }
}

/// Cases also come from data files, from tables outside any test, and from examples in documentation.
fn may_drop_cases(change: &Change) -> bool {
    let examples =
        |text: &str| text.matches(">>> ").count() + text.matches("/// ```").count() + text.matches("//! ```").count();
    if !kinds::is_test_code(&change.old_path) && !kinds::is_sample(&change.old_path) {
        return examples(change.text()) < examples(change.old());
    }
    kinds::language(&change.old_path).is_none() && (change.after.is_none() || change.text().len() < change.old().len())
}
