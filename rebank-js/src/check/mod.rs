//! File mode: the user's node compiles many files in one start, through `parse.cjs`.
//!
//! `node --check` will not do: it reads only its first argument, passes a broken ES module named `.js`, and runs
//! whatever `NODE_OPTIONS` preloads.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::child::Job;
use common::cli::Flag;
use common::{Record, input, text};
use rebank_core::files::{Checking, Toolchain, in_batches, on_path};
use serde::Deserialize;

use crate::syntax::syntax_error;

pub const TOOLCHAIN: Toolchain = Toolchain {
    flag: Flag::option("node", "PROGRAM", "The node that checks files (or BACKPRESSURE_NODE)"),
    variable: "BACKPRESSURE_NODE",
    remedy: "install Node.js",
};

/// A start of node costs as much as compiling about this many ordinary files.
const WORTH_A_START: usize = 200;
/// Each of these makes node run or write something.
const UNWANTED_VARIABLES: [&str; 4] =
    ["NODE_OPTIONS", "NODE_V8_COVERAGE", "NODE_COMPILE_CACHE", "NODE_REDIRECT_WARNINGS"];

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Clean,
    Syntax { message: String, file: Option<PathBuf>, line: Option<u32>, column: Option<u32> },
    Unjudged(String),
}

pub fn check(files: &[PathBuf], checking: &Checking) -> Vec<Record> {
    let node = match TOOLCHAIN.find(checking, || on_path("node").or_else(|| on_path("nodejs"))) {
        Ok(node) => node,
        Err(missing) => return vec![*missing],
    };
    let mut records = in_batches(files, WORTH_A_START, |batch| check_batch(&node, batch, checking));
    // Every file under a broken package.json reports it.
    let mut seen = HashSet::new();
    records.retain(|record| seen.insert(record.clone()));
    records
}

fn check_batch(node: &Path, files: &[PathBuf], checking: &Checking) -> Vec<Record> {
    let mut command = Command::new(node);
    command.args(["--experimental-vm-modules", "--no-warnings", "--eval", include_str!("parse.cjs")]);
    command.current_dir(&checking.root);
    for name in UNWANTED_VARIABLES {
        command.env_remove(name);
    }
    let names = files.iter().map(|file| file.to_string_lossy()).collect::<serde_json::Value>().to_string();
    let job = Job { input: names.as_bytes(), cancel: checking.cancel.clone(), ..Job::new(command, checking.limit) };
    let captured = match job.capture() {
        Ok(captured) => captured,
        Err(error) => return vec![Record::tool_error(format!("cannot run {}: {error}", node.display()))],
    };
    let silence = || {
        let said = input::decode(&captured.stderr);
        let why = format!("{} {} without a verdict. {}", node.display(), captured.ending, text::tail(said.trim(), 300));
        Answer::Unjudged(why.trim_end().to_owned())
    };
    // A version manager's shim may print lines of its own.
    let mut answers = captured.stdout.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
    files.iter().filter_map(|file| record_of(answers.next().unwrap_or_else(silence), file, checking)).collect()
}

fn record_of(answer: Answer, checked: &Path, checking: &Checking) -> Option<Record> {
    match answer {
        Answer::Clean => None,
        Answer::Syntax { message, file, line, column } => {
            Some(syntax_error(&message).at(checking.shown(file.as_deref().unwrap_or(checked)), line, column))
        }
        Answer::Unjudged(why) => {
            let file = checking.shown(checked);
            Some(Record::tool_error(format!("cannot check {file}: {why}")).at(file, None, None))
        }
    }
}
