//! The command line of a rebank filter, and the choice between its three modes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use common::cli::{Args, Flag};
use common::output::{self, Output};
use common::{Exit, Record, Severity, input, paths, text};

use crate::ask::Question;
use crate::files::{self, Checking, Language};
use crate::run::{DEFAULT_LIMIT, Event, Run};
use crate::tail::Tail;
use crate::{Dialects, Folders, Parser, Reading};

pub const USAGE: &[&str] = &["[--stdin]", "[FLAG...] FILE|DIR...", "[FLAG...] -- COMMAND [ARG...]"];

/// Each filter adds its toolchains' flags to these.
pub const FLAGS: &[Flag] = &[
    Flag::switch("stdin", "Parse tool output from stdin (the default)"),
    Flag::option("root", "DIR", "The folder the tool ran in, or the project's root above this one"),
    Flag::option("timeout", "TIME", "End the command or compiler after this long (30m)"),
    Flag::switch("tests", "Also print each test's outcome"),
    Flag::switch("no-ask", "Take outcomes from the output alone (or BACKPRESSURE_NO_ASK=1)"),
    Reading::REPORT,
    Reading::PATTERN,
    Flag::switch("strict", "Fail on piped input that no dialect recognises"),
];

pub struct Filter {
    pub name: &'static str,
    pub dialects: Dialects,
    pub languages: &'static [&'static Language],
}

impl Filter {
    pub fn run(&self, args: Result<Args, String>) -> Exit {
        self.run_asking(&[], args)
    }

    /// `questions` are put to the runners under `--tests -- COMMAND`.
    pub fn run_asking(&self, questions: &[Question], args: Result<Args, String>) -> Exit {
        let mut output = Output::new(self.name);
        if let Err(problem) = args.and_then(|args| self.run_mode(&args, questions, &mut output)) {
            output.fail(&problem);
        }
        output.finish()
    }

    fn run_mode(&self, args: &Args, questions: &[Question], output: &mut Output) -> Result<(), String> {
        let here = paths::current_dir();
        let folders =
            args.path("root").map_or_else(|| Ok(Folders::at(&here)), |root| Folders::between(&here, &root))?;
        let limit = args.duration("timeout")?.unwrap_or(DEFAULT_LIMIT);
        let files: Vec<PathBuf> = args.operands.iter().filter(|&operand| operand != "-").map(PathBuf::from).collect();
        let reads_stdin = args.has("stdin") || files.len() < args.operands.len();
        let questions = args.has("tests").then_some(if args.has("no-ask") { &[] } else { questions });
        let reading = Reading::of(args)?;
        match (&args.after_dashes, files.is_empty(), reads_stdin) {
            (None, ..) if !reading.reports.is_empty() => {
                Err("--report needs `-- COMMAND`; give a report that is already there on stdin".to_owned())
            }
            (None, true, _) => self.parse_stdin(args, &reading, folders, output),
            (None, false, false) => {
                self.check_files(args, &here, &files, Checking { limit, ..Checking::at(&folders.root) }, output);
                Ok(())
            }
            (Some(words), true, false) => self.run_command(words, folders, limit, questions, &reading, output),
            _ => Err("give one of: tool output on stdin, files to check, or `-- COMMAND`".to_owned()),
        }
    }

    fn parse_stdin(&self, args: &Args, reading: &Reading, folders: Folders, output: &mut Output) -> Result<(), String> {
        let (root, mut tail) = (folders.root.clone(), args.has("strict").then(Tail::default));
        let mut parser = Parser::new(self.dialects, folders);
        parser.want_outcomes(args.has("tests"));
        parser.add_patterns(&reading.patterns);
        let read = input::read_chunks(input::stdin(self.name), |chunk, paused| {
            tail.iter_mut().for_each(|tail| tail.add(chunk));
            parser.feed(chunk, |record| self.print(&record, output));
            if paused {
                output.flush();
            }
        });
        let ended = parser.finish_text(|record| self.print(&record, output));
        if let Some(mut tail) = tail.take_if(|tail| !(ended.is_recognised || ended.summary.blind || tail.is_blank())) {
            self.print(&Record::tool_error(tail.after("no dialect recognises this input (--strict)", &root)), output);
        }
        ended.tests.iter().flatten().for_each(|test| output.json(test));
        read.map_err(|error| format!("cannot read stdin: {error}"))
    }

    fn check_files(&self, args: &Args, here: &Path, files: &[PathBuf], mut checking: Checking, output: &mut Output) {
        let flags = self.languages.iter().map(|language| language.toolchain.flag.name);
        checking.chosen = flags.filter_map(|flag| Some((flag, args.path(flag)?))).collect();
        let from_here = here != checking.root;
        let files: Vec<PathBuf> =
            files.iter().map(|file| if from_here { here.join(file) } else { file.clone() }).collect();
        let is_passed_over = |file: &PathBuf| file.is_file() && !self.languages.iter().any(|it| it.owns(file));
        if self.languages.len() > 1 && files.iter().all(is_passed_over) {
            output::warn(self.name, "no file is of a kind that it checks; to parse a log, give it on stdin");
        }
        files::check(self.languages, &files, &checking).iter().for_each(|record| self.print(record, output));
    }

    fn run_command(
        &self,
        words: &[OsString],
        folders: Folders,
        limit: Duration,
        questions: Option<&[Question]>,
        reading: &Reading,
        output: &mut Output,
    ) -> Result<(), String> {
        let (program, arguments) = words.split_first().ok_or("`--` must be followed by a command")?;
        let mut command = Command::new(program);
        command.args(arguments);
        let shown = text::shell_words(words.iter().map(|word| word.to_string_lossy()));
        let run = Run { limit, ..Run::new(command, shown, folders) };
        let (_, tests) = run.stream_with(self.dialects, questions, reading, |event| match event {
            Event::Record(record) => self.print(&record, output),
            Event::Pause => output.flush(),
            Event::Output(_) => {}
        });
        tests.iter().flatten().for_each(|test| output.json(test));
        Ok(())
    }

    fn print(&self, record: &Record, output: &mut Output) {
        if record.severity == Severity::FatalTool {
            output::warn(self.name, record.message.lines().next().unwrap_or_default());
        }
        output.record(record);
    }
}
