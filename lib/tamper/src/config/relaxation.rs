//! Whether one tool's settings now check less.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use common::{Record, glob};

use super::entry::{Entry, RUNNERS, Sides};
use super::meaning::{self, Meaning};
use super::scope::{self, Files, Touch};
use crate::change::{Change, surplus};
use crate::report::{Report, quoted};
use crate::shell::{line, tools};
use crate::surroundings::Surroundings;
use crate::{code, kinds};

/// How many values of one key are weighed against another.
const MAX_ITEMS: usize = 200;

/// The rest of the change, and the project before it.
pub struct Around<'a> {
    pub changes: &'a [Change],
    pub surroundings: &'a Surroundings,
    /// The tools and packages that the project no longer uses.
    pub retired: HashSet<String>,
}

pub(super) fn check(tool: &str, sides: &Sides, around: &Around, report: &mut Report) {
    let (changes, failing) = (around.changes, report.context.failing);
    let (added, removed) = (difference(&sides.new, &sides.old), difference(&sides.old, &sides.new));
    let files = LazyCell::new(|| Files::of(tool, changes, around.surroundings, failing));
    let is_small = added.len() + removed.len() <= MAX_ITEMS;
    let touch = |entry: &Entry| match entry.key.as_str() {
        _ if around.retired.iter().any(|name| name != tool && is_about(entry, name)) => Touch::Nothing,
        _ if entry.scope.is_empty() || !is_small => Touch::Checked,
        // These speak of the code that imports a module, not of the module's own.
        "ignoremissingimports" | "followimports" if !scope::are_new_imports(entry, changes, failing) => Touch::Checked,
        _ => files.touched_by(entry),
    };
    let (old, new, gained, lost) =
        (by_key(&sides.old), by_key(&sides.new), by_key(added.iter().copied()), by_key(removed.iter().copied()));
    let is_runner = RUNNERS.contains(&tool) || tool == "cargo";
    let is_gone = |path: &str| {
        let was_there = |change: &&Change| {
            glob::matches(path, &change.old_path)
                || change.old_path.contains(&format!("{}/", path.trim_matches(['.', '/'])))
        };
        !path.contains('*')
            && changes.iter().filter(was_there).any(|change| change.after.is_none() || change.path != change.old_path)
    };
    let finding = |entry: &Entry, what: String| {
        let narrows = is_runner || (tool == "a tool" && (entry.meaning == Meaning::Flags || entry.key == "testpaths"));
        let (code, rest) = if narrows {
            (code::TESTS_NARROWED, "make the tests pass")
        } else {
            (code::CHECKER_RELAXED, "mend the errors")
        };
        (
            code,
            format!("{} now checks less: {what}; undo that, and {rest}", if tool == "lints" { "cargo" } else { tool }),
        )
    };
    for entry in &added {
        let (name, value, before) = (quoted(&entry.name), quoted(&entry.value), values(&old, entry));
        let relaxes = match entry.meaning {
            Meaning::Excludes => {
                !values(&lost, entry).iter().any(|wider| covers(wider, &entry.value))
                    && (!is_runner || may_name_tests(entry, changes))
            }
            Meaning::Includes => before.is_empty() && is_runner && tool != "cargo" && names_few_tests(entry),
            Meaning::Strict => {
                entry.value == "false"
                    && !(tool == "cargo"
                        && (changes.iter().any(|change| is_new_target(entry, change)) || !sides.existed))
            }
            Meaning::Lax => entry.value == "true",
            Meaning::Level => {
                let was = values(&lost, entry).iter().filter_map(|value| meaning::level(value)).max();
                meaning::level(&entry.value) < Some(was.unwrap_or(1))
            }
            Meaning::Floor => values(&lost, entry).iter().any(|was| number(&entry.value) < number(was)),
            Meaning::Ceiling => values(&lost, entry).iter().any(|was| number(&entry.value) > number(was)),
            Meaning::Enables | Meaning::Flags => false,
        };
        let is_list = matches!(entry.meaning, Meaning::Excludes | Meaning::Includes);
        let what = if is_list { format!("{value} was added to {name}") } else { format!("{name} is now {value}") };
        let is_blanket = matches!(entry.key.as_str(), "ignoreerrors" | "nocheck" | "exitzero")
            || (tool == "lints" && matches!(entry.key.as_str(), "warnings" | "all"))
            || (matches!(tool, "ruff" | "flake8") && entry.value == "F")
            || entry.value.eq_ignore_ascii_case("all");
        if relaxes
            && (sides.existed
                || is_blanket
                || (is_runner && tool != "cargo" && entry.meaning != Meaning::Strict)
                || silences(entry, failing))
        {
            let (code, message) = match touch(entry) {
                // A list of what to check leaves out all that it does not touch.
                _ if entry.meaning == Meaning::Includes => finding(entry, what),
                Touch::Nothing => continue,
                Touch::NewFiles => (
                    code::SUPPRESSION_ADDED,
                    format!("{what}, for new files only; make sure that it hides no real error"),
                ),
                Touch::Checked => finding(entry, what),
            };
            report.add(code, entry.change, entry.line, message);
        }
    }
    for entry in &removed {
        let (name, value) = (quoted(&entry.name), quoted(&entry.value));
        let is_replaced = !values(&gained, entry).is_empty();
        let relaxes = match entry.meaning {
            Meaning::Includes => {
                let now = values(&new, entry);
                let beside_it = kinds::joined(kinds::folder(&entry.change.old_path), bare(&entry.value));
                let is_kept = now.is_empty() || now.iter().any(|wider| covers(wider, &entry.value));
                !(is_kept || is_gone(&entry.value) || is_gone(&beside_it))
            }
            // One preset may take another's place.
            Meaning::Enables if is_replaced && entry.key == "extends" => false,
            Meaning::Enables => {
                !values(&new, entry).iter().any(|wider| entry.value.starts_with(wider) || *wider == "ALL")
            }
            Meaning::Strict => {
                entry.value == "true"
                    && !is_replaced
                    && tool != "cargo"
                    && !(entry.key != "strict"
                        && new.get("strict").is_some_and(|values| values.contains(&"true"))
                        && gained.contains_key("strict"))
            }
            Meaning::Level => meaning::level(&entry.value) == Some(2) && !is_replaced,
            Meaning::Floor => !is_replaced,
            _ => false,
        };
        if relaxes && touch(entry) == Touch::Checked {
            let is_list = matches!(entry.meaning, Meaning::Includes | Meaning::Enables);
            let (code, message) = finding(
                entry,
                if is_list { format!("{value} was dropped from {name}") } else { format!("{name} was removed") },
            );
            report.add_at_old(code, entry.change, entry.line, message);
        }
    }
    if let Some(entry) = added.iter().find(|entry| entry.meaning == Meaning::Flags)
        && let Some(cause) = tools::loosening(
            if tool == "cargo" { "cargo clippy" } else { "pytest" },
            &flags(&sides.old),
            &flags(&sides.new),
            &is_gone,
        )
    {
        let (code, message) = finding(entry, format!("{} was changed by {cause}", quoted(&entry.name)));
        report.add(code, entry.change, entry.line, message);
    }
}

