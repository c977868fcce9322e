//! Manifests, which hold the settings of runners and checkers beside a package's own.

use serde_json::Value;

use crate::change::Change;

pub const PACKAGE_JSON: [&str; 8] = ["scripts", "jest", "mocha", "ava", "eslintConfig", "eslintIgnore", "nyc", "c8"];
pub const CARGO_TOML: [&[&str]; 9] = [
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
pub const PYPROJECT_TOOLS: [&str; 11] =
    ["pytest", "mypy", "ruff", "flake8", "pylint", "pyright", "coverage", "black", "isort", "tox", "poe"];

pub fn with_old_json(change: &Change, keys: &[&str]) -> Option<String> {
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

pub fn with_old_toml<'k>(change: &Change, keys: &[impl AsRef<[&'k str]>]) -> Option<String> {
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
