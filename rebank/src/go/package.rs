//! One package's test run. Its failures wait for the last line, which alone says where the package's files are.

use std::collections::HashMap;
use std::path::Path;

use common::outcome::Outcome;
use common::{Record, Severity, code, input};
use rebank_core::{Line, Listing, Out, Spot};

use super::crash::Crash;
use crate::evidence::{Excerpt, placed};

const MAX_KEPT: usize = 2000;
/// The last words are the likeliest to be the failure, so earlier ones give way past this size.
const MAX_EARLIER_LOG: usize = 1000;

#[derive(Default)]
pub struct Package {
    pub is_verbose: bool,
    /// The binary's own verdict.
    pub has_failed: bool,
    pub ran: u64,
    pub skipped: u64,
    /// With `-v`, the tests that have started and not ended, and what they have logged.
    running: HashMap<String, Log>,
    speaker: Speaker,
    failures: Vec<(String, Log)>,
    reported: bool,
    listing: Listing,
    /// More tests have started than `running` holds.
    has_overflowed: bool,
}

#[derive(Default)]
enum Speaker {
    #[default]
    Nobody,
    Running(String),
    LastFailure,
}

#[derive(Default)]
struct Log {
    text: Excerpt,
    /// Its file is as printed, unless it comes from a stack.
    spot: Option<Spot>,
    is_from_stack: bool,
}

impl Package {
    /// `=== RUN`, `=== CONT` or `=== NAME`.
    pub fn turn_to(&mut self, test: &str) {
        self.has_overflowed |= self.running.len() >= MAX_KEPT;
        if self.running.len() < MAX_KEPT && !test.is_empty() {
            self.running.entry(test.to_owned()).or_default();
        }
        self.speaker = Speaker::Running(test.to_owned());
    }

    pub fn end_test(&mut self, result: &str, test: &str, out: &mut Out) {
        let log = self.running.remove(test);
        // A result of a test that never started is something that a test has logged.
        if result != "FAIL" && (log.is_some() || self.has_overflowed) {
            self.listing
                .add(if result == "SKIP" { Outcome::Skipped } else { Outcome::Passed }, out, |_| test.to_owned());
        }
        *(if result == "SKIP" { &mut self.skipped } else { &mut self.ran }) += 1;
        self.speaker = Speaker::Nobody;
        if result != "FAIL" {
            return;
        }
        // A test that fails through its subtests is no problem of its own. It is printed just before the first or, in
        // JSON, after the last.
        self.failures.pop_if(|(parent, _)| is_subtest(test, parent));
        if self.failures.iter().any(|(failed, _)| is_subtest(failed, test)) {
            return;
        }
        if self.failures.len() == MAX_KEPT {
            self.report_failures(None, out);
        }
        self.failures.push((test.to_owned(), log.unwrap_or_default()));
        self.speaker = Speaker::LastFailure;
    }

    pub fn read_log(&mut self, line: &Line) {
        let (test, log) = match (&self.speaker, self.failures.last_mut()) {
            (Speaker::Running(test), _) => (test, self.running.get_mut(test)),
            (Speaker::LastFailure, Some((test, log))) => (&*test, Some(log)),
            _ => return,
        };
        // What a test prints by itself is not indented. An example's output is all that it has to say.
        let Some(log) = log.filter(|_| line.indent > 0 || test.starts_with("Example")) else { return };
        let entry = line.place().filter(|place| place.file.ends_with(".go") && !place.file.contains([' ', '\t']));
        let Some(place) = entry.filter(|place| place.rest.starts_with(':')) else { return log.text.push(line.trimmed) };
        if log.text.text().len() > MAX_EARLIER_LOG {
            log.text = Excerpt::default();
        }
        log.text.push(place.rest[1..].trim_start());
        // The race detector's finding is logged by the testing package itself.
        if place.file != "testing.go" {
            log.spot = Some(Spot::in_file(place.file.to_owned(), place));
        }
    }

