//! Holds back what a passing test may also print. A quiet test runner says nothing before its tests do, so only its
//! summary shows that a logged traceback was a test's output, and then the runner's verdict stands.

use common::Record;
use rebank_core::Out;

const MOST_HELD: usize = 1000;

#[derive(Default)]
pub struct Logged {
    held: Vec<Record>,
    /// How many quiet runs had ended when those were printed.
    runs_before: u64,
}

impl Logged {
    /// `runs_before` is what `Out::unannounced_runs` gave when the problem was printed.
    pub fn add(&mut self, record: Record, runs_before: u64, out: &mut Out) {
        if runs_before != self.runs_before {
            self.held.clear();
            self.runs_before = runs_before;
        }
        if self.held.len() < MOST_HELD { self.held.push(record) } else { out.emit_unless_succeeded(record) }
    }

    pub fn finish(&mut self, out: &mut Out) {
        if out.unannounced_runs() == self.runs_before {
            self.held.drain(..).for_each(|record| out.emit_unless_succeeded(record));
        }
    }
}
