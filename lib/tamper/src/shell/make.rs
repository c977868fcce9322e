//! The recipes of a Makefile or a justfile, and what keeps make from running or heeding them.

use std::collections::{HashMap, HashSet};

use super::line;
use super::step::{Step, logical_lines};
use super::variables::{Variables, assignment};
use crate::kinds;
use crate::side::Side;

pub const MAX_INCLUDED: usize = 64;

struct Line<'a> {
    file: &'a str,
    number: u32,
    text: String,
}

struct Rule<'l> {
    owner: &'l str,
    /// The conditional branch that it stands in, by its first line; 0 for none.
    branch: usize,
    has_needs: bool,
    has_recipe: bool,
    /// Whether it adds to its target's recipe, as with `::`, rather than replacing it.
    adds: bool,
}

/// With a `side`, the file is read as make would: among those that it includes, or that include it.
pub fn steps(path: &str, text: &str, side: Option<&Side>) -> Vec<Step> {
    let lines = program(path, text, side);
    let variables = Variables::assigned_in(lines.iter().map(|line| line.text.as_str()));
    steps_of(path, &lines, &variables, side)
}

/// For a text that has its includes filled in.
pub fn steps_with(path: &str, text: &str, variables: &Variables) -> Vec<Step> {
    steps_of(path, &program(path, text, None), variables, None)
}

/// The names after an `include`.
pub fn included(line: &str) -> Option<&str> {
    ["include ", "-include ", "sinclude "].iter().find_map(|word| line.strip_prefix(word))
}

fn steps_of(path: &str, lines: &[Line], variables: &Variables, side: Option<&Side>) -> Vec<Step> {
    let expanded = |text: &str| variables.expand(text);
    let (mut steps, mut rules) = (Vec::new(), Vec::<Rule>::new());
    // Each open conditional: where its branch starts, and whether that is taken, if we can tell.
    let mut branches: Vec<(usize, Option<bool>)> = Vec::new();
    for (index, Line { file, number, text }) in lines.iter().enumerate() {
        let is_disabled = branches.iter().take(16).any(|&(_, is_taken)| is_taken == Some(false));
        let mut add = |rules: &[Rule], text: String, lenient, is_recipe: bool| {
            let owner = rules.last().map_or("", |rule| rule.owner).to_owned();
            let step =
                Step { owner, line: *number, text, lenient, is_disabled, is_need: !is_recipe, ..Step::default() };
            steps.extend((*file == path).then_some((step, rules.len().checked_sub(1).filter(|_| is_recipe))));
        };
        match text.split_whitespace().next().filter(|_| !text.starts_with('\t')) {
            Some("ifeq" | "ifneq" | "ifdef" | "ifndef") => branches.push((index + 1, condition(text))),
            Some("else") if !is_recipe(text) => {
                let was_taken = branches.pop().and_then(|(_, is_taken)| is_taken);
                branches.push((index + 1, was_taken.map(|was_taken| !was_taken)));
            }
            Some("endif") => drop(branches.pop()),
            _ if is_recipe(text) => {
                let command = text.trim_start_matches(['\t', ' ', '@', '+', '-']);
                let lenient = text[..text.len() - command.len()].contains('-').then_some("a leading `-`");
                if let Some(rule) = rules.last_mut().filter(|_| text.starts_with('\t')) {
                    rule.has_recipe = true;
                }
                add(&rules, expanded(command), lenient, true);
            }
            _ => {
                let Some((owner, rest)) = rule(text) else { continue };
                let (needs, recipe) = rest.split_once(';').unwrap_or((rest, ""));
                let needs = needs.split('#').next().unwrap_or_default().split_whitespace();
                rules.push(Rule {
                    owner,
                    branch: branches.last().map_or(0, |&(start, _)| start),
                    has_needs: needs.clone().any(|need| need != ":") && !rest.contains('='),
                    has_recipe: rest.contains(';'),
                    adds: rest.starts_with(':'),
                });
                for need in needs.filter(|_| !owner.starts_with('.')) {
                    add(&rules, format!("make {need}"), None, false);
                }
                add(&rules, expanded(recipe), None, true);
            }
        }
    }
    let everywhere = lines.iter().find_map(|line| silencer(&line.text, &expanded));
    let mut causes = replaced(&rules, &expanded);
    if let Some(side) = side.filter(|_| !kinds::name(path).ends_with("ustfile")) {
        let folder = kinds::folder(lines.first().map_or(path, |line| line.file));
        causes.extend(up_to_date(&rules, lines, &expanded, |target| side.has(&kinds::joined(folder, target))));
    }
    let is_one_shell = lines.iter().any(|line| line.text.starts_with(".ONESHELL"))
        && !variables.of_the_shell().any(line::stops_on_error);
    let mut stops = false;
    let next_rules: Vec<Option<usize>> = steps.iter().skip(1).map(|&(_, rule)| rule).chain([None]).collect();
    let finish = |((mut step, rule), next): ((Step, Option<usize>), Option<usize>)| {
        stops = rule == next && (stops || step.text.starts_with("set ") && line::stops_on_error(&step.text));
        let goes_on = is_one_shell && rule.is_some() && rule == next && !stops && !step.text.contains("||");
        let cause = rule.and_then(|rule| causes.get(&rule).copied().or(everywhere));
        step.lenient = step.lenient.or(cause).or(goes_on.then_some("`.ONESHELL` without `-e`"));
        step
    };
    steps.into_iter().zip(next_rules).map(finish).collect()
}

