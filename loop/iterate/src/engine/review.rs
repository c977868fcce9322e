//! What a loop has changed, and the report on it, for one who only looks.

use std::path::Path;

use gate_git::Repo;
use gate_tests::Project;

use super::night;
use crate::journal::{Home, Occasion};
use crate::report::morning::Facts;
use crate::state::State;

pub fn facts(state: &State, folder: &Path, interrupted: bool) -> Result<Facts, String> {
    let listing = state.night.as_ref().and_then(|night| night.listing.as_ref());
    let listed = listing.map(|listing| night::kept_tasks(&state.settings, folder, listing)).transpose()?;
    let mut files = Vec::new();
    if let Some((repo, (from, to))) = repo_of(state)?.zip(whole(state)) {
        let project = Project::new(&repo, state.in_repository.as_deref().unwrap_or(Path::new("")));
        files = repo.count_changes(from, to)?;
        files.iter_mut().for_each(|file| file.path = project.in_project(&file.path));
        files.retain(|file| !state.ledger.not_work.contains(&file.path));
    }
    Ok(Facts::of(state, interrupted, &listed.unwrap_or_default(), files))
}

/// Of one turn, or of the whole loop.
pub fn patch(state: &State, turn: Option<u32>, with_binaries: bool) -> Result<Vec<u8>, String> {
    let repo = repo_of(state)?.ok_or("outside a git repository no attempt is kept, so there is no diff")?;
    let of_turn = |turn| {
        let is_its = |row: &crate::state::Row| row.turn == turn && row.occasion == Occasion::Turn;
        let (first, last) = (state.rows.iter().position(is_its)?, state.rows.iter().rposition(is_its)?);
        let before = if first == 1 { state.first_tree.as_ref()? } else { &state.rows[first.checked_sub(1)?].tree };
        Some((before.as_str(), &*state.rows[last].tree))
    };
    let missing = || format!("loop {} has no turn {}; see `backpressure log`", state.id, turn.unwrap_or(1));
    let (from, to) = turn.map_or_else(|| whole(state), of_turn).ok_or_else(missing)?;
    let project = state.in_repository.clone().unwrap_or_default();
    let from_top = |file: &String| common::paths::normalize(&project.join(file)).to_string_lossy().into_owned();
    repo.patch(from, to, &state.ledger.not_work.iter().map(from_top).collect::<Vec<_>>(), with_binaries)
}

/// The loop's first tree and its last. The work of a task that was parked is no part of it.
fn whole(state: &State) -> Option<(&str, &str)> {
    let is_parked = state.night.iter().filter_map(|night| night.attempts.last()).any(|it| it.kept_as.is_some());
    let last = if is_parked { state.stretch().next() } else { state.rows.last() }?;
    let first = state.first_tree.as_deref()?;
    Some((first, if std::ptr::eq(last, state.rows.first()?) { first } else { &last.tree }))
}

fn repo_of(state: &State) -> Result<Option<Repo>, String> {
    Ok(Home::find(&state.settings.root)?.and_then(|home| home.repo))
}
