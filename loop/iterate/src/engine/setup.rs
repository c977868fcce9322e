//! The user's `setup` command, which installs what the rules need whenever the project's dependencies have changed.

use common::{Record, Severity, foreign};
use tamper::kinds;

use super::open_loop::Loop;
use crate::config::Rule;
use crate::problem::Problem;
use crate::remarks::SETUP_FAILED;
use crate::rules::{self, Bench, View, describe};

const OTHERS: [&str; 9] = [
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    "go.sum",
    "setup.cfg",
    "Pipfile",
    "deno.json",
    "environment.yml",
];

impl Loop {
    /// A finding if it ran and failed. It then runs again at the next validation.
    pub(super) fn set_up(&self, bench: &mut Bench) -> Result<Option<Record>, Problem> {
        let state = &self.state;
        let Some((command, last)) = state.settings.night.setup.as_ref().zip(state.rows.last()) else { return Ok(None) };
        let has_failed = state.last.iter().flat_map(|last| last.errors()).any(|record| record.has_code(SETUP_FAILED));
        let changed = self.trees.differing(&last.tree, &self.trees.snapshot()?);
        if !has_failed && changed.is_some_and(|files| !files.iter().any(|file| names_dependencies(file))) {
            return Ok(None);
        }
        let outcome = rules::run_again(&Rule::gate(command)?, View::Errors, bench)?;
        let failure =
            |first: &Record| format!("`{command}` failed after the dependencies changed: {}", describe(first));
        Ok(outcome.errors().next().map(|first| Record::new(Severity::Error, SETUP_FAILED, failure(first))))
    }
}

pub(super) fn names_dependencies(file: &str) -> bool {
    let (name, extension) = (kinds::name(file), kinds::extension(file));
    let is_requirements = extension == "txt" && file.contains("requirements");
    foreign::is_manifest(name)
        || OTHERS.contains(&name)
        || is_requirements
        || ["lock", "lockb", "csproj", "gemspec"].contains(&extension)
}
