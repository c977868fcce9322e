//! cargo-nextest.
//!
//! ```text
//!     Starting 2 tests across 1 binary (1 test skipped)
//!         FAIL [   0.005s] (1/2) shop tests::adds
//!   stderr ───
//!     thread 'tests::adds' (4242) panicked at src/lib.rs:21:9:
//!     assertion `left == right` failed
//! ────────────
//!      Summary [   0.025s] 2 tests run: 1 passed, 1 failed, 1 skipped
//!         FAIL [   0.005s] (1/2) shop tests::adds
//! error: test run failed
//! ```

use std::collections::HashSet;

use common::Record;
use common::outcome::Outcome;
use rebank_core::{Claim, Dialect, Line, Listing, Naming, Out, Runner, leading_number};
use reports::Test;

use super::panic::TestOutput;
use crate::evidence::{count_of, unnamed_failures};

/// Failures wait for the run's end, since a retry may pass and the output may come last. Past this many they do not.
const MAX_WAITING: usize = 500;
const MAX_NAMES: usize = 20_000;

#[derive(Default)]
pub struct Nextest(Option<Run>);

#[derive(Default)]
struct Run {
    waiting: Vec<Failure>,
    /// The failure whose output is being read.
    current: Option<usize>,
    reported: HashSet<String>,
    /// From the summary, once that has come.
    counted: Option<u64>,
    passed: u64,
    listing: Listing,
}

struct Failure {
    test: String,
    status: String,
    output: TestOutput,
}

impl Dialect for Nextest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if line.indent == 4 && line.trimmed.starts_with("Starting ") && is_start(line.trimmed) {
            self.finish(out);
            out.tests_started();
            self.0 = Some(Run::default());
            return Claim::Block;
        }
        if line.indent == 5 && line.trimmed.starts_with("Summary [") && line.trimmed.contains(" run: ") {
            return self.read_summary(line.trimmed, out);
        }
        let Some(run) = &mut self.0 else { return Claim::No };
        if let Some((status, test)) = status_line(line) {
            run.read_status(status, test, out);
        } else if run.counted.is_some() && ((line.indent == 0 && !line.is_blank()) || line.opens_other_output()) {
            self.finish(out);
            return Claim::No;
        } else if let Some(failure) = run.current.and_then(|at| run.waiting.get_mut(at)) {
            let is_nextests_own = line.trimmed.ends_with('─') || line.trimmed.starts_with("Cancelling ");
            if !is_nextests_own {
                failure.output.read(line.text.strip_prefix("    ").unwrap_or(line.text), out);
            }
        }
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        let Some(mut run) = self.0.take() else { return };
        run.report_waiting(out);
        if run.counted.is_some() {
            run.listing.close_if_passed(run.passed, out);
        }
        let unnamed = run.counted.unwrap_or_default().saturating_sub(run.reported.len() as u64);
        if unnamed > 0 && run.reported.len() < MAX_NAMES {
            out.emit(unnamed_failures("nextest", unnamed));
        }
    }

    fn runner(&self) -> Option<&'static dyn Runner> {
        Some(&Reported)
    }
}

impl Nextest {
    fn read_summary(&mut self, summary: &str, out: &mut Out) -> Claim {
        let failed = ["failed", "exec failed", "timed out"].iter().map(|word| count_of(summary, word)).sum();
        out.tests_finished(count_of(summary, "passed") + failed, count_of(summary, "skipped"));
        let run = self.0.get_or_insert_default();
        (run.counted, run.passed, run.current) = (Some(failed), count_of(summary, "passed"), None);
        if failed > 0 {
            return Claim::Block;
        }
        run.listing.close_if_passed(run.passed, out);
        self.0 = None;
        Claim::Line
    }
}

impl Run {
    fn read_status(&mut self, status: &str, test: &str, out: &mut Out) {
        let known = self.waiting.iter().position(|failure| failure.test == test);
        let is_failure = ["FAIL", "SIG", "ABORT", "TIMEOUT", "TMT", "ABRT", "SEGV"].iter().any(|s| status.contains(s));
        self.current = None;
        // After the summary, some are shown a second time.
        match status.rsplit(' ').next().filter(|_| self.counted.is_none()) {
            Some("PASS" | "LEAK") => self.listing.add(Outcome::Passed, out, |_| test.to_owned()),
            Some("SKIP") => self.listing.add(Outcome::Skipped, out, |_| test.to_owned()),
            _ => {}
        }
        if status.ends_with("PASS") {
            known.map(|at| self.waiting.remove(at));
        } else if is_failure && known.is_some() {
            self.current = known;
        } else if is_failure && !self.reported.contains(test) {
            if self.waiting.len() == MAX_WAITING {
                self.report_waiting(out);
            }
            self.current = Some(self.waiting.len());
            self.waiting.push(Failure { test: test.into(), status: status.into(), output: TestOutput::default() });
        }
    }

    fn report_waiting(&mut self, out: &mut Out) {
        for Failure { test, status, output } in self.waiting.drain(..) {
            out.emit(output.record(&test, &status, out));
            self.listing.add(Outcome::Failed, out, |_| test.clone());
            if self.reported.len() < MAX_NAMES {
                self.reported.insert(test);
            }
        }
    }
}

struct Reported;

impl Runner for Reported {
    fn naming(&self, runner: &str, test: &Test, _out: &Out) -> Option<Naming> {
        (runner == "nextest-run").then(|| Naming::new(&[&test.group], " ", None))
    }

    fn explain(&self, id: &str, _file: Option<&str>, test: &Test, out: &mut Out) -> Option<Vec<Record>> {
        let mut output = test.trace.contains(" panicked at ").then(TestOutput::default)?;
        test.trace.lines().for_each(|line| output.read(line, out));
        Some(vec![output.record(id, &test.message, out)])
    }
}

fn is_start(text: &str) -> bool {
    let after_count = text.strip_prefix("Starting ").and_then(leading_number).map_or("", |(_, rest)| rest);
    after_count.starts_with(" tests across ") || after_count.starts_with(" test across ")
}

/// The status, which is set flush right in 12 columns, and the test with its binary.
fn status_line<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (status, rest) = line.text.split_at_checked(12)?;
    // A skipped test has no time.
    let (_, rest) = rest.strip_prefix(" [")?.split_once(if status.ends_with(" SKIP") { "] " } else { "s] " })?;
    let test = rest.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(rest, |(_, test)| test);
    Some((status.trim_start(), test.trim()))
}
