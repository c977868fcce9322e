//! pytest, in every traceback style and at every verbosity.
//!
//! ```text
//! =================================== FAILURES ===================================
//! ______________________________ TestTake.test_left ______________________________
//! tests/test_stock.py:10: in test_left
//! E   assert 1 == 2
//! =========================== short test summary info ============================
//! FAILED tests/test_stock.py::TestTake::test_left - assert 1 == 2
//! 1 failed in 0.14s
//! ```
//!
//! Tests print anything, so a run's lines are kept from other dialects wherever its end is sure to be seen. With `-q`
//! a run has no first line, and with `-qq` no last one either.

mod failures;
mod lines;
mod outcomes;
mod reported;
mod reports;
mod run;
mod section;
mod trouble;

use rebank_core::{Claim, Dialect, Line, Out, Runner};

use run::Run;
use trouble::Trouble;

#[derive(Default)]
pub struct Pytest {
    run: Option<Box<Run>>,
    trouble: Trouble,
}

impl Dialect for Pytest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        // Some logs pad their lines, and a banner is known by its last character.
        if line.text.ends_with(' ') {
            return self.read(&Line::new(line.text.trim_ascii_end(), line.number), out);
        }
        let claim = self.trouble.read(line, out);
        if claim != Claim::No {
            return claim;
        }
        if self.run.as_ref().is_some_and(|run| run.is_over_before(line)) {
            self.finish(out);
        }
        let is_quoting = self.run.as_ref().is_some_and(|run| run.is_quoting());
        if !is_quoting && matches!(line.text.as_bytes().first(), Some(b'E' | b'I')) {
            if let Some(trouble) = Trouble::start(line.text) {
                self.trouble = trouble;
                return Claim::Block;
            }
            if let Some(refusal) = trouble::refusal(line.trimmed) {
                match &mut self.run {
                    Some(run) => run.note_refusal(refusal),
                    None => out.emit(refusal),
                }
                return Claim::Block;
            }
        }
        if self.run.is_none() && !Run::may_start(line) {
            return Claim::No;
        }
        let run = self.run.get_or_insert_default();
        let claim = run.read(line, out);
        if run.has_ended() {
            self.finish(out);
        }
        claim
    }

    fn finish(&mut self, out: &mut Out) {
        self.trouble.finish(out);
        if let Some(run) = self.run.take() {
            run.finish(out);
        }
    }

    fn runner(&self) -> Option<&'static dyn Runner> {
        Some(&reported::Python)
    }
}
