//! A loop measures tampering from its own start, and the caller chooses when that is. This covers the time before.

use std::path::Path;

use common::{Record, Severity, paths};
use gate_git::tamper::{self, Context};
use gate_git::{Allowance, Repo};
use iterate::State;
use iterate::config::Config;

/// The work tree as the server found it.
pub struct Outset {
    repo: Repo,
    tree: String,
    /// The latest loop, if it was closed by then.
    closed_loop: Option<String>,
}

impl Outset {
    /// `None` outside git.
    pub fn take(root: &Path, latest: Option<&State>) -> Result<Option<Outset>, String> {
        let Some(repo) = Repo::find(root)?.map(|repo| repo.for_project(root)) else { return Ok(None) };
        let closed_loop = latest.filter(|state| !state.status.is_open()).map(|state| state.id.clone());
        Ok(Some(Outset { tree: repo.look()?.tree, repo, closed_loop }))
    }

    /// The tamper errors since then. A loop that has ended meanwhile, by passing or by a person's hand, has settled
    /// all that it saw.
    pub fn findings(&self, config: &Config, latest: Option<&State>) -> Result<Vec<Record>, String> {
        let ended =
            latest.filter(|state| state.in_repository.is_some() && self.closed_loop.as_ref() != Some(&state.id));
        let base = ended.and_then(|state| state.last.as_ref()).map_or(&self.tree, |last| &last.tree_after);
        let mut records = tamper::inspect(&self.repo, base, &self.repo.look()?.tree, &Context::default())?.findings;
        apply_levels(&mut records, &config.allow, &self.repo, &config.root);
        // The config is held, so a change to it does no harm.
        let is_config = |file: &String| config.file.as_ref() == Some(&self.repo.root().join(file));
        records.retain(|record| record.severity == Severity::Error && !record.file.as_ref().is_some_and(is_config));
        Ok(records)
    }
}

/// The findings' paths start at the repository's top, and the allowances' at the project's `root`.
pub fn apply_levels(records: &mut Vec<Record>, allowances: &[Allowance], repo: &Repo, root: &Path) {
    let leveled = |record: Record| {
        let file = record.file.as_ref().map(|file| paths::shown(root, &repo.root().join(file)));
        let in_project = tamper::leveled(allowances, Record { file, ..record.clone() })?;
        Some(Record { file: record.file, ..in_project })
    };
    *records = std::mem::take(records).into_iter().filter_map(leveled).collect();
}
