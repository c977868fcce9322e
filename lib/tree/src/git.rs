//! The user's own `git`, called so that their config, hooks and environment cannot change what it tells us.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use common::child::{Captured, Ending, Job, Stream};
use common::temp::TempDir;
use common::text;

const LIMIT: Duration = Duration::from_secs(600);

const SETTINGS: [&str; 22] = [
    "color.ui=false",
    "commit.gpgSign=false",
    // Larger files are streamed, and packs are mapped a piece at a time, which bounds git's memory.
    "core.bigFileThreshold=16m",
    "core.packedGitLimit=24m",
    "core.packedGitWindowSize=8m",
    "core.checkStat=default",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.ignoreStat=false",
    // These would drop names such as `git~1` from a snapshot, in silence.
    "core.protectHFS=false",
    "core.protectNTFS=false",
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

/// A partial clone fetches what it lacks behind any command. The second variable stops a git too old for the first.
const OFFLINE: [(&str, &str); 2] = [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")];

/// Where git runs, and with which variables. It fetches nothing unless it is `fetching`.
#[derive(Clone, Debug)]
pub struct Git {
    pub dir: PathBuf,
    env: BTreeMap<String, OsString>,
}

impl Git {
    pub fn at(dir: &Path) -> Git {
        Git { dir: dir.to_owned(), env: OFFLINE.map(|(name, value)| (name.to_owned(), value.into())).into() }
    }

    pub fn with(&self, name: &str, value: impl AsRef<OsStr>) -> Git {
        let mut git = self.clone();
        git.env.insert(name.to_owned(), value.as_ref().to_owned());
        git
    }

    pub fn fetching(&self) -> Git {
        let mut git = self.clone();
        git.env.retain(|name, _| OFFLINE.iter().all(|(offline, _)| name != offline));
        git
    }

    /// Its stdout. Any exit but 0 is an error that quotes git.
    pub fn run(&self, args: &[&str], stdin: &[u8]) -> Result<Vec<u8>, String> {
        output_of(args, self.capture(args, stdin).map_err(cannot_start)?)
    }

    /// For the commands that print one id or one word.
    pub fn line(&self, args: &[&str], stdin: &[u8]) -> Result<String, String> {
        self.run(args, stdin).map(|output| trimmed(&output))
    }

    /// For the commands that say "none" by exiting 1 in silence.
    pub fn if_any(&self, args: &[&str], stdin: &[u8]) -> Result<Option<Vec<u8>>, String> {
        let captured = self.capture(args, stdin).map_err(cannot_start)?;
        if captured.ending == Ending::Exited(1) && captured.stdout.is_empty() {
            return Ok(None);
        }
        output_of(args, captured).map(Some)
    }

    /// Passes stdout on as it comes.
    pub fn stream(&self, args: &[&str], stdin: &[u8], mut on_stdout: impl FnMut(&[u8])) -> Result<(), String> {
        let mut stderr = Vec::new();
        let ending = self.job(args, stdin).run(|stream, bytes| match stream {
            Stream::Stdout => on_stdout(bytes),
            Stream::Stderr => stderr.extend_from_slice(bytes),
        });
        output_of(args, Captured { ending: ending.map_err(cannot_start)?, stdout: Vec::new(), stderr }).map(drop)
    }

    /// Where git keeps something of this repository's, such as `objects`.
    pub fn path_of(&self, name: &str) -> Result<PathBuf, String> {
        let output = self.run(&["rev-parse", "--git-path", name], &[])?;
        Ok(self.dir.join(OsStr::from_bytes(output.strip_suffix(b"\n").unwrap_or(&output))))
    }

    pub fn is_sparse(&self) -> bool {
        self.line(&["config", "--type=bool", "core.sparseCheckout"], &[]).is_ok_and(|value| value == "true")
    }

    pub fn capture(&self, args: &[&str], stdin: &[u8]) -> io::Result<Captured> {
        self.job(args, stdin).capture()
    }

    fn job<'a>(&self, args: &[&str], stdin: &'a [u8]) -> Job<'a> {
        let mut command = Command::new("git");
        for (name, _) in std::env::vars_os() {
            let starts = |start: &str| name.as_bytes().starts_with(start.as_bytes());
            if starts("GIT_") && !KEPT_VARIABLES.into_iter().any(starts) {
                command.env_remove(&name);
            }
        }
        command.envs([("GIT_NO_REPLACE_OBJECTS", "1"), ("GIT_OPTIONAL_LOCKS", "0"), ("GIT_TERMINAL_PROMPT", "0")]);
        command.env("LC_ALL", "C").envs(&self.env).current_dir(&self.dir);
        command.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting])).args(args);
        Job { input: stdin, ..Job::new(command, LIMIT) }
    }
}

/// The fields of `-z` output.
pub fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|field| !field.is_empty())
}

pub fn trimmed(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim().to_owned()
}

/// Input for `-z`.
pub fn joined<T: AsRef<[u8]>>(fields: impl IntoIterator<Item = T>) -> Vec<u8> {
    fields.into_iter().flat_map(|field| [field.as_ref(), b"\0"].concat()).collect()
}

/// Input that git reads an id or a quoted path at a time.
pub fn lines<T: AsRef<str>>(lines: impl IntoIterator<Item = T>) -> Vec<u8> {
    lines.into_iter().flat_map(|line| [line.as_ref().as_bytes(), b"\n"].concat()).collect()
}

/// A path in the quotes that git reads where it has no `-z`.
pub fn quoted(path: &Path) -> String {
    let escaped = |&byte: &u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(byte).to_string(),
    };
    format!("\"{}\"", path.as_os_str().as_bytes().iter().map(escaped).collect::<String>())
}

pub fn temp_dir() -> Result<TempDir, String> {
    TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))
}

pub fn output_of(args: &[&str], captured: Captured) -> Result<Vec<u8>, String> {
    if captured.ending.succeeded() {
        return Ok(captured.stdout);
    }
    let (name, said) = (args.first().unwrap_or(&""), trimmed(&captured.stderr));
    let separator = if said.is_empty() { "" } else { ": " };
    Err(format!("`git {name}` {}{separator}{}", captured.ending, text::cut(&text::one_line(&said), 600)))
}

pub fn cannot_start(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "cannot run `git`: command not found; install it, or mend PATH".to_owned(),
        _ => format!("cannot run `git`: {error}"),
    }
}
