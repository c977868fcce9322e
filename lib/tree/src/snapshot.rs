//! The work tree as a git tree, made through a private index.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::repo::{Repo, fields, trimmed};
use crate::{hidden, index};

/// Past this many entries to forget, they go through stdin, at the cost of one more process.
const MAX_ARGUMENTS: usize = 100;

/// Where a path's content comes from.
enum Origin {
    File,
    /// A skip-worktree entry, as `MODE ID`: the content of a file that a sparse checkout leaves out.
    Skipped(String),
    /// The commit, as `MODE ID`, that stands for a submodule until it is checked out.
    Submodule(String),
    NestedRepository,
}

#[derive(Default)]
struct Updates {
    forget: Vec<Vec<u8>>,
    /// Input for `--index-info`.
    set: Vec<u8>,
    /// Input for `--stdin`.
    read: Vec<u8>,
}

impl Repo {
    /// The tree id of the work tree as it is: tracked files, untracked ones that are not ignored, and ignored ones that
    /// steer a test runner or a checker. `index_file` is a cache that only one caller may use at a time; keep it, and
    /// later calls read only what changed. The user's index is never written.
    pub fn snapshot(&self, index_file: &Path) -> Result<String, String> {
        let index_file = std::path::absolute(index_file).map_err(|error| error.to_string())?;
        if let Some(folder) = index_file.parent() {
            fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
        }
        let mut lock = index_file.clone().into_os_string();
        lock.push(".lock");
        let _ = fs::remove_file(lock);
        if !index_file.exists() {
            self.seed(&index_file);
        }
        // The cache may be damaged, or name objects that `git gc` has since pruned.
        self.write_tree(&index_file).or_else(|_| {
            let _ = fs::remove_file(&index_file);
            self.write_tree(&index_file)
        })
    }

    /// Starts from a copy of the user's index, which saves reading every file. Without one it is only slower.
    fn seed(&self, index_file: &Path) {
        let theirs = self.git_dir.join("index");
        let copied = fs::metadata(&theirs).and_then(|metadata| {
            fs::copy(&theirs, index_file)?;
            File::options().write(true).open(index_file)?.set_modified(metadata.modified()?)
        });
        if copied.is_err() {
            let _ = fs::remove_file(index_file);
        }
    }

    fn write_tree(&self, index_file: &Path) -> Result<String, String> {
        let env = [("GIT_INDEX_FILE", index_file.as_os_str())];
        let Updates { mut forget, mut set, read } = self.updates(index_file)?;
        if forget.len() > MAX_ARGUMENTS || !set.is_empty() {
            let nothing = format!("0 {}\t", "0".repeat(self.id_length * 2));
            set.splice(..0, forget.drain(..).flat_map(|path| [nothing.as_bytes(), &path, b"\0"].concat()));
            self.git_with(&["update-index", "--add", "--replace", "-z", "--index-info"], &env, &set)?;
        }
        if !(forget.is_empty() && read.is_empty()) {
            let forget: Vec<Vec<u8>> = forget.iter().map(|path| [b"./", &path[..]].concat()).collect();
            let mut args =
                ["update-index", "--add", "--remove", "--replace", "--force-remove"].map(OsStr::new).to_vec();
            args.extend(forget.iter().map(|path| OsStr::from_bytes(path)));
            args.extend(["--no-force-remove", "-z", "--stdin"].map(OsStr::new));
            self.run(&args, &env, &read)?;
        }
        self.git_with(&["write-tree"], &env, &[]).map(|id| trimmed(&id))
    }

