//! The user's own `git`, called so that their config, hooks and environment cannot change what it tells us.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use common::child::{Captured, Ending, Job};
use common::text;

use crate::hidden::Watch;

const LIMIT: Duration = Duration::from_secs(600);

const SETTINGS: [&str; 17] = [
    "color.ui=false",
    "commit.gpgSign=false",
    "core.checkStat=default",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.ignoreStat=false",
    "core.quotePath=false",
    "core.safecrlf=false",
    "core.splitIndex=false",
    "core.trustctime=true",
    "core.untrackedCache=false",
    "gc.auto=0",
    "i18n.logOutputEncoding=UTF-8",
    "index.sparse=false",
    "index.version=2",
    "log.showSignature=false",
    "submodule.recurse=false",
];

/// The `GIT_` variables that say where git and its config are, or who commits. Any other could point git at another
/// repository or index, as those that a git hook inherits do.
const KEPT_VARIABLES: [&str; 7] = [
    "GIT_AUTHOR_",
    "GIT_CEILING_DIRECTORIES",
    "GIT_COMMITTER_",
    "GIT_CONFIG_",
    "GIT_DISCOVERY_ACROSS_FILESYSTEM",
    "GIT_EXEC_PATH",
    "GIT_SSH",
];

#[derive(Clone, Debug)]
pub struct Repo {
    pub(crate) root: PathBuf,
    pub(crate) git_dir: PathBuf,
    /// The bytes in an object id.
    pub(crate) id_length: usize,
    pub(crate) watch: Watch,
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

    pub fn root(&self) -> &Path {
        &self.root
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
        let args: Vec<&OsStr> = args.iter().map(OsStr::new).collect();
        self.run(&args, env, stdin)
    }

    /// For the commands that say "none" by exiting 1 in silence.
    pub fn git_if_any(&self, args: &[&str]) -> Result<Option<Vec<u8>>, String> {
        let args: Vec<&OsStr> = args.iter().map(OsStr::new).collect();
        let captured = capture(&self.root, &args, &[], &[]).map_err(cannot_start)?;
        if captured.ending == Ending::Exited(1) && captured.stdout.is_empty() {
            return Ok(None);
        }
        output_of(&args, captured).map(Some)
    }

    pub(crate) fn run(&self, args: &[&OsStr], env: &[(&str, &OsStr)], stdin: &[u8]) -> Result<Vec<u8>, String> {
        output_of(args, capture(&self.root, args, env, stdin).map_err(cannot_start)?)
    }

    /// The inner error says why there is no repository; the outer one, that git could not tell.
    fn discover(dir: &Path) -> Result<Result<Repo, String>, String> {
        if !dir.is_dir() {
            return Err(format!("{} is not a folder", dir.display()));
        }
        let args = ["rev-parse", "--show-object-format", "--absolute-git-dir", "--show-toplevel"].map(OsStr::new);
        let captured = match capture(dir, &args, &[], &[]) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Err(cannot_start(error))),
            captured => captured.map_err(cannot_start)?,
        };
        if !captured.ending.succeeded() && memchr::memmem::find(&captured.stderr, b"not a git repository (or").is_some()
        {
            return Ok(Err(format!("{} is not in a git repository", dir.display())));
        }
        let output = output_of(&args, captured)?;
        let lines: Vec<&[u8]> = output.split(|&byte| byte == b'\n').collect();
        let [format, git_dir, root, b""] = lines[..] else {
            return Err(format!("cannot find the work tree of {}; does its path hold a line break?", dir.display()));
        };
        let path = |bytes| PathBuf::from(OsStr::from_bytes(bytes));
        let id_length = if format == b"sha256" { 32 } else { 20 };
        Ok(Ok(Repo { root: path(root), git_dir: path(git_dir), id_length, watch: Watch::NOTHING }))
    }
}

/// The fields of `-z` output.
pub fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|field| !field.is_empty())
}

pub fn trimmed(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim().to_owned()
}

fn capture(dir: &Path, args: &[&OsStr], env: &[(&str, &OsStr)], stdin: &[u8]) -> std::io::Result<Captured> {
    let mut command = Command::new("git");
    for (name, _) in std::env::vars_os() {
        let starts = |start: &str| name.as_bytes().starts_with(start.as_bytes());
        if starts("GIT_") && !KEPT_VARIABLES.into_iter().any(starts) {
            command.env_remove(&name);
        }
    }
    command.envs([("GIT_NO_REPLACE_OBJECTS", "1"), ("GIT_OPTIONAL_LOCKS", "0"), ("GIT_TERMINAL_PROMPT", "0")]);
    command.env("LC_ALL", "C").envs(env.iter().copied()).current_dir(dir);
    command.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting])).args(args);
    Job { input: stdin, ..Job::new(command, LIMIT) }.capture()
}

fn output_of(args: &[&OsStr], captured: Captured) -> Result<Vec<u8>, String> {
    if captured.ending.succeeded() {
        return Ok(captured.stdout);
    }
    let name = args.first().map(|name| name.to_string_lossy()).unwrap_or_default();
    let said = trimmed(&captured.stderr);
    let separator = if said.is_empty() { "" } else { ": " };
    Err(format!("`git {name}` {}{separator}{}", captured.ending, text::cut(&text::one_line(&said), 600)))
}

fn cannot_start(error: std::io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "cannot run `git`: command not found; install it, or mend PATH".to_owned(),
        _ => format!("cannot run `git`: {error}"),
    }
}
