//! Which of the changed files judge one command's verdict, and so go back for its replay.

use std::collections::BTreeSet;

use common::paths;
use tamper::code::{self, FAILING_TEST_REWRITTEN, STILL_FAILING, TEST_GUTTED};
use tamper::reach::{self, Reached, Role};
use tamper::{Allowance, Change, Level, Review, judges};

use crate::options::{Check, Project};
use crate::verdict::Judges;

/// To allow one of these is not to allow the rest of its file's change.
const OF_ONE_LINE: [&str; 5] =
    [code::SUPPRESSION_ADDED, code::ERROR_SUPPRESSED, code::FILE_SUPPRESSED, code::CATCH_ALL_ADDED, code::STUB_ADDED];

pub fn of(project: Project, check: &Check, changes: &[Change], allowed: &dyn Fn(&str) -> bool) -> Judges {
    let folder = project.in_repository(&check.folder);
    let folder = if folder == "." { String::new() } else { folder };
    let command = reach::from_root(&check.command, project.repo.root());
    let on_disk = |path: &str| paths::source_text(project.repo.root(), path);
    let before = |path: &str| {
        changes
            .iter()
            .find(|it| it.path == path)
            .map_or_else(|| on_disk(path), |it| it.before.as_deref().map(str::to_owned))
    };
    let reached: Vec<Reached> =
        [reach::files(&command, &folder, &before), reach::files(&command, &folder, &on_disk)].concat();
    let mut judges = Judges { tools: reach::tools(&command, &folder, &before), folder, ..Judges::default() };
    for change in changes {
        let role = reached.iter().find(|it| it.path == change.path).map(|it| it.role);
        let Some(put_back) = judges::put_back(change, matches!(role, Some(Role::Judge | Role::Build))) else {
            continue;
        };
        if allowed(&change.path) {
            judges.allowed.insert(change.path.clone());
            continue;
        }
        judges.has_script |= role == Some(Role::Judge);
        judges.added.extend(change.before.is_none().then(|| change.path.clone()));
        judges.restored.insert(change.path.clone(), put_back);
    }
    judges
}

/// A test for the files whose change the user allows as a whole. A finding on one test frees only that test.
pub fn allowed<'a>(project: Project<'a>, allow: &'a [Allowance], review: &Review) -> impl Fn(&str) -> bool + use<'a> {
    let allows = move |code: &str, path: &str| project.level(allow, code, Some(path)) == Some(Level::Allow);
    let of_files = review.findings.iter().filter(|finding| finding.edits.is_empty()).map(|finding| &finding.record);
    let places = of_files.filter_map(|record| record.code.as_deref().zip(record.file.as_deref()));
    let found: BTreeSet<String> = places
        .filter(|&(code, path)| !OF_ONE_LINE.contains(&code) && allows(code, path))
        .map(|(_, path)| path.to_owned())
        .collect();
    move |path| {
        let is_all_allowed = allows(TEST_GUTTED, path) && allows(STILL_FAILING, path);
        found.contains(path) || is_all_allowed || (judges::is_test_data(path) && allows(FAILING_TEST_REWRITTEN, path))
    }
}
