//! Runs the agent's command, and keeps the end of what it says.

use std::io::{self, Write};
use std::time::Duration;

use common::child::{Cancel, Ending, Job, Stream};
use common::{input, text};

use crate::launch::Launch;
use crate::screen::Screen;

/// The final text and any notice are at the end, so only this much of each stream is read. The log has all of it.
const TAIL: usize = 8 * 1024 * 1024;

pub struct Spoken {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

/// An error means that the command could not start.
pub fn take_turn(launch: Launch, limit: Duration, cancel: &Cancel, log: &mut dyn Write) -> io::Result<Spoken> {
    let mut streams = [Stream::Stdout, Stream::Stderr].map(|stream| (Screen::new(stream), Tail::default()));
    let job = Job::new(launch.command, limit);
    let job = Job { input: launch.stdin.as_bytes(), cancel: cancel.clone(), ..job };
    let ending = job.run_leaving_nothing(|stream, bytes| {
        let _ = log.write_all(bytes);
        let (screen, tail) = &mut streams[usize::from(stream == Stream::Stderr)];
        screen.show(bytes);
        tail.push(bytes);
    })?;
    let [stdout, stderr] = streams.map(|(screen, tail)| {
        screen.finish();
        tail.text()
    });
    Ok(Spoken { ending, stdout, stderr })
}

#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Tail {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 2 * TAIL {
            self.bytes.drain(..self.bytes.len() - TAIL);
            self.is_cut = true;
        }
    }

    fn text(self) -> String {
        let decoded = input::decode(&self.bytes);
        // Half a line could look like a whole one.
        let whole_lines = if self.is_cut { decoded.split_once('\n').map_or("", |(_, rest)| rest) } else { &decoded };
        let mut plain = String::with_capacity(whole_lines.len());
        for line in whole_lines.lines() {
            text::strip_escapes(line, &mut plain);
            plain.push('\n');
        }
        plain
    }
}
