//! One start of tsc: the flags that keep it from writing, and what it answered.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::child::{Ending, Job};
use common::cli::Flag;
use common::temp::TempDir;
use common::{Record, input, paths, text};
use rebank_core::Folders;
use rebank_core::files::{Checking, Toolchain, find_upward, on_path};

use super::config::Config;
use super::mirror::Mirror;

pub const EXTENSIONS: [&str; 4] = ["ts", "tsx", "mts", "cts"];
pub const TOOLCHAIN: Toolchain = Toolchain {
    flag: Flag::option("tsc", "PROGRAM", "The tsc that checks files (or BACKPRESSURE_TSC)"),
    variable: "BACKPRESSURE_TSC",
    remedy: "run `npm install --save-dev typescript`",
};

const TSC: &str = "node_modules/.bin/tsc";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    List,
    Check,
    /// Checks, and writes the declarations that other projects need. Only for a project in a mirror.
    Declare,
}

#[derive(Clone, Default)]
pub struct Answer {
    pub records: Vec<Record>,
    /// The real paths of the files in the program.
    pub files: HashSet<PathBuf>,
}

pub struct Compiler<'a> {
    pub checking: &'a Checking,
    /// The root's real path, which is what tsc prints paths relative to.
    pub root: PathBuf,
}

impl Compiler<'_> {
    pub fn run(&self, config: &Config, task: Task, mirror: Option<&Mirror>) -> Answer {
        self.run_from(config.folder(), config, task, mirror)
    }

    /// Uses the tsc that is installed nearest to `folder`.
    pub fn run_from(&self, folder: &Path, config: &Config, task: Task, mirror: Option<&Mirror>) -> Answer {
        let usual = || find_upward(folder, TSC).or_else(|| find_upward(&self.root, TSC)).or_else(|| on_path("tsc"));
        match TOOLCHAIN.find(self.checking, usual) {
            Ok(tsc) => self.start(&tsc, config, task, mirror).unwrap_or_else(|error| {
                Answer::from(Record::tool_error(format!("cannot run {}: {error}", tsc.display())))
            }),
            Err(missing) => Answer::from(*missing),
        }
    }

    fn start(&self, tsc: &Path, config: &Config, task: Task, mirror: Option<&Mirror>) -> std::io::Result<Answer> {
        let placed = |path: &Path| mirror.map_or_else(|| path.to_owned(), |mirror| mirror.copy_of(path));
        let (scratch, here) = (TempDir::new()?, placed(&self.root));
        let mut command = Command::new(tsc);
        command.current_dir(&here).arg("-p").arg(placed(&config.path)).args(flags(config, task, scratch.path()));
        let job = Job::new(command, self.checking.limit);
        let ran = Job { merge_streams: true, cancel: self.checking.cancel.clone(), ..job }.capture()?;

        let output = input::decode(&ran.stdout);
        let is_listed = |line: &&str| line.starts_with('/') && !line.contains("): error TS");
        let (listed, said): (Vec<&str>, Vec<&str>) = output.lines().partition(is_listed);
        let unmirrored = |text: &str| mirror.map_or_else(|| text.to_owned(), |mirror| mirror.without_prefix(text));
        let said = said.join("\n");
        let (mut records, summary) = rebank_core::parse(&[&[crate::tsc::DIALECT]], Folders::at(&here), said.as_bytes());
        for record in &mut records {
            let absolute = |file: &String| unmirrored(&paths::normalize(&here.join(file)).to_string_lossy());
            record.file = record.file.as_ref().map(|file| paths::shown(&self.root, Path::new(&absolute(file))));
            record.message = unmirrored(&record.message);
        }
        let is_verdict = match ran.ending {
            Ending::Exited(0) => summary.errors > 0 || !listed.is_empty(),
            Ending::Exited(1..=4) => summary.errors > 0,
            _ => false,
        };
        if !is_verdict {
            let (shown, said) = (paths::shown(&self.root, &config.path), unmirrored(said.trim()));
            let problem = format!("tsc {} and gave no verdict on {shown}\n{}", ran.ending, text::cut(&said, 1500));
            records.push(Record::tool_error(problem.trim_end()));
        }
        let files = listed.iter().filter_map(|file| Path::new(&unmirrored(file)).canonicalize().ok()).collect();
        Ok(Answer { records, files })
    }
}

impl From<Record> for Answer {
    fn from(record: Record) -> Answer {
        Answer { records: vec![record], files: HashSet::new() }
    }
}

fn flags(config: &Config, task: Task, scratch: &Path) -> Vec<OsString> {
    let mut flags = vec!["--pretty", "false"];
    flags.extend(match task {
        Task::List => &["--listFilesOnly", "--noEmit"][..],
        Task::Check => &["--listFiles", "--noEmit"],
        Task::Declare => &["--listFiles", "--emitDeclarationOnly", "--noEmitOnError", "false"],
    });
    // Older versions lack some of these, so each is turned off only where the config turns it on.
    let in_the_way = ["--noCheck", "--explainFiles", "--traceResolution", "--emitDeclarationOnly"];
    for flag in in_the_way {
        if config.sets(&flag[2..]) && !flags.contains(&flag) {
            flags.extend([flag, "false"]);
        }
    }
    let mut flags: Vec<OsString> = flags.into_iter().map(OsString::from).collect();
    // These two write in spite of --noEmit.
    if config.is_partial || ["composite", "incremental", "tsBuildInfoFile"].iter().any(|option| config.sets(option)) {
        flags.extend(["--incremental".into(), "--tsBuildInfoFile".into(), scratch.join("tsbuildinfo").into()]);
    }
    if config.sets("generateTrace") {
        flags.extend(["--generateTrace".into(), scratch.into()]);
    }
    flags
}
