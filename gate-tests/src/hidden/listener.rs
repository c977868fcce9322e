//! Passes a command's output on, and notes what its records leave out.

use std::collections::BTreeSet;
use std::io::{self, Write};

use common::gate::{self, GateLine};
use common::input::LineSplitter;
use common::text;

use super::halts;
use super::unread::Alarms;

pub struct Listener<'a> {
    log: &'a mut dyn Write,
    splitter: LineSplitter,
    heard: Heard,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Heard {
    /// The codes of the findings that came as gate lines.
    pub gate_codes: BTreeSet<String>,
    pub alarms: Alarms,
    /// What a tool said of stopping early.
    pub(super) halt: Option<&'static str>,
}

impl<'a> Listener<'a> {
    pub fn new(log: &'a mut dyn Write) -> Listener<'a> {
        Listener { log, splitter: LineSplitter::default(), heard: Heard::default() }
    }

    pub fn finish(mut self) -> Heard {
        self.splitter.finish(|line| self.heard.read(line));
        self.heard
    }
}

impl Write for Listener<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.splitter.feed(bytes, |line| self.heard.read(line));
        self.log.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.log.flush()
    }
}

impl Heard {
    fn read(&mut self, raw: &str) {
        const MOST_CODES: usize = 1000;
        let shown = text::as_displayed(raw);
        let line = shown.trim();
        self.halt = halts::after(line, self.halt);
        match gate::parse_line(line) {
            Some(GateLine::Finding(finding)) if self.gate_codes.len() < MOST_CODES => {
                self.gate_codes.extend(finding.code)
            }
            Some(_) => {}
            None => self.alarms.read(line),
        }
    }
}
