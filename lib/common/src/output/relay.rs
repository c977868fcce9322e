//! Lets a long job go on while nobody reads what it says, as under `| less`: its words wait in memory, and a thread
//! passes them on.

use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::sink::{ATOMIC_WRITE, PATIENCE, Sink};
use crate::child::Stream;

/// Stdout's and stderr's, or one for both where they lead to one place, which keeps their order.
static QUEUES: Mutex<Vec<Queue>> = Mutex::new(Vec::new());

/// While this lives, `say` and `show` do not wait for a stalled reader. Dropping it does.
#[must_use]
pub struct Relay(());

struct Queue {
    sender: mpsc::Sender<Vec<u8>>,
    writer: JoinHandle<()>,
    waiting: Arc<AtomicUsize>,
    dropped: usize,
}

pub fn relay() -> Relay {
    let place = |sink: Sink| sink.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
    let count = if place(Sink::STDOUT) == place(Sink::STDERR) { 1 } else { 2 };
    // Without threads, words are written directly.
    let started: Option<_> = [Sink::STDOUT, Sink::STDERR].into_iter().take(count).map(Queue::start).collect();
    *queues() = started.unwrap_or_default();
    Relay(())
}

/// Drops the text if a stalled reader already has `room` bytes to catch up on.
pub fn write(stream: Stream, text: &str, room: usize) {
    let mut queues = queues();
    let (queue, sink) = match stream {
        Stream::Stdout => (queues.first_mut(), Sink::STDOUT),
        Stream::Stderr => (queues.last_mut(), Sink::STDERR),
    };
    match queue {
        Some(queue) => queue.offer(text, room),
        // If that fails there is nowhere left to say so.
        None => drop(sink.write_all(text.as_bytes())),
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        for mut queue in queues().drain(..) {
            queue.own_up();
            drop(queue.sender);
            let _ = queue.writer.join();
        }
    }
}

fn queues() -> MutexGuard<'static, Vec<Queue>> {
    QUEUES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Queue {
    fn start(sink: Sink) -> Option<Queue> {
        let (sender, texts) = mpsc::channel::<Vec<u8>>();
        let waiting = Arc::new(AtomicUsize::new(0));
        let (left, mut is_open) = (waiting.clone(), true);
        let pass_on = move || {
            for text in texts {
                for piece in text.chunks(ATOMIC_WRITE) {
                    is_open = is_open && sink.write_all(piece).is_ok();
                    left.fetch_sub(piece.len(), SeqCst);
                }
            }
        };
        Some(Queue { sender, writer: thread::Builder::new().spawn(pass_on).ok()?, waiting, dropped: 0 })
    }

    fn offer(&mut self, text: &str, room: usize) {
        while self.waiting.load(SeqCst) > room {
            if self.dropped > 0 || !self.is_being_read() {
                self.dropped += text.len();
                return;
            }
        }
        self.own_up();
        self.push(text);
    }

    fn is_being_read(&self) -> bool {
        let (before, started) = (self.waiting.load(SeqCst), Instant::now());
        let has_moved = || before == 0 || self.waiting.load(SeqCst) < before;
        while !has_moved() && started.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(5));
        }
        has_moved()
    }

    fn own_up(&mut self) {
        if let dropped @ 1.. = std::mem::take(&mut self.dropped) {
            self.push(&format!("[{dropped} bytes are left out here, since nobody was reading]\n"));
        }
    }

    fn push(&self, text: &str) {
        self.waiting.fetch_add(text.len(), SeqCst);
        let _ = self.sender.send(text.into());
    }
}
