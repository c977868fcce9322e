//! Run mode: runs a command, parses both its streams, and lets its exit status have the last word.

use std::collections::VecDeque;
use std::io::{ErrorKind, Write};
use std::process::Command;
use std::time::Duration;

use common::child::{Cancel, Ending, Job};
use common::collector::Collector;
use common::{Record, Severity, code, input, steady, text};

use crate::{Dialects, Folders, Parser, Summary, prefix};

pub const DEFAULT_LIMIT: Duration = Duration::from_secs(30 * 60);
const TAIL_KEPT: usize = 16 * 1024;
const TAIL_LINES: usize = 20;
const TAIL_SHOWN: usize = 1500;
/// How a shell reports a child that was interrupted, aborted, killed, crashed or terminated, and `timeout` its limit.
const DEATH_STATUSES: [i32; 6] = [124, 130, 134, 137, 139, 143];

pub struct Run {
    pub command: Command,
    /// The command as the user would type it, for messages.
    pub shown: String,
    pub folders: Folders,
    pub limit: Duration,
    pub cancel: Cancel,
    /// The exit status of success.
    pub expected_status: i32,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// `None` if it could not start.
    pub ending: Option<Ending>,
    pub summary: Summary,
}

pub enum Event<'a> {
    /// The command's own output, as it comes.
    Output(&'a [u8]),
    Record(Record),
    /// All that the output so far holds has been passed on.
    Pause,
}

impl Run {
    pub fn new(command: Command, shown: impl Into<String>, folders: Folders) -> Run {
        let cancel = Cancel::default();
        Run { command, shown: shown.into(), folders, limit: DEFAULT_LIMIT, cancel, expected_status: 0 }
    }

    /// `log` gets the command's own output. A failure to write it does not stop the command.
    pub fn collect(self, dialects: Dialects, log: &mut dyn Write) -> (Vec<Record>, Outcome) {
        let (mut collector, shown) = (Collector::default(), self.shown.clone());
        let outcome = self.stream(dialects, |event| match event {
            Event::Record(record) => collector.add(record),
            Event::Output(bytes) => drop(log.write_all(bytes)),
            Event::Pause => {}
        });
        (collector.finish(&shown), outcome)
    }

    /// A command that does not succeed always gives an error record.
    pub fn stream(self, dialects: Dialects, mut on_event: impl FnMut(Event)) -> Outcome {
        let Run { command, shown, folders, limit, cancel, expected_status } = self;
        let root = format!("{}/", folders.root.display());
        let mut parser = Parser::for_command(dialects, folders, &shown);
        let mut tail = VecDeque::new();
        let job = Job { merge_streams: true, watchdog: true, cancel, ..Job::new(command, limit) };
        let ending = job.run(|_, bytes| {
            on_event(Event::Output(bytes));
            parser.feed(bytes, |record| on_event(Event::Record(record)));
            on_event(Event::Pause);
            tail.extend(&bytes[bytes.len().saturating_sub(TAIL_KEPT)..]);
            tail.drain(..tail.len().saturating_sub(TAIL_KEPT));
        });
        let succeeded = matches!(ending, Ok(Ending::Exited(status)) if status == expected_status);
        let mut summary = parser.finish_command(succeeded, |record| on_event(Event::Record(record)));
        let last_word = match &ending {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Some(Record::tool_error(format!("cannot run `{shown}`: command not found; install it, or mend PATH")))
            }
            Err(error) => Some(Record::tool_error(format!("cannot run `{shown}`: {error}"))),
            Ok(_) if succeeded => None,
            Ok(ending) => failure(*ending, &summary).map(|(severity, code)| {
                let tail = steady_tail(tail.make_contiguous(), &root);
                let separator = if tail.is_empty() { "" } else { ":\n" };
                Record::new(severity, code, format!("`{shown}` {ending}{separator}{tail}"))
            }),
        };
        if let Some(record) = last_word {
            summary.errors += 1;
            on_event(Event::Record(record));
        }
        Outcome { ending: ending.ok(), summary }
    }
}

/// The record that an unsuccessful ending needs beside those parsed, if any.
fn failure(ending: Ending, summary: &Summary) -> Option<(Severity, &'static str)> {
    let tool_error = (Severity::FatalTool, code::TOOL_ERROR);
    let Ending::Exited(status) = ending else { return Some(tool_error) };
    // mocha exits with its count of failures, whatever that number means to a shell.
    let counts_failures = u64::try_from(status) == Ok(summary.failed_tests);
    if (status == 126 || status == 127 || DEATH_STATUSES.contains(&status)) && !counts_failures {
        return (!summary.blind).then_some(tool_error);
    }
    (summary.errors == 0).then_some((Severity::Error, code::CHECK_FAILED))
}

/// The last lines, without what changes from run to run, so that the same failure is the same record.
fn steady_tail(bytes: &[u8], root: &str) -> String {
    let mut lines = Vec::new();
    for raw in input::decode(bytes).lines().rev().filter(|line| !line.trim().is_empty()).take(TAIL_LINES) {
        let line = text::as_displayed(raw);
        let line = prefix::without_timestamp(line.trim_end());
        lines.push(steady::scrub(&if root == "//" { line.to_owned() } else { line.replace(root, "") }).into_owned());
    }
    lines.reverse();
    text::tail(&lines.join("\n"), TAIL_SHOWN).to_owned()
}
