//! A loop's history: an append-only file of JSON lines. The first line gives the format and its version. Each other
//! line carries a seal over itself and the line before, so that an edit shows. The seal is no secret, and no defence
//! against someone who sets out to forge it.

mod entry;
mod home;
pub mod night;
mod shortcut;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use common::{hash, input, state};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use entry::{Backlog, Driver, Entry, Occasion, RuleResult, Start, Turn, Validation, Verdict};
pub use home::{FILE_NAME, Home, Lock, SET_ASIDE};

const FORMAT: &str = "backpressure-journal";
const VERSION: u32 = 1;

pub struct Journal {
    path: PathBuf,
    seal: String,
    /// Of the lines that are whole.
    length: u64,
    /// What follows them, if the last write was cut short.
    torn: Vec<u8>,
    ends_with_line_feed: bool,
    /// The file as we last left it.
    stamp: (u64, u64, i64, i64),
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Line<'a> {
    seal: &'a str,
    /// In seconds since 1970.
    at: u64,
    #[serde(borrow)]
    entry: &'a RawValue,
}

impl Journal {
    /// The file appears whole, with its first entry, or not at all.
    pub fn create(path: &Path, at: u64, first: &Entry) -> Result<Journal, String> {
        let header = serde_json::json!({"format": FORMAT, "version": VERSION});
        let (line, seal) = sealed("", at, first)?;
        let text = format!("{header}\n{line}");
        let stamp = state::write_atomically(path, text.as_bytes()).and_then(|()| stamp_of(path));
        let stamp = stamp.map_err(|error| cannot_write(path, &error))?;
        Ok(Journal { path: path.to_owned(), seal, length: stamp.1, torn: Vec::new(), ends_with_line_feed: true, stamp })
    }

    pub fn read(path: &Path, mut on_entry: impl FnMut(u64, Entry) -> Result<(), String>) -> Result<Journal, String> {
        let unreadable = |error: io::Error| input::cannot_read(path, &error);
        let stamp = stamp_of(path).map_err(unreadable)?;
        let mut reader = BufReader::new(File::open(path).map_err(unreadable)?);
        let (seal, torn) = (String::new(), Vec::new());
        let mut journal = Journal { path: path.to_owned(), seal, length: 0, torn, ends_with_line_feed: true, stamp };
        for number in 1.. {
            let mut bytes = Vec::new();
            if reader.read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
                break;
            }
            let damaged = |why: String| {
                let path = path.display();
                format!(
                    "the journal {path} is damaged at line {number} ({why}); `backpressure cancel` sets the loop aside"
                )
            };
            let text = input::decode(&bytes);
            if number == 1 {
                check_header(path, &text, damaged)?;
            } else if !text.trim().is_empty() {
                match serde_json::from_str::<Line>(&text) {
                    Ok(line) => journal.unseal(&line).and_then(|entry| on_entry(line.at, entry)).map_err(damaged)?,
                    Err(_) if reader.fill_buf().map_err(unreadable)?.is_empty() => {
                        journal.torn = bytes;
                        break;
                    }
                    Err(error) => return Err(damaged(error.to_string())),
                }
            }
            journal.length += bytes.len() as u64;
            journal.ends_with_line_feed = bytes.ends_with(b"\n");
        }
        Ok(journal)
    }

    /// What to tell the user if the last line was cut short.
    pub fn tear(&self) -> Option<String> {
        let path = self.path.display();
        (!self.torn.is_empty()).then(|| format!("the last line of {path} is torn; the loop stands as it did before it"))
    }

    pub fn append(&mut self, at: u64, entry: &Entry) -> Result<(), String> {
        if stamp_of(&self.path).ok() != Some(self.stamp) {
            return Err(format!("the journal {} was changed or removed by another program", self.path.display()));
        }
        let (line, seal) = sealed(&self.seal, at, entry)?;
        let line = if self.ends_with_line_feed { line } else { format!("\n{line}") };
        let written = self.write(line.as_bytes());
        self.stamp = stamp_of(&self.path).unwrap_or(self.stamp);
        written.map_err(|error| cannot_write(&self.path, &error))?;
        (self.seal, self.ends_with_line_feed) = (seal, true);
        self.length += line.len() as u64;
        Ok(())
    }

    /// There is no sync: what a power cut loses is the latest entries, and the loop is then only less far along.
    fn write(&mut self, line: &[u8]) -> io::Result<()> {
        let mut file = File::options().append(true).open(&self.path)?;
        if !self.torn.is_empty() {
            fs::write(self.path.with_extension("torn"), &self.torn)?;
            file.set_len(self.length)?;
            self.torn.clear();
        }
        file.write_all(line).inspect_err(|_| drop(file.set_len(self.length)))
    }

    fn unseal(&mut self, line: &Line) -> Result<Entry, String> {
        if line.seal != seal_of(&self.seal, line.at, line.entry) {
            return Err("it was edited, or a line before it was removed".to_owned());
        }
        line.seal.clone_into(&mut self.seal);
        serde_json::from_str(line.entry.get()).map_err(|error| error.to_string())
    }
}

fn check_header(path: &Path, line: &str, damaged: impl Fn(String) -> String) -> Result<(), String> {
    match serde_json::from_str(line) {
        Ok(Header { format, version }) if format == FORMAT && version > VERSION => Err(format!(
            "the journal {} has format version {version}, and this backpressure reads up to {VERSION}; upgrade it",
            path.display()
        )),
        Ok(Header { format, .. }) if format == FORMAT => Ok(()),
        _ => Err(damaged("it has no header".to_owned())),
    }
}

/// The entry's line, and its seal.
fn sealed(last_seal: &str, at: u64, entry: &Entry) -> Result<(String, String), String> {
    let unwritable = |error: serde_json::Error| format!("cannot record the loop: {error}");
    let entry = serde_json::value::to_raw_value(entry).map_err(unwritable)?;
    let seal = seal_of(last_seal, at, &entry);
    Ok((serde_json::to_string(&Line { seal: &seal, at, entry: &entry }).map_err(unwritable)? + "\n", seal))
}

fn seal_of(last_seal: &str, at: u64, entry: &RawValue) -> String {
    hash::hex(hash::of_parts([last_seal, &at.to_string(), entry.get()]))
}

fn stamp_of(path: &Path) -> io::Result<(u64, u64, i64, i64)> {
    fs::metadata(path).map(|file| (file.ino(), file.size(), file.mtime(), file.mtime_nsec()))
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write the journal {}: {error}; mend that, then run `backpressure resume`", path.display())
}
