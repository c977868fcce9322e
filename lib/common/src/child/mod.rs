//! Runs a child in its own process group, with no terminal and under a time limit, and ends what it started when it
//! ends: a background process that holds the pipes cannot keep us waiting.

mod ending;
mod group;
mod mark;
mod pipes;
mod setting;
mod timer;

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use crate::signals;
pub use ending::{Cancel, Ending};
use group::{Daemons, Group};
use pipes::Pipes;
pub use pipes::Stream;
pub use timer::Overdue;
use timer::TICK;

/// The most that `capture` keeps of one stream.
const MAX_CAPTURE: usize = 1024 * 1024 * 1024;

pub struct Job<'a> {
    pub command: Command,
    pub limit: Duration,
    /// What the child reads on stdin.
    pub input: &'a [u8],
    /// Sends stderr down stdout's pipe, as `2>&1` does, which keeps their order.
    pub merge_streams: bool,
    /// Follows what leaves the group, and ends it all even if we are killed outright. It costs a small extra process,
    /// so it is for users' commands.
    pub watchdog: bool,
    pub cancel: Cancel,
}

pub struct Captured {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// `sh -c SCRIPT`.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script);
    command
}

impl Job<'_> {
    pub fn new(command: Command, limit: Duration) -> Self {
        Job { command, limit, input: &[], merge_streams: false, watchdog: false, cancel: Cancel::default() }
    }

    /// Runs the child, passing on its output as it comes. An error means that it could not start. A child that ends by
    /// itself may leave daemons behind, as a build tool does for its next run.
    pub fn run(self, on_output: impl FnMut(Stream, &[u8])) -> io::Result<Ending> {
        self.run_with(Daemons::Spared, None, on_output)
    }

    /// The same, for a child of which nothing may go on working.
    pub fn run_leaving_nothing(self, on_output: impl FnMut(Stream, &[u8])) -> io::Result<Ending> {
        Job { watchdog: true, ..self }.run_with(Daemons::Ended, None, on_output)
    }

    /// The same, for a child that has something to report when it is stopped: it first gets SIGINT, as from Ctrl-C.
    /// `overdue` gives a limit of the caller's own, once the child has passed it.
    pub fn run_asking_first(self, overdue: &Overdue, on_output: impl FnMut(Stream, &[u8])) -> io::Result<Ending> {
        Job { watchdog: true, ..self }.run_with(Daemons::Ended, Some(overdue), on_output)
    }

    fn run_with(
        self,
        daemons: Daemons,
        overdue: Option<&Overdue>,
        mut on_output: impl FnMut(Stream, &[u8]),
    ) -> io::Result<Ending> {
        let Job { mut command, limit, input, merge_streams, watchdog, cancel } = self;
        let _deferral = signals::defer();
        if cancel.is_cancelled() {
            return Ok(Ending::Interrupted);
        }
        setting::name_folder(&mut command);
        setting::withhold_terminal(&mut command);
        let mut pipes = Pipes::attach(&mut command, input, merge_streams)?;
        let group = Group::start(command, watchdog)?;
        let stopped: io::Result<Option<Ending>> = thread::scope(|scope| {
            let (reader, reading) = mpsc::channel();
            let keep_time = || timer::keep_time(&group, limit, overdue, &cancel, reading);
            let timer = thread::Builder::new().stack_size(128 * 1024).spawn_scoped(scope, keep_time)?;
            while !pipes.pump(Some(group.exit_notice()), TICK, &mut on_output).child_exited {}
            // A helper such as `tee` may still be passing on the child's last words.
            pipes.drain(TICK, &mut on_output);
            drop(reader);
            Ok(timer.join().unwrap_or(Some(Ending::Interrupted)))
        });
        let status = group.end(if matches!(stopped, Ok(None)) { daemons } else { Daemons::Ended })?;
        Ok(match (stopped?, status.code()) {
            (Some(why), _) => why,
            (None, Some(code)) => Ending::Exited(code),
            (None, None) => Ending::Signalled(status.signal().unwrap_or_default()),
        })
    }

    /// Runs the child and returns all its output.
    pub fn capture(self) -> io::Result<Captured> {
        let (mut stdout, mut stderr, mut overflowed) = (Vec::new(), Vec::new(), false);
        let ending = self.run(|stream, bytes| {
            let kept = if stream == Stream::Stdout { &mut stdout } else { &mut stderr };
            overflowed |= kept.len() + bytes.len() > MAX_CAPTURE;
            if !overflowed {
                kept.extend_from_slice(bytes);
            }
        })?;
        if overflowed {
            return Err(io::Error::other(format!("it printed more than the limit of {} MiB", MAX_CAPTURE >> 20)));
        }
        Ok(Captured { ending, stdout, stderr })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(600);

    #[test]
    fn large_input_and_output_do_not_deadlock() {
        let input = vec![b'x'; 3_000_000];
        let captured = Job { input: &input, ..Job::new(shell("cat; echo oops >&2; exit 4"), LONG) }.capture().unwrap();
        assert_eq!((captured.ending, captured.stdout, captured.stderr), (Ending::Exited(4), input, b"oops\n".to_vec()));
    }

    #[test]
    fn a_background_process_that_holds_stdout_is_not_waited_for() {
        let captured = Job { watchdog: true, ..Job::new(shell("sleep 9999 & echo hi"), LONG) }.capture().unwrap();
        assert_eq!((captured.ending, captured.stdout), (Ending::Exited(0), b"hi\n".to_vec()));
    }

    #[test]
    fn a_child_that_ignores_sigterm_still_times_out() {
        let limit = Duration::from_millis(100);
        let captured = Job::new(shell("trap '' TERM; sleep 9999"), limit).capture().unwrap();
        assert_eq!(captured.ending, Ending::TimedOut(limit));
    }
}
