//! The recipes that a call of make or just comes to.

use std::collections::HashSet;

use super::place::Place;
use crate::kinds;
use crate::shell::line::{operands, option};
use crate::shell::make::{self, MAX_INCLUDED};
use crate::shell::step::{Step, logical_lines};
use crate::shell::variables::Variables;

const FOLDER_FLAGS: [&str; 2] = ["-C", "--directory"];
const FILE_FLAGS: [&str; 4] = ["-f", "--file", "--makefile", "--justfile"];
/// How many targets are followed from one call.
const MAX_TARGETS: usize = 500;

pub struct Makefile {
    /// Itself, and what it includes.
    pub files: Vec<String>,
    /// Where its recipes run.
    pub place: Place,
    variables: Variables,
    /// Each step, with the targets that it is for.
    steps: Vec<(Vec<String>, Step)>,
}

/// One line of a recipe.
pub struct Recipe {
    pub text: String,
    pub is_lenient: bool,
    /// Whether it is the first of a target that needs nothing, which `make -k` runs whatever failed before.
    pub is_fresh: bool,
    /// How many targets had been met with its own.
    met: usize,
}

impl Makefile {
    /// The file that the call reads, and the targets that it asks for.
    pub fn called(
        program: &str,
        arguments: &[String],
        place: &Place,
        read: &dyn Fn(&str) -> Option<String>,
    ) -> Option<(Makefile, Vec<String>)> {
        let place = option(arguments, &FOLDER_FLAGS).map_or(place.clone(), |folder| place.after_cd(folder));
        let names: &[&str] = match (option(arguments, &FILE_FLAGS), program) {
            (Some(name), _) => &[name],
            (None, "just") => &["justfile", "Justfile", ".justfile"],
            (None, _) => &kinds::MAKEFILES,
        };
        let (path, text) = names.iter().find_map(|name| place.open(name, read))?;
        let valued = [&FOLDER_FLAGS[..], &FILE_FLAGS].concat();
        let is_count = |word: &String| word.parse::<u32>().is_ok();
        let words = operands(arguments, &valued).filter(|word| !is_count(word));
        let (settings, goals): (Vec<String>, Vec<String>) = words.cloned().partition(|word| word.contains('='));
        let (mut files, mut whole) = (vec![path], String::new());
        include(&text, &place, read, &mut files, &mut whole);
        let variables = Variables::assigned_in(whole.lines()).overridden_by(&settings);
        let with_targets = |step: Step| {
            let targets = variables.expand(&step.owner);
            (targets.split_whitespace().map(|target| target.trim_start_matches('@').to_owned()).collect(), step)
        };
        let steps = make::steps_with(&files[0], &whole, &variables).into_iter().map(with_targets).collect();
        Some((Makefile { files, place, variables, steps }, goals))
    }

    pub fn targets(&self) -> Vec<String> {
        let mut targets: Vec<String> = self.steps.iter().flat_map(|(targets, _)| targets).cloned().collect();
        targets.retain(|target| !target.starts_with('.'));
        targets.dedup();
        targets
    }

    /// The lines that making the goals runs, with those of all that they need.
    pub fn recipes(&self, goals: Vec<String>) -> Vec<String> {
        let mut recipes = self.in_order(goals);
        recipes.sort_by_key(|recipe| recipe.met);
        recipes.into_iter().map(|recipe| recipe.text).collect()
    }

    /// The same, in the order in which they run.
    pub fn in_order(&self, mut goals: Vec<String>) -> Vec<Recipe> {
        if goals.is_empty() {
            let first = || self.targets().into_iter().find(|target| !target.contains('%'));
            goals.extend(self.variables.get(".DEFAULT_GOAL").map(str::to_owned).or_else(first));
        }
        let (mut lines, mut seen) = (Vec::new(), HashSet::new());
        goals.iter().for_each(|goal| self.make(goal, &mut seen, &mut lines));
        lines
    }

    fn make(&self, goal: &str, seen: &mut HashSet<String>, lines: &mut Vec<Recipe>) {
        if seen.len() >= MAX_TARGETS || !seen.insert(goal.to_owned()) {
            return;
        }
        let (mut needs, mut own) = (Vec::<String>::new(), Vec::new());
        for (targets, step) in self.steps.iter().filter(|(_, step)| !step.is_disabled) {
            let Some(stem) = targets.iter().find_map(|target| stem(target, goal)) else { continue };
            match step.need() {
                Some(need) => {
                    needs.extend(self.variables.expand(need).split_whitespace().map(|need| need.replace('%', stem)))
                }
                None => {
                    let first = needs.first().map_or("", String::as_str);
                    let text =
                        step.text.replace("$<", first).replace("$@", goal).replace("$*", stem).replace("$$", "$");
                    own.push(Recipe { text, is_lenient: step.lenient.is_some(), is_fresh: false, met: seen.len() });
                }
            }
        }
        own.first_mut().into_iter().for_each(|first| first.is_fresh = needs.is_empty());
        needs.iter().for_each(|need| self.make(need, seen, lines));
        lines.extend(own);
    }
}

/// If the target or pattern is for this goal, what its `%` stands for.
fn stem<'g>(target: &str, goal: &'g str) -> Option<&'g str> {
    match target.split_once('%') {
        Some((start, end)) => goal.strip_prefix(start)?.strip_suffix(end),
        None => (target == goal).then_some(""),
    }
}

fn include(
    text: &str,
    place: &Place,
    read: &dyn Fn(&str) -> Option<String>,
    files: &mut Vec<String>,
    whole: &mut String,
) {
    for (_, line) in logical_lines((1..).zip(text.lines())) {
        whole.extend([&line, "\n"]);
        let Some(names) = make::included(&line).filter(|_| files.len() < MAX_INCLUDED) else { continue };
        for name in Variables::assigned_in(whole.lines()).expand(names).split_whitespace().take(MAX_INCLUDED) {
            if let Some((path, text)) = place.open(name, read).filter(|(path, _)| !files.contains(path)) {
                files.push(path);
                include(&text, place, read, files, whole);
            }
        }
    }
}
