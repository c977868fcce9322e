//! Reads what the user's index remembers of each file, which saves reading the file. Git compares times to the second
//! and obeys flags such as assume-unchanged; the index holds nanoseconds, and we compare those.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[derive(Default)]
pub struct Index {
    entries: HashMap<Vec<u8>, Entry>,
    written: (u32, u32),
}

struct Entry {
    /// Seconds and nanoseconds of the last change to the inode, which no ordinary tool can set.
    changed: (u32, u32),
    modified: (u32, u32),
    size: u32,
    id: String,
}

impl Index {
    /// One that cannot be read remembers nothing.
    pub fn read(file: &Path, id_length: usize) -> Index {
        let read = || {
            let written = fs::metadata(file).ok()?;
            let entries = parse(&fs::read(file).ok()?, id_length)?;
            Some(Index { entries, written: (written.mtime() as u32, written.mtime_nsec() as u32) })
        };
        read().unwrap_or_default()
    }

    /// The id that git gave to this very file, after any filter.
    pub fn id_of(&self, path: &[u8], file: &Metadata) -> Option<&str> {
        let entry = self.entries.get(path).filter(|entry| entry.changed < self.written)?;
        let (changed, modified) =
            ((file.ctime() as u32, file.ctime_nsec() as u32), (file.mtime() as u32, file.mtime_nsec() as u32));
        ((entry.changed, entry.modified, entry.size) == (changed, modified, file.size() as u32)).then_some(&entry.id)
    }
}

/// `None` for an index that is damaged or of version 4. One that is split or sparse lacks some files.
fn parse(bytes: &[u8], id_length: usize) -> Option<HashMap<Vec<u8>, Entry>> {
    const STAT_LENGTH: usize = 40;
    let word = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    if !bytes.starts_with(b"DIRC") || !matches!(word(4)?, 2 | 3) {
        return None;
    }
    let (mut entries, mut at) = (HashMap::new(), 12);
    for _ in 0..word(8)? {
        let flags_at = at + STAT_LENGTH + id_length;
        let flags = *bytes.get(flags_at)?;
        let name_at = flags_at + if flags & 0x40 == 0 { 2 } else { 4 };
        let name_end = name_at + memchr::memchr(0, bytes.get(name_at..)?)?;
        let entry = Entry {
            changed: (word(at)?, word(at + 4)?),
            modified: (word(at + 8)?, word(at + 12)?),
            size: word(at + 36)?,
            id: bytes[at + STAT_LENGTH..flags_at].iter().map(|byte| format!("{byte:02x}")).collect(),
        };
        entries.insert(bytes[name_at..name_end].to_vec(), entry);
        at += (name_end - at + 8) & !7;
    }
    Some(entries)
}
