//! A repository, and the project within it.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use common::temp::TempDir;

use crate::git::{self, Git};
use crate::hidden::Watch;
use crate::path;
use crate::recall::Recall;

#[derive(Clone, Debug)]
pub struct Repo {
    /// Runs at the top of the work tree.
    pub(crate) git: Git,
    pub(crate) git_dir: PathBuf,
    /// What the worktrees share.
    pub(crate) common_dir: PathBuf,
    /// The bytes in an object id.
    pub(crate) id_length: usize,
    pub(crate) watch: Watch,
    /// The project's folder, as a prefix.
    pub(crate) project: Vec<u8>,
    /// Takes new objects, refs and the cache where the git directory is read-only.
    pub(crate) overlay: Option<Overlay>,
    pub(crate) recall: Arc<Recall>,
}

#[derive(Clone, Debug)]
pub(crate) enum Overlay {
    Passing(Arc<TempDir>),
    Lasting(PathBuf),
}

impl Overlay {
    pub fn path(&self) -> &Path {
        match self {
            Overlay::Passing(folder) => folder.path(),
            Overlay::Lasting(folder) => folder,
        }
    }
}

impl Repo {
    /// The repository whose work tree holds `dir`.
    pub fn open(dir: &Path) -> Result<Repo, String> {
        Repo::discover(dir)?
    }

    /// Like `open`, but being outside any repository, or having no git, is `None`.
    pub fn find(dir: &Path) -> Result<Option<Repo>, String> {
        Ok(Repo::discover(dir)?.ok())
    }

    /// Snapshots then hold these ignored files too.
    pub fn watching(self, watch: Watch) -> Repo {
        Repo { watch, ..self }
    }

    /// Snapshots then hold this folder even if git ignores it, and a restore stays inside it.
    pub fn for_project(&self, dir: &Path) -> Repo {
        let named = self.root().join(dir);
        let dir = if named.starts_with(self.root()) { named } else { named.canonicalize().unwrap_or(named) };
        let inside: PathBuf = dir.strip_prefix(self.root()).iter().flat_map(|path| path.components()).collect();
        Repo { project: path::prefix_of(inside.as_os_str().as_bytes()), ..self.clone() }
    }

    /// Whether snapshots last only as long as this value and its clones, for want of a place to write them.
    pub fn is_read_only(&self) -> bool {
        matches!(self.overlay, Some(Overlay::Passing(_)))
    }

    /// Snapshots and checkpoints then go to this folder, and the git directory is only read.
    pub fn writing_to(&self, folder: &Path) -> Result<Repo, String> {
        self.clone().overlaid(Overlay::Lasting(folder.to_owned()))
    }

    pub fn root(&self) -> &Path {
        &self.git.dir
    }

    /// This worktree's own git directory, absolute.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// Runs git at the root and returns its stdout. Any exit but 0 is an error that quotes git.
    pub fn git(&self, args: &[&str]) -> Result<Vec<u8>, String> {
        self.git_with(args, &[], &[])
    }

    pub fn git_with(&self, args: &[&str], env: &[(&str, &OsStr)], stdin: &[u8]) -> Result<Vec<u8>, String> {
        env.iter().fold(self.git.fetching(), |git, (name, value)| git.with(name, value)).run(args, stdin)
    }

    /// For the commands that say "none" by exiting 1 in silence.
    pub fn git_if_any(&self, args: &[&str]) -> Result<Option<Vec<u8>>, String> {
        self.git.fetching().if_any(args, &[])
    }

    /// Where objects are. New ones go to the first.
    pub(crate) fn object_dirs(&self) -> Vec<PathBuf> {
        self.overlay
            .iter()
            .map(|overlay| overlay.path().join("objects"))
            .chain([self.common_dir.join("objects")])
            .collect()
    }

    pub(crate) fn path(&self, path: &[u8]) -> PathBuf {
        path::under(self.root(), path)
    }

