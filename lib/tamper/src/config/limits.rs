//! The paths or modules that a setting is limited to.

use std::collections::HashMap;

use common::foreign;

use crate::settings::Setting;

const MAX_PATTERNS: usize = 50;
/// In an item of a list of overrides, the keys that say what it is for.
const ITEM_KEYS: [&str; 6] = ["module", "files", "include", "includes", "path", "paths"];
/// The keys whose values are paths, or patterns for them, in every tool.
const PATH_KEYS: &str = "ignores ignorepatterns ignorepaths excludepaths excludesanalyse analyse analyseandscan \
    norecursedirs testpathignorepatterns modulepathignorepatterns testignore skipdirs skipfiles excludedirs \
    excludefiles excludepattern include files paths testpaths testmatch roots spec directory file";

/// What each item of one file's lists is for.
pub struct Limits<'s>(HashMap<&'s [String], Vec<&'s str>>);

impl<'s> Limits<'s> {
    pub fn of(settings: &'s [Setting]) -> Limits<'s> {
        let mut limits: HashMap<&[String], Vec<&str>> = HashMap::new();
        for setting in settings.iter().filter(|it| ITEM_KEYS.contains(&it.key()) && it.item() == Some(it.parent())) {
            limits.entry(setting.parent()).or_default().push(&setting.value);
        }
        Limits(limits)
    }

    /// For one value of a setting, with its key as every format would spell it. Empty if it holds everywhere.
    pub fn on(&self, tool: &str, setting: &Setting, (key, value): (&str, &str)) -> Vec<String> {
        let is_per_file = |key: &String| key.replace('_', "-").ends_with("per-file-ignores");
        let of_item = setting.item().and_then(|item| self.0.get(item)).filter(|all| all.len() <= MAX_PATTERNS);
        let patterns = match setting.path.first().and_then(|section| section.strip_prefix("mypy-")) {
            Some(modules) => modules.split(',').collect(),
            _ if matches!(tool, "cargo" | "backpressure") => Vec::new(),
            _ if setting.parent().last().is_some_and(is_per_file) => vec![setting.key()],
            _ if setting.path.last().is_some_and(is_per_file) => {
                Vec::from_iter(setting.value.split_once(':').map(|(pattern, _)| pattern))
            }
            _ if is_path(tool, key, value) => vec![value],
            _ => of_item.cloned().unwrap_or_default(),
        };
        patterns.into_iter().map(|pattern| pattern.trim().to_owned()).collect()
    }
}

fn is_path(tool: &str, key: &str, value: &str) -> bool {
    match (tool, key) {
        _ if value.contains(' ') => false,
        // These list rules or messages.
        ("ruff" | "flake8" | "a tool", "ignore") | ("golangci", "exclude" | "ignore") => false,
        (_, "exclude" | "ignore") | ("psalm", "name") => true,
        _ => PATH_KEYS.split_whitespace().any(|known| known == key) || foreign::of(&format!("{value}/")).is_some(),
    }
}
