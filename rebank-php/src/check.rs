//! File mode: `php -l`, with the settings that decide what it prints taken out of php.ini's hands.
//!
//! PHP 8.3 checks all the files that it is given, and earlier versions only the first. So the version is never asked
//! for: the files that a batch did not answer for get a process each.

use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use common::child::{Captured, Ending, Job};
use common::cli::Flag;
use common::{Record, Severity, input, text};
use memchr::memmem;
use rebank_core::Folders;
use rebank_core::files::{Checking, Toolchain, in_batches, on_path, one_by_one};

use crate::stack::PARSE;

pub const TOOLCHAIN: Toolchain = Toolchain {
    flag: Flag::option("php", "PROGRAM", "The php that checks files (or BACKPRESSURE_PHP)"),
    variable: "BACKPRESSURE_PHP",
    remedy: "install PHP",
};

/// What decides the language is left to php.ini: `short_open_tag`, and the extensions.
const SETTINGS: [&str; 16] = [
    "display_errors=1",
    "display_startup_errors=0",
    "log_errors=0",
    "error_log=",
    "error_reporting=-1",
    "html_errors=0",
    "xmlrpc_errors=0",
    "error_prepend_string=",
    "error_append_string=",
    "output_handler=",
    "memory_limit=-1",
    "auto_prepend_file=",
    "auto_append_file=",
    "opcache.enable_cli=0",
    "opcache.preload=",
    "xdebug.mode=off",
];
/// Fewer files than this are checked in less time than a few more starts of PHP take.
const WORTH_A_START: usize = 400;
/// Keeps a command line far under the system's limit.
const LARGEST_BATCH: usize = 800;
/// Stands for the file's path while its messages are parsed, since a path can hold anything.
const STAND_IN: &str = "/the-checked-file.php";
const VERDICTS: [&str; 2] = ["No syntax errors detected in ", "Errors parsing "];

pub fn check(files: &[PathBuf], checking: &Checking) -> Vec<Record> {
    let php = match TOOLCHAIN.find(checking, || on_path("php")) {
        Ok(php) => php,
        Err(missing) => return vec![*missing],
    };
    let unanswered = Mutex::new(Vec::new());
    let mut records = in_batches(files, WORTH_A_START, |share| {
        let check_batch = |batch| {
            let (records, rest) = lint(&php, batch, checking);
            unanswered.lock().unwrap_or_else(PoisonError::into_inner).extend(rest);
            records
        };
        share.chunks(LARGEST_BATCH).flat_map(check_batch).collect()
    });
    let unanswered = unanswered.into_inner().unwrap_or_else(PoisonError::into_inner);
    records.extend(one_by_one(&unanswered, |file| lint(&php, std::slice::from_ref(file), checking).0));
    records.extend(files.iter().filter(|file| is_utf16(file)).map(|file| {
        let words = "the file is saved as UTF-16, so PHP prints it and runs none of it; save it as UTF-8";
        Record::new(Severity::FatalSyntax, PARSE, words).at(checking.shown(file), Some(1), None)
    }));
    records.sort_by(|a, b| a.file.cmp(&b.file));
    records
}

/// Returns the records, and the files to try again alone.
fn lint(php: &Path, files: &[PathBuf], checking: &Checking) -> (Vec<Record>, Vec<PathBuf>) {
    let mut command = Command::new(php);
    command.args(SETTINGS.iter().flat_map(|setting| ["-d", setting])).arg("-l").args(files);
    let ran = match (Job { cancel: checking.cancel.clone(), ..Job::new(command, checking.limit) }).capture() {
        Ok(ran) => ran,
        Err(error) => return (vec![Record::tool_error(format!("cannot run {}: {error}", php.display()))], Vec::new()),
    };
    let (mut records, mut unanswered, mut rest) = (Vec::new(), Vec::new(), &ran.stdout[..]);
    for file in files {
        match split_answer(rest, file) {
            Some((answer, after)) => {
                records.extend(parse_answer(answer, file, checking));
                rest = after;
            }
            None => unanswered.push(file.clone()),
        }
    }
    let is_worth_retrying = files.len() > 1 && !matches!(ran.ending, Ending::TimedOut(_) | Ending::Interrupted);
    if !unanswered.is_empty() && is_worth_retrying {
        return (records, unanswered);
    }
    let is_unexplained = !ran.ending.succeeded() && !records.iter().any(Record::is_error);
    if let Some(file) = unanswered.first().or(files.last().filter(|_| is_unexplained)) {
        records.push(no_verdict(&ran, rest, &checking.shown(file), unanswered.len().saturating_sub(1)));
    }
    (records, Vec::new())
}

/// What PHP said up to and with its verdict on the file, and what came after.
fn split_answer<'a>(output: &'a [u8], file: &Path) -> Option<(&'a [u8], &'a [u8])> {
    let ending = [file.as_os_str().as_bytes(), b"\n"].concat();
    let is_verdict = |&at: &usize| VERDICTS.iter().any(|words| output[..at].ends_with(words.as_bytes()));
    memmem::find_iter(output, &ending).find(is_verdict).map(|at| output.split_at(at + ending.len()))
}

fn parse_answer(answer: &[u8], file: &Path, checking: &Checking) -> Vec<Record> {
    if answer.len() == VERDICTS[0].len() + file.as_os_str().len() + 1 && answer.starts_with(VERDICTS[0].as_bytes()) {
        return Vec::new();
    }
    let (shown, answer) = (checking.shown(file), String::from_utf8_lossy(answer));
    let answer = answer.replace(&*file.to_string_lossy(), STAND_IN);
    let (records, _) = rebank_core::parse(&[&[crate::php::DIALECT]], Folders::at(Path::new("/")), answer.as_bytes());
    let own = records.into_iter().filter(|record| record.file.as_deref() == Some(&STAND_IN[1..]));
    let restore = |record: Record| Record {
        file: Some(shown.clone()),
        message: record.message.replace(STAND_IN, &shown),
        ..record
    };
    own.map(restore).collect()
}

fn no_verdict(ran: &Captured, unread: &[u8], file: &str, others: usize) -> Record {
    let others = if others == 0 { String::new() } else { format!(" and {}", text::plural(others, "more file")) };
    let said = input::decode(&[unread, &ran.stderr].concat());
    let problem = format!("php {} and gave no verdict on {file}{others}\n{}", ran.ending, text::cut(said.trim(), 1000));
    Record::tool_error(problem.trim_end()).at(file, None, None)
}

fn is_utf16(file: &Path) -> bool {
    let mut mark = [0; 2];
    File::open(file).and_then(|mut file| file.read_exact(&mut mark)).is_ok()
        && matches!(mark, [0xff, 0xfe] | [0xfe, 0xff])
}
