//! The files that a test runner is told to load before the tests, whatever they are named.

use super::place::Place;
use crate::{kinds, settings};

const FLAGS: [&str; 3] = ["-r", "--require", "--import"];
const KEYS: [&str; 4] = ["setupFiles", "setupFilesAfterEnv", "globalSetup", "require"];
const ENDINGS: [&str; 8] = ["", ".js", ".cjs", ".mjs", ".ts", ".mts", ".json", ".yml"];
/// Each runner, and how the names of its settings' files start.
const SETTINGS: [(&str, &[&str]); 4] = [
    ("jest", &["package.json", "jest.config"]),
    ("vitest", &["vitest.config", "vite.config"]),
    ("mocha", &["package.json", ".mocharc"]),
    ("phpunit", &["phpunit.xml", "phpunit.xml.dist"]),
];

/// `words` are a command that runs these `tools`.
pub fn files(words: &[String], tools: &[&str], place: &Place, read: &dyn Fn(&str) -> Option<String>) -> Vec<String> {
    let open = |name: &str| ENDINGS.iter().find_map(|ending| place.open(&format!("{name}{ending}"), read));
    let mut named: Vec<String> = (0..words.len())
        .filter_map(|at| crate::shell::line::option(&words[at..words.len().min(at + 2)], &FLAGS))
        .map(str::to_owned)
        .collect();
    let in_use = SETTINGS.iter().filter(|(tool, _)| tools.contains(tool)).flat_map(|(_, names)| *names);
    for (path, text) in in_use.filter_map(|name| open(name)) {
        named.extend(settings::read(&path, &text).into_iter().filter(names_one).map(|setting| setting.value));
    }
    let paths = named.iter().filter_map(|name| open(name.trim_start_matches("<rootDir>/")));
    paths.map(|(path, _)| path).filter(|path| kinds::language(path).is_some()).collect()
}

fn names_one(setting: &settings::Setting) -> bool {
    match setting.key() {
        // A small project gives PHPUnit its code here.
        "bootstrap" => kinds::stem(&setting.value).starts_with("boot"),
        key => KEYS.contains(&key) && !setting.path.iter().any(|key| key == "exports"),
    }
}
