//! The command line of a rebank filter, and the choice between its three modes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use common::cli::{Args, Flag};
use common::output::{self, Output};
use common::{Exit, Record, Severity, input, paths, text};

use crate::files::{self, Checking, Language};
use crate::run::{DEFAULT_LIMIT, Event, Run};
use crate::{Dialects, Folders, Parser};

pub const USAGE: &[&str] = &["[--stdin]", "[FLAG...] FILE|DIR...", "[FLAG...] -- COMMAND [ARG...]"];

/// Each filter adds its toolchains' flags to these.
pub const FLAGS: &[Flag] = &[
    Flag::switch("stdin", "Parse tool output from stdin (the default)"),
    Flag::option("root", "DIR", "The folder the tool ran in, or the project's root above this one"),
    Flag::option("timeout", "TIME", "End the command or compiler after this long (30m)"),
];

pub struct Filter {
    pub name: &'static str,
    pub dialects: Dialects,
    pub languages: &'static [&'static Language],
}

impl Filter {
    pub fn run(&self, args: Result<Args, String>) -> Exit {
        let mut output = Output::new(self.name);
        if let Err(problem) = args.and_then(|args| self.run_mode(&args, &mut output)) {
            output.fail(&problem);
        }
        output.finish()
    }

    fn run_mode(&self, args: &Args, output: &mut Output) -> Result<(), String> {
        let here = paths::current_dir();
        let folders =
            args.path("root").map_or_else(|| Ok(Folders::at(&here)), |root| Folders::between(&here, &root))?;
        let limit = args.duration("timeout")?.unwrap_or(DEFAULT_LIMIT);
        let files: Vec<PathBuf> = args.operands.iter().filter(|&operand| operand != "-").map(PathBuf::from).collect();
        let reads_stdin = args.has("stdin") || files.len() < args.operands.len();
        match (&args.after_dashes, files.is_empty(), reads_stdin) {
            (None, true, _) => self.parse_stdin(folders, output),
            (None, false, false) => {
                self.check_files(args, &here, &files, Checking { limit, ..Checking::at(&folders.root) }, output);
                Ok(())
            }
            (Some(words), true, false) => self.run_command(words, folders, limit, output),
            _ => Err("give one of: tool output on stdin, files to check, or `-- COMMAND`".to_owned()),
        }
    }

    fn parse_stdin(&self, folders: Folders, output: &mut Output) -> Result<(), String> {
        let mut parser = Parser::new(self.dialects, folders);
        let read = input::read_chunks(input::stdin(self.name), |chunk, paused| {
            parser.feed(chunk, |record| self.print(&record, output));
            if paused {
                output.flush();
            }
        });
        parser.finish(|record| self.print(&record, output));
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
        output: &mut Output,
    ) -> Result<(), String> {
        let (program, arguments) = words.split_first().ok_or("`--` must be followed by a command")?;
        let mut command = Command::new(program);
        command.args(arguments);
        let shown = text::shell_words(words.iter().map(|word| word.to_string_lossy()));
        Run { limit, ..Run::new(command, shown, folders) }.stream(self.dialects, |event| match event {
            Event::Record(record) => self.print(&record, output),
            Event::Pause => output.flush(),
            Event::Output(_) => {}
        });
        Ok(())
    }

    fn print(&self, record: &Record, output: &mut Output) {
        if record.severity == Severity::FatalTool {
            output::warn(self.name, record.message.lines().next().unwrap_or_default());
        }
        output.record(record);
    }
}
