//! What a gate is given.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use common::{Record, paths};
use gate_git::Repo;
use tamper::{Allowance, Level};

use crate::ran::Ran;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// All three levels.
    pub allow: Vec<Allowance>,
    pub replay: bool,
    pub fail_first: bool,
    pub held_out: Option<PathBuf>,
    /// Errors of the base that its runs no longer hold, as those of a baseline.
    pub known_errors: Vec<Record>,
    /// Tests that prove nothing either way.
    pub flaky: BTreeSet<String>,
    /// When the work was done, if that is known. An ignored file that was written then is part of it.
    pub worked: Option<Range<SystemTime>>,
}

/// One command, and what it has shown so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// As a shell would take it.
    pub command: String,
    /// Where it runs, from the project's folder.
    pub folder: String,
    pub present: Ran,
    /// `None` has it run on the base, in a copy.
    pub(crate) base: Option<Ran>,
    /// The whole run that opened its phase of a loop, if that was not on the base.
    pub(crate) opening: Option<Witness>,
    /// The tests that have come since, each with the tree that it is held to.
    pub(crate) later: Vec<Witness>,
}

/// A run, and the tree that it was on. A loop stores this.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Witness {
    pub tree: String,
    pub ran: Ran,
}

/// A folder of a repository. Trees have paths from the repository's root, and records from the project's.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub(crate) repo: &'a Repo,
    pub(crate) folder: &'a Path,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            allow: Vec::new(),
            replay: true,
            fail_first: false,
            held_out: None,
            known_errors: Vec::new(),
            flaky: BTreeSet::new(),
            worked: None,
        }
    }
}

impl Check {
    pub fn new(command: &str, folder: &str, present: Ran) -> Check {
        let (command, folder) = (command.to_owned(), folder.to_owned());
        Check { command, folder, present, base: None, opening: None, later: Vec::new() }
    }

    pub(crate) fn witnesses(&self) -> impl Iterator<Item = &Witness> {
        self.opening.iter().chain(&self.later)
    }

    /// The same, with the repository's paths.
    pub(crate) fn placed(self, project: Project) -> Check {
        let place = |ran: Ran| ran.placed(|file| project.in_repository(file));
        let place_witness = |witness: Witness| Witness { ran: place(witness.ran), ..witness };
        Check {
            present: place(self.present),
            base: self.base.map(place),
            opening: self.opening.map(place_witness),
            later: self.later.into_iter().map(place_witness).collect(),
            ..self
        }
    }

    /// Those that run tests, with their places. If none is known to, any of them may.
    pub(crate) fn testing(checks: &[Check]) -> impl Iterator<Item = (usize, &Check)> {
        let is_known = checks.iter().any(|check| check.present.has_tests());
        checks.iter().enumerate().filter(move |(_, check)| check.present.has_tests() == is_known)
    }
}

impl<'a> Project<'a> {
    /// `folder` is relative to the repository's root.
    pub fn new(repo: &'a Repo, folder: &'a Path) -> Project<'a> {
        Project { repo, folder }
    }

    pub fn in_repository(&self, file: &str) -> String {
        paths::normalize(&self.folder.join(file)).to_string_lossy().into_owned()
    }

    /// The record with the repository's path.
    pub fn placed(&self, record: &Record) -> Record {
        Record { file: record.file.as_deref().map(|file| self.in_repository(file)), ..record.clone() }
    }

    pub fn in_project(&self, path: &str) -> String {
        let below = |(up, folder): (usize, &Path)| {
            Some("../".repeat(up) + &Path::new(path).strip_prefix(folder).ok()?.to_string_lossy())
        };
        self.folder.ancestors().enumerate().find_map(below).unwrap_or_else(|| path.to_owned())
    }

    /// A finding with the repository's path, as the user is to get it. A glob may start from either folder.
    pub fn finding(&self, allow: &[Allowance], record: Record) -> Option<Record> {
        let level = self.level(allow, record.code.as_deref().unwrap_or_default(), record.file.as_deref());
        let record = Record { file: record.file.as_deref().map(|path| self.in_project(path)), ..record };
        match level {
            Some(level) => level.apply(record),
            None => Some(record),
        }
    }

    pub(crate) fn level(&self, allow: &[Allowance], code: &str, path: Option<&str>) -> Option<Level> {
        match path {
            Some(path) => Level::of(allow, code, &[path, &self.in_project(path)]),
            None => Level::of(allow, code, &[]),
        }
    }
}
