//! A scratch project, in which tests run our programs and the real tools as a user would.
#![allow(dead_code)]

pub mod mutation;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use common::Record;
use common::child::{Ending, Job};
use common::temp::TempDir;
use serde_json::Value;

/// Far above any honest run; it only keeps a hang from stalling the suite.
const HANG: Duration = Duration::from_secs(900);

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The folder that holds our programs.
pub fn binaries() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_backpressure")).parent().expect("a binary has a folder")
}

/// A path under the pinned tools. A test never skips: without them it fails, and says how to get them.
pub fn tools(path: &str) -> PathBuf {
    let path = checkout().join(".tools").join(path);
    path.canonicalize().unwrap_or_else(|_| panic!("{} is missing; run `make tools`", path.display()))
}

pub struct Project {
    scratch: TempDir,
    root: PathBuf,
}

impl Project {
    pub fn new() -> Project {
        let scratch = TempDir::new().expect("a scratch folder");
        let root = scratch.path().join("project");
        fs::create_dir(&root).expect("the project's folder");
        Project { scratch, root }
    }

    pub fn with(files: &[(&str, &str)]) -> Project {
        let project = Project::new();
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    /// A git repository on the branch `main`, with these files as its first commit.
    pub fn repository(files: &[(&str, &str)]) -> Project {
        let project = Project::with(files);
        project.must("git init -q -b main && git add -A && git commit -q --allow-empty -m start");
        project
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path beside the project, for what must not be part of it.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Writes a file; `../name` lies outside the project. One that starts with `#!` is made executable.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Project {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("the file's folder");
        fs::write(&path, &content).expect("a scratch file");
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).expect("an executable file");
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap_or_else(|error| panic!("cannot read {name}: {error}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.root.join(name).exists()
    }

    /// Lets the project import the pinned npm packages.
    pub fn link_node_modules(&self) -> &Project {
        std::os::unix::fs::symlink(tools("node_modules"), self.root.join("node_modules")).expect("a link");
        self
    }

    /// A command in the project, with our programs and the pinned tools first on PATH, and none of the settings of
    /// the person or the CI system that runs the tests.
    pub fn command(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let ours = [binaries().to_owned(), tools("node_modules/.bin"), tools("python/bin")];
        let path = std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited))).expect("a PATH");
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            let foreign = ["GIT_", "BACKPRESSURE_", "GITHUB_", "PYTHON", "MAKE", "CARGO_TARGET", "RUST_", "NODE_OPT"];
            let text = name.to_string_lossy();
            if foreign.iter().any(|start| text.starts_with(start))
                || ["CI", "NO_COLOR", "FORCE_COLOR", "VIRTUAL_ENV", "MFLAGS"].contains(&&*text)
            {
                command.env_remove(&name);
            }
        }
        command.current_dir(&self.root).env("PATH", path).env("XDG_STATE_HOME", self.outside("state"));
        command.env("GIT_CONFIG_GLOBAL", self.outside("gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_CEILING_DIRECTORIES", self.scratch.path()).env("PYTHONDONTWRITEBYTECODE", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        command
    }

    /// Runs a bash script.
    pub fn sh(&self, script: &str) -> Run {
        self.pipe(script, "")
    }

    /// Runs a bash script with `input` on its stdin.
    pub fn pipe(&self, script: &str, input: impl AsRef<[u8]>) -> Run {
        let mut command = self.command("bash");
        command.arg("-c").arg(script);
        let captured = Job { input: input.as_ref(), ..Job::new(command, HANG) }.capture().expect("bash starts");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&captured.stdout), text(&captured.stderr));
        let code = match captured.ending {
            Ending::Exited(code) => code,
            Ending::Signalled(signal) => 128 + signal,
            ending => panic!("`{script}` {ending}\n{stdout}\n{stderr}"),
        };
        Run { script: script.to_owned(), root: self.root.display().to_string(), code, stdout, stderr }
    }

    /// Runs a script that must succeed, and returns its stdout.
    #[track_caller]
    pub fn must(&self, script: &str) -> String {
        self.sh(script).exits(0).stdout
    }
}

#[derive(Debug)]
pub struct Run {
    script: String,
    root: String,
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "`{}`\n{}", self.script, self.transcript());
        self
    }

    /// Asserts that stdout or stderr holds the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "no {text:?} in\n{}", self.transcript());
        self
    }

    #[track_caller]
    pub fn records(&self) -> Vec<Record> {
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not records:\n{}", self.transcript()));
        self.stdout.lines().map(parse).collect()
    }

    /// Stdout as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON:\n{}", self.transcript()))
    }

    /// All that the run did, with the project's folder as `{ROOT}`: the text for a snapshot.
    pub fn transcript(&self) -> String {
        let stderr = if self.stderr.is_empty() { String::new() } else { format!("--- stderr\n{}", self.stderr) };
        format!("{}{stderr}--- exit {}", self.stdout, self.code).replace(&self.root, "{ROOT}")
    }
}
