//! `init`'s guess at a project's rules, from its own scripts and tools. Cheap checks come before tests, formatters only
//! check, and tests are told to go on after a failure and to name each test.

mod node;
mod others;
pub mod plans;
mod project;
mod python;

use std::path::Path;

use super::rule::Rule;
use project::Project;

pub const MANIFESTS: &str = "package.json, deno.json, pyproject.toml, composer.json, Cargo.toml, go.mod, pom.xml, build.gradle, a .NET project, \
    a Gemfile or a Makefile";

pub struct Guess {
    pub rules: Vec<Rule>,
    /// What is configured and has no rule, each with the reason.
    pub left_out: Vec<String>,
}

pub fn guess(root: &Path) -> Result<Guess, String> {
    let mut project = Project::at(root);
    node::add(&mut project)?;
    python::add(&mut project);
    others::add(&mut project)?;
    Ok(Guess { rules: project.rules, left_out: project.left_out })
}
