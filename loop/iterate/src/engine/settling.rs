//! A verdict is about the tree that is left. When a fixer or an editor changes it while the rules run, they run again.
//! A log or a report never settles, so it is told from work by being written anew on each passing run. Source code is
//! never taken for one, and the tamper checks see every file whatever is decided here. Nothing here does any I/O.

use std::collections::BTreeSet;
use std::path::Path;

use common::{Record, Severity, glob, paths};
use tamper::code::TREE_UNSETTLED;
use tamper::kinds;

use crate::config::{Check, Rule, Settings};

const MOST_RUNS: usize = 3;
/// Beside the languages that the tamper checks read.
const OTHER_SOURCE: [&str; 28] = [
    "bash", "c", "cc", "clj", "cpp", "cs", "cxx", "dart", "erl", "ex", "exs", "h", "hpp", "hs", "java", "kt", "lua",
    "m", "mk", "ml", "pl", "proto", "rb", "scala", "sh", "sql", "swift", "zig",
];

pub struct Settling<'a> {
    settings: &'a Settings,
    /// For each run so far that passed, the files that it changed. `None` for one that did not.
    runs: Vec<Option<BTreeSet<String>>>,
    /// What the rules write anew on every run.
    pub outputs: BTreeSet<String>,
    /// One for each file that kept a pass from counting.
    pub findings: Vec<Record>,
}

impl<'a> Settling<'a> {
    pub fn new(settings: &'a Settings) -> Settling<'a> {
        Settling { settings, runs: Vec::new(), outputs: BTreeSet::new(), findings: Vec::new() }
    }

    pub fn is_first_run(&self) -> bool {
        self.runs.is_empty()
    }

    /// Takes the files that changed during a run. A failure is worth another only if source code did.
    pub fn must_run_again(&mut self, changed: Vec<String>, is_pass: bool) -> bool {
        let (outputs, mut unsettled): (Vec<String>, Vec<String>) =
            changed.iter().cloned().partition(|file| self.is_output(file, is_pass));
        self.outputs.extend(outputs);
        self.runs.push(is_pass.then(|| changed.into_iter().collect()));
        unsettled.retain(|file| is_pass || is_source(file));
        if self.runs.len() < MOST_RUNS {
            return !unsettled.is_empty();
        }
        if is_pass {
            self.findings = unsettled.iter().map(|file| finding(file)).collect();
        }
        false
    }

    fn is_output(&self, file: &str, is_pass: bool) -> bool {
        if is_source(file) {
            return false;
        }
        let was_just_written = self.runs.last().and_then(Option::as_ref).is_some_and(|run| run.contains(file));
        // Some reports get a new name each time.
        let wrote_a_report = |run: &Option<BTreeSet<String>>| run.iter().flatten().any(|file| !is_source(file));
        let is_last_of_a_series = self.runs.len() + 1 == MOST_RUNS && self.runs.iter().all(wrote_a_report);
        self.is_byproduct(file) || (is_pass && (was_just_written || is_last_of_a_series))
    }

    /// No check reads these, so they need no second run to show what they are.
    fn is_byproduct(&self, file: &str) -> bool {
        let settings = self.settings;
        let mut rules = settings.rules.iter().chain(settings.phases.iter().flat_map(|phase| &phase.rules));
        let is_this_file = |path: &str| paths::shown(&settings.root, Path::new(path)) == file;
        // Among the tests it may be what they expect, and only a second run puts it before the tamper checks.
        let is_log = kinds::extension(file) == "log" && !kinds::is_test_code(file);
        let is_report = |rule: &Rule| match &rule.check {
            Check::Coverage(check) => is_this_file(&check.report_path),
            Check::Command(check) => {
                let folder = Path::new(check.working_directory.as_deref().unwrap_or_default());
                let from_root = |report: &String| format!("./{}", paths::shown(&settings.root, &folder.join(report)));
                check.reports().iter().any(|report| glob::matches(&from_root(report), file))
            }
            _ => false,
        };
        is_log || file.ends_with(".pyc") || rules.any(is_report)
    }
}

/// Code, tests, and the settings of a runner or a checker.
pub fn is_source(file: &str) -> bool {
    let is_code = kinds::language(file).is_some() || OTHER_SOURCE.contains(&kinds::extension(file));
    is_code || kinds::steers_checks(kinds::name(file))
}

fn finding(file: &str) -> Record {
    let message = format!(
        "{file} was still changing after {MOST_RUNS} runs of the rules, so their pass is not about the tree that is \
        left; stop what rewrites it, or if it is generated, have git ignore it"
    );
    Record::new(Severity::Error, TREE_UNSETTLED, message).at(file, None, None)
}
