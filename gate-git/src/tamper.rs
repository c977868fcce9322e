//! The tamper and safety checks, on two trees of a repository.

use std::collections::BTreeSet;
use std::sync::Arc;

pub use tamper::{Allowance, Context, Inspection, Level, code, is_finding, leveled};
use tamper::{Change, Edits, Finding, Review, Surroundings};

use common::{Record, Severity};
use tree::{FileChange, Snapshot};

use crate::repo::{Repo, is_source};

/// All that differs between two trees or commits, read once.
#[derive(Default)]
#[non_exhaustive]
pub struct Diff {
    pub changes: Vec<Change>,
    surroundings: Surroundings,
    /// A finding for each file that is too large to read.
    unread: Vec<Record>,
}

/// Checks all that differs between two trees or commits.
pub fn inspect(repo: &Repo, from_tree: &str, to_tree: &str, context: &Context) -> Result<Inspection, String> {
    let Diff { changes, surroundings, mut unread } = Diff::read(repo, from_tree, to_tree)?;
    let mut inspection = tamper::judge(changes, &surroundings, context);
    unread.retain(|_| !context.only_failing_tests);
    inspection.findings.extend(unread.into_iter().filter_map(|record| leveled(context.allow, record)));
    Ok(inspection)
}

impl Diff {
    pub fn read(repo: &Repo, from_tree: &str, to_tree: &str) -> Result<Diff, String> {
        if from_tree == to_tree {
            return Ok(Diff::default());
        }
        let files = repo.changes(from_tree, to_tree)?;
        let unread = files.iter().filter_map(too_large).collect();
        let changes: Vec<Change> = files.into_iter().map(change_of).collect();
        let surroundings = match Surroundings::are_needed(&changes) {
            true => surroundings(repo, from_tree, &changes)?,
            false => Surroundings::default(),
        };
        Ok(Diff { changes, surroundings, unread })
    }

    /// The findings with what each is about. `failing` are the errors seen before the change.
    pub fn review(&self, failing: &[Record], wanted: Edits) -> Review {
        let mut review = tamper::review(self.changes.clone(), &self.surroundings, failing, wanted);
        review.findings.extend(self.unread.iter().cloned().map(Finding::from));
        review
    }
}

/// Those of the findings whose task was ticked before it was cleared away: in one of these trees, or in a commit of HEAD
/// within `range`. `base` is what the findings were made against.
pub fn cleared_tasks(
    repo: &Repo,
    (base, range): (&str, &str),
    trees: &[String],
    findings: &[Record],
) -> Result<Vec<Record>, String> {
    let lost = || findings.iter().filter(|finding| finding.has_code(code::PLAN_ITEM_DELETED));
    let mut cleared = Vec::new();
    for file in lost().filter_map(|it| it.file.as_deref()).filter(|it| !it.contains('\n')).collect::<BTreeSet<_>>() {
        let places = [base.to_owned()].into_iter().chain(trees.iter().cloned()).chain(repo.commits_of(file, range));
        let mut versions = repo.blobs(&places.map(|place| format!("{place}:{file}")).collect::<Vec<_>>())?;
        versions.dedup();
        let Some((Some(first), later)) = versions.split_first() else { continue };
        let was_ticked =
            |line| tamper::plans::was_ticked(file, first, line, later.iter().flatten().map(String::as_str));
        cleared
            .extend(lost().filter(|it| it.file.as_deref() == Some(file) && it.line.is_some_and(was_ticked)).cloned());
    }
    Ok(cleared)
}

/// Those of the files that may hide an error in this tree: they have a suppression, or are no longer there.
/// Most have been read already, in its change from `base`.
pub fn may_suppress(
    repo: &Repo,
    (base, tree): (&str, &str),
    mut files: BTreeSet<String>,
) -> Result<BTreeSet<String>, String> {
    if files.is_empty() {
        return Ok(files);
    }
    for change in repo.changes(base, tree)?.into_iter().map(change_of).filter(tamper::is_known_without_suppressions) {
        files.remove(&change.path);
    }
    let place = |file: &String| format!("{tree}:{}", file.replace('\n', " "));
    let texts = repo.blobs(&files.iter().map(place).collect::<Vec<_>>())?;
    let doubted = files
        .into_iter()
        .zip(texts)
        .filter(|(file, text)| text.as_ref().is_none_or(|it| tamper::has_suppressions(file, it)));
    Ok(doubted.map(|(file, _)| file).collect())
}

/// A warning for each path that a snapshot could not see.
pub fn unseen(snapshot: &Snapshot, allow: &[Allowance]) -> Vec<Record> {
    let warnings = snapshot.unseen.iter().map(|unseen| not_checked(Severity::Warning, &unseen.path, unseen.why));
    warnings.filter_map(|warning| leveled(allow, warning)).collect()
}

fn change_of(FileChange { path, before, after, ids, .. }: FileChange) -> Change {
    Change { id: Some(format!("{ids} {path}")), ..Change::new(&path, before, after) }
}

/// Padding must not carry a cheat past the checks, so for code this is an error.
fn too_large(file: &FileChange) -> Option<Record> {
    let severity = match (file.is_too_large, is_source(&file.path)) {
        (true, true) => Severity::Error,
        (true, false) if file.after.is_some() => Severity::Warning,
        _ => return None,
    };
    Some(not_checked(severity, &file.path, &format!("is larger than the limit of {} MiB", tree::MAX_TEXT >> 20)))
}

pub(crate) fn not_checked(severity: Severity, path: &str, why: &str) -> Record {
    Record::new(severity, code::NOT_CHECKED, format!("{path} {why}, so changes to it are not checked"))
        .at(path, None, None)
}

fn surroundings(repo: &Repo, from_tree: &str, changes: &[Change]) -> Result<Surroundings, String> {
    let mut surroundings = Surroundings::default();
    for (path, text) in repo.files(from_tree, Surroundings::bear_on(changes))? {
        surroundings
            .unchanged
            .extend(text.map(Arc::<str>::from).map(|text| Change::new(&path, Some(text.clone()), Some(text))));
        surroundings.paths.insert(path);
    }
    Ok(surroundings)
}
