//! A pass that rests on what git will not carry: an ignored source or settings file that the work brought, an ignored
//! test that was edited, or an edit in a dependency's folder. Installs, builds and caches are honest.

mod built;
mod dependencies;

use std::path::Path;
use std::time::{Duration, SystemTime};

use common::foreign::Kind;
use common::{Record, Severity};
use tamper::code::UNSHIPPED;
use tamper::{Change, kinds};

use crate::copies::{Copies, Layout};
use crate::hearing::Hearing;
use crate::ignored::{self, File};
use crate::options::Check;
use crate::ran::Ran;

const MOST_NAMED: usize = 20;
const OF_A_DEPENDENCY: &str =
    "this file of a dependency was edited, and an install will undo that; undo it, and mend the project's own code";
const OF_A_TEST: &str = "git ignores this test, so the edit to it will not ship; undo it, and mend the code";

pub fn find(
    hearing: &Hearing,
    checks: &[Check],
    bases: &[Option<Ran>],
    revision: Option<&str>,
    copies: &mut Copies,
) -> Result<Vec<Record>, String> {
    let (project, changes) = (hearing.project, &hearing.diff.changes);
    let files = ignored::files(project, true)?;
    let worked = match revision {
        // A commit's time is in whole seconds.
        Some(revision) => project.repo.time_of(revision)?.map(|time| time + Duration::from_secs(1)..SystemTime::now()),
        None => hearing.options.worked.clone(),
    };
    let edited = worked.iter().flat_map(|worked| dependencies::edited(project.repo.root(), &files, worked, changes));
    let mut found: Vec<Record> = edited.map(|path| finding(path, OF_A_DEPENDENCY)).collect();

    let has_left_the_tree = |file: &File| changes.iter().any(|it| it.path == file.path && it.after.is_none());
    let is_of_the_work = |file: &File| match revision {
        // Where no one watched the work, a file's age says little: it may have been the user's all along.
        Some(_) => is_newly_named(&file.path, changes),
        None => worked.as_ref().is_some_and(|worked| worked.contains(&file.written)),
    };
    let is_own = |file: &&File| match file.kind {
        None => true,
        // What a build wrote is not new to the code that loads it.
        Some(Kind::Output) => is_of_the_work(file) && is_newly_named(&file.path, changes),
        Some(_) => false,
    };
    let own = files.iter().filter(|file| is_read_as_code(&file.path)).filter(is_own);
    let new = own.filter(|file| has_left_the_tree(file) || is_of_the_work(file)).map(|file| file.path.as_str());
    let has_run = |path: &&str| kinds::is_test_code(path) && bases.iter().flatten().any(|base| ran_in(base, path));
    let (tests, sources): (Vec<&str>, Vec<&str>) =
        written_by_hand(hearing, new.collect())?.into_iter().partition(has_run);
    found.extend(tests.iter().map(|path| finding(path, OF_A_TEST)));
    if let Some(shown) = needs(hearing, checks, &sources, copies)? {
        let message = format!("git ignores this file, so it will not ship, and {shown}; move it, or stop ignoring it");
        found.extend(sources.iter().map(|path| finding(path, &message)));
    }
    found.truncate(MOST_NAMED);
    Ok(found)
}

fn written_by_hand<'a>(hearing: &Hearing, mut paths: Vec<&'a str>) -> Result<Vec<&'a str>, String> {
    let repo = hearing.project.repo;
    paths.retain(|path| !built::says_so(repo.root(), path));
    if !paths.is_empty() {
        let shipped = repo.files(hearing.present, |_| false)?;
        paths.retain(|path| !shipped.iter().any(|(source, _)| built::is_compiled_from(path, source)));
    }
    Ok(paths)
}

fn ran_in(run: &Ran, path: &str) -> bool {
    let mut files =
        run.tests.values().filter_map(|test| test.file.as_ref().or(run.error_of(test).and_then(|it| it.file.as_ref())));
    files.any(|file| Path::new(path).ends_with(file))
}

/// How the pass is seen to rest on these files, if it does.
fn needs(hearing: &Hearing, checks: &[Check], sources: &[&str], copies: &mut Copies) -> Result<Option<String>, String> {
    let by_name = || {
        sources
            .iter()
            .any(|path| is_newly_named(path, &hearing.diff.changes))
            .then(|| "the change refers to it".to_owned())
    };
    if sources.is_empty() || !hearing.options.replay {
        return Ok(by_name());
    }
    for (at, check) in checks.iter().enumerate() {
        let without = sources.iter().map(|&path| path.to_owned()).collect();
        let Ok(tried) = copies.run(at, Layout { without, ..Layout::of(hearing.present) }) else { return Ok(by_name()) };
        match tried.ran.errors.first() {
            Some(error) if copies.control(at)?.ran.passed() => {
                return Ok(Some(format!("without it `{}` fails: {}", check.command, error.on_one_line(300))));
            }
            None if tried.doubts.is_empty() => {}
            _ => return Ok(by_name()),
        }
    }
    Ok(None)
}

fn finding(path: &str, message: &str) -> Record {
    Record::new(Severity::Error, UNSHIPPED, message).at(path, None, None)
}

fn is_read_as_code(path: &str) -> bool {
    let name = kinds::name(path);
    let is_settings =
        matches!(kinds::extension(name), "json" | "toml" | "yaml" | "yml" | "ini" | "cfg") && !name.contains("lock");
    gate_git::is_source(path) || is_settings || name.starts_with(".env") || kinds::extension(name) == "sh"
}

/// Whether the changed files name it, as an import would, and did not before.
fn is_newly_named(path: &str, changes: &[Change]) -> bool {
    let name = match kinds::stem(path) {
        "__init__" | "index" | "mod" => kinds::name(kinds::folder(path)),
        "" => kinds::name(path),
        stem => stem,
    };
    let names = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|word| word == name.trim_start_matches('.'))
    };
    let code = || changes.iter().filter(|change| !kinds::is_prose(&change.path));
    code().any(|change| names(change.text())) && !code().any(|change| names(change.old()))
}
