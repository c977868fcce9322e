//! File mode: the user's own Python compiles each file, in one interpreter a core.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::child::{Captured, Ending, Job};
use common::cli::Flag;
use common::{Record, Severity, text};
use rebank_core::files::{self, Checking, Toolchain};

use crate::codes::{PY_SYNTAX, PY_WARNING};

pub const TOOLCHAIN: Toolchain = Toolchain {
    flag: Flag::option("python", "PROGRAM", "The python that checks files (or BACKPRESSURE_PYTHON)"),
    variable: "BACKPRESSURE_PYTHON",
    remedy: "install Python 3",
};

const SCRIPT: &str = include_str!("compile.py");
/// Compiling this much source takes about as long as starting an interpreter.
const BYTES_WORTH_A_START: u64 = 64 * 1024;

pub fn check(files: &[PathBuf], checking: &Checking) -> Vec<Record> {
    match TOOLCHAIN.find(checking, || usual_python(&checking.root)) {
        Ok(python) => files::one_by_one(&batches(files), |batch| check_batch(&python, batch, checking)),
        Err(missing) => vec![*missing],
    }
}

fn usual_python(root: &Path) -> Option<PathBuf> {
    let active = |variable| files::on_path(Path::new(&std::env::var_os(variable)?).join("bin/python"));
    // conda activates `base` in every shell, which says nothing about this project.
    let chose_conda = std::env::var_os("CONDA_DEFAULT_ENV").is_some_and(|name| name != "base");
    active("VIRTUAL_ENV")
        .or_else(|| active("CONDA_PREFIX").filter(|_| chose_conda))
        .or_else(|| files::find_upward(root, ".venv/bin/python"))
        .or_else(|| files::on_path("python3"))
        .or_else(|| files::on_path("python"))
}

/// A batch a core, of about equal bytes: source files differ too much in size to be shared out by count.
fn batches(files: &[PathBuf]) -> Vec<&[PathBuf]> {
    let sizes: Vec<u64> = files.iter().map(|file| file.metadata().map_or(0, |metadata| metadata.len())).collect();
    let total: u64 = sizes.iter().sum();
    let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    let wanted = total / BYTES_WORTH_A_START;
    let share = total / if wanted > 1 { wanted.min(cores()) } else { 1 };
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (at, size) in sizes.iter().enumerate() {
        bytes += size;
        if bytes > share || at + 1 == files.len() {
            batches.push(&files[start..=at]);
            (start, bytes) = (at + 1, 0);
        }
    }
    batches
}

fn check_batch(python: &Path, mut files: &[PathBuf], checking: &Checking) -> Vec<Record> {
    let mut records = Vec::new();
    while !files.is_empty() {
        let (why, crashed) = match compile(python, files, checking) {
            Err(error) => (format!("could not start: {error}"), false),
            Ok(Captured { ending, stdout, stderr }) => {
                let answered = read_answers(&stdout, files, checking, &mut records);
                files = &files[answered.unwrap_or(0)..];
                let last_words = text::one_line(text::tail(&String::from_utf8_lossy(&stderr), 400)).into_owned();
                let why = format!("{ending} without a verdict. {last_words}");
                (why, answered.is_some() && matches!(ending, Ending::Signalled(_)))
            }
        };
        // A file that crashes the compiler must not cost the others their verdict.
        let (unjudged, rest) = files.split_at(if crashed { files.len().min(1) } else { files.len() });
        let message = format!("not checked: {} {}", python.display(), why.trim_end());
        records.extend(unjudged.iter().map(|file| Record::tool_error(&message).at(checking.shown(file), None, None)));
        files = rest;
    }
    records
}

fn compile(python: &Path, files: &[PathBuf], checking: &Checking) -> std::io::Result<Captured> {
    let mut command = Command::new(python);
    // `-I -S` keeps the project's modules, `sitecustomize` and `.pth` files from running.
    command.args(["-I", "-S", "-B", "-c", SCRIPT]).current_dir(&checking.root);
    let input = files.iter().map(|file| file.as_os_str().as_bytes()).collect::<Vec<_>>().join(&0);
    Job { input: &input, cancel: checking.cancel.clone(), ..Job::new(command, checking.limit) }.capture()
}

/// How many files got their verdict, or `None` if the script never started.
fn read_answers(stdout: &[u8], files: &[PathBuf], checking: &Checking, records: &mut Vec<Record>) -> Option<usize> {
    let stdout = String::from_utf8_lossy(stdout);
    // A wrapper may print something first.
    let (_, answers) = stdout.split_once("ready 0 0 \0")?;
    let mut answered = 0;
    for answer in answers.split_inclusive('\0').map_while(|answer| answer.strip_suffix('\0')) {
        let fields: Vec<&str> = answer.splitn(4, ' ').collect();
        let (Some(file), &[kind, line, column, message]) = (files.get(answered), &fields[..]) else { break };
        let record = match kind {
            "ok" => None,
            "warning" => Some(Record::new(Severity::Warning, PY_WARNING, message)),
            "syntax" => Some(Record::new(Severity::FatalSyntax, PY_SYNTAX, message)),
            "unread" => Some(Record::tool_error(format!("cannot read {}: {message}", checking.shown(file)))),
            _ => break,
        };
        records.extend(record.map(|record| record.at(checking.shown(file), line.parse().ok(), column.parse().ok())));
        answered += usize::from(kind != "warning");
    }
    Some(answered)
}