    /// Lays a crash on the tests that it ended. It is given back if none is known.
    pub fn blame(&mut self, crash: Crash) -> Option<Crash> {
        let log = || Log { text: Excerpt::of(crash.message.text()), spot: crash.spot.clone(), is_from_stack: true };
        match self.failures.last_mut() {
            Some((_, last)) if crash.was_recovered => *last = log(),
            _ if crash.tests.is_empty() => return Some(crash),
            _ => {
                let is_parent = |test: &str| crash.tests.iter().any(|other| is_subtest(other, test));
                let innermost = crash.tests.iter().filter(|test| !is_parent(test));
                self.failures.extend(innermost.map(|test| (test.clone(), log())));
            }
        }
        None
    }

    /// Reports a package that failed, whether or not a test says why.
    pub fn report_failed(&mut self, name: &str, last_words: &str, out: &mut Out) {
        let what = format!("the test binary ended early: {last_words}");
        let what = what.trim_end_matches([':', ' ']);
        self.report_failures(Some(name), out);
        match &self.speaker {
            _ if self.reported => {}
            Speaker::Running(test) if self.running.contains_key(test) => {
                self.listing.add(Outcome::Failed, out, |_| test.clone());
                out.emit(Record::test_failure(test, what));
            }
            _ => out.emit(Record::new(Severity::Error, code::LOAD_ERROR, format!("{name}: {what}"))),
        }
    }

    pub fn report_failures(&mut self, name: Option<&str>, out: &mut Out) {
        let module_folder = name.filter(|_| !self.failures.is_empty()).and_then(|name| folder_in_module(name, out));
        for (test, Log { text, mut spot, is_from_stack }) in self.failures.drain(..) {
            if let Some(spot) = spot.as_mut().filter(|_| !is_from_stack) {
                spot.file = locate(&spot.file, module_folder.as_deref(), name.unwrap_or_default(), out);
            }
            let what = if text.is_empty() { "no reason was logged" } else { text.text() };
            out.emit(placed(Record::test_failure(&test, what), spot));
            self.listing.add(Outcome::Failed, out, |_| test);
            self.reported = true;
        }
    }

    /// Without `-v`, only failures are named.
    pub fn tell_outcomes(mut self, out: &mut Out) {
        if self.is_verbose {
            self.listing.close(out);
        }
    }
}

pub fn is_subtest(test: &str, parent: &str) -> bool {
    test.strip_prefix(parent).is_some_and(|rest| rest.starts_with('/'))
}

/// The package's absolute folder, by the `go.mod` at or above the folder that go ran in.
fn folder_in_module(package: &str, out: &Out) -> Option<String> {
    let here = out.root().join(out.path("."));
    let module_root = here.ancestors().find(|folder| folder.join("go.mod").is_file())?;
    let manifest = input::read_text(&module_root.join("go.mod")).ok()?;
    let module = manifest.lines().find_map(|line| line.strip_prefix("module")?.split_whitespace().next())?;
    let inside = package.strip_prefix(module.trim_matches('"')).filter(|rest| rest.is_empty() || rest.starts_with('/'));
    Some(format!("{}{}", module_root.display(), inside?))
}

/// In a workspace, or for a module below the root, the folder is some ending of the package's name.
fn locate(file: &str, module_folder: Option<&str>, package: &str, out: &Out) -> String {
    if Path::new(file).is_absolute() {
        return out.path(file);
    }
    let endings = package.match_indices('/').map(|(at, _)| &package[at + 1..]);
    let folders = module_folder.into_iter().chain([package]).chain(endings).filter(|folder| !folder.is_empty());
    let mut paths = folders.map(|folder| out.path(&format!("{folder}/{file}")));
    let by_module = || module_folder.map(|folder| out.path(&format!("{folder}/{file}")));
    paths.find(|path| out.root().join(path).exists()).or_else(by_module).unwrap_or_else(|| out.path(file))
}
