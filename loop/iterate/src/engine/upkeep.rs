//! What a human does to loops: returns to an attempt, gives one up, and clears old ones away.

use std::fs;
use std::path::Path;
use std::time::Duration;

use tree::{Checkpoints, Restored};

use super::open_loop::Loop;
use super::{opening, trees};
use crate::journal::{self, Entry, Home};
use crate::problem::Problem;
use crate::state::Row;

/// A file in a loop's folder, by which `cancel` asks its runner to stop.
pub const CANCEL_REQUEST: &str = "cancel";
/// A runner gives its agent two seconds to end.
const CANCEL_PATIENCE: Duration = Duration::from_secs(20);

impl Loop {
    /// Makes the work tree that of `checkpoint`, or of the best attempt. Returns that attempt too.
    pub(crate) fn restore(&mut self, checkpoint: Option<&str>) -> Result<(Row, Restored), Problem> {
        let state = &self.state;
        let row = match checkpoint {
            Some(name) => state.rows.iter().find(|row| row.checkpoint == name),
            None if state.night.is_some() && state.best().is_none() => {
                return Err("no task is at work, so there is no attempt to return to; --turn names any turn"
                    .to_owned()
                    .into());
            }
            None => state.best(),
        };
        let missing =
            || format!("loop {} has no turn {}; see `backpressure log`", state.id, checkpoint.unwrap_or("yet"));
        let row = row.ok_or_else(missing)?.clone();
        let restored = self.trees.restore_but(&row.checkpoint, &row.tree, &[])?;
        let saved_as = restored.saved_as.rsplit('/').next().unwrap_or_default().to_owned();
        let recorded = self.record(Entry::Restored { checkpoint: row.checkpoint.clone(), saved_as });
        recorded.map_err(|problem| format!("{problem}; the tree as it was is saved as {}", restored.saved_as))?;
        Ok((row, restored))
    }
}

/// Brings back what is kept under a ref. Its loop may have been pruned since.
pub fn restore_from(folder: &Path, reference: &str) -> Result<Restored, Problem> {
    let home = Home::of(folder)?;
    let repo = home.repo.as_ref().ok_or_else(|| trees::NOTHING_KEPT.to_owned())?;
    let _lock = home.lock()?;
    Ok(repo.restore_ref(reference).map_err(|error| error.to_string())?)
}

/// Ends the latest loop, and its runner if it has one. Returns what was done.
pub fn cancel(folder: &Path) -> Result<String, Problem> {
    let home = Home::find(folder)?.ok_or_else(opening::no_loop)?;
    let id = home.latest().ok_or_else(opening::no_loop)?;
    let folder = home.loop_folder(&id);
    let request = folder.join(CANCEL_REQUEST);
    // If this cannot be written, the lock below says that the runner is still there.
    let _ = fs::write(&request, "");
    let lock = home.lock_within(CANCEL_PATIENCE);
    let _ = fs::remove_file(&request);
    let Ok(mut open) = Loop::open_locked(home, lock?, Some(&id)) else {
        let (journal, kept) = (folder.join(journal::FILE_NAME), folder.join(journal::SET_ASIDE));
        fs::rename(&journal, &kept).map_err(|error| format!("cannot move {}: {error}", journal.display()))?;
        return Ok(format!("loop {id} could not be read; its journal is set aside as {}", kept.display()));
    };
    if open.state.status.is_open() {
        open.record(Entry::Cancelled { reason: "cancelled by hand".to_owned() })?;
    }
    Ok(format!("loop {id} is {}", open.state.status.as_str()))
}

/// Removes the journals, logs and checkpoints of all but the latest `keep` loops. An open loop always stays.
pub fn prune(folder: &Path, keep: usize) -> Result<Vec<String>, Problem> {
    let Some(home) = Home::find(folder)? else { return Ok(Vec::new()) };
    let _lock = home.lock()?;
    let mut ids = home.ids();
    let is_latest_open = home.latest().is_some() && opening::read(&home, None)?.0.status.is_open();
    ids.truncate(ids.len().saturating_sub(keep.max(usize::from(is_latest_open))));
    for id in &ids {
        home.repo.as_ref().map_or(Ok(()), |repo| Checkpoints::new(repo, id).forget())?;
        let folder = home.loop_folder(id);
        fs::remove_dir_all(&folder).map_err(|error| format!("cannot remove {}: {error}", folder.display()))?;
    }
    Ok(ids)
}

/// How many saves of this repository no loop has any more. With `removes`, they go.
pub fn stray_saves(folder: &Path, removes: bool) -> Result<usize, Problem> {
    let Some(repo) = Home::of(folder).ok().and_then(|home| home.repo) else { return Ok(0) };
    let saves = repo.stray_saves()?;
    if removes {
        repo.forget(&saves)?;
    }
    Ok(saves.len())
}
