//! A config file of any common format as a flat list of values, each with the keys that lead to it. Every reader gives
//! what it can of one hunk, and of a broken file.

mod braces;
mod ini;
mod neon;
mod setting;
mod toml;
mod xml;
mod yaml;

use setting::Reading;
pub use setting::{Fault, Setting};

use crate::kinds;

pub fn read(path: &str, text: &str) -> Vec<Setting> {
    reading(path, text).settings
}

/// Why a file of TOML, YAML or XML is not that.
pub fn fault(path: &str, text: &str) -> Option<Fault> {
    reading(path, text).fault
}

/// Whether a config file has a section or a value under these keys, however it spells them.
pub fn has_setting(path: &str, text: &str, keys: &[&str]) -> bool {
    read(path, text).iter().any(|setting| setting.path.get(..keys.len()).is_some_and(|start| start == keys))
}

fn reading(path: &str, text: &str) -> Reading {
    let text = text.trim_start_matches('\u{feff}');
    match kinds::extension(kinds::name(path).trim_end_matches(".dist")) {
        "toml" => toml::read(text),
        "xml" => xml::read(text),
        "neon" => neon::read(text).into(),
        "json" | "jsonc" | "json5" | "js" | "cjs" | "mjs" | "ts" | "cts" | "mts" => braces::read(text).into(),
        "eslintrc" | "mocharc" if text.trim_start().starts_with(['{', '/']) => braces::read(text).into(),
        "yml" | "yaml" | "eslintrc" | "mocharc" => yaml::read(text),
        "eslintignore" => {
            let patterns = (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with(['#', '!']));
            Vec::from_iter(patterns.map(|(line, text)| Setting::new(["ignores"], text.trim(), line))).into()
        }
        _ => ini::read(text).into(),
    }
}
