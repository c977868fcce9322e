//! The lines of shell in a Makefile, a package's scripts, a CI workflow or a shell script.

use std::collections::{HashMap, HashSet};

use super::step::{Step, logical_lines};
use crate::kinds;
use crate::settings::{self, Setting};
use crate::side::Side;

const COMMAND_KEYS: [&str; 10] =
    ["run", "script", "before_script", "after_script", "command", "commands", "cmd", "cmds", "entry", "gate"];

pub fn steps(path: &str, text: &str, side: Option<&Side>) -> Vec<Step> {
    let name = kinds::name(path);
    let mut steps = match (name, kinds::extension(name)) {
        _ if kinds::is_makefile(name) || matches!(name, "justfile" | "Justfile") => {
            super::make::steps(path, text, side)
        }
        ("tox.ini", _) => from_settings(&without_factors(settings::read(path, text))),
        ("package.json" | "composer.json" | "deno.json" | "backpressure.json" | "pyproject.toml", _)
        | (_, "yml" | "yaml") => from_settings(&settings::read(path, text)),
        (_, "sh" | "bash" | "zsh") => script(text),
        _ if is_shell(text) || name.starts_with("Dockerfile") => script(text),
        _ => Vec::new(),
    };
    let has_pipefail = text.contains("pipefail");
    steps.iter_mut().for_each(|step| step.has_pipefail = has_pipefail);
    steps
}

pub fn is_shell(text: &str) -> bool {
    text.lines().next().is_some_and(|first| first.starts_with("#!") && first.contains("sh"))
}

fn script(text: &str) -> Vec<Step> {
    let lines = logical_lines((1..).zip(text.lines()));
    let stops = lines.first().is_some_and(|(_, first)| first.starts_with("#!") && first.contains(" -e"));
    sequence("", lines, stops)
}

/// Lines that one shell runs in turn. `stops` is whether `set -e` is in force.
fn sequence(owner: &str, mut lines: Vec<(u32, String)>, mut stops: bool) -> Vec<Step> {
    lines.retain(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let (mut steps, mut has_left) = (Vec::new(), false);
    for (index, (number, line)) in lines.iter().enumerate() {
        if let Some(flags) = line.trim().strip_prefix("set ").filter(|flags| {
            flags.contains("errexit") || flags.split(' ').next().is_some_and(|first| first.contains('e'))
        }) {
            stops = flags.starts_with('-');
        }
        let is_heeded = stops
            || line.contains("||")
            || line.contains("exec ")
            || line.trim_start().starts_with("if ")
            || lines.get(index + 1).is_none_or(|(_, next)| {
                next.contains("$?") || matches!(next.trim(), "fi" | "}" | ";;" | "else" | "done" | "exit")
            });
        let lenient = (!is_heeded).then_some("the lines after it, as `set -e` is off");
        steps.push(Step {
            owner: owner.to_owned(),
            line: *number,
            text: line.clone(),
            lenient,
            is_disabled: has_left,
            ..Step::default()
        });
        has_left |= matches!(line.trim_end(), "exit 0" | "exit");
    }
    steps
}

fn from_settings(settings: &[Setting]) -> Vec<Step> {
    let switched = |keys: &[&str], values: &[&str]| -> HashSet<&[String]> {
        let is_on = |setting: &&Setting| {
            keys.contains(&setting.key()) && values.contains(&setting.value.trim_matches(['$', '{', '}', ' ']))
        };
        settings.iter().filter(is_on).map(Setting::parent).collect()
    };
    let lenient =
        switched(&["continue-on-error", "allow_failure", "ignore_outcome", "ignore_error"], &["true", "True"]);
    let disabled = switched(&["if", "when"], &["false", "never", "manual"]);
    let folders = settings.iter().filter(|setting| setting.key() == "working-directory");
    let folders: HashMap<&[String], &String> = folders.map(|it| (before_defaults(it.parent()), &it.value)).collect();
    let mut steps = Vec::new();
    for group in settings.chunk_by(|a, b| a.path == b.path) {
        let (path, key) = (&group[0].path, group[0].key());
        let in_scripts = group[0].parent().last().is_some_and(|parent| parent == "scripts" || parent == "tasks");
        // In one hunk of package.json, the key's parent may be out of sight.
        let may_be_script = path.len() == 1 && ["test", "lint", "check"].iter().any(|start| key.starts_with(start));
        let owner = match path.iter().position(|part| part == "jobs") {
            _ if in_scripts || may_be_script => key,
            _ if !COMMAND_KEYS.contains(&key) => continue,
            Some(jobs) => path.get(jobs + 1).map_or("", String::as_str),
            None => &path[0],
        };
        let is_within = |places: &HashSet<&[String]>| (0..path.len()).any(|length| places.contains(&path[..length]));
        let lines = logical_lines(group.iter().map(|setting| (setting.line, setting.value.as_str())));
        for mut step in sequence(owner, lines, true) {
            let has_dash = step.text.starts_with("- ");
            step.lenient = step
                .lenient
                .or(is_within(&lenient).then_some("`continue-on-error` or its like"))
                .or(has_dash.then_some("a leading `-`"));
            step.folder = (0..path.len()).rev().find_map(|length| folders.get(&path[..length])).map(|&it| it.clone());
            step.is_disabled |= is_within(&disabled);
            step.text.drain(..usize::from(has_dash));
            steps.push(step);
        }
    }
    steps
}

/// The keys of the job or workflow that a default is for.
fn before_defaults(keys: &[String]) -> &[String] {
    &keys[..keys.iter().position(|key| key == "defaults").unwrap_or(keys.len())]
}

/// tox runs a line such as `lint: ruff check` in the environments that have that word in their names, if any does.
fn without_factors(mut settings: Vec<Setting>) -> Vec<Setting> {
    let words = |text: &str| -> Vec<String> { text.split(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect() };
    let names = settings.iter().filter_map(|setting| match setting.key() {
        "envlist" | "env_list" => Some(&setting.value),
        _ => setting.path.get(1).filter(|_| setting.value.is_empty()),
    });
    let known: HashSet<String> = names.flat_map(|name| words(name)).collect();
    for setting in &mut settings {
        let Some((factors, command)) = setting.value.split_once(": ") else { continue };
        let is_met = |word: &String| !word.is_empty() && known.contains(word);
        if !factors.contains(' ') && (factors.starts_with('!') || words(factors).iter().any(is_met)) {
            setting.value = command.trim_start().to_owned();
        }
    }
    settings
}