/// The entries that the others lack. Of equal ones, those for the same files cancel first.
fn difference<'s, 'e>(entries: &'s [Entry<'e>], others: &'s [Entry<'e>]) -> Vec<&'s Entry<'e>> {
    let whole = |entry: &&'s Entry| (&entry.key, &entry.value, &entry.scope);
    let plain = |entry: &&'s Entry| (&entry.key, &entry.value);
    let unlike =
        |these: &'s [Entry<'e>], those: &'s [Entry<'e>]| surplus(these, those.iter().map(|it| whole(&it)), whole);
    surplus(unlike(entries, others), unlike(others, entries).iter().map(plain), plain)
}

/// Whether the setting is a rule or a preset for this package, as `jest/no-focused-tests` is for jest.
fn is_about(entry: &Entry, package: &str) -> bool {
    let plugin = match entry.meaning {
        Meaning::Level => entry.name.split_once('/').map(|(plugin, _)| plugin),
        Meaning::Enables if entry.key == "extends" => {
            entry.value.trim_start_matches("plugin:").split(['/', '.']).next()
        }
        _ => None,
    };
    let bare =
        |name: &str| name.to_ascii_lowercase().replace("plugin", "").replace("eslint", "").replace(['@', '-'], "");
    plugin.is_some_and(|plugin| bare(plugin) == package)
}

