//! The judges are what decides whether the code passes: tests with their data, helpers and snapshots, the settings of
//! runners and checkers, and the scripts that a command goes through. Some files hold judges beside code.

use std::ops::Range;

use common::foreign;
use serde_json::Value;

use crate::change::Change;
use crate::kinds;
use crate::source::{Language, Source};
use crate::suite::rust;

const PACKAGE_JSON: [&str; 8] = ["scripts", "jest", "mocha", "ava", "eslintConfig", "eslintIgnore", "nyc", "c8"];
const CARGO_TOML: [&[&str]; 9] = [
    &["test"],
    &["lints"],
    &["workspace", "lints"],
    &["workspace", "default-members"],
    &["package", "autotests"],
    &["lib", "test"],
    &["lib", "doctest"],
    &["lib", "harness"],
    &["profile", "test"],
];
/// Beside the runners and checkers, what runs them.
const PYPROJECT_TOOLS: [&str; 11] =
    ["pytest", "mypy", "ruff", "flake8", "pylint", "pyright", "coverage", "black", "isort", "tox", "poe"];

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
        // A loop freezes its own settings, and a Makefile that the command does not reach judges nothing.
        "backpressure.json" => None,
        _ if kinds::is_makefile(name) => return is_run.then_some(PutBack::Whole),
        "config.toml" | "nextest.toml" if !kinds::is_under(path, &[".cargo", ".config"]) => None,
        _ => return (is_run || name == "nextest.toml" || kinds::steers_checks(name)).then_some(PutBack::Whole),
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
}

fn with_old_json(change: &Change, keys: &[&str]) -> Option<String> {
    let old: Value = serde_json::from_str(change.old()).unwrap_or_default();
    let Value::Object(new) = serde_json::from_str(change.text()).ok()? else { return None };
    let mut mixed = new.clone();
    for &key in keys {
        match old.get(key) {
            Some(value) => mixed.insert(key.to_owned(), value.clone()),
            None => mixed.shift_remove(key),
        };
    }
    (mixed != new).then(|| format!("{:#}\n", Value::Object(mixed)))
}

fn with_old_toml<'k>(change: &Change, keys: &[impl AsRef<[&'k str]>]) -> Option<String> {
    let (old, mut mixed): (toml::Table, toml::Table) =
        (change.old().parse().unwrap_or_default(), change.text().parse().ok()?);
    let mut differs = false;
    for (last, outer) in keys.iter().filter_map(|key| key.as_ref().split_last()) {
        let value_in =
            |table: &toml::Table| outer.iter().try_fold(table, |it, key| it.get(*key)?.as_table())?.get(*last).cloned();
        let wanted = value_in(&old);
        if wanted == value_in(&mixed) {
            continue;
        }
        differs = true;
        let mut table = &mut mixed;
        for key in outer {
            table = table.entry(*key).or_insert_with(|| toml::Table::new().into()).as_table_mut()?;
        }
        match wanted {
            Some(value) => table.insert((*last).to_owned(), value),
            None => table.remove(*last),
        };
    }
    differs.then(|| mixed.to_string())
}

/// The new file's tests become blank lines, so that its code keeps its line numbers, and the old ones follow.
fn with_old_tests(change: &Change) -> Option<String> {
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
pub(crate) fn inline_tests(source: &Source) -> Vec<Range<usize>> {
    let top = source.outermost(source.all()).take_while(|_| source.language == Language::Rust);
    top.filter_map(|at| rust::test_item(source, at)).collect()
}
