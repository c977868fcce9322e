//! Moves bytes to and from a child without blocking on any one pipe.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::ending::GRACE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub struct Pipes<'a> {
    stdin: Option<PipeWriter>,
    unsent: &'a [u8],
    outputs: [(Stream, Option<PipeReader>); 2],
    buffer: Vec<u8>,
}

pub struct Pumped {
    pub child_exited: bool,
    got_output: bool,
}

impl<'a> Pipes<'a> {
    pub fn attach(command: &mut Command, input: &'a [u8], merge_streams: bool) -> io::Result<Pipes<'a>> {
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = if merge_streams {
            (None, stdout_end.try_clone()?)
        } else {
            io::pipe().map(|(reader, writer)| (Some(reader), writer))?
        };
        command.stdin(Stdio::null()).stdout(stdout_end).stderr(stderr_end);
        let mut stdin = None;
        if !input.is_empty() {
            let (reader, writer) = io::pipe()?;
            // SAFETY: sets a flag on a descriptor that we own.
            unsafe { libc::fcntl(writer.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
            command.stdin(reader);
            stdin = Some(writer);
        }
        let outputs = [(Stream::Stdout, Some(stdout)), (Stream::Stderr, stderr)];
        Ok(Pipes { stdin, unsent: input, outputs, buffer: vec![0; 64 * 1024] })
    }

    /// Waits up to `patience` for any pipe to be ready, and serves those that are.
    pub fn pump(
        &mut self,
        exit_notice: Option<RawFd>,
        patience: Duration,
        on_output: &mut impl FnMut(Stream, &[u8]),
    ) -> Pumped {
        let watch = |fd: Option<RawFd>, events| libc::pollfd { fd: fd.unwrap_or(-1), events, revents: 0 };
        let mut polled = [
            watch(self.outputs[0].1.as_ref().map(AsRawFd::as_raw_fd), libc::POLLIN),
            watch(self.outputs[1].1.as_ref().map(AsRawFd::as_raw_fd), libc::POLLIN),
            watch(self.stdin.as_ref().map(AsRawFd::as_raw_fd), libc::POLLOUT),
            watch(exit_notice, libc::POLLIN),
        ];
        // SAFETY: the pointer and length describe the array. After a failure no `revents` is set.
        unsafe { libc::poll(polled.as_mut_ptr(), polled.len() as libc::nfds_t, patience.as_millis() as libc::c_int) };
        let ready = polled.map(|entry| entry.revents != 0);
        for ((stream, pipe), _) in self.outputs.iter_mut().zip(ready).filter(|(_, is_ready)| *is_ready) {
            match pipe.as_mut().map(|pipe| pipe.read(&mut self.buffer)) {
                Some(Ok(length @ 1..)) => on_output(*stream, &self.buffer[..length]),
                Some(Err(error)) if error.kind() == ErrorKind::Interrupted => {}
                _ => *pipe = None,
            }
        }
        if ready[2] {
            self.send();
        }
        Pumped { child_exited: ready[3], got_output: ready[0] || ready[1] }
    }

    /// After the child has exited: reads until the pipes close or fall silent for `patience`. A leftover process
    /// that never stops talking is given up on, but not before all that the pipes held has been read.
    pub fn drain(&mut self, patience: Duration, on_output: &mut impl FnMut(Stream, &[u8])) {
        const READS_TO_EMPTY_A_PIPE: usize = 16;
        self.stdin = None;
        let (started, mut reads) = (Instant::now(), 0);
        while self.outputs.iter().any(|(_, pipe)| pipe.is_some())
            && (reads < READS_TO_EMPTY_A_PIPE || started.elapsed() < GRACE)
            && self.pump(None, patience, on_output).got_output
        {
            reads += 1;
        }
    }

    fn send(&mut self) {
        match self.stdin.as_mut().map(|stdin| stdin.write(self.unsent)) {
            Some(Ok(sent)) => self.unsent = &self.unsent[sent..],
            Some(Err(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            // A child need not read its input.
            _ => self.unsent = &[],
        }
        if self.unsent.is_empty() {
            self.stdin = None;
        }
    }
}
