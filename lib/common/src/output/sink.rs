//! Writes to stdout or stderr, whether or not another program has left it non-blocking, and never so that a reader who
//! has stopped reading can keep a signal from ending us.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, RawFd};
use std::time::Duration;

use crate::{ready, signals};

/// The most that Linux writes to a pipe in one piece, and so the longest record line.
pub const ATOMIC_WRITE: usize = 4096;
/// A reader who takes nothing for this long has stalled.
pub const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Sink(RawFd);

impl Sink {
    pub const STDOUT: Sink = Sink(1);
    pub const STDERR: Sink = Sink(2);

    pub fn metadata(self) -> io::Result<Metadata> {
        self.file().metadata()
    }

    pub fn write_all(self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            // A signal that is only noted does not end a write, so none may begin that could block.
            let most = if signals::are_caught() { self.wait_for_room().map(|()| ATOMIC_WRITE)? } else { usize::MAX };
            match self.file().write(&bytes[..bytes.len().min(most)]) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(written) => bytes = &bytes[written..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.wait_for_room()?,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn wait_for_room(self) -> io::Result<()> {
        loop {
            let is_last_try = signals::interrupted();
            if ready::to_write(self.0, PATIENCE) {
                return Ok(());
            }
            if is_last_try {
                return Err(io::Error::other("interrupted while nobody was reading"));
            }
        }
    }

    /// Std's own handle is line buffered, which would choose the write boundaries for us.
    fn file(self) -> ManuallyDrop<File> {
        // SAFETY: the runtime keeps the standard descriptors open, and ManuallyDrop never closes them.
        ManuallyDrop::new(unsafe { File::from_raw_fd(self.0) })
    }
}
