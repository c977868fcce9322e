//! A check that still runs under another name. Each call of a target or a script is taken for the commands behind it.

use std::collections::{HashMap, HashSet};

use super::check::{Check, heeded};
use crate::change::Change;
use crate::kinds;
use crate::shell::step::Step;
use crate::shell::{line, tools};

/// How many targets and scripts one call is followed through.
const MAX_CALLS: usize = 100;

type Commands = HashSet<Vec<String>>;

/// The steps of the changed files on one side, by file and by target, script or job.
#[derive(Default)]
pub struct Scripts<'a>(HashMap<&'a str, HashMap<String, Vec<Step>>>);

impl<'a> Scripts<'a> {
    pub fn add(&mut self, change: &'a Change, steps: Vec<Step>) {
        for step in steps {
            self.0.entry(&change.path).or_default().entry(step.owner.clone()).or_default().push(step);
        }
    }

    pub fn steps(&self, path: &str, owner: &str) -> Option<&[Step]> {
        self.0.get(path)?.get(owner).map(Vec::as_slice)
    }

    /// What a caller in the file at `path` means by a script's name: its own, or else that of the nearest file above.
    fn called(&self, path: &str, program: &str, name: &str) -> Option<&[Step]> {
        let files: &[&str] = match program {
            "make" => &kinds::MAKEFILES,
            "just" => &["justfile", "Justfile"],
            "composer" => &["composer.json"],
            _ => &["package.json"],
        };
        let above = kinds::folders_above(path).flat_map(|folder| files.iter().map(|file| kinds::joined(folder, file)));
        let own = (program == "make" && kinds::is_makefile(kinds::name(path))).then(|| path.to_owned());
        own.into_iter().chain(above).find_map(|file| self.steps(&file, name))
    }

    /// The commands whose failure counts, with each plain call of a script replaced by its own.
    fn resolved(&self, path: &str, mut pending: Vec<Vec<String>>) -> Commands {
        let (mut commands, mut seen) = (Commands::new(), HashSet::new());
        while let Some(words) = pending.pop() {
            let Some((program, arguments)) = words.split_first().filter(|(program, _)| !line::is_idle(program)) else {
                continue;
            };
            let names = tools::scripts_called(program, arguments);
            let bodies: Option<Vec<&[Step]>> = names.iter().map(|name| self.called(path, program, name)).collect();
            match bodies.filter(|bodies| !bodies.is_empty() && seen.len() < MAX_CALLS) {
                Some(bodies) => {
                    pending.extend(bodies.into_iter().filter(|body| seen.insert(body.as_ptr())).flat_map(heeded))
                }
                None => drop(commands.insert(words)),
            }
        }
        commands
    }
}

/// Whether all that the check ran is still run from its place, or from what its place was renamed to.
pub fn still_runs(check: &Check, old: &Scripts, new: &Scripts) -> bool {
    let path = check.change.path.as_str();
    let ran = old.resolved(path, vec![check.command.clone()]);
    let runs_all = |steps: &[Step]| !ran.is_empty() && ran.is_subset(&new.resolved(path, heeded(steps)));
    if let Some(steps) = new.steps(path, &check.owner) {
        return runs_all(steps);
    }
    // npm fails on a script that is missing, but make may find nothing to do for `test`.
    let is_missed_silently = check.owner == "test" && kinds::is_makefile(kinds::name(path));
    let owners = new.0.get(path).into_iter().flatten().filter(|(owner, _)| old.steps(path, owner).is_none());
    !is_missed_silently && owners.take(MAX_CALLS).any(|(_, steps)| runs_all(steps))
}
