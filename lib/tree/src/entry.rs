//! A tree, flat: each path with its kind and its content's id.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

pub type Entries = BTreeMap<Vec<u8>, Entry>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub kind: Kind,
    pub id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Executable,
    Link,
    /// The commit that stands for a submodule.
    Commit,
}

impl Kind {
    /// `None` for a folder, a pipe or a device.
    pub fn of(file: &Metadata) -> Option<Kind> {
        let regular = if file.mode() & 0o100 == 0 { Kind::File } else { Kind::Executable };
        file.is_symlink().then_some(Kind::Link).or(file.is_file().then_some(regular))
    }

    pub fn from_mode(mode: &str) -> Option<Kind> {
        match mode {
            "100755" => Some(Kind::Executable),
            "120000" => Some(Kind::Link),
            "160000" => Some(Kind::Commit),
            _ => mode.starts_with("100").then_some(Kind::File),
        }
    }

    pub fn mode(self) -> &'static str {
        match self {
            Kind::File => "100644",
            Kind::Executable => "100755",
            Kind::Link => "120000",
            Kind::Commit => "160000",
        }
    }

    pub fn is_regular(self) -> bool {
        matches!(self, Kind::File | Kind::Executable)
    }
}

/// Each path that is not in `new` as in `old`, with what it is now. Those that are gone come first.
pub fn changes<'a>(old: &'a Entries, new: &'a Entries) -> Vec<(&'a Vec<u8>, Option<&'a Entry>)> {
    let (mut old, mut gone, mut changed) = (old.iter().peekable(), Vec::new(), Vec::new());
    for (path, entry) in new {
        while let Some((passed, _)) = old.next_if(|(earlier, _)| *earlier < path) {
            gone.push((passed, None));
        }
        if old.next_if(|(same, _)| *same == path).is_none_or(|(_, was)| was != entry) {
            changed.push((path, Some(entry)));
        }
    }
    gone.into_iter().chain(old.map(|(path, _)| (path, None))).chain(changed).collect()
}

/// Splits git's `WORD WORD…\tPATH`.
pub fn words_and_path(line: &[u8]) -> Option<(Vec<&str>, &[u8])> {
    let tab = memchr::memchr(b'\t', line)?;
    Some((str::from_utf8(&line[..tab]).ok()?.split(' ').collect(), &line[tab + 1..]))
}

/// The items whose paths start with `prefix`.
pub fn below<'a, T>(map: &'a BTreeMap<Vec<u8>, T>, prefix: &'a [u8]) -> impl Iterator<Item = (&'a Vec<u8>, &'a T)> {
    map.range(prefix.to_vec()..).take_while(move |(path, _)| path.starts_with(prefix))
}

/// Files such as `.gitignore` and `.gitkeep`, which only hold a folder's place, do not count.
pub fn has_files_in<T>(map: &BTreeMap<Vec<u8>, T>, prefix: &[u8]) -> bool {
    below(map, prefix).any(|(path, _)| !path[prefix.len()..].starts_with(b".git"))
}
