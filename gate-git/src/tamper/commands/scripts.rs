//! The lines of shell in a Makefile, a package's scripts, a CI workflow or a shell script.

use std::collections::{HashMap, HashSet};

use crate::tamper::config::settings::{self, Setting};
use crate::tamper::kinds;

const COMMAND_KEYS: [&str; 10] =
    ["run", "script", "before_script", "after_script", "command", "commands", "cmd", "cmds", "entry", "gate"];

#[derive(Default)]
pub struct Step {
    /// The target, script or job that it belongs to.
    pub owner: String,
    pub line: u32,
    pub text: String,
    /// Why its failure would not stop the run.
    pub lenient: Option<&'static str>,
    pub is_disabled: bool,
    pub has_pipefail: bool,
}

pub fn steps(path: &str, text: &str) -> Vec<Step> {
    let name = kinds::name(path);
    let is_shell = text.lines().next().is_some_and(|first| first.starts_with("#!") && first.contains("sh"));
    let mut steps = match (name, kinds::extension(name)) {
        ("Makefile" | "makefile" | "GNUmakefile" | "justfile" | "Justfile", _) | (_, "mk") => make(text),
        ("package.json" | "composer.json" | "deno.json" | "backpressure.json" | "pyproject.toml" | "tox.ini", _)
        | (_, "yml" | "yaml") => from_settings(&settings::read(path, text)),
        (_, "sh" | "bash" | "zsh") => script(text),
        _ if is_shell || name.starts_with("Dockerfile") => script(text),
        _ => Vec::new(),
    };
    let has_pipefail = text.contains("pipefail");
    steps.iter_mut().for_each(|step| step.has_pipefail = has_pipefail);
    steps
}

/// Lines with their numbers, those that end in a backslash joined to the next.
fn logical_lines<'a>(lines: impl Iterator<Item = (u32, &'a str)>) -> Vec<(u32, String)> {
    let mut joined: Vec<(u32, String)> = Vec::new();
    for (number, line) in lines {
        match joined.last_mut().filter(|(_, last)| last.ends_with('\\')) {
            Some((_, last)) => last.replace_range(last.len() - 1.., &format!(" {}", line.trim_start())),
            None => joined.push((number, line.to_owned())),
        }
    }
    joined
}

fn make(text: &str) -> Vec<Step> {
    let lines = logical_lines((1..).zip(text.lines()));
    let is_recipe = |line: &str| line.starts_with(['\t', ' ']);
    let mut variables: HashMap<&str, String> = HashMap::from([("MAKE", "make".to_owned())]);
    for (name, value) in lines.iter().filter(|(_, line)| !is_recipe(line)).filter_map(|(_, line)| line.split_once('='))
    {
        let name = name.trim_end_matches([':', '?', '+', ' ']).trim_start_matches("export ");
        *variables.entry(name).or_default() += &format!(" {}", value.trim());
    }
    let ignores_all = lines.iter().any(|(_, line)| line.starts_with(".IGNORE"))
        || variables
            .get("MAKEFLAGS")
            .is_some_and(|flags| flags.split(' ').any(|flag| matches!(flag, "-i" | "--ignore-errors" | "-n")));
    let (mut steps, mut owner) = (Vec::new(), "");
    for (number, line) in &lines {
        let step = |owner: &str, text: String| Step { owner: owner.to_owned(), line: *number, text, ..Step::default() };
        if is_recipe(line) {
            let command = line.trim_start_matches(['\t', ' ', '@', '+', '-']);
            let lenient = line[..line.len() - command.len()]
                .contains('-')
                .then_some("a leading `-`")
                .or(ignores_all.then_some("`.IGNORE` or `MAKEFLAGS`"));
            steps.push(Step { lenient, ..step(owner, expand(&expand(command, &variables), &variables)) });
        } else if let Some((target, rest)) = line
            .split_once(':')
            .filter(|(target, rest)| !target.contains(['=', '#']) && !rest.starts_with('=') && target.len() < 200)
        {
            owner = target.trim();
            let (needs, recipe) = rest.split_once(';').unwrap_or((rest, ""));
            let needs =
                needs.split('#').next().unwrap_or_default().split_whitespace().filter(|_| !owner.starts_with('.'));
            steps.extend(needs.map(|need| step(owner, format!("make {need}"))));
            steps.push(step(owner, expand(recipe, &variables)));
        }
    }
    steps
}

fn expand(text: &str, variables: &HashMap<&str, String>) -> String {
    let mut pieces = text.split('$');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let reference = piece.strip_prefix(['(', '{']).and_then(|rest| rest.split_once([')', '}']));
        match reference
            .and_then(|(name, rest)| Some((variables.get(name)?, rest)))
            .filter(|(value, _)| expanded.len() + value.len() < 4000)
        {
            Some((value, rest)) => expanded.extend([value.trim_start(), rest]),
            None => expanded.extend(["$", piece]),
        }
    }
    expanded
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
            step.is_disabled |= is_within(&disabled);
            step.text.drain(..usize::from(has_dash));
            steps.push(step);
        }
    }
    steps
}
