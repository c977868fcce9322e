//! Run mode: runs a command, parses both its streams, and lets its exit status have the last word.

use std::collections::VecDeque;
use std::io::{ErrorKind, Write};
use std::process::Command;
use std::time::Duration;

use common::child::{Cancel, Ending, Job};
use common::collector::Collector;
use common::outcome::TestOutcome;
use common::{Record, input, steady, text};

use crate::ask::{Asked, Question};
use crate::parser::Ended;
use crate::{Dialects, Folders, Parser, Summary, prefix, status};

pub const DEFAULT_LIMIT: Duration = Duration::from_secs(30 * 60);
const TAIL_KEPT: usize = 16 * 1024;
const TAIL_LINES: usize = 20;
const TAIL_SHOWN: usize = 1500;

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

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tested {
    pub records: Vec<Record>,
    pub outcome: Outcome,
    /// `None` if no runner told its tests' outcomes.
    pub tests: Option<Vec<TestOutcome>>,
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
        let Tested { records, outcome, .. } = self.collect_with(dialects, None, log);
        (records, outcome)
    }

    /// The same, with each test's outcome: from the output, and from the answers to `questions`.
    pub fn collect_tests(self, dialects: Dialects, questions: &[Question], log: &mut dyn Write) -> Tested {
        self.collect_with(dialects, Some(questions), log)
    }

    /// A command that does not succeed always gives an error record.
    pub fn stream(self, dialects: Dialects, on_event: impl FnMut(Event)) -> Outcome {
        self.stream_with(dialects, None, on_event).0
    }

    fn collect_with(self, dialects: Dialects, questions: Option<&[Question]>, log: &mut dyn Write) -> Tested {
        let (mut collector, shown) = (Collector::default(), self.shown.clone());
        let (outcome, tests) = self.stream_with(dialects, questions, |event| match event {
            Event::Record(record) => collector.add(record),
            Event::Output(bytes) => drop(log.write_all(bytes)),
            Event::Pause => {}
        });
        Tested { records: collector.finish(&shown), outcome, tests }
    }

    /// `questions` is `None` if outcomes are not wanted.
    pub(crate) fn stream_with(
        self,
        dialects: Dialects,
        questions: Option<&[Question]>,
        mut on_event: impl FnMut(Event),
    ) -> (Outcome, Option<Vec<TestOutcome>>) {
        let Run { mut command, shown, folders, limit, cancel, expected_status } = self;
        let root = format!("{}/", folders.root.display());
        let asked = questions.and_then(|questions| Asked::of(&mut command, &shown, &folders.root, questions));
        let mut parser = Parser::for_command(dialects, folders, &shown);
        parser.want_outcomes(questions.is_some());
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
        let answers = asked.as_ref().map(Asked::answers);
        let Ended { mut summary, seen, tests } =
            parser.finish_command(succeeded, answers.as_deref(), |record| on_event(Event::Record(record)));
        let last_word = match &ending {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Some(Record::tool_error(format!("cannot run `{shown}`: command not found; install it, or mend PATH")))
            }
            Err(error) => Some(Record::tool_error(format!("cannot run `{shown}`: {error}"))),
            Ok(_) if succeeded => None,
            Ok(ending) => status::failure_after(*ending, seen).map(|(severity, code)| {
                let tail = steady_tail(tail.make_contiguous(), &root);
                let separator = if tail.is_empty() { "" } else { ":\n" };
                Record::new(severity, code, format!("`{shown}` {ending}{separator}{tail}"))
            }),
        };
        if let Some(record) = last_word {
            summary.errors += 1;
            on_event(Event::Record(record));
        }
        (Outcome { ending: ending.ok(), summary }, tests)
    }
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
