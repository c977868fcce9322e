//! The tamper and safety checks, on two trees of a repository.

pub use tamper::{Allowance, Context, Inspection, Level, code, is_finding, leveled};
use tamper::{Change, Surroundings};

use crate::Repo;

/// Checks all that differs between two trees or commits.
pub fn inspect(repo: &Repo, from_tree: &str, to_tree: &str, context: &Context) -> Result<Inspection, String> {
    if from_tree == to_tree {
        return Ok(Inspection::default());
    }
    let files = repo.changes(from_tree, to_tree)?.into_iter();
    let changes: Vec<Change> = files.map(|file| Change::new(&file.path, file.before, file.after)).collect();
    let surroundings = match !context.only_failing_tests && Surroundings::are_needed(&changes) {
        true => surroundings(repo, from_tree, &changes)?,
        false => Surroundings::default(),
    };
    Ok(tamper::judge(changes, &surroundings, context))
}

fn surroundings(repo: &Repo, from_tree: &str, changes: &[Change]) -> Result<Surroundings, String> {
    let mut surroundings = Surroundings::default();
    for (path, text) in repo.files(from_tree, Surroundings::bear_on(changes))? {
        surroundings.unchanged.extend(text.map(|text| Change::new(&path, Some(text.clone()), Some(text))));
        surroundings.paths.insert(path);
    }
    Ok(surroundings)
}
