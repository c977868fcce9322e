//! File mode: checks each file as part of the project that holds it.
//!
//! Our reading of the tsconfigs only decides which project is tried first. A file counts as checked when tsc lists it.

mod compiler;
mod config;
mod jsonc;
mod loose;
mod mirror;
mod projects;
mod session;
pub mod syntax;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use common::{Record, Severity};
use rebank_core::files::Checking;

use compiler::Compiler;
pub use compiler::{EXTENSIONS, TOOLCHAIN};
use config::real;
use projects::{Project, Projects};
use session::Session;

/// "The 'files' list is empty" and "No inputs were found": no reason to doubt that a project lacks the file.
const EMPTY_PROJECT: [&str; 2] = ["TS18002", "TS18003"];

/// Reports all the errors of the files' projects, and of the projects that these reference or are referenced by. A
/// change to one file can break another, and a syntax error in another hides this one's type errors.
pub fn check(files: &[PathBuf], checking: &Checking) -> Vec<Record> {
    let root = checking.root.canonicalize().unwrap_or_else(|_| checking.root.clone());
    let compiler = Compiler { checking, root };
    let mut projects = Projects::default();
    let files: Vec<PathBuf> = files.iter().map(|file| in_real_folder(file)).collect();
    let candidates: Vec<Vec<Project>> = files.iter().map(|file| projects.candidates(file)).collect();
    let likely = files.iter().zip(&candidates).filter_map(|(file, all)| all.first().filter(|first| first.names(file)));
    let mut session = Session::new(&compiler);
    session.check_ahead(likely);

    let mut owners: BTreeMap<&Path, &Project> = BTreeMap::new();
    let mut strays: BTreeMap<Option<PathBuf>, (Option<&Project>, Vec<PathBuf>)> = BTreeMap::new();
    for (file, candidates) in files.iter().zip(&candidates) {
        if let Some(owner) = candidates.iter().find(|project| answers_for(project, file, &mut session, &mut projects)) {
            owners.insert(&owner.path, owner);
        } else {
            let nearby = candidates.iter().find(|project| file.starts_with(project.folder()));
            let package = || file.ancestors().find(|folder| folder.join("package.json").is_file());
            let group = nearby.map(|project| project.path.as_path()).or_else(package).map(Path::to_owned);
            strays.entry(group).or_insert((nearby, Vec::new())).1.push(file.clone());
        }
    }

    let mut records = Vec::new();
    for &owner in owners.values() {
        for project in std::iter::once(owner.clone()).chain(projects.dependents(owner)) {
            records.extend_from_slice(&session.check(&project, &mut projects).records);
        }
    }
    for (nearby, files) in strays.values() {
        let ambient = nearby.map(|project| session.declarations(project)).unwrap_or_default();
        let answer = loose::check(&compiler, files, nearby.map(|project| &**project), &ambient);
        let is_explained = answer.records.iter().any(|record| record.severity == Severity::FatalTool);
        let missed = files.iter().filter(|file| !is_explained && !answer.files.contains(&real(file)));
        records.extend(missed.map(|file| Record::tool_error(format!("tsc did not check {}", checking.shown(file)))));
        records.extend(answer.records);
    }
    // Projects that share a file each report its errors.
    let mut seen = HashSet::new();
    records.retain(|record| seen.insert(record.clone()));
    records
}

/// Whether the project holds the file, or is so broken that its error is the answer.
fn answers_for(project: &Project, file: &Path, session: &mut Session, projects: &mut Projects) -> bool {
    let real = real(file);
    let is_named = project.names(file);
    if !is_named && !session.list(project).files.contains(&real) {
        return false;
    }
    let answer = session.check(project, projects);
    let is_broken = |record: &Record| {
        record.severity == Severity::FatalTool && !EMPTY_PROJECT.iter().any(|code| record.has_code(code))
    };
    answer.files.contains(&real) || answer.records.iter().any(is_broken)
}

/// A file that is itself a link belongs to the project that the link is in.
fn in_real_folder(file: &Path) -> PathBuf {
    file.parent().zip(file.file_name()).map_or_else(|| file.to_owned(), |(folder, name)| real(folder).join(name))
}
