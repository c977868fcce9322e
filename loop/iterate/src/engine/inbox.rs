//! A human's words to a loop that another process has locked. They wait as files until that process looks.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use common::{input, state};

use super::open_loop::Loop;
use crate::journal::Entry;
use crate::problem::Problem;
use crate::state::Status;

const WORDS: &str = "said-";
const PAUSE: &str = "pause";

pub fn leave_word(folder: &Path, text: &str) -> Result<(), String> {
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    leave(&folder.join(format!("{WORDS}{time:020}.txt")), text)
}

pub fn ask_for_pause(folder: &Path) -> Result<(), String> {
    leave(&folder.join(PAUSE), "")
}

fn leave(file: &Path, text: &str) -> Result<(), String> {
    state::write_atomically(file, text.as_bytes()).map_err(|error| format!("cannot write {}: {error}", file.display()))
}

impl Loop {
    /// Before the agent gets a prompt: takes the words in, and pauses if that was asked.
    pub(crate) fn listen(&mut self) -> Result<(), Problem> {
        if self.state.status != Status::Running {
            return Ok(());
        }
        let names = fs::read_dir(self.folder())
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|it| it.file_name().into_string().ok());
        let mut words: Vec<String> = names.filter(|name| name.starts_with(WORDS) && name.ends_with(".txt")).collect();
        words.sort();
        for file in words.iter().map(|name| self.folder().join(name)).collect::<Vec<_>>() {
            self.record(Entry::Said { text: input::read_text(&file)? })?;
            fs::remove_file(&file).map_err(|error| format!("cannot remove {}: {error}", file.display()))?;
        }
        if self.withdraw_pause() { self.record(Entry::Paused) } else { Ok(()) }
    }

    /// Returns whether one had been asked for.
    pub(crate) fn withdraw_pause(&self) -> bool {
        fs::remove_file(self.folder().join(PAUSE)).is_ok()
    }
}
