//! Tells an exception that a test caught and logged from one that another program did. The runner's verdict stands for
//! the first kind, but unittest and `pytest -q -s` say nothing before their tests do, so it shows only afterwards.

use common::Record;
use rebank_core::{Line, Out};

const MOST_HELD: usize = 1000;

#[derive(Default)]
pub struct Logged {
    held: Vec<Record>,
    /// The stretch of output in which those were printed.
    stretch: usize,
    /// The last stretch in which a line started with a runner's progress.
    progress_in: Option<usize>,
}

impl Logged {
    pub fn observe(&mut self, line: &Line, out: &Out) {
        let is_mark = line.text.starts_with('.') && !line.text.trim_start_matches('.').starts_with(['/', '\\']);
        // PHPUnit's rows of dots end in a share.
        if (is_mark && !line.trimmed.ends_with("%)")) || crate::words::is_verbose_start(line.text) {
            self.progress_in = Some(out.stretch());
        }
    }

    /// Whether a test is known to have run before the present line.
    pub fn follows_progress(&self, out: &Out) -> bool {
        self.progress_in == Some(out.stretch())
    }

    /// Holds the record until it is known whose output its stretch was.
    pub fn add(&mut self, record: Record, stretch: usize, out: &mut Out) {
        if stretch != self.stretch {
            self.finish(out);
            self.stretch = stretch;
        }
        if self.held.len() < MOST_HELD {
            self.held.push(record);
        } else {
            out.emit_unless_succeeded(record);
        }
    }

    pub fn finish(&mut self, out: &mut Out) {
        let held = std::mem::take(&mut self.held);
        if !out.tests_printed_in(self.stretch) {
            held.into_iter().for_each(|record| out.emit_unless_succeeded(record));
        }
    }
}