/// The lines of the nearest Makefile that leads to this file, or else its own, with every `include` filled in.
fn program<'a>(path: &'a str, text: &'a str, side: Option<&Side<'a>>) -> Vec<Line<'a>> {
    let read = |entry: &'a str, text| {
        let mut lines = Vec::new();
        include(entry, text, &|name| kinds::joined(kinds::folder(entry), name), side, &mut HashSet::new(), &mut lines);
        lines
    };
    let entries = kinds::folders_above(path).filter(|_| path.ends_with(".mk"));
    let mut programs = entries
        .flat_map(|folder| kinds::MAKEFILES.map(|name| kinds::joined(folder, name)))
        .filter_map(|entry| side?.texts.get_key_value(entry.as_str()))
        .map(|(entry, text)| read(entry, text));
    programs.find(|lines| lines.iter().any(|line| line.file == path)).unwrap_or_else(|| read(path, text))
}

fn include<'a>(
    file: &'a str,
    text: &'a str,
    locate: &dyn Fn(&str) -> String,
    side: Option<&Side<'a>>,
    seen: &mut HashSet<&'a str>,
    lines: &mut Vec<Line<'a>>,
) {
    if seen.len() >= MAX_INCLUDED || !seen.insert(file) {
        return;
    }
    for (number, text) in logical_lines((1..).zip(text.lines())) {
        let names = included(&text).unwrap_or_default().split_whitespace().take(MAX_INCLUDED);
        let patterns: Vec<String> = names.map(|name| format!("/{}", locate(name.trim_end_matches(')')))).collect();
        lines.push(Line { file, number, text });
        for pattern in patterns.iter().take_while(|_| side.is_some()) {
            let texts = side.iter().flat_map(|side| &side.texts);
            for (path, text) in texts.filter(|(path, _)| common::glob::matches(pattern, path)) {
                include(path, text, locate, side, seen, lines);
            }
        }
    }
}

fn is_recipe(line: &str) -> bool {
    line.starts_with(['\t', ' '])
}

fn rule(line: &str) -> Option<(&str, &str)> {
    let (target, rest) = line.split_once(':')?;
    let is_rule = !target.contains(['=', '#']) && !rest.trim_start_matches(':').starts_with('=') && target.len() < 200;
    is_rule.then_some((target.trim(), rest))
}

