//! `--since`: judges a change on its own, as in CI.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use common::{Record, paths, text};
use gate_git::Repo;
use rebank::Asking;
use rebank_core::run::Run;
use rebank_core::{Folders, Reading};
use tree::Scratch;

use crate::gate::Gate;
use crate::judged::Judged;
use crate::options::{Check, Options, Project};
use crate::ran::Ran;

/// The command that runs the tests.
pub struct Suite<'a> {
    pub words: &'a [OsString],
    pub limit: Duration,
    pub reading: Reading,
}

pub fn judge(revision: &str, suite: &Suite, options: &Options) -> Result<Judged, String> {
    let here = paths::current_dir();
    let here = here.canonicalize().unwrap_or(here);
    let repo = Repo::open(&here)?.for_project(&here);
    let base = repo.tree_of(revision).map_err(|problem| format!("--since: {problem}"))?;
    // The tree is read before the tests run, so that what they leave behind is not held against the work.
    let snapshot = repo.look()?;
    let shown = text::shell_words(suite.words.iter().map(|word| word.to_string_lossy()));
    let run_in = |copy: Option<&Scratch>| run(suite, &shown, &here, copy);
    let (mut records, present) = run_in(None);
    records.retain(Record::is_error);

    let project = Project::new(&repo, here.strip_prefix(repo.root()).unwrap_or(Path::new("")));
    let gate = Gate::new(project, &base, &snapshot.tree, options).since(revision);
    let checks = [Check::new(&shown, "", present)];
    let mut judged = match records.is_empty() {
        true => gate.settle(&checks, Vec::new(), &mut |_, copy| run_in(Some(copy)).1)?,
        false => Judged { findings: gate.suspect(&checks, Vec::new())?, ..Judged::default() },
    };
    let cleared =
        gate_git::tamper::cleared_tasks(&repo, (&base, &format!("^{revision}")), &[], &placed(project, &judged))?;
    judged.findings.retain(|finding| !cleared.contains(&project.placed(finding)));
    judged.findings.splice(..0, records);
    judged.findings.extend(gate_git::tamper::unseen(&snapshot, &options.allow));
    Ok(judged)
}

fn placed(project: Project, judged: &Judged) -> Vec<Record> {
    judged.findings.iter().map(|finding| project.placed(finding)).collect()
}

fn run(suite: &Suite, shown: &str, here: &Path, copy: Option<&Scratch>) -> (Vec<Record>, Ran) {
    let in_copy = |word: &OsString| match copy.zip(word.to_str()) {
        Some((copy, word)) => copy.command(word).into(),
        None => word.clone(),
    };
    let mut words = suite.words.iter().map(in_copy);
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).current_dir(here);
    copy.inspect(|copy| copy.apply(&mut command));
    let folders = Folders::at(&copy.map_or(here.to_owned(), |copy| copy.place_of(here)));
    let run = Run { limit: suite.limit, ..Run::new(command, shown, folders) };
    let tested = rebank::collect_tests(run, Asking::On, &suite.reading, &mut std::io::sink());
    let ran = Ran::new(&tested.records, tested.tests.as_deref(), tested.outcome.summary.tests, &[]);
    (tested.records, ran)
}
