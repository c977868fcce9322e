//! Outside git, tells whether a folder is as it has been before.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use common::{foreign, hash};

/// These bound the cost of a loop that was started in a huge folder.
const MOST_FILES: usize = 20_000;
const LARGEST_READ: u64 = 1024 * 1024;

/// Each file, with a hash of its content.
pub type Listing = BTreeSet<(PathBuf, [u8; 8])>;

pub fn of_folder(root: &Path) -> (String, Listing) {
    let (mut parts, mut folders) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop().filter(|_| parts.len() < MOST_FILES) {
        let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let content = match entry.metadata() {
                Ok(kind) if kind.is_dir() => {
                    let is_own = !name.starts_with('.') && foreign::on_disk(root, &path).is_none();
                    folders.extend(is_own.then_some(path));
                    continue;
                }
                Ok(file) if file.is_file() && file.len() <= LARGEST_READ => fs::read(&path).unwrap_or_default(),
                Ok(other) => format!("{} {}", other.len(), other.mtime()).into_bytes(),
                Err(_) => continue,
            };
            let hash = hash::of_parts([path.as_os_str().as_encoded_bytes(), &content]).to_le_bytes();
            parts.push((path, hash));
        }
    }
    (hash::hex(hash::of_parts(parts.iter().map(|(_, hash)| hash))), parts.into_iter().collect())
}
