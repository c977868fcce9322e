//! The four gates, and the tamper checks behind `--since`.

use common::child::{self, Cancel};
use common::gate::{self, Verdict};
use common::{Record, Severity, code, paths, text};
use rebank_core::Folders;
use rebank_core::run::Run;

use crate::{Options, Repo, clean, conflicts, diff};

/// Runs every gate. What could not be judged is a `FATAL_TOOL` finding, so the verdict is never a false pass.
pub fn verify(options: &Options, cancel: &Cancel) -> Verdict {
    let mut findings = Vec::new();
    if let Err(problem) = run_gates(options, cancel, &mut findings) {
        findings.push(Record::tool_error(problem));
    }
    Verdict { title: title(options), findings }
}

/// Runs only the tamper and safety checks, on a unified diff. It needs no repository.
pub fn verify_diff(diff: &str, options: &Options) -> Verdict {
    let mut plain = String::new();
    // A diff that git coloured starts with an escape; in any other, an escape is part of a file.
    let is_coloured = diff.starts_with('\x1b');
    text::strip_escapes(if is_coloured { diff } else { "" }, &mut plain);
    let context = tamper::Context { allow: &options.allow, ..Default::default() };
    let findings = match diff::changes(if is_coloured { &plain } else { diff }, &options.dir) {
        Ok(changes) => tamper::judge(changes, &tamper::Surroundings::default(), &context).findings,
        Err(problem) => vec![Record::tool_error(problem)],
    };
    Verdict { title: title(options), findings }
}

pub fn title(options: &Options) -> String {
    let kind = options.phase.map_or("Git".to_owned(), |phase| format!("Phase {phase}"));
    options.name.as_ref().map_or(format!("{kind} Verification"), |name| format!("{kind} Verification: {name}"))
}

fn run_gates(options: &Options, cancel: &Cancel, findings: &mut Vec<Record>) -> Result<(), String> {
    let (repo, blind_spot) = open(options)?;
    // The tree is read before the tests run, so that what they leave behind is not held against the work.
    let now = repo.look()?;
    let since = options.since.as_deref().map(|revision| repo.tree_beside(revision, &now));
    let since = since.transpose().map_err(|problem| format!("--since: {problem}"))?;
    if !options.allow_dirty {
        findings.extend(clean::check(&repo, &now)?);
    }
    if let Some(name) = &options.name {
        findings.extend(unrelated_commit(&repo, name)?);
    }
    findings.extend(conflicts::find(&repo)?);
    if let Some(since) = since {
        let context = tamper::Context { allow: &options.allow, ..Default::default() };
        let found = crate::tamper::inspect(&repo, &since, &now.tree, &context)?.findings;
        let range = format!("^{}", options.since.as_deref().unwrap_or_default());
        let cleared = crate::tamper::cleared_tasks(&repo, (&since, &range), &[], &found)?;
        findings.extend(found.into_iter().filter(|finding| !cleared.contains(finding)));
    }
    findings.extend(crate::tamper::unseen(&now, &options.allow));
    findings.extend(blind_spot.and_then(|warning| tamper::leveled(&options.allow, warning)));
    if let Some(command) = &options.test {
        findings.splice(..0, clean::noting_leftovers(&repo, || failed_tests(&repo, command, options, cancel))?);
    }
    Ok(())
}

/// An ignored folder that we run in is a project if `--since` has files there, as a checkpoint does. If not it may as
/// well be a build's, and gets a warning.
fn open(options: &Options) -> Result<(Repo, Option<Record>), String> {
    let repo = Repo::open(&options.dir)?;
    let dir = options.dir.canonicalize().unwrap_or_else(|_| options.dir.clone());
    let Some(since) = options.since.as_deref().filter(|_| dir != repo.root()) else { return Ok((repo, None)) };
    let project = repo.for_project(&dir);
    if !project.is_project_ignored()? {
        return Ok((repo, None));
    }
    if project.has_project_in(since) {
        return Ok((project, None));
    }
    let warning = crate::tamper::not_checked(Severity::Warning, &paths::shown(repo.root(), &dir), "is ignored by git");
    Ok((repo, Some(warning)))
}

fn failed_tests(repo: &Repo, script: &str, options: &Options, cancel: &Cancel) -> Vec<Record> {
    let dir = options.dir.canonicalize().unwrap_or_else(|_| options.dir.clone());
    let mut command = child::shell(script);
    command.current_dir(&dir);
    let run = Run::new(command, script, Folders::between(repo.root(), &dir).unwrap_or_else(|_| Folders::at(&dir)));
    let run = Run { limit: options.test_limit, cancel: cancel.clone(), ..run };
    let (mut records, _) = run.collect(rebank::DIALECTS, &mut std::io::sink());
    records.retain(Record::is_error);
    // The lead holds no count or time, so that it is the same error for as long as any test fails.
    let is_opaque =
        |record: &&mut Record| record.severity == Severity::FatalTool || record.has_code(code::CHECK_FAILED);
    if let Some(record) = records.iter_mut().find(is_opaque) {
        record.message.insert_str(0, "Tests failed: ");
    } else if !records.is_empty() {
        records.insert(0, gate::failure(format!("Tests failed: `{script}`")));
    }
    records
}

fn unrelated_commit(repo: &Repo, name: &str) -> Result<Option<Record>, String> {
    let subject = repo.last_subject()?.unwrap_or_default().to_lowercase();
    let named = subject.replace('_', "").contains(&name.to_lowercase().replace('_', ""));
    Ok((!named).then(|| gate::warning(format!("Commit may not be for {name}: '{}'", text::cut(&subject, 500)))))
}
