//! Runs the agent's command within its limits. One that is stopped is asked first, so that it can report its cost.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use common::child::{Cancel, Ending, Job};
use common::clock;

use crate::launch::Launch;
use crate::listener::Listener;
use crate::reply::{Circumstances, Reply};

#[derive(Clone, Copy)]
pub struct Limits {
    pub in_all: Duration,
    /// For a silence on both streams.
    pub idle: Option<Duration>,
    /// For a silence after its closing event.
    pub after_end: Option<Duration>,
}

#[non_exhaustive]
pub struct Spoken {
    pub ending: Ending,
    /// It timed out for its silence.
    pub was_idle: bool,
    pub reply: Reply,
}

/// What the thread that keeps the time shares with the one that listens.
struct Watch {
    last_heard: Instant,
    has_ended: bool,
    /// Whether it was for its silence, once it is overdue.
    overdue: Option<bool>,
}

/// An error means that the command could not start.
pub fn take_turn(launch: Launch, limits: Limits, cancel: &Cancel, log: &mut dyn Write) -> io::Result<Spoken> {
    let (started, mut listener) = (Instant::now(), Listener::showing());
    let watch = Mutex::new(Watch { last_heard: started, has_ended: false, overdue: None });
    let job = Job::new(launch.command, Duration::MAX);
    let input = if launch.reads_prompt { launch.prompt.as_bytes() } else { &[] };
    let job = Job { input, cancel: cancel.clone(), ..job };
    let ending = job.run_asking_first(&|| lock(&watch).passed(limits, started), |stream, bytes| {
        if lock(&watch).hear() {
            listener.heard.note_stop();
        }
        let _ = log.write_all(bytes);
        listener.feed(stream, bytes);
        lock(&watch).has_ended = listener.heard.has_ended();
    })?;
    let reply = listener.finish(&Circumstances { ending, prompt: &launch.prompt, now: clock::now() });
    let was_idle = lock(&watch).overdue == Some(true) && matches!(ending, Ending::TimedOut(_));
    Ok(Spoken { ending, was_idle, reply })
}

impl Watch {
    /// Returns whether it is overdue already.
    fn hear(&mut self) -> bool {
        self.last_heard = Instant::now();
        self.overdue.is_some()
    }

    /// The limit that has been passed.
    fn passed(&mut self, limits: Limits, started: Instant) -> Option<Duration> {
        let silences = limits.idle.into_iter().chain(limits.after_end.filter(|_| self.has_ended));
        let silence = silences.min().filter(|&limit| self.last_heard.elapsed() > limit);
        let passed = silence.or(Some(limits.in_all).filter(|&limit| started.elapsed() > limit));
        self.overdue = passed.map(|_| silence.is_some());
        passed
    }
}

fn lock(watch: &Mutex<Watch>) -> MutexGuard<'_, Watch> {
    watch.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::launch;

    #[test]
    fn an_agent_that_hangs_after_its_result_is_ended_with_no_other_limit() {
        let script = r#"echo '{"type":"result","result":" ","total_cost_usd":2}'; exec sleep 9999"#;
        let limits = Limits { in_all: Duration::MAX, idle: None, after_end: Some(Duration::from_millis(100)) };
        let launch = launch::from_script(script, "", Path::new("f"));
        let spoken = take_turn(launch, limits, &Cancel::default(), &mut io::sink()).unwrap();
        assert_eq!((spoken.was_idle, spoken.reply.usage.cost, spoken.reply.trouble), (true, Some(2.0), None));
    }
}
