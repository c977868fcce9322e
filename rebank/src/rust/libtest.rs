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

use std::collections::{BTreeSet, HashMap, HashSet};

use common::{Record, Severity, code, text};
use rebank_core::{Claim, Dialect, Line, Out, leading_number};

use super::panic::{Panic, TestOutput};
use crate::evidence::{count_of, unnamed_failures};

const MAX_NAMES: usize = 20_000;
const MAX_LOOSE_PANICS: usize = 500;

#[derive(Default)]
pub struct Libtest {
    run: Option<Box<Run>>,
    /// The last line outside a run that was `failures:`, for output that starts in the middle.
    list_line: Option<u64>,
}

#[derive(Default)]
struct Run {
    part: Part,
    /// Whether we saw it start.
    is_whole: bool,
    /// With one thread, a test's name is printed before it runs.
    current: Option<String>,
    /// Without capture, panics come as they happen, and those of tests that pass too.
    loose_panics: HashMap<String, Panic>,
    last_thread: Option<String>,
    announced: BTreeSet<String>,
    reported: HashSet<String>,
    failures: u64,
}

#[derive(Default)]
enum Part {
    #[default]
    Running,
    /// `nested` counts the test runs that the test's own output has open.
    Output {
        test: String,
        output: Box<TestOutput>,
        nested: u32,
    },
    Successes,
    Names,
    /// Cargo has said that the binary failed, and is about to say how.
    Crashed {
        target: String,
    },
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
                self.run = Some(Box::new(Run { is_whole: true, ..Run::default() }));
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
            Some(b' ') if self.list_line == Some(line.number - 1) && is_listed_name(line) => {
                Run { part: Part::Names, ..Run::default() }
            }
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
        run.enter(Part::Running, out);
        for test in std::mem::take(&mut run.announced) {
            run.report(&test, TestOutput::default(), out);
        }
        Some(run)
    }

    fn end_crashed(&mut self, how: &str, out: &mut Out) {
        let Some(run) = &mut self.run else { return };
        let Part::Crashed { target } = std::mem::take(&mut run.part) else { return };
        let ending = format!("the test binary ended before its summary {how}");
        let culprit = run.current.take().or(run.last_thread.take()).filter(|name| name != "<unnamed>");
        if how.contains("SIGKILL") {
            out.emit(Record::tool_error(format!("{target}: {ending}")));
        } else if let Some(test) = culprit {
            let output = TestOutput::default().with_panic(run.loose_panics.remove(&test));
            run.announced.remove(&test);
            out.emit(output.record(&test, ending.trim_end(), out));
        } else {
            // The tests that had not run are hidden, as by a module that fails to load.
            out.emit(Record::new(Severity::Error, code::LOAD_ERROR, format!("{target}: {}", ending.trim_end())));
        }
        if self.end(out).is_some_and(|run| run.is_whole) {
            out.tests_aborted();
        }
    }
}

impl Run {
    fn read(&mut self, line: &Line, out: &mut Out) {
        let text = line.text;
        if let Some(target) = rerun_target(text) {
            return self.enter(Part::Crashed { target: format!("cargo test {target}") }, out);
        }
        match (&mut self.part, output_header(text)) {
            _ if text == "failures:" => self.enter(Part::Names, out),
            (Part::Running, _) if text == "successes:" => self.part = Part::Successes,
            (Part::Successes | Part::Crashed { .. }, _) => {}
            (_, Some(test)) => {
                self.enter(Part::Output { test: test.to_owned(), output: Box::default(), nested: 0 }, out)
            }
            (Part::Output { output, .. }, _) => output.read(text, out),
            (Part::Names, _) if is_listed_name(line) => self.report(line.trimmed, TestOutput::default(), out),
            (Part::Names, _) => {}
            (Part::Running, _) => self.read_progress(text, out),
        }
    }

    fn read_progress(&mut self, mut text: &str, out: &Out) {
        if let Some((test, rest)) = text.strip_prefix("test ").and_then(|rest| rest.split_once(" ...")) {
            (self.current, self.last_thread) = (Some(without_kind(test).to_owned()), None);
            text = rest.trim_start();
        }
        let failed = match text.strip_suffix(" --- FAILED") {
            Some(test) => Some(test.to_owned()),
            None if text == "FAILED" => self.current.take(),
            None if text == "ok" || text.starts_with("ignored") || text.starts_with("bench:") => {
                self.current.take().and_then(|test| self.loose_panics.remove(&test));
                return;
            }
            None => return self.read_loose(text, out),
        };
        self.last_thread = None;
        self.announced.extend(failed.filter(|_| self.announced.len() < MAX_NAMES));
    }

    fn read_loose(&mut self, text: &str, out: &Out) {
        if let Some(panic) = Panic::start(text, out) {
            let test = self.current.clone().unwrap_or_else(|| panic.thread.clone());
            if self.loose_panics.len() < MAX_LOOSE_PANICS {
                self.loose_panics.insert(test.clone(), panic);
            }
            self.last_thread = Some(test);
        } else if let Some(panic) = self.last_thread.as_ref().and_then(|test| self.loose_panics.get_mut(test)) {
            panic.read(text, false, out);
        }
    }

    fn enter(&mut self, next: Part, out: &mut Out) {
        if let Part::Output { test, output, .. } = std::mem::replace(&mut self.part, next) {
            self.report(&test, *output, out);
        }
    }

    fn report(&mut self, test: &str, output: TestOutput, out: &mut Out) {
        self.announced.remove(test);
        // Past the limit, a name in the last list cannot be told from one that is already reported.
        let is_full = self.reported.len() == MAX_NAMES;
        if self.reported.contains(test) || (is_full && matches!(self.part, Part::Names)) {
            return;
        }
        if !is_full {
            self.reported.insert(test.to_owned());
        }
        self.failures += 1;
        out.emit(output.with_panic(self.loose_panics.remove(test)).record(test, "no reason was captured", out));
    }
}

fn is_start(text: &str) -> bool {
    text.strip_prefix("running ").and_then(leading_number).is_some_and(|(_, rest)| rest == " tests" || rest == " test")
}

fn output_header(text: &str) -> Option<&str> {
    text.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

fn is_listed_name(line: &Line) -> bool {
    line.indent == 4 && !line.is_blank()
}

fn without_kind(test: &str) -> &str {
    let kinds = [" - should panic", " - compile fail", " - compile"];
    kinds.iter().find_map(|kind| test.trim_end().strip_suffix(kind)).unwrap_or(test.trim_end())
}

/// The `--lib` of cargo's ``error: test failed, to rerun pass `--lib` ``.
fn rerun_target(text: &str) -> Option<std::borrow::Cow<'_, str>> {
    let (_, target) = text.strip_prefix("error: ")?.split_once(" failed, to rerun pass ")?;
    Some(text::cut(target.trim_matches(['`', '\'']), 200))
}