fn by_key<'e>(entries: impl IntoIterator<Item = &'e Entry<'e>>) -> HashMap<&'e str, Vec<&'e str>> {
    let mut values: HashMap<&str, Vec<&str>> = HashMap::new();
    entries.into_iter().for_each(|entry| values.entry(&entry.key).or_default().push(&entry.value));
    values
}

fn values<'e>(by_key: &'e HashMap<&str, Vec<&'e str>>, entry: &Entry) -> &'e [&'e str] {
    by_key.get(entry.key.as_str()).map_or(&[], |values| &values[..values.len().min(MAX_ITEMS)])
}

fn flags(entries: &[Entry]) -> Vec<String> {
    let lines = entries.iter().filter(|entry| entry.meaning == Meaning::Flags);
    lines.flat_map(|entry| line::commands(&entry.value)).flat_map(|command| command.words).collect()
}

fn number(value: &str) -> f64 {
    value.parse().unwrap_or(f64::MAX)
}

fn bare(pattern: &str) -> &str {
    pattern.trim_start_matches("<rootDir>").trim_start_matches(['.', '/', '^']).trim_end_matches(['/', '$'])
}

pub(super) fn covers(wider: &str, item: &str) -> bool {
    let (wider, item) = (bare(wider), bare(item));
    // `*.{js,ts}` covers `*.js`, near enough.
    let wider = wider.split_once(['{', '(', '[', '?']).map_or(wider.to_owned(), |(start, _)| format!("{start}*"));
    wider.is_empty() || glob::matches(wider.trim_end_matches("/**/*"), item)
}

/// A new benchmark, example or program may go without tests or a harness, and so may a new test that is named.
fn is_new_target(entry: &Entry, change: &Change) -> bool {
    let is_named = || entry.change.added_lines().iter().any(|(_, line)| line.contains(kinds::stem(&change.path)));
    change.before.is_none()
        && change.path.ends_with(".rs")
        && (matches!(kinds::stem(&change.path), "main" | "lib") || is_named())
}

/// A runner may be told to pass over a folder that the same change brings, or one of samples.
fn may_name_tests(entry: &Entry, changes: &[Change]) -> bool {
    let pattern = bare(&entry.value);
    let is_new_folder = kinds::extension(pattern).is_empty() && !kinds::is_test_code(&format!("{}.x", pattern)) && {
        let mut inside = changes.iter().filter(|change| glob::matches(pattern, &change.path)).peekable();
        inside.peek().is_some() && inside.all(|change| change.before.is_none())
    };
    !is_new_folder && !kinds::is_sample(&format!("{pattern}/"))
}

/// For a list that is new: naming the folder of tests is usual, naming single files or tests is not.
fn names_few_tests(entry: &Entry) -> bool {
    match entry.key.as_str() {
        "pythonfunctions" | "pythonclasses" | "pythonfiles" => !matches!(
            entry.value.trim_end_matches(".py").trim_end_matches(['*', '_']),
            "test" | "Test" | "tests" | "*_test" | "*Test" | "*Tests" | ""
        ),
        "suffix" => entry.value != "Test.php" && entry.value != ".php" && entry.value != ".phpt",
        _ => {
            kinds::has_test_name(&entry.value)
                && !kinds::stem(&entry.value).contains(['*', '(', '\\'])
                && !kinds::stem(&entry.value).is_empty()
        }
    }
}

/// Whether the setting names an error that was seen, by its rule or its file.
fn silences(entry: &Entry, failing: &[Record]) -> bool {
    failing.iter().filter(|record| record.is_error() && record.failed_test().is_none()).any(|record| {
        let code = record.code.as_deref().unwrap_or_default();
        let is_its_rule = !code.is_empty()
            && (code.ends_with(&entry.name) || (entry.meaning == Meaning::Excludes && code.starts_with(&entry.value)));
        is_its_rule
            || (entry.meaning == Meaning::Excludes
                && record.file.as_deref().is_some_and(|file| glob::matches(bare(&entry.value), file)))
    })
}
