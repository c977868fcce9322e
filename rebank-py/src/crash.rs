//! The interpreter itself giving up. Its frames come innermost first.
//!
//! ```text
//! Fatal Python error: Segmentation fault
//!
//! Current thread 0x00007f3aa7fc0b80 (most recent call first):
//!   File "/app/tests/test_c.py", line 5 in test_read
//! ```

use common::Record;
use rebank_core::{Claim, Dialect, Line, Out, Owner};

use crate::stack::{self, Frame};

const FATAL: &str = "Fatal Python error: ";
const PARTS: [&str; 6] = ["Thread 0x", "Current thread", "Stack (", "Python runtime state", "Extension mod", "<"];

#[derive(Default)]
pub struct Crash {
    record: Option<Record>,
    in_other_thread: bool,
    /// pytest-xdist outlives a worker, and reports the test that it was running.
    in_worker: bool,
}

/// What the interpreter said, which may follow a test runner's progress on the same line.
pub fn fatal_error(text: &str) -> Option<&str> {
    let start = memchr::memchr_iter(b'F', text.as_bytes()).find(|&at| text[at..].starts_with(FATAL))?;
    let before = text[..start].trim_start_matches(['.', 'F', 'E', 's', 'x', 'X']);
    (before.is_empty() || before.contains(".py")).then(|| &text[start..])
}

impl Dialect for Crash {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let Some(record) = &mut self.record else {
            let Some(said) = fatal_error(line.text).filter(|_| line.indent == 0) else { return Claim::No };
            *self = Crash { record: Some(Record::tool_error(said)), ..Crash::default() };
            return Claim::Block;
        };
        if let Some(frame) = Frame::parse(line.trimmed) {
            self.in_worker |= frame.file.ends_with("xdist/remote.py");
            if record.file.is_none() && !self.in_other_thread && out.owner(frame.file) == Owner::Project {
                (record.file, record.line) = (Some(out.path(frame.file)), Some(frame.line));
            }
        } else if PARTS.iter().any(|part| line.trimmed.starts_with(part)) {
            self.in_other_thread = line.trimmed.starts_with("Thread");
        } else if line.trimmed.contains("Error: ") && stack::is_exception(line.trimmed) {
            crate::words::add_line(&mut record.message, line.trimmed);
        } else if line.indent == 0 && !line.is_blank() {
            self.finish(out);
            // The shell's own word on the same death is a second printing.
            let is_echo = line.trimmed.contains("Segmentation fault") || line.trimmed.contains("Aborted");
            return if is_echo && fatal_error(line.text).is_none() { Claim::Line } else { self.read(line, out) };
        }
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        match self.record.take() {
            Some(record) if self.in_worker => out.note_failure(&record.message),
            Some(record) => out.emit_unless_succeeded(record),
            None => {}
        }
    }
}