/// The value of `ifeq (a,b)` where it has no variable.
fn condition(line: &str) -> Option<bool> {
    let (word, rest) = line.split_once('(').filter(|_| !line.contains('$'))?;
    let (left, right) = rest.split_once(')')?.0.split_once(',')?;
    Some((left.trim() == right.trim()) == (word.trim() == "ifeq"))
}

/// What a line does that keeps every recipe from running, or from failing.
fn silencer(line: &str, expanded: &dyn Fn(&str) -> String) -> Option<&'static str> {
    if line.starts_with(".IGNORE") {
        return Some("`.IGNORE`");
    }
    let (name, value) = assignment(line.trim_start_matches(' '))?;
    let value = || expanded(value.split(" #").next().unwrap_or(value));
    let is_idle = |flag: &str| match flag.strip_prefix("--") {
        Some(long) => matches!(long, "ignore-errors" | "dry-run" | "just-print" | "recon" | "touch" | "question"),
        None => flag
            .trim_start_matches('-')
            .chars()
            .take_while(|c| "BeikLnqrRsStw".contains(*c))
            .any(|c| "inqt".contains(c)),
    };
    // A target may set one for itself, as in `test: SHELL := true`.
    match name.rsplit([' ', ':']).next()? {
        "SHELL" if !line::runs_commands(&value()) => Some("a `SHELL` that runs nothing"),
        "shell" if name.starts_with("set ") && !line::runs_commands(&value()) => Some("a `shell` that runs nothing"),
        ".SHELLFLAGS" if !line::runs_commands(&format!("sh {}", value())) => Some("`.SHELLFLAGS`"),
        "MAKEFLAGS" | "GNUMAKEFLAGS" => {
            let value = value();
            let mut flags = value.split_whitespace().enumerate().filter(|(at, flag)| *at == 0 || flag.starts_with('-'));
            flags.any(|(_, flag)| is_idle(flag)).then_some("`MAKEFLAGS`")
        }
        _ => None,
    }
}

/// The rules whose recipe a later one takes the place of.
fn replaced(rules: &[Rule], expanded: &dyn Fn(&str) -> String) -> HashMap<usize, &'static str> {
    let (mut earlier, mut causes) = (HashMap::<String, Vec<usize>>::new(), HashMap::new());
    for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.has_recipe && !rule.adds) {
        for target in expanded(rule.owner).split_whitespace().filter(|target| !target.contains('%')) {
            let others = earlier.entry(target.to_owned()).or_default();
            // Recipes in two branches of a conditional are alternatives.
            let is_lost = |&other: &usize| rule.branch == 0 || [0, rule.branch].contains(&rules[other].branch);
            let lost = others.iter().rev().take(16).copied().filter(is_lost);
            causes.extend(lost.map(|other| (other, "a later recipe for the same target")));
            others.push(index);
        }
    }
    causes
}

/// The rules that make has no reason to run: the target exists, needs nothing, and is not phony.
fn up_to_date(
    rules: &[Rule],
    lines: &[Line],
    expanded: &dyn Fn(&str) -> String,
    exists: impl Fn(&str) -> bool,
) -> Vec<(usize, &'static str)> {
    let phony = lines.iter().filter_map(|line| rule(&line.text)).filter(|(target, _)| *target == ".PHONY");
    let phony: String = phony.map(|(_, targets)| expanded(targets) + " ").collect();
    let is_forced = |line: &Line| {
        line.text.starts_with("MAKEFLAGS") && (line.text.contains("-B") || line.text.contains("--always-make"))
    };
    if phony.contains(['$', '*']) || lines.iter().any(is_forced) {
        return Vec::new();
    }
    let with_needs = rules.iter().filter(|rule| rule.has_needs || rule.adds).map(|rule| rule.owner);
    let always_run: HashSet<&str> = with_needs.chain([phony.as_str()]).flat_map(str::split_whitespace).collect();
    let idle = rules.iter().enumerate().filter(|(_, rule)| !always_run.contains(rule.owner) && exists(rule.owner));
    idle.map(|(index, _)| (index, "a file or folder named like its target, which is not `.PHONY`")).collect()
}