    /// The inner error says why there is no repository; the outer one, that git could not tell.
    fn discover(dir: &Path) -> Result<Result<Repo, String>, String> {
        if !dir.is_dir() {
            return Err(format!("{} is not a folder", dir.display()));
        }
        let args = ["rev-parse", "--show-object-format", "--absolute-git-dir", "--show-toplevel"];
        let captured = match Git::at(dir).capture(&args, &[]) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Err(git::cannot_start(error))),
            captured => captured.map_err(git::cannot_start)?,
        };
        if !captured.ending.succeeded() && memchr::memmem::find(&captured.stderr, b"not a git repository (or").is_some()
        {
            return Ok(Err(format!("{} is not in a git repository", dir.display())));
        }
        let output = git::output_of(&args, captured)?;
        let lines: Vec<&[u8]> = output.split(|&byte| byte == b'\n').collect();
        let [format, git_dir, root, b""] = lines[..] else {
            return Err(format!("cannot find the work tree of {}; does its path hold a line break?", dir.display()));
        };
        let git_dir = PathBuf::from(OsStr::from_bytes(git_dir));
        let repo = Repo {
            git: Git::at(Path::new(OsStr::from_bytes(root))),
            common_dir: followed(&git_dir.join("commondir"), b"").unwrap_or_else(|| git_dir.clone()),
            git_dir,
            id_length: if format == b"sha256" { 32 } else { 20 },
            watch: Watch::NOTHING,
            project: Vec::new(),
            overlay: None,
            recall: Arc::default(),
        };
        let is_writable = |folder: &Path| path::permits(folder, libc::W_OK);
        if is_writable(&repo.git_dir) && is_writable(&repo.common_dir.join("objects")) {
            return Ok(Ok(repo));
        }
        repo.overlaid(Overlay::Passing(Arc::new(git::temp_dir()?))).map(Ok)
    }

    /// The overlay is a bare repository that borrows our objects.
    fn overlaid(self, overlay: Overlay) -> Result<Repo, String> {
        let folder = overlay.path();
        let alternates = folder.join("objects/info/alternates");
        let cannot_write = |error| format!("cannot write in {}: {error}", folder.display());
        if !alternates.exists() {
            fs::create_dir_all(folder).map_err(cannot_write)?;
            Git::at(folder).run(&["init", "-q", "--bare", "--template=", self.format_flag()], &[])?;
            fs::write(alternates, git::lines([git::quoted(&self.common_dir.join("objects"))])).map_err(cannot_write)?;
        }
        Ok(Repo {
            git: self.git.with("GIT_OBJECT_DIRECTORY", folder.join("objects")),
            overlay: Some(overlay),
            recall: Arc::default(),
            ..self
        })
    }

    /// For `git init`.
    pub(crate) fn format_flag(&self) -> &'static str {
        if self.id_length == 32 { "--object-format=sha256" } else { "--object-format=sha1" }
    }

    /// Runs where our private refs are.
    pub(crate) fn keeper(&self) -> Git {
        self.overlay.iter().fold(self.git.clone(), |git, overlay| git.with("GIT_DIR", overlay.path()))
    }

    /// Whether a folder is another worktree of this repository.
    pub(crate) fn has_worktree_at(&self, dir: &Path) -> bool {
        let dot_git = dir.join(".git");
        let shared = followed(&dot_git, b"gitdir: ").and_then(|own| followed(&own.join("commondir"), b""));
        shared.or_else(|| dot_git.canonicalize().ok()).is_some_and(|shared| shared == self.common_dir)
    }
}

/// Where one of git's pointer files leads.
fn followed(file: &Path, lead: &[u8]) -> Option<PathBuf> {
    let content = fs::read(Some(file).filter(|file| file.is_file())?).ok()?;
    file.parent()?.join(OsStr::from_bytes(content.strip_prefix(lead)?.trim_ascii_end())).canonicalize().ok()
}
