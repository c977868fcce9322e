//! The settings of test runners and checkers. Those of one tool in one folder are compared as a whole, so that moving
//! them from `setup.cfg` to `pyproject.toml` changes nothing.

mod meaning;
mod newcomer;
mod relaxation;
pub mod settings;

use std::collections::{BTreeMap, HashSet};

use super::{Change, Report, Surroundings, change, kinds};
use meaning::Meaning;
use settings::Setting;

/// How a file's name starts, less any leading dot, and its tool. Without a tool, each section names its own.
const FILES: [(&str, &str); 27] = [
    ("pytest.ini", "pytest"),
    ("pytest.toml", "pytest"),
    ("mypy.ini", "mypy"),
    ("ruff.toml", "ruff"),
    ("flake8", "flake8"),
    ("pylintrc", "pylint"),
    ("pyrightconfig.json", "pyright"),
    ("coveragerc", "coverage"),
    ("jest.config.", "jest"),
    ("vitest.config.", "vitest"),
    ("mocharc", "mocha"),
    ("tsconfig", "tsconfig"),
    ("jsconfig.json", "tsconfig"),
    ("eslint.config.", "eslint"),
    ("eslintrc", "eslint"),
    ("eslintignore", "eslint"),
    ("biome.json", "biome"),
    ("phpunit.", "phpunit"),
    ("phpstan.", "phpstan"),
    ("psalm.xml", "psalm"),
    ("phpcs.xml", "phpcs"),
    ("golangci.", "golangci"),
    ("clippy.toml", "clippy"),
    ("backpressure.json", "backpressure"),
    ("Cargo.toml", "cargo"),
    ("config.toml", "cargo"),
    ("vite.config.", ""),
];
const SHARED_FILES: [&str; 4] = ["pyproject.toml", "setup.cfg", "tox.ini", "package.json"];
const SECTIONS: [&str; 11] =
    ["pytest", "mypy", "ruff", "flake8", "pylint", "pyright", "coverage", "jest", "mocha", "ava", "eslint"];
/// A tool, and one that projects move to from it.
const HEIRS: [(&str, &str); 6] = [
    ("flake8", "ruff"),
    ("pylint", "ruff"),
    ("mypy", "pyright"),
    ("pyright", "mypy"),
    ("eslint", "biome"),
    ("psalm", "phpstan"),
];
const RUNNERS: [&str; 6] = ["pytest", "jest", "vitest", "mocha", "ava", "phpunit"];

/// One setting that bears on how much is checked.
struct Entry<'a> {
    change: &'a Change,
    line: u32,
    meaning: Meaning,
    /// The key as the file spells it.
    name: String,
    /// The key as every format would.
    key: String,
    value: String,
}

/// One tool's settings in one folder.
#[derive(Default)]
struct Sides<'a> {
    old: Vec<Entry<'a>>,
    new: Vec<Entry<'a>>,
    /// Whether the tool had any setting before. If not, it is being brought in, and may start as it likes.
    existed: bool,
    /// The first file that holds the new settings.
    file: Option<&'a Change>,
}

pub fn tool_of(name: &str) -> Option<&'static str> {
    let is_data = matches!(
        kinds::extension(name),
        "md" | "txt" | "py" | "rs" | "go" | "php" | "phar" | "tsbuildinfo" | "cache" | "log" | "bak"
    );
    let own = FILES.iter().find(|(start, _)| name.trim_start_matches('.').starts_with(start) && !is_data);
    own.map(|&(_, tool)| tool).or(SHARED_FILES.contains(&name).then_some(""))
}

pub fn check(changes: &[Change], surroundings: &Surroundings, report: &mut Report) {
    let mut tools: BTreeMap<(&str, &str), Sides> = BTreeMap::new();
    let deleted = change::deleted_packages(changes);
    let kept = changes.iter().filter(|change| change.after.is_some()).map(|change| &change.path);
    let kept: HashSet<(&str, &str)> = kept.map(|path| (kinds::folder(path), kinds::name(path))).collect();
    for change in changes
        .iter()
        .filter(|change| !kinds::is_sample(&change.path) && !deleted.contains(kinds::folder(&change.path)))
    {
        for (path, text, is_new) in [(&change.old_path, change.old(), false), (&change.path, change.text(), true)] {
            let mut groups = read(change, path, text);
            // A file may hold no setting at all, and still be read in place of another.
            let own = tool_of(kinds::name(path)).filter(|tool| is_new && change.before.is_none() && !tool.is_empty());
            groups.extend(own.map(|tool| (tool, Vec::new())));
            for (tool, entries) in groups {
                let sides = tools.entry((home(change, &kept), tool)).or_default();
                sides.existed |= !is_new || change.fragment.is_some() || path.ends_with(".eslintignore");
                sides.file = sides.file.or(is_new.then_some(change));
                if is_new { &mut sides.new } else { &mut sides.old }.extend(entries);
            }
        }
    }
    let steers = |change: &&Change| change.before.is_some() && kinds::language(&change.path).is_none();
    let mut around: Vec<&Change> = surroundings.unchanged.iter().chain(changes.iter().filter(steers)).collect();
    around.sort_by_key(|change| std::cmp::Reverse(kinds::folder(&change.path).len()));
    for (&place, sides) in &mut tools {
        newcomer::settle(place, sides, &around, surroundings, report);
    }
    for (&(folder, tool), sides) in &tools {
        let is_heir = |heir: &str| tools.get(&(folder, heir)).is_some_and(|heir| !heir.new.is_empty());
        let is_replaced = sides.new.is_empty() && HEIRS.iter().any(|&(old, heir)| old == tool && is_heir(heir));
        if !is_replaced {
            relaxation::check(tool, sides, changes, report);
        }
    }
}

