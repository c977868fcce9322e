//! A file that keeps a command's whole output. Losing it is reported, and does not stop the command.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use common::output;

/// A child that floods its output must not fill the disk that the journal is on.
const LIMIT: usize = 256 * 1024 * 1024;

pub struct LogFile {
    path: PathBuf,
    /// `None` once it has failed or is full.
    file: Option<File>,
    written: usize,
}

impl LogFile {
    pub fn append_to(path: PathBuf) -> LogFile {
        let mut log = LogFile { file: None, written: 0, path };
        log.file = File::options().create(true).append(true).open(&log.path).map_err(|error| log.give_up(&error)).ok();
        log
    }

    fn give_up(&mut self, error: &io::Error) {
        self.file = None;
        output::warn("backpressure", &format!("cannot keep all the output in {}: {error}", self.path.display()));
    }
}

impl Write for LogFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written = self.written.saturating_add(bytes.len());
        match &mut self.file {
            Some(_) if self.written > LIMIT => self.give_up(&io::Error::other("it is past the limit of 256 MiB")),
            Some(file) => file.write_all(bytes).unwrap_or_else(|error| self.give_up(&error)),
            None => {}
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
