//! One test binary's run: which tests failed, and which output is whose.

use std::collections::{BTreeSet, HashMap, HashSet};

use common::outcome::Outcome;
use common::{Record, Severity, code, text};
use rebank_core::{Line, Listing, Out};

use crate::rust::panic::{Panic, TestOutput, steady_id};

const MAX_NAMES: usize = 20_000;
const MAX_LOOSE_PANICS: usize = 500;

#[derive(Default)]
pub struct Run {
    pub part: Part,
    /// Whether we saw it start.
    pub is_whole: bool,
    /// With one thread, a test's name is printed before it runs.
    current: Option<String>,
    /// Without capture, panics come as they happen, and those of tests that pass too.
    loose_panics: HashMap<String, Panic>,
    last_thread: Option<String>,
    announced: BTreeSet<String>,
    reported: HashSet<String>,
    pub failures: u64,
    listing: Listing,
}

#[derive(Default)]
pub enum Part {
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

impl Run {
    pub fn from_its_start() -> Run {
        Run { is_whole: true, ..Run::default() }
    }

    pub fn from_its_names() -> Run {
        Run { part: Part::Names, ..Run::default() }
    }

    pub fn read(&mut self, line: &Line, out: &mut Out) {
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

    pub fn end(&mut self, out: &mut Out) {
        self.enter(Part::Running, out);
        for test in std::mem::take(&mut self.announced) {
            self.report(&test, TestOutput::default(), out);
        }
        if self.is_whole {
            self.listing.close(out);
        }
    }

    pub fn report_crash(&mut self, how: &str, out: &mut Out) {
        let Part::Crashed { target } = std::mem::take(&mut self.part) else { return };
        let ending = format!("the test binary ended before its summary {how}");
        let culprit = self.current.take().or(self.last_thread.take()).filter(|name| name != "<unnamed>");
        if how.contains("SIGKILL") {
            out.emit(Record::tool_error(format!("{target}: {ending}")));
        } else if let Some(test) = culprit {
            let output = TestOutput::default().with_panic(self.loose_panics.remove(&test));
            self.announced.remove(&test);
            if !self.listing.is_empty() {
                self.listing.add(Outcome::Failed, out, |_| steady_id(&test).to_owned());
            }
            out.emit(output.record(&test, ending.trim_end(), out));
        } else {
            // The tests that had not run are hidden, as by a module that fails to load.
            out.emit(Record::new(Severity::Error, code::LOAD_ERROR, format!("{target}: {}", ending.trim_end())));
        }
    }

    fn read_progress(&mut self, mut text: &str, out: &mut Out) {
        if let Some((test, rest)) = text.strip_prefix("test ").and_then(|rest| rest.split_once(" ...")) {
            (self.current, self.last_thread) = (Some(without_kind(test).to_owned()), None);
            text = rest.trim_start();
        }
        let failed = match text.strip_suffix(" --- FAILED") {
            Some(test) => Some(test.to_owned()),
            None if text == "FAILED" => self.end_current(Outcome::Failed, out),
            None if text == "ok" || text.starts_with("ignored") || text.starts_with("bench:") => {
                let outcome = if text.starts_with("ignored") { Outcome::Skipped } else { Outcome::Passed };
                self.end_current(outcome, out).and_then(|test| self.loose_panics.remove(&test));
                return;
            }
            None => return self.read_loose(text, out),
        };
        self.last_thread = None;
        self.announced.extend(failed.filter(|_| self.announced.len() < MAX_NAMES));
    }

    fn end_current(&mut self, outcome: Outcome, out: &mut Out) -> Option<String> {
        self.current.take().inspect(|test| self.listing.add(outcome, out, |_| steady_id(test).to_owned()))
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

pub fn output_header(text: &str) -> Option<&str> {
    text.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

pub fn is_listed_name(line: &Line) -> bool {
    line.indent == 4 && !line.is_blank()
}

fn without_kind(test: &str) -> &str {
    let kinds = [" - should panic", " - compile fail", " - compile"];
    kinds.iter().find_map(|kind| test.trim_end().strip_suffix(kind)).unwrap_or(test.trim_end())
}

/// The `--lib` of cargo's ``error: test failed, to rerun pass `--lib` ``.
pub fn rerun_target(text: &str) -> Option<std::borrow::Cow<'_, str>> {
    let (_, target) = text.strip_prefix("error: ")?.split_once(" failed, to rerun pass ")?;
    Some(text::cut(target.trim_matches(['`', '\'']), 200))
}