    fn updates(&self, index_file: &Path) -> Result<Updates, String> {
        let (mut known, written) = match (fs::read(index_file), fs::metadata(index_file)) {
            (Ok(bytes), Ok(file)) => (
                index::parse(&bytes, self.id_length).ok_or("the private index cannot be read")?,
                (file.mtime() as u32, file.mtime_nsec() as u32),
            ),
            _ => (HashMap::new(), (0, 0)),
        };
        let (mut updates, mut sparse) = (Updates::default(), None);
        for (path, origin) in self.listing()? {
            let entry = known.remove(&path);
            let file = fs::symlink_metadata(self.path(&path)).ok();
            let holds = |info: &str| entry.as_ref().is_some_and(|entry| info.ends_with(&hex(&entry.id)));
            let mut set = |info: &str| updates.set.extend([info.as_bytes(), b"\t", &path, b"\0"].concat());
            match (&origin, file) {
                (Origin::Skipped(info), None) if *sparse.get_or_insert_with(|| self.is_sparse()) => {
                    if !holds(info) {
                        set(info);
                    }
                    continue;
                }
                (Origin::Submodule(info), Some(file)) if file.is_dir() => {
                    if entry.is_none_or(|entry| entry.flagged) {
                        set(info);
                    }
                }
                (Origin::NestedRepository, _) => {}
                (_, Some(file)) if file.is_file() || file.is_symlink() => match entry {
                    Some(entry) if !entry.flagged && entry.describes(&file) && entry.changed < written => continue,
                    Some(entry) if entry.flagged || entry.changed.0 == file.ctime() as u32 => {
                        updates.forget.push(path.clone());
                    }
                    _ => {}
                },
                _ => {
                    updates.forget.extend(entry.map(|_| path));
                    continue;
                }
            }
            updates.read.extend([&path[..], b"\0"].concat());
        }
        updates.forget.extend(known.into_keys());
        Ok(updates)
    }

    /// The paths that a snapshot would hold, without reading any file.
    pub(crate) fn snapshot_paths(&self) -> Result<BTreeSet<PathBuf>, String> {
        Ok(self.listing()?.keys().map(|path| OsStr::from_bytes(path).into()).collect())
    }

    /// Every path that belongs in the tree, if it exists.
    fn listing(&self) -> Result<BTreeMap<Vec<u8>, Origin>, String> {
        let mut listing = BTreeMap::new();
        self.list(b"", &mut listing)?;
        let mut folders = BTreeSet::from([&b""[..]]);
        folders.extend(listing.keys().flat_map(|path| memchr::memchr_iter(b'/', path).map(|end| &path[..end])));
        // Git refuses a path that leads through a link, as one does when a link has taken a folder's place.
        let links: Vec<Vec<u8>> =
            folders.extract_if(.., |folder| self.path(folder).is_symlink()).map(|link| [link, b"/"].concat()).collect();
        for path in hidden::watched_files(&self.root, &folders, self.watch) {
            listing.entry(path).or_insert(Origin::File);
        }
        listing.retain(|path, _| !links.iter().any(|link| path.starts_with(link)));
        Ok(listing)
    }

    /// `prefix` is the path of this repository within the outermost one.
    fn list(&self, prefix: &[u8], listing: &mut BTreeMap<Vec<u8>, Origin>) -> Result<(), String> {
        let output = self.git(&["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"])?;
        for line in fields(&output) {
            let (path, origin) = match (line.strip_prefix(b"? "), memchr::memchr(b'\t', line)) {
                (Some([folder @ .., b'/']), _) => {
                    // With no commit to stand for it, a nested repository is an ordinary folder.
                    let nested = Repo { root: self.path(folder), ..self.clone() };
                    if nested.git(&["rev-parse", "--verify", "-q", "HEAD"]).is_err() {
                        nested.list(&[prefix, folder, b"/"].concat(), listing)?;
                        continue;
                    }
                    (folder, Origin::NestedRepository)
                }
                (Some(path), _) => (path, Origin::File),
                (None, Some(tab @ 4..)) => {
                    let info = || String::from_utf8_lossy(&line[2..tab - 2]).into_owned();
                    let origin = match line {
                        [b'S', ..] => Origin::Skipped(info()),
                        _ if line[2..].starts_with(b"160000") => Origin::Submodule(info()),
                        _ => Origin::File,
                    };
                    (&line[tab + 1..], origin)
                }
                _ => return Err("`git ls-files` printed a line of an unknown shape".to_owned()),
            };
            listing.insert([prefix, path].concat(), origin);
        }
        Ok(())
    }

    pub(crate) fn is_sparse(&self) -> bool {
        self.git(&["config", "--type=bool", "core.sparseCheckout"]).is_ok_and(|value| value.starts_with(b"true"))
    }

    fn path(&self, path: &[u8]) -> PathBuf {
        self.root.join(OsStr::from_bytes(path))
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
