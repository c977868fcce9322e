//! unittest's text runner, which Django uses too.
//!
//! ```text
//! ======================================================================
//! FAIL: test_two (test_calc.MeanTest.test_two)
//! ----------------------------------------------------------------------
//! Traceback (most recent call last):
//!   File "/app/test_calc.py", line 8, in test_two
//! AssertionError: 1.5 != 2
//!
//! ----------------------------------------------------------------------
//! Ran 3 tests in 0.009s
//!
//! FAILED (failures=1)
//! ```

use common::Record;
use common::outcome::Outcome;
use rebank_core::{Claim, Dialect, Line, Listing, Out, leading_number};

use crate::stack::{Frame, Stack, SyntaxErrors};
use crate::words::{add_line, is_verbose_start, report_unnamed};

const RULE_WIDTH: usize = 70;
const UNEXPECTED_SUCCESS: &str = "UNEXPECTED SUCCESS: ";

#[derive(Default)]
pub struct Unittest {
    /// The line on which a failure's heading may stand.
    heading_line: u64,
    started: bool,
    part: Part,
    id: String,
    stack: Stack,
    /// What a failure with no traceback says.
    plain: String,
    /// The count in `Ran 3 tests`, until the verdict comes.
    total: Option<u64>,
    /// Tests that were seen to pass.
    passed: u64,
    /// Tests that `-v` showed to start.
    begun: u64,
    reported: u64,
    listing: Listing,
    /// The test that `-v` has named, until its verdict comes.
    running: Option<String>,
    listed: u64,
    syntax_errors: SyntaxErrors,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    #[default]
    Outside,
    Description,
    Traceback,
    CapturedOutput,
}

impl Dialect for Unittest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.text;
        if is_rule(text, b'=') {
            self.heading_line = line.number + 1;
        } else if line.number == self.heading_line && self.read_heading(line, out) {
            return Claim::Block;
        } else if let Some(total) = tests_run(text) {
            self.report(out);
            out.tests_were_printing();
            self.start(out);
            self.total = Some(total);
            return Claim::Line;
        } else if self.part != Part::Outside {
            self.read_failure(line, out);
        } else if let Some(total) = self.total {
            return self.read_verdict(line.trimmed, total, out);
        } else {
            self.read_progress(line.trimmed, out);
        }
        if self.part == Part::Outside { Claim::No } else { Claim::Block }
    }

    fn finish(&mut self, out: &mut Out) {
        self.report(out);
    }
}

impl Unittest {
    fn start(&mut self, out: &mut Out) {
        if !std::mem::replace(&mut self.started, true) {
            out.tests_started();
        }
    }

    fn read_progress(&mut self, text: &str, out: &mut Out) {
        if out.wants_outcomes() {
            self.list(text, out);
        }
        if is_verbose_start(text) {
            self.start(out);
            self.begun += 1;
            self.passed += u64::from(text.ends_with(") ... ok"));
        } else if text.ends_with(['.', 's']) && text.bytes().all(|mark| b".sFExu".contains(&mark)) {
            self.passed = text.bytes().filter(|&mark| mark == b'.').count() as u64;
        }
    }

    fn list(&mut self, text: &str, out: &mut Out) {
        if is_verbose_start(text) {
            self.running = text.split_inclusive(')').next().map(str::to_owned);
        }
        // What a test prints comes between the dots and the verdict.
        let outcome = match text.split_once(" ... ").map_or(text, |(_, verdict)| verdict) {
            "ok" => Outcome::Passed,
            "FAIL" | "ERROR" | "unexpected success" => Outcome::Failed,
            verdict if verdict == "expected failure" || verdict.starts_with("skipped ") => Outcome::Skipped,
            _ => return,
        };
        if let Some(id) = self.running.take() {
            self.listed += 1;
            self.listing.add(outcome, out, |_| id);
        }
    }