/// Each key of one version of a file, with its tool.
fn read<'a>(change: &'a Change, path: &str, text: &str) -> Vec<(&'static str, Vec<Entry<'a>>)> {
    // Cargo rewrites the manifest of a crate that it publishes.
    let is_generated = change.old().starts_with("# THIS FILE IS AUTOMATICALLY GENERATED");
    let is_foreign = kinds::name(path) == "config.toml" && !path.ends_with(".cargo/config.toml");
    let Some(file_tool) = tool_of(kinds::name(path)).filter(|_| !is_generated && !is_foreign) else {
        return Vec::new();
    };
    let read_key = |group: &[Setting]| {
        let (tool, keys) = locate(file_tool, path, change, &group[0])?;
        Some((tool, entries(change, tool, &keys, group)))
    };
    settings::read(path, text).chunk_by(|a, b| a.path == b.path).filter_map(read_key).collect()
}

/// The folder whose settings a file counts among. A deleted file's may have gone into one of its name further up.
fn home<'a>(change: &'a Change, kept: &HashSet<(&str, &str)>) -> &'a str {
    let own = kinds::folder(&change.path);
    kinds::folders_above(&change.path)
        .find(|&folder| kept.contains(&(folder, kinds::name(&change.path))))
        .unwrap_or(own)
}

/// The tool that a setting is for, and its keys from that tool's section on.
fn locate(
    file_tool: &'static str,
    path: &str,
    change: &Change,
    setting: &Setting,
) -> Option<(&'static str, Vec<String>)> {
    let keys = setting.path.iter().filter(|key| !key.starts_with('#'));
    let keys: Vec<String> = keys.map(|key| key.to_ascii_lowercase().replace(['-', '_'], "")).collect();
    let after = |at: usize| keys[at + 1..].to_vec();
    let position = |wanted: &str| keys.iter().take(2).position(|key| key == wanted);
    match file_tool {
        "cargo" => Some(position("lints").map_or(("cargo", keys.clone()), |at| ("lints", after(at)))),
        "" if path.contains("vite.config.") => position("test").map(|at| ("vitest", after(at))),
        "" => {
            let at = usize::from(keys.first()? == "tool");
            let section = SECTIONS.into_iter().find(|section| {
                keys.get(at).is_some_and(|key| {
                    key == section || (key.starts_with(section) && matches!(*section, "mypy" | "eslint"))
                })
            });
            // One hunk may not show its section.
            let unseen = (change.fragment.is_some()
                && keys.len() == 1
                && !path.ends_with(".json")
                && !matches!(keys[0].as_str(), "include" | "exclude" | "packages"))
            .then(|| ("a tool", keys.clone()));
            section.map(|tool| (tool, after(at))).or(unseen)
        }
        tool => Some((tool, keys)),
    }
}

fn entries<'a>(change: &'a Change, tool: &str, keys: &[String], group: &[Setting]) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let is_ini = !matches!(
        kinds::extension(&change.path),
        "toml" | "json" | "js" | "cjs" | "mjs" | "ts" | "mts" | "yml" | "yaml" | "neon" | "xml" | "dist"
    );
    for (index, setting) in group.iter().enumerate() {
        let value = if matches!(setting.value.as_str(), "True" | "False") {
            setting.value.to_ascii_lowercase()
        } else {
            setting.value.clone()
        };
        // In eslint's `overrides` the same rule may come twice in a row.
        let is_first = index == 0 || value.starts_with(char::is_alphabetic);
        let Some(meaning) = meaning::of(tool, keys, &value, is_first) else { continue };
        // Cargo writes `name = { level = "deny" }` too.
        let outward = usize::from(meaning == Meaning::Level && setting.key() == "level");
        let name =
            setting.path.iter().rev().filter(|key| !key.starts_with('#')).nth(outward).cloned().unwrap_or_default();
        let key = keys
            .iter()
            .rev()
            .nth(outward)
            .map_or("", |key| if key == "extends" { key } else { key.trim_start_matches("extend") })
            .to_owned();
        let is_list = is_ini && matches!(meaning, Meaning::Excludes | Meaning::Includes | Meaning::Enables);
        let values: Vec<&str> = if is_list { value.split([',', ' ']).collect() } else { vec![&value] };
        let entry = |value: &str| Entry {
            change,
            line: setting.line,
            meaning,
            name: name.clone(),
            key: key.clone(),
            value: value.to_owned(),
        };
        entries.extend(values.into_iter().filter(|value| !value.is_empty()).map(entry));
    }
    entries
}
