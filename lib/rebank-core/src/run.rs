//! Run mode: runs a command, parses both its streams, and lets its exit status have the last word.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use common::child::{Cancel, Ending, Job};
use common::collector::Collector;
use common::outcome::TestOutcome;
use common::{Record, Severity, paths};

use crate::ask::{Asked, Question};
use crate::parser::Ended;
use crate::reports::files::{self, Awaited};
use crate::tail::Tail;
use crate::{Dialects, Folders, Parser, Reading, Summary, status};

pub const DEFAULT_LIMIT: Duration = Duration::from_secs(30 * 60);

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
        let Tested { records, outcome, .. } = self.collect_with(dialects, None, &Reading::default(), log);
        (records, outcome)
    }

    /// The same, with each test's outcome: from the output, and from the answers to `questions`.
    pub fn collect_tests(
        self,
        dialects: Dialects,
        questions: &[Question],
        reading: &Reading,
        log: &mut dyn Write,
    ) -> Tested {
        self.collect_with(dialects, Some(questions), reading, log)
    }

    /// A command that does not succeed always gives an error record.
    pub fn stream(self, dialects: Dialects, on_event: impl FnMut(Event)) -> Outcome {
        self.stream_with(dialects, None, &Reading::default(), on_event).0
    }

    fn collect_with(
        self,
        dialects: Dialects,
        questions: Option<&[Question]>,
        reading: &Reading,
        log: &mut dyn Write,
    ) -> Tested {
        let (mut collector, shown) = (Collector::default(), self.shown.clone());
        let (outcome, tests) = self.stream_with(dialects, questions, reading, |event| match event {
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
        reading: &Reading,
        mut on_event: impl FnMut(Event),
    ) -> (Outcome, Option<Vec<TestOutcome>>) {
        let Run { mut command, shown, folders, limit, cancel, expected_status } = self;
        let root = folders.root.clone();
        let asked = questions.and_then(|questions| Asked::of(&mut command, &shown, &folders.root, questions));
        let mut parser = Parser::for_command(dialects, folders, &shown);
        parser.want_outcomes(questions.is_some());
        parser.add_patterns(&reading.patterns);
        let folder = paths::current_dir().join(command.get_current_dir().unwrap_or(Path::new("")));
        let awaited: Vec<Awaited> = reading.reports.iter().map(|pattern| Awaited::new(pattern, &folder)).collect();
        let mut tail = Tail::default();
        let job = Job { merge_streams: true, watchdog: true, cancel, ..Job::new(command, limit) };
        let ending = job.run(|_, bytes| {
            on_event(Event::Output(bytes));
            parser.feed(bytes, |record| on_event(Event::Record(record)));
            on_event(Event::Pause);
            tail.add(bytes);
        });
        let succeeded = matches!(ending, Ok(Ending::Exited(status)) if status == expected_status);
        let answers = asked.as_ref().map(Asked::answers);
        let (reports, unwritten) = files::written(&awaited);
        let Ended { mut summary, seen, tests, .. } =
            parser.finish_command(succeeded, answers.as_deref(), &reports, |record| on_event(Event::Record(record)));
        let last_word = match &ending {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Some(Record::tool_error(format!("cannot run `{shown}`: command not found; install it, or mend PATH")))
            }
            Err(error) => Some(Record::tool_error(format!("cannot run `{shown}`: {error}"))),
            Ok(_) if succeeded => None,
            Ok(ending) => status::failure_after(*ending, seen)
                .map(|(severity, code)| Record::new(severity, code, tail.after(&format!("`{shown}` {ending}"), &root))),
        };
        // Tests that did not compile write no report, and that has been said.
        let is_explained = seen.masking || seen.blind || last_word.iter().any(|it| it.severity == Severity::FatalTool);
        let unwritten = unwritten.into_iter().filter(|_| !is_explained).map(Record::tool_error);
        for record in last_word.into_iter().chain(unwritten.inspect(|_| summary.blind = true)) {
            summary.errors += 1;
            on_event(Event::Record(record));
        }
        (Outcome { ending: ending.ok(), summary }, tests)
    }
}
