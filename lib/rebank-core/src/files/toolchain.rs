//! Finds the user's own compiler: by flag, by variable, and then where the language keeps it.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use common::Record;
use common::cli::Flag;

use super::checking::Checking;

pub struct Toolchain {
    /// `--python PROGRAM`.
    pub flag: Flag,
    /// `BACKPRESSURE_PYTHON`.
    pub variable: &'static str,
    /// How to get it: `install Python 3`.
    pub remedy: &'static str,
}

impl Toolchain {
    /// The program that the user chose, or else the one that `usual` finds. The error says how to mend its absence.
    pub fn find(&self, checking: &Checking, usual: impl FnOnce() -> Option<PathBuf>) -> Result<PathBuf, Box<Record>> {
        let Toolchain { flag: Flag { name, .. }, variable, remedy } = self;
        let by_flag = checking.chosen.iter().find(|(flag, _)| flag == name).map(|(_, program)| program.clone());
        let by_variable = || std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
        let found = match by_flag.or_else(by_variable) {
            Some(program) => locate(&program).ok_or_else(|| {
                format!("{} is not a program that can be run; mend --{name} or {variable}", program.display())
            }),
            None => {
                usual().ok_or_else(|| format!("{name} not found; {remedy}, or name it with --{name} or {variable}"))
            }
        };
        found.map_err(|problem| Box::new(Record::tool_error(problem)))
    }
}

pub fn on_path(name: impl AsRef<Path>) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let found = std::env::split_paths(&path).map(|folder| folder.join(&name)).find(|program| is_executable(program))?;
    std::path::absolute(found).ok()
}

/// The nearest program at `relative` in `start` or a folder above it.
pub fn find_upward(start: &Path, relative: &str) -> Option<PathBuf> {
    start.ancestors().map(|folder| folder.join(relative)).find(|program| is_executable(program))
}

fn locate(program: &Path) -> Option<PathBuf> {
    if !program.as_os_str().as_encoded_bytes().contains(&b'/') {
        return on_path(program);
    }
    std::path::absolute(program).ok().filter(|program| is_executable(program))
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}
