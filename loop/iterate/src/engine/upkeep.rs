//! What a human does to loops: returns to an attempt, gives one up, and clears old ones away.

use std::fs;
use std::path::Path;
use std::time::Duration;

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
    /// Makes the work tree that of `checkpoint`, or of the best attempt. Returns that attempt, and the ref under which
    /// the tree as it was is saved.
    pub(crate) fn restore(&mut self, checkpoint: Option<&str>) -> Result<(Row, String), Problem> {
        let state = &self.state;
        let row = match checkpoint {
            Some(name) => state.rows.iter().find(|row| row.checkpoint == name),
            None => state.best(),
        };
        let missing =
            || format!("loop {} has no turn {}; see `backpressure log`", state.id, checkpoint.unwrap_or("yet"));
        let row = row.ok_or_else(missing)?.clone();
        let present = self.trees.snapshot()?;
        // Named by its content, so that no save ever replaces another.
        let saved_as = format!("before-restore-{}", present.get(..12).unwrap_or(&present));
        self.trees.keep(&present, &saved_as)?;
        self.trees.check_out(&row.tree)?;
        self.record(Entry::Restored { checkpoint: row.checkpoint.clone(), saved_as: saved_as.clone() })?;
        Ok((row, journal::reference(&self.state.id, &saved_as)))
    }
}

/// Ends the latest loop, and its runner if it has one. Returns what was done.
pub fn cancel(folder: &Path) -> Result<String, Problem> {
    let home = Home::find(folder)?.ok_or_else(opening::no_loop)?;
    let id = home.ids().pop().ok_or_else(opening::no_loop)?;
    let folder = home.loop_folder(&id);
    let request = folder.join(CANCEL_REQUEST);
    // If this cannot be written, the lock below says that the runner is still there.
    let _ = fs::write(&request, "");
    let lock = home.lock_within(CANCEL_PATIENCE);
    let _ = fs::remove_file(&request);
    let Ok(mut open) = Loop::open_locked(home, lock?, Some(&id)) else {
        let (journal, kept) = (folder.join(journal::FILE_NAME), folder.join("journal.damaged"));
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
    let is_latest_open = opening::read(&home, None)?.0.status.is_open();
    ids.truncate(ids.len().saturating_sub(keep.max(usize::from(is_latest_open))));
    for id in &ids {
        home.repo.as_ref().map_or(Ok(()), |repo| trees::forget(repo, id))?;
        let folder = home.loop_folder(id);
        fs::remove_dir_all(&folder).map_err(|error| format!("cannot remove {}: {error}", folder.display()))?;
    }
    Ok(ids)
}
