//! State files: JSON with a format version, changed under a lock and replaced atomically. A damaged one is reported
//! with the way out, never silently reset.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::input;

/// A tool's stored state. It is saved as an object with the keys `format` and `version` before its own.
pub trait Format: Serialize + DeserializeOwned {
    /// The tool that owns it, which takes `--state FILE --reset`.
    const NAME: &'static str;
    const VERSION: u32;
}

/// A state file, locked until this is dropped.
pub struct StateFile {
    path: PathBuf,
    _lock: File,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize)]
struct Stored<'a, T> {
    format: &'a str,
    version: u32,
    #[serde(flatten)]
    state: &'a T,
}

impl StateFile {
    /// Waits for the lock, making the folder if need be.
    pub fn lock(path: &Path) -> Result<StateFile, String> {
        if path.is_dir() || path.file_name().is_none() {
            return Err(format!("the state file {} is a folder; name a file", path.display()));
        }
        // The state file itself is replaced on each save, so it cannot carry the lock.
        let take_lock = || {
            path.parent().map_or(Ok(()), make_ignored_folder)?;
            let lock = File::options().create(true).append(true).open(with_suffix(path, ".lock"))?;
            lock.lock().map(|()| lock)
        };
        let lock = take_lock().map_err(|error| format!("cannot lock the state file {}: {error}", path.display()))?;
        Ok(StateFile { path: path.to_owned(), _lock: lock })
    }

    /// The stored state, or `None` if there is no file yet.
    pub fn load<T: Format>(&self) -> Result<Option<T>, String> {
        let Some(text) = self.read()? else { return Ok(None) };
        let (path, name) = (self.path.display(), T::NAME);
        let damaged = |error: serde_json::Error| {
            format!(
                "the state file {path} is damaged ({error}); restore it, or start over with `{name} --state {path} --reset`"
            )
        };
        let header: Header = serde_json::from_str(&text).map_err(damaged)?;
        self.check_owner::<T>(&header)?;
        if header.version > T::VERSION {
            let (found, known) = (header.version, T::VERSION);
            return Err(format!(
                "the state file {path} has format version {found}, and this {name} reads up to {known}; upgrade it"
            ));
        }
        serde_json::from_str(&text).map(Some).map_err(damaged)
    }

    pub fn save<T: Format>(&self, state: &T) -> Result<(), String> {
        let stored = Stored { format: T::NAME, version: T::VERSION, state };
        let mut bytes = serde_json::to_vec(&stored).map_err(|error| error.to_string())?;
        bytes.push(b'\n');
        // One that could not be read back would end the loop on its next turn.
        if bytes.len() as u64 > input::MAX_FILE {
            let (path, limit) = (self.path.display(), input::MAX_FILE >> 20);
            return Err(format!("the state would pass the limit of {limit} MiB, so {path} is left as it was"));
        }
        write_atomically(&self.path, &bytes)
            .map_err(|error| format!("cannot write the state file {}: {error}", self.path.display()))
    }

    /// Starts over. What cannot be read may be somebody's file, named by mistake, so it is moved to `FILE.damaged`.
    pub fn reset<T: Format>(&self) -> Result<(), String> {
        let Some(text) = self.read()? else { return Ok(()) };
        if let Ok(header) = serde_json::from_str(&text) {
            self.check_owner::<T>(&header)?;
        }
        match self.load::<T>() {
            Ok(_) => fs::remove_file(&self.path),
            Err(_) => fs::rename(&self.path, with_suffix(&self.path, ".damaged")),
        }
        .map_err(|error| format!("cannot reset the state file {}: {error}", self.path.display()))
    }

    fn read(&self) -> Result<Option<String>, String> {
        match File::open(&self.path).and_then(input::read_all) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => result.map(Some).map_err(|error| input::cannot_read(&self.path, &error)),
        }
    }

    fn check_owner<T: Format>(&self, header: &Header) -> Result<(), String> {
        if header.format == T::NAME {
            return Ok(());
        }
        Err(format!("{} is the state of {}; give {} a file of its own", self.path.display(), header.format, T::NAME))
    }
}

/// Replaces a file whole or not at all. Its permissions stay, and a link to it stays a link.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = with_suffix(&path, &format!(".{}.tmp", std::process::id()));
    let write = || {
        let mut file = File::create(&draft)?;
        if let Ok(metadata) = fs::metadata(&path) {
            file.set_permissions(metadata.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_data()?;
        fs::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Makes a folder that git will pass over, so that state never dirties the tree. One that exists is left alone.
fn make_ignored_folder(folder: &Path) -> io::Result<()> {
    if folder.as_os_str().is_empty() || folder.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join(".gitignore"), "*\n")
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
