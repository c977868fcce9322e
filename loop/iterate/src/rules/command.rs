//! The rules that run a command: `command`, whose output goes through `rebank`, and `custom`, which prints records.

use std::path::{Path, PathBuf};
use std::process::Command;

use common::child::{self, Ending, Job, Stream};
use common::collector::Collector;
use common::outcome::TestOutcome;
use common::stream::RecordParser;
use common::{Record, Severity, input, steady, text};
use rebank::{Asking, Tested};
use rebank_core::run::Run;
use rebank_core::{Folders, Summary, status};

use super::bench::Bench;
use crate::config::CommandCheck;

const STDERR_KEPT: usize = 1500;
/// Hooks and servers inherit these from their agent. A checker that sees one prints less, or in other words, and a loop
/// that began in a terminal would take its old errors for new.
const AGENT_SIGNS: [&str; 8] = [
    "AI_AGENT",
    "CLAUDECODE",
    "CLAUDE_CODE",
    "CODEX_THREAD_ID",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "OPENCODE",
    "OPENCODE_CLIENT",
];

/// What a rule found. Only a `command` rule knows of tests.
#[derive(Default)]
pub struct Found {
    pub records: Vec<Record>,
    pub summary: Summary,
    pub outcomes: Option<Vec<TestOutcome>>,
}

impl From<Vec<Record>> for Found {
    fn from(records: Vec<Record>) -> Found {
        Found { records, ..Found::default() }
    }
}

pub fn through_rebank(check: &CommandCheck, bench: &mut Bench) -> Found {
    let ((mut command, folders), reading) = match check.reading().and_then(|it| Ok((prepare(check, bench)?, it))) {
        Ok(prepared) => prepared,
        Err(problem) => return vec![Record::tool_error(problem)].into(),
    };
    for sign in AGENT_SIGNS.into_iter().filter(|sign| !check.env.contains_key(*sign)) {
        command.env_remove(sign);
    }
    let expected_status = expected_status(check);
    let cancel = bench.control.cancel.clone();
    let run = Run { limit: check.limit(), cancel, expected_status, ..Run::new(command, &check.command, folders) };
    let Tested { mut records, outcome, tests, .. } = rebank::collect_tests(run, Asking::On, &reading, bench.log);
    drop_expected_errors(&mut records, check, outcome.ending);
    // The tests of a command that is meant to fail are no judges.
    Found { records, summary: outcome.summary, outcomes: tests.filter(|_| expected_status == 0) }
}

pub fn printing_records(check: &CommandCheck, bench: &mut Bench) -> Vec<Record> {
    let (command, folders) = match prepare(check, bench) {
        Ok(prepared) => prepared,
        Err(problem) => return vec![Record::tool_error(problem)],
    };
    let shown = &check.command;
    let mut parser = RecordParser::new(&format!("the output of `{shown}`"));
    let (mut collector, mut stderr) = (Collector::default(), Vec::new());
    let job = Job { watchdog: true, cancel: bench.control.cancel.clone(), ..Job::new(command, check.limit()) };
    let ending = job.run(|stream, bytes| {
        let _ = bench.log.write_all(bytes);
        match stream {
            Stream::Stdout => parser.feed(bytes, |record| collector.add(record)),
            Stream::Stderr => {
                stderr.extend_from_slice(bytes);
                stderr.drain(..stderr.len().saturating_sub(STDERR_KEPT));
            }
        }
    });
    parser.finish(|record| collector.add(record));
    let mut records = collector.finish(shown);
    for record in &mut records {
        record.file = record.file.as_deref().map(|file| folders.resolve(&folders.start, file));
    }
    let failure = |ending: Ending| format!("`{shown}` {ending}: {}", steady::scrub(input::decode(&stderr).trim()));
    match ending {
        Err(ref error) => records.push(Record::tool_error(format!("cannot run `{shown}`: {error}"))),
        Ok(Ending::Exited(status)) if status == expected_status(check) => {}
        Ok(ending) => {
            let last_word = status::failure(ending, &records);
            records.extend(last_word.map(|(severity, code)| Record::new(severity, code, failure(ending))));
        }
    }
    drop_expected_errors(&mut records, check, ending.ok());
    records
}

fn prepare(check: &CommandCheck, bench: &mut Bench) -> Result<(Command, Folders), String> {
    let folder = check.working_directory.as_deref().unwrap_or_default();
    if !bench.root.join(folder).is_dir() {
        return Err(format!("cannot run `{}`: {} is not a folder", check.command, bench.root.join(folder).display()));
    }
    let _ = writeln!(bench.log, "$ {}", text::one_line(&check.command));
    let mut command =
        child::shell(&bench.copy.map_or_else(|| check.command.clone(), |copy| copy.command(&check.command)));
    command.current_dir(bench.root.join(folder));
    if let Some(path) = path_with_our_tools() {
        command.env("PATH", path);
    }
    command.envs(check.variables());
    bench.copy.inspect(|copy| copy.apply(&mut command));
    let mut folders = Folders::at(bench.root);
    if !folder.is_empty() {
        folders.start = folders.base(&common::paths::normalize(&bench.root.join(folder)).to_string_lossy());
    }
    Ok((command, folders))
}

/// A hook may call us by our full path. Our folder goes last, so that it never hides a program of the user's.
fn path_with_our_tools() -> Option<std::ffi::OsString> {
    let ours = std::env::current_exe().ok()?.parent().map(Path::to_owned)?;
    let mut folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    (!folders.contains(&ours)).then(|| folders.push(ours))?;
    std::env::join_paths(folders).ok()
}

fn expected_status(check: &CommandCheck) -> i32 {
    check.expected_exit_code.unwrap_or_default().into()
}

/// A command that is meant to fail, and did, is meant to print errors.
fn drop_expected_errors(records: &mut Vec<Record>, check: &CommandCheck, ending: Option<Ending>) {
    if expected_status(check) != 0 && ending == Some(Ending::Exited(expected_status(check))) {
        records.retain(|record| matches!(record.severity, Severity::FatalTool | Severity::FatalSafety));
    }
}
