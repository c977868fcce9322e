//! Reads what an index file remembers of each file. Git compares times to the second, so an edit that keeps a file's
//! size and time can slip past it; the index holds nanoseconds, and we compare those.

use std::collections::HashMap;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

pub struct Entry {
    /// Seconds and nanoseconds of the last change to the inode, which no ordinary tool can set.
    pub changed: (u32, u32),
    modified: (u32, u32),
    size: u32,
    /// Marked assume-unchanged, skip-worktree or intent-to-add, or in conflict.
    pub flagged: bool,
    pub id: Vec<u8>,
}

impl Entry {
    pub fn describes(&self, file: &Metadata) -> bool {
        self.changed == (file.ctime() as u32, file.ctime_nsec() as u32)
            && self.modified == (file.mtime() as u32, file.mtime_nsec() as u32)
            && self.size == file.size() as u32
    }
}

/// The entries by path. `None` for an index that is damaged, split, sparse or of version 4.
pub fn parse(bytes: &[u8], id_length: usize) -> Option<HashMap<Vec<u8>, Entry>> {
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
            flagged: flags & 0xf0 != 0,
            id: bytes[at + STAT_LENGTH..flags_at].to_vec(),
        };
        entries.insert(bytes[name_at..name_end].to_vec(), entry);
        at += (name_end - at + 8) & !7;
    }
    // An extension whose name is in lower case changes what the entries mean.
    while at + id_length < bytes.len() {
        bytes.get(at).filter(|letter| letter.is_ascii_uppercase())?;
        at += 8 + word(at + 4)? as usize;
    }
    Some(entries)
}
