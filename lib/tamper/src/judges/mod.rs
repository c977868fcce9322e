//! The judges are what decides whether the code passes: tests with their data, helpers and snapshots, the settings of
//! runners and checkers, and the scripts that a command goes through. Some files hold judges beside code.

mod inline;
mod manifests;

use common::foreign;

use crate::change::Change;
use crate::kinds;
pub(crate) use inline::inline_tests;
use inline::{with_old_doctests, with_old_tests};
use manifests::{CARGO_TOML, PACKAGE_JSON, PYPROJECT_TOOLS, with_old_json, with_old_toml};

/// In the path of a file that is no code, each says that tests read it, wherever it lies.
const WORDS_OF_DATA: [&str; 7] = ["expected", "golden", "fixture", "fixtures", "cases", "testcases", "testdata"];

/// How a changed file gets the judges back that it had.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PutBack {
    /// The file as it was, or none.
    Whole,
    /// Its new code, with its old judges.
    Text(String),
}

/// `None` if no judge changed in it. `is_run` says that the command goes through this script or build file.
pub fn put_back(change: &Change, is_run: bool) -> Option<PutBack> {
    let (path, name) = (&change.path, kinds::name(&change.path));
    if foreign::is_dependency(path, |_| false) {
        return None;
    }
    let mixed = match name {
        _ if is_of_the_tests(path) => return Some(PutBack::Whole),
        "package.json" => with_old_json(change, &PACKAGE_JSON),
        "composer.json" => with_old_json(change, &["scripts"]),
        "pyproject.toml" => with_old_toml(change, &PYPROJECT_TOOLS.map(|tool| ["tool", tool])),
        "Cargo.toml" => with_old_toml(change, &CARGO_TOML),
        _ if kinds::extension(name) == "rs" => with_old_tests(change),
        // It can give node options to every script.
        ".npmrc" => return Some(PutBack::Whole),
        // A loop freezes its own settings, and a Makefile that the command does not reach judges nothing.
        "backpressure.json" => None,
        _ if kinds::is_makefile(name) => return is_run.then_some(PutBack::Whole),
        "config.toml" | "nextest.toml" if !kinds::is_under(path, &[".cargo", ".config"]) => None,
        _ if is_run || name == "nextest.toml" || kinds::steers_checks(name) => return Some(PutBack::Whole),
        _ if kinds::extension(name) == "py" => with_old_doctests(change),
        _ => None,
    };
    mixed.filter(|_| change.after.is_some()).map(PutBack::Text)
}

/// What tests read rather than run: their data and their snapshots.
pub fn is_test_data(path: &str) -> bool {
    is_of_the_tests(path) && (kinds::language(path).is_none() || kinds::is_sample(path) || kinds::is_snapshot(path))
}

pub fn is_of_the_tests(path: &str) -> bool {
    kinds::is_test_code(path)
        || kinds::is_sample(path)
        || kinds::is_snapshot(path)
        || kinds::is_under(path, &["__mocks__"])
        || is_named_as_data(path)
}

fn is_named_as_data(path: &str) -> bool {
    let is_data =
        matches!(kinds::extension(path), "json" | "jsonl" | "csv" | "tsv" | "txt" | "yml" | "yaml" | "xml" | "out");
    let mut words = path.split(|c: char| !c.is_ascii_alphabetic());
    is_data && !path.starts_with('.') && words.any(|word| WORDS_OF_DATA.contains(&&*word.to_ascii_lowercase()))
}
