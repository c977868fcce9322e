//! Which files and tools a shell command goes through: behind wrappers such as `timeout`, through make's targets and a
//! package's scripts, and from one script to the next. Nothing is run, so a name that is computed is not followed.
//!
//! `folder` is where the command starts. It, and every path given to `read` or returned, is from the project's root.

mod packages;
mod place;
mod role;
mod setup;
mod steps;
mod targets;
mod walk;

use std::collections::BTreeSet;
use std::path::Path;

use place::Place;
pub use role::Role;
pub use steps::{Step, chained, steps};
use walk::Walk;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reached {
    pub path: String,
    pub role: Role,
}

/// Each file of the project that the command runs or is steered by, in the order met.
pub fn files(command: &str, folder: &str, read: &dyn Fn(&str) -> Option<String>) -> Vec<Reached> {
    Walk::through(command, folder, read).files.into_iter().map(|(path, role)| Reached { path, role }).collect()
}

/// The command, with the project's absolute path in a form that is followed: as a variable.
pub fn from_root(command: &str, root: &Path) -> String {
    command.replace(&format!("{}/", root.display()), "${ROOT}/")
}

/// The test runners and checkers that the command comes to, by their own names and by those of their settings.
pub fn tools(command: &str, folder: &str, read: &dyn Fn(&str) -> Option<String>) -> BTreeSet<String> {
    Walk::through(command, folder, read).tools
}

/// The words of each simple command on the line itself.
pub fn simple_commands(line: &str) -> Vec<Vec<String>> {
    crate::shell::line::commands(line).into_iter().map(|command| command.words).collect()
}

/// The targets of the folder's Makefile and of what that includes.
pub fn make_targets(folder: &str, read: &dyn Fn(&str) -> Option<String>) -> Vec<String> {
    targets::Makefile::called("make", &[], &Place::at(folder), read)
        .map(|(makefile, _)| makefile.targets())
        .unwrap_or_default()
}
