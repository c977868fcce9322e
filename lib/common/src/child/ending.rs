//! How a child ends, and what ends it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::{clock, signals};

/// How long a child has between SIGTERM and SIGKILL.
pub const GRACE: Duration = Duration::from_secs(2);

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut(Duration),
    /// We were told to stop, or the job was cancelled.
    Interrupted,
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