    fn read_heading(&mut self, line: &Line, out: &mut Out) -> bool {
        let id = ["FAIL: ", "ERROR: ", UNEXPECTED_SUCCESS].iter().find_map(|start| line.trimmed.strip_prefix(start));
        let Some(id) = id.filter(|id| id.contains(" (") || !id.contains(' ')) else { return false };
        self.report(out);
        out.tests_were_printing();
        self.start(out);
        id.clone_into(&mut self.id);
        self.part = Part::Description;
        if line.trimmed.starts_with(UNEXPECTED_SUCCESS) {
            self.plain.push_str("it passed, but is marked as an expected failure");
            // These are listed under one rule.
            self.heading_line += 1;
        }
        true
    }

    fn read_failure(&mut self, line: &Line, out: &mut Out) {
        match self.part {
            Part::Description if is_rule(line.text, b'-') => self.part = Part::Traceback,
            Part::Traceback if matches!(line.trimmed, "Stdout:" | "Stderr:") => self.part = Part::CapturedOutput,
            Part::Traceback if !is_rule(line.text, b'-') => {
                // doctest names its example's place in the message, at the margin.
                if let Some(example) = Frame::parse(line.text.trim_ascii_end()) {
                    self.stack.best.offer(example.file, example.line, out);
                } else if self.stack.is_raised() || !self.plain.starts_with("AssertionError: Failed doctest") {
                    if !self.stack.read(line.text, out) {
                        let raised = self.stack.is_raised();
                        add_line(if raised { &mut self.stack.exception } else { &mut self.plain }, line.text);
                    }
                } else {
                    add_line(&mut self.plain, line.text);
                }
            }
            _ => {}
        }
    }

    fn report(&mut self, out: &mut Out) {
        if std::mem::take(&mut self.part) == Part::Outside {
            return;
        }
        let what = if self.stack.is_raised() { &self.stack.exception } else { &self.plain };
        let record = match self.id.split_once(" (unittest.loader._FailedTest") {
            Some((module, _)) => self.stack.load_error(module, what, out),
            None => self.stack.place(Record::test_failure(&self.id, what), out),
        };
        self.syntax_errors.emit(record, out);
        self.reported += 1;
        self.stack.clear();
        self.plain.clear();
    }

    fn read_verdict(&mut self, text: &str, total: u64, out: &mut Out) -> Claim {
        let (verdict, counts) = text.split_once(" (").unwrap_or((text, ""));
        if !matches!(verdict, "OK" | "FAILED" | "NO TESTS RAN" | "PASSED") {
            return Claim::No;
        }
        let count = |name: &str| {
            let value = counts.split(", ").find_map(|count| count.strip_prefix(name)?.strip_prefix('='));
            value.and_then(leading_number).map_or(0, |(count, _)| u64::from(count))
        };
        let failed = (count("failures") + count("errors") + count("unexpected successes")).max(1);
        if verdict == "FAILED" {
            report_unnamed("unittest", failed.saturating_sub(self.reported), out);
        }
        // A skipped class or subtest counts as skipped without counting as run.
        let skipped = count("skipped");
        if verdict == "OK" && self.begun > total + skipped {
            // The others were those of an earlier run, which never ended.
            out.tests_started();
        }
        out.tests_finished(total.saturating_sub(skipped).max(self.passed.min(total)), skipped);
        if self.listed >= total {
            self.listing.close(out);
        }
        *self = Unittest::default();
        Claim::Line
    }
}

fn is_rule(text: &str, mark: u8) -> bool {
    let text = text.trim_ascii_end();
    text.len() == RULE_WIDTH && text.bytes().all(|byte| byte == mark)
}

fn tests_run(text: &str) -> Option<u64> {
    let (count, rest) = leading_number(text.strip_prefix("Ran ")?)?;
    let time = rest.strip_prefix(" tests in ").or_else(|| rest.strip_prefix(" test in "))?;
    time.trim_ascii_end().strip_suffix('s')?.parse::<f32>().ok().map(|_| count.into())
}
