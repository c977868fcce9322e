//! What the project has on disk besides its tree: installs, caches and other ignored files. Which of them a copy gets.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use super::disk::{is_executable, walk};
use super::places::has_extension;

/// The most bytes that are copied of one install, and of all other ignored files and folders together.
const LARGEST_INSTALL: u64 = 4 << 30;
const LOOSE_IN_ALL: u64 = 512 << 20;
/// What is this small is copied even so: a `.env` must not lose its place to a folder of data.
const SMALL: u64 = 64 << 10;
/// What one more file costs, in bytes, so that a folder of a million empty files is too large as well.
const FILE_COST: u64 = 4096;

const CACHE_MARK: &str = "CACHEDIR.TAG";
/// Tools' caches within an install. They hold what was made of the project's files.
const INSTALL_CACHES: [&str; 2] = ["node_modules/.cache", "node_modules/.vite"];
/// The parts of Cargo's `target` that spare a copy the build of its dependencies. The project's own crates are built
/// again, since their sources are newer.
const CARGO_SEEDS: [&str; 3] = ["debug/deps", "debug/build", "debug/.fingerprint"];
const BUILT: [&str; 11] = ["js", "mjs", "cjs", "node", "wasm", "so", "dylib", "o", "a", "class", "jar"];

#[derive(Debug, Default)]
pub struct Files {
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Extras {
    /// The top folders of installs and of Cargo's seeds. They are copied once, whatever the tree.
    pub installs: BTreeSet<PathBuf>,
    pub installed: Files,
    /// Other ignored files, which each switch puts back as they were.
    pub loose: Files,
    /// Those loose files that are code, and so were probably built from the project's sources.
    pub built: BTreeSet<PathBuf>,
    pub too_large: Vec<PathBuf>,
    loose_size: u64,
}

impl Extras {
    /// `in_tree` has the paths that a snapshot would hold. A folder that `is_committed` is never an install.
    pub fn survey(project: &Path, in_tree: &BTreeSet<PathBuf>, is_committed: impl Fn(&Path) -> bool) -> Extras {
        let mut extras = Extras::default();
        walk(project, Path::new(""), &mut |path, file| {
            let holds_tree = in_tree.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path));
            if file.is_dir() && is_install(&project.join(path)) && !(holds_tree && is_committed(path)) {
                extras.add_install(project, path);
                return false;
            }
            if !holds_tree {
                extras.add_ignored(project, path, file);
            }
            holds_tree
        });
        extras
    }

    /// Adds an ignored file, or an ignored folder with all that is in it.
    fn add_ignored(&mut self, project: &Path, top: &Path, file: &Metadata) {
        let (mut found, mut built, mut size) = (Files::default(), Vec::new(), 0);
        let room = LOOSE_IN_ALL.saturating_sub(self.loose_size).max(SMALL);
        let mut visit = |path: &Path, file: &Metadata| {
            let full = project.join(path);
            if !file.is_dir() {
                built.extend((has_extension(path, &BUILT) || is_executable(file)).then(|| path.to_owned()));
            } else if is_install(&full) {
                self.add_install(project, path);
                return false;
            } else if is_cache(&full) {
                let seeds = CARGO_SEEDS.map(|seed| path.join(seed));
                if seeds.iter().all(|seed| project.join(seed).is_dir()) && self.add_whole(project, &seeds) {
                    self.installed.files.push(path.join(CACHE_MARK));
                }
                return false;
            } else if path != top && full.join(".git").is_file() {
                // Another worktree of the project, as agents keep them.
                return false;
            }
            size += found.add(path, file);
            size <= room
        };
        if visit(top, file) && file.is_dir() {
            walk(project, top, &mut visit);
        }
        if size > room {
            return self.too_large.push(top.to_owned());
        }
        self.loose_size += size;
        self.loose.append(found);
        self.built.extend(built);
    }

    pub fn is_installed(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.installs.contains(folder))
    }

    fn add_install(&mut self, project: &Path, top: &Path) {
        if !self.add_whole(project, &[top.to_owned()]) {
            self.too_large.push(top.to_owned());
        }
    }

    /// Adds all of these folders, or none if they are too large.
    fn add_whole(&mut self, project: &Path, tops: &[PathBuf]) -> bool {
        let (mut found, mut size) = (Files { folders: tops.to_vec(), files: Vec::new() }, 0);
        for top in tops {
            walk(project, top, &mut |path, file| {
                if INSTALL_CACHES.iter().any(|cache| path.ends_with(cache)) {
                    return false;
                }
                size += found.add(path, file);
                size <= LARGEST_INSTALL
            });
        }
        if size <= LARGEST_INSTALL {
            self.installs.extend(tops.iter().cloned());
            self.installed.append(found);
        }
        size <= LARGEST_INSTALL
    }
}

impl Files {
    /// Returns what it costs. Sockets, pipes and devices are left out.
    fn add(&mut self, path: &Path, file: &Metadata) -> u64 {
        if file.is_dir() {
            self.folders.push(path.to_owned());
        } else if file.is_file() || file.is_symlink() {
            self.files.push(path.to_owned());
        }
        file.len().max(FILE_COST)
    }

    fn append(&mut self, other: Files) {
        self.folders.extend(other.folders);
        self.files.extend(other.files);
    }
}

fn is_install(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || ["pyvenv.cfg", "conda-meta", "composer/ClassLoader.php"].iter().any(|mark| folder.join(mark).exists())
}

/// A folder that its tool keeps true to the sources, and makes again if it is missing.
pub fn is_cache(folder: &Path) -> bool {
    folder.ends_with("__pycache__") || folder.join(CACHE_MARK).exists()
}
