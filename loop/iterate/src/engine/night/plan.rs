//! The plan's file, and the copy of it that each task is held to. Git may ignore the file, so no snapshot is relied on.

use std::path::{Path, PathBuf};

use common::{hash, input, paths, state};
use gate_plan::Task;

use crate::config::Settings;
use crate::engine::open_loop::Loop;
use crate::journal::night::Listing;

/// As records name it.
pub fn name(settings: &Settings) -> String {
    paths::shown(&settings.root, &path(settings))
}

/// Its text and its tasks.
pub fn read(settings: &Settings) -> Result<(String, Vec<Task>), String> {
    let text = input::read_text(&path(settings))?;
    gate_plan::read_plan(&name(settings), &text).map(|tasks| (text, tasks))
}

/// Returns the text's hash.
pub fn keep(open: &Loop, number: usize, text: &str) -> Result<String, String> {
    write(&copy(&open.folder(), number), text).map(|()| hash_of(text))
}

/// The tasks as they were listed, with those open that are owed still.
pub fn kept_tasks(settings: &Settings, folder: &Path, listing: &Listing) -> Result<Vec<Task>, String> {
    let mut tasks = gate_plan::read(&name(settings), &kept_text(folder, listing)?)?;
    for &at in &listing.unproved {
        tasks.get_mut(at).into_iter().for_each(|task| task.state = gate_plan::State::Open);
    }
    Ok(tasks)
}

/// Where a restore has not done so. What it replaces is kept beside the copy.
pub fn put_back(open: &Loop, listing: &Listing) -> Result<(), String> {
    let (file, kept) = (path(&open.state.settings), kept_text(&open.folder(), listing)?);
    match input::read_text(&file) {
        Ok(text) if text == kept => return Ok(()),
        Ok(text) => write(&copy(&open.folder(), listing.number).with_extension("parked"), &text)?,
        Err(_) => {}
    }
    write(&file, &kept)
}

fn kept_text(folder: &Path, listing: &Listing) -> Result<String, String> {
    let file = copy(folder, listing.number);
    let text = Some(input::read_text(&file)?).filter(|text| hash_of(text) == listing.hash);
    text.ok_or_else(|| format!("{} was edited; `backpressure cancel` gives the loop up", file.display()))
}

fn path(settings: &Settings) -> PathBuf {
    paths::normalize(&settings.root.join(settings.night.plan.as_deref().unwrap_or(Path::new(""))))
}

fn copy(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("plan-{number}.txt"))
}

fn hash_of(text: &str) -> String {
    hash::hex(hash::of_parts([text]))
}

fn write(file: &Path, text: &str) -> Result<(), String> {
    state::write_atomically(file, text.as_bytes()).map_err(|error| format!("cannot write {}: {error}", file.display()))
}
