//! Runs a child in its own process group, under a time limit, and ends the whole group when the child ends: a
//! background process that holds the pipes cannot keep us waiting.

mod group;
mod pipes;

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{clock, signals};
use group::Group;
use pipes::Pipes;

/// How often the time limit, signals and cancellation are looked at.
const TICK: Duration = Duration::from_millis(50);
/// How long a child has between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(2);
/// The most that `capture` keeps of one stream.
const MAX_CAPTURE: usize = 1024 * 1024 * 1024;

/// Lets another thread end a child.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether this was cancelled, or the process was told to stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst) || signals::interrupted()
    }
}

pub struct Job<'a> {
    pub command: Command,
    pub limit: Duration,
    /// What the child reads on stdin.
    pub input: &'a [u8],
    /// Sends stderr down stdout's pipe, as `2>&1` does, which keeps their order.
    pub merge_streams: bool,
    /// Ends the group even if we are killed outright. It costs a small extra process, so it is for users' commands.
    pub watchdog: bool,
    pub cancel: Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut(Duration),
    /// We were told to stop, or the job was cancelled.
    Interrupted,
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

    /// Runs the child, passing on its output as it comes. An error means that it could not start.
    pub fn run(self, mut on_output: impl FnMut(Stream, &[u8])) -> io::Result<Ending> {
        let Job { mut command, limit, input, merge_streams, watchdog, cancel } = self;
        let _deferral = signals::defer();
        if cancel.is_cancelled() {
            return Ok(Ending::Interrupted);
        }
        let mut pipes = Pipes::attach(&mut command, input, merge_streams)?;
        let group = Group::start(command, watchdog)?;
        let started = Instant::now();
        let mut stopped: Option<(Ending, Instant)> = None;
        while !pipes.pump(Some(group.exit_notice()), TICK, &mut on_output).child_exited {
            match stopped {
                Some((_, since)) if since.elapsed() > GRACE => group.signal(libc::SIGKILL),
                Some(_) => {}
                None if cancel.is_cancelled() || started.elapsed() > limit => {
                    let why = if cancel.is_cancelled() { Ending::Interrupted } else { Ending::TimedOut(limit) };
                    stopped = Some((why, Instant::now()));
                    group.signal(libc::SIGTERM);
                }
                None => {}
            }
        }
        // A helper such as `tee` may still be passing on the child's last words.
        pipes.drain(TICK, &mut on_output);
        let status = group.end()?;
        Ok(match (stopped, status.code()) {
            (Some((why, _)), _) => why,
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

impl Ending {
    pub fn succeeded(self) -> bool {
        self == Ending::Exited(0)
    }
}

/// Reads after the command's name: "`make` timed out after 2m".
impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Ending::Exited(code) => write!(f, "exited with status {code}"),
            Ending::Signalled(signal) => write!(f, "was killed by signal {signal}"),
            Ending::TimedOut(limit) => write!(f, "timed out after {}", clock::show_duration(limit)),
            Ending::Interrupted => write!(f, "was interrupted"),
        }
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
