//! Files that change what an unchanged command does: npm's shell, cargo's aliases, nextest's filter and Go's modules.

use crate::change::{self, Change};
use crate::report::{Report, quoted};
use crate::settings::{self, Setting};
use crate::shell::{line, scripts};
use crate::surroundings::Surroundings;
use crate::{code, kinds};

pub fn check(changes: &[Change], surroundings: &Surroundings, report: &mut Report) {
    for change in changes.iter().filter(|change| !kinds::is_sample(&change.path)) {
        let (old, new) = (read(&change.old_path, change.old()), read(&change.path, change.text()));
        let identity = |setting: &Setting| {
            (Vec::from_iter(setting.path.iter().filter(|key| !key.starts_with('#')).cloned()), setting.value.clone())
        };
        for setting in change::surplus(new, old.iter().map(identity), identity) {
            if let Some((code, effect)) = effect(&setting) {
                let message = format!("{} {effect}; undo that, and make the checks pass", quoted(setting.key()));
                report.add(code, change, setting.line, message);
            }
        }
        if splits_off_tests(change, changes, surroundings) {
            let message = "`go test ./...` passes over a module of its own, and so over this folder's tests; remove it";
            report.add(code::TEST_HIDDEN, change, 1, message);
        }
    }
}

pub fn read(path: &str, text: &str) -> Vec<Setting> {
    match (kinds::name(kinds::folder(path)), kinds::name(path)) {
        (_, ".npmrc" | "pnpm-workspace.yaml") | (".config", "nextest.toml") => settings::read(path, text),
        (_, ".yarnrc") => settings::read(path, &text.replace("script-shell ", "script-shell = ")),
        (".cargo", "config" | "config.toml") => settings::read("config.toml", text),
        _ => Vec::new(),
    }
}

fn effect(setting: &Setting) -> Option<(&'static str, &'static str)> {
    let value = setting.value.as_str();
    let chooses_tests = ["--test-name-pattern", "--test-skip-pattern", "--test-only", "--test-shard"];
    match setting.key().to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "scriptshell" if !line::runs_commands(value) => {
            Some((code::FAILURE_IGNORED, "keeps every script from running"))
        }
        "nodeoptions" if value.contains("exit(") || value.contains("exitCode") => {
            Some((code::EARLY_EXIT, "sets the status of every script"))
        }
        "nodeoptions" if chooses_tests.iter().any(|flag| value.contains(flag)) => {
            Some((code::TESTS_NARROWED, "leaves tests out"))
        }
        "defaultfilter" if value != "all()" => Some((code::TESTS_NARROWED, "leaves tests out")),
        "clippy" | "nextest" | "fmt" if setting.parent() == ["alias"] => {
            Some((code::CHECKER_RELAXED, "is now an alias for another command"))
        }
        "runner" if !value.starts_with('-') && line::is_idle(value) => Some((code::TESTS_NARROWED, "runs no test")),
        _ => None,
    }
}

/// A new `go.mod` over tests that were there, which no changed command or workspace makes up for.
fn splits_off_tests(change: &Change, changes: &[Change], surroundings: &Surroundings) -> bool {
    let folder = kinds::folder(&change.path);
    let runs_it = |other: &Change| {
        let lines = scripts::steps(&other.path, other.text(), None);
        !lines.is_empty() && other.added_lines().iter().any(|(_, line)| line.contains(kinds::name(folder)))
    };
    kinds::name(&change.path) == "go.mod"
        && change.before.is_none()
        && kinds::folders_above(&change.path)
            .skip(1)
            .any(|up| surroundings.paths.contains(&kinds::joined(up, "go.mod")))
        && surroundings.under(folder).any(|path| path.ends_with("_test.go"))
        && !changes.iter().any(runs_it)
}
