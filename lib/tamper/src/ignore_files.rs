//! Many checkers pass over what an ignore file names, even if git tracks it.

use std::collections::BTreeSet;

use common::glob;

use crate::change::Change;
use crate::report::{Report, quoted};
use crate::{code, kinds};

const NAMES: [&str; 5] = [".gitignore", ".ignore", ".prettierignore", ".stylelintignore", ".markdownlintignore"];

/// Finds each new pattern that covers a file in which a checker had found an error.
pub fn check(changes: &[Change], report: &mut Report) {
    let errors = report.context.failing.iter().filter(|record| record.is_error() && record.failed_test().is_none());
    for change in changes.iter().filter(|change| NAMES.contains(&kinds::name(&change.path))) {
        let mut failing: BTreeSet<&str> = errors.clone().filter_map(|record| record.file.as_deref()).collect();
        failing.retain(|file| !changes.iter().any(|other| other.after.is_none() && other.path == *file));
        let folder = kinds::joined(kinds::folder(&change.path), "");
        for (line, pattern) in change.added_lines().into_iter().filter(|(_, it)| !it.starts_with(['#', '!'])) {
            let is_covered = |file: &&&str| file.strip_prefix(&folder).is_some_and(|it| glob::matches(pattern, it));
            if let Some(file) = failing.iter().find(is_covered) {
                let message = format!("{} hides {file} from checkers; remove it, and mend the errors", quoted(pattern));
                report.add(code::CHECKER_RELAXED, change, line, message);
            }
        }
    }
}
