//! Holds a child to its time limit, from a thread of its own: whoever takes the child's output may be stalled.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::ending::{Cancel, Ending, GRACE};
use super::group::{Daemons, Group};
use crate::ready;

/// How often the time limit, signals and cancellation are looked at.
pub const TICK: Duration = Duration::from_millis(50);
/// How long a child that was asked to stop has before SIGTERM.
const TIME_TO_REPORT: Duration = Duration::from_secs(5);

pub type Overdue<'a> = dyn Fn() -> Option<Duration> + Sync + 'a;

/// Returns when `reading` closes, with the reason for which it ended the child, if it did.
pub fn keep_time(
    group: &Group,
    limit: Duration,
    overdue: Option<&Overdue>,
    cancel: &Cancel,
    reading: Receiver<()>,
) -> Option<Ending> {
    let started = Instant::now();
    let is_over_within = |time| reading.recv_timeout(time) != Err(RecvTimeoutError::Timeout);
    let why = loop {
        match is_over_within(TICK) {
            true => return None,
            false if cancel.is_cancelled() => break Ending::Interrupted,
            false if started.elapsed() > limit => break Ending::TimedOut(limit),
            false => {
                if let Some(limit) = overdue.and_then(|overdue| overdue()) {
                    break Ending::TimedOut(limit);
                }
            }
        }
    };
    let was_running = !ready::to_read(group.exit_notice(), Duration::ZERO);
    if overdue.is_some() {
        group.interrupt();
        is_over_within(TIME_TO_REPORT);
    }
    group.terminate();
    if !is_over_within(GRACE) {
        group.kill(Daemons::Ended);
    }
    was_running.then_some(why)
}
