//! `--held-out`: tests that the agent never sees, laid over a copy with the base's judges. A finding says only how
//! many fail, since a name or a value would be enough to fit the code to them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use common::outcome::Outcome;
use common::{Record, Severity, input, text};
use tamper::Definition;
use tamper::code::HELD_OUT_FAIL;

use crate::copies::{Copies, Layout};
use crate::hearing::{Heard, Hearing, in_error};
use crate::options::Check;
use crate::ran::Ran;

/// The folder's real path. One that is missing or empty would hold the work to nothing.
pub fn folder_of_held_out(folder: &Path) -> Result<PathBuf, String> {
    let problem = |why: &dyn std::fmt::Display| format!("cannot take held-out tests from {}: {why}", folder.display());
    let folder = folder.canonicalize().map_err(|error| problem(&error))?;
    match files(&folder).map_err(|error| problem(&error))?.is_empty() {
        true => Err(problem(&"it is empty")),
        false => Ok(folder),
    }
}

/// `details` gains what a person needs to know.
pub fn check(
    hearing: &Hearing,
    folder: &Path,
    checks: &[Check],
    heard: &[Option<Heard>],
    copies: &mut Copies,
    details: &mut Vec<String>,
) -> Result<Option<Record>, String> {
    let folder = folder_of_held_out(folder)?;
    let files = files(&folder).map_err(|error| input::cannot_read(&folder, &error))?;
    let path_of =
        |file: &PathBuf| hearing.project.in_repository(&file.strip_prefix(&folder).unwrap_or(file).to_string_lossy());
    let paths: BTreeSet<String> = files.iter().map(path_of).collect();
    let tests_of = |file: &PathBuf| Definition::all_in(&path_of(file), &input::read_text(file).unwrap_or_default());
    let tests: Vec<Definition> = files.iter().flat_map(tests_of).collect();
    let mut were_run = tests.is_empty();
    for (at, check) in Check::testing(checks) {
        let judges = heard[at].as_ref().map_or_else(|| hearing.judges(check), |heard| heard.judges.clone());
        // An old test that no longer loads or passes has had its verdict, and must not stop the run.
        let replay = heard[at].as_ref().and_then(|heard| heard.replay.as_ref());
        let spared = replay.map(|replay| in_error(&replay.first, &judges)).unwrap_or_default();
        let layout = Layout { overlay: Some(folder.clone()), ..hearing.old_judges(&judges, &spared) };
        let ran = copies.run(at, layout)?.ran;
        let is_held = |id: &str, file: Option<&str>| tests.iter().any(|test| test.may_have_id(id, file));
        were_run |= !ran.has_outcomes || ran.tests.iter().any(|(id, told)| is_held(id, told.file.as_deref()));
        let without = replay.map(|replay| &replay.first).or(judges.restored.is_empty().then_some(&check.present));
        details.extend(failures(&ran, without, &paths, &is_held));
    }
    let message = match (details.len(), were_run) {
        (0, true) => return Ok(None),
        (0, false) => "none of the held-out tests ran; the command must find them where they are laid".to_owned(),
        (failed, _) => format!(
            "{} did not pass; the code must be right in general, and not only for the tests that you can see",
            text::plural(failed, "held-out test")
        ),
    };
    Ok(Some(Record::new(Severity::Error, HELD_OUT_FAIL, message)))
}

/// What fails for the held-out files' sake. `without` is the same run without them, if it was made.
fn failures(
    ran: &Ran,
    without: Option<&Ran>,
    paths: &BTreeSet<String>,
    is_held: &dyn Fn(&str, Option<&str>) -> bool,
) -> Vec<String> {
    let mut lines = Vec::new();
    for (id, told) in ran.tests.iter().filter(|(_, told)| told.outcome != Outcome::Passed && !told.is_tolerated) {
        let is_newly_failing =
            told.outcome == Outcome::Failed && without.is_some_and(|it| it.outcome(id) != Some(Outcome::Failed));
        if is_held(id, told.file.as_deref()) || is_newly_failing {
            let state = if told.outcome == Outcome::Failed { "failed" } else { "was skipped" };
            lines.push(ran.error_of(told).map_or_else(|| format!("{id} {state}"), |error| error.on_one_line(600)));
        }
    }
    // A linter's remarks on the held-out files are no failure, but then the tests must have run all the same.
    let is_remark =
        |error: &Record| !error.is_masking() && error.file.as_ref().is_some_and(|file| paths.contains(file));
    lines.extend(
        ran.other_errors().filter(|error| !is_remark(error) || ran.passes() == 0).map(|error| error.on_one_line(600)),
    );
    lines
}

fn files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => files.extend(self::files(&entry.path())?),
            false => files.push(entry.path()),
        }
    }
    Ok(files)
}
