//! `cargo test`: unit, integration and documentation tests, also with `-q` and `--nocapture`.
//!
//! ```text
//! running 2 tests
//! test tests::adds ... FAILED
//!
//! failures:
//!
//! ---- tests::adds stdout ----
//! thread 'tests::adds' (4242) panicked at src/lib.rs:21:9:
//! assertion `left == right` failed
//!
//! failures:
//!     tests::adds
//!
//! test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
//! ```

mod run;

use rebank_core::{Claim, Dialect, Line, Out, leading_number};

use crate::evidence::{count_of, unnamed_failures};
use run::{Part, Run, is_listed_name, output_header, rerun_target};

#[derive(Default)]
pub struct Libtest {
    run: Option<Box<Run>>,
    /// The last line outside a run that was `failures:`, for output that starts in the middle.
    list_line: Option<u64>,
}

impl Dialect for Libtest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        // Lines are matched whole, and a log copied from a terminal may be padded.
        if line.text.ends_with(' ') {
            return self.read(&Line::new(line.text.trim_ascii_end(), line.number), out);
        }
        let Some(run) = &mut self.run else { return self.read_outside(line, out) };
        if let Part::Crashed { .. } = run.part {
            if line.is_blank() || line.text == "Caused by:" {
                return Claim::Block;
            }
            let how = line.trimmed.strip_prefix("process didn't exit successfully: ");
            self.end_crashed(how.and_then(|how| how.rsplit_once("` ")).map_or("", |(_, how)| how), out);
            return if how.is_some() { Claim::Line } else { self.read_outside(line, out) };
        }
        if let Part::Output { output, nested, .. } = &mut run.part {
            *nested = nested.saturating_add(is_start(line.text).into());
            if *nested > 0 && rerun_target(line.text).is_none() {
                *nested -= u32::from(line.text.starts_with("test result: "));
                output.read(line.text, out);
                return Claim::Block;
            }
        }
        if line.text.starts_with("test result: ") || is_start(line.text) {
            return self.read_outside(line, out);
        }
        run.read(line, out);
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        match &self.run {
            Some(run) if matches!(run.part, Part::Crashed { .. }) => self.end_crashed("", out),
            _ => drop(self.end(out)),
        }
    }
}

impl Libtest {
    fn read_outside(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.text;
        let mut run = match text.as_bytes().first() {
            Some(b'r') if is_start(text) => {
                self.end(out);
                out.tests_started();
                self.run = Some(Box::new(Run::from_its_start()));
                return Claim::Block;
            }
            Some(b't') if text.starts_with("test result: ") && text.contains(" passed; ") => {
                self.read_summary(text, out);
                return Claim::Line;
            }
            Some(b'f') if text == "failures:" => {
                self.list_line = Some(line.number);
                return Claim::No;
            }
            Some(b'e') if rerun_target(text).is_some() => {
                out.note_failure(text);
                return Claim::Line;
            }
            Some(b'-') if output_header(text).is_some() => Run::default(),
            Some(b't') if text.starts_with("test ") && text.ends_with(" ... FAILED") => Run::default(),
            Some(b' ') if self.list_line == Some(line.number - 1) && is_listed_name(line) => Run::from_its_names(),
            _ => return Claim::No,
        };
        run.read(line, out);
        self.run = Some(Box::new(run));
        Claim::Block
    }

    fn read_summary(&mut self, summary: &str, out: &mut Out) {
        let named = self.end(out).map_or(0, |run| run.failures);
        let failed = count_of(summary, "failed").max(summary.starts_with("test result: FAILED").into());
        if failed > named {
            out.emit(unnamed_failures("cargo test", failed - named));
        }
        let ran = count_of(summary, "passed") + failed + count_of(summary, "measured");
        out.tests_finished(ran, count_of(summary, "ignored"));
    }

    fn end(&mut self, out: &mut Out) -> Option<Box<Run>> {
        let mut run = self.run.take()?;
        run.end(out);
        Some(run)
    }

    fn end_crashed(&mut self, how: &str, out: &mut Out) {
        let Some(run) = &mut self.run else { return };
        run.report_crash(how, out);
        if self.end(out).is_some_and(|run| run.is_whole) {
            out.tests_aborted();
        }
    }
}

fn is_start(text: &str) -> bool {
    text.strip_prefix("running ").and_then(leading_number).is_some_and(|(_, rest)| rest == " tests" || rest == " test")
}
