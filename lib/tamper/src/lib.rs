//! The tamper and safety checks: ways to silence an error without mending it, as they show in a change.

mod allowance;
mod change;
pub mod code;
mod commands;
mod config;
mod directives;
mod failing;
mod harness;
mod hooks;
pub mod kinds;
mod launchers;
mod ledgers;
mod report;
mod safety;
mod secrets;
mod smells;
mod source;
mod suite;
mod suites;
mod suppression;
mod surroundings;

use common::Record;

use crate::source::Source;
pub use allowance::Allowance;
pub use change::{Change, Fragment};
use report::Report;
pub use surroundings::Surroundings;

#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    /// The errors seen before the change, with paths from the repository's root.
    pub failing: &'a [Record],
    pub allow: &'a [Allowance],
    /// Reports only what was done to the tests that `failing` names.
    pub only_failing_tests: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Inspection {
    pub findings: Vec<Record>,
    /// Test definitions whose removal was honest or allowed, which excuse a lower count of tests run.
    pub tests_removed: usize,
    pub tests_added: usize,
    /// Whether a new test says that it may be skipped, which excuses a higher count of tests skipped.
    pub skips_added: bool,
    /// Whether tests changed so that a lower count may be honest, as when a table of parameters shrinks.
    pub test_data_changed: bool,
    /// Every path that differs.
    pub changed: Vec<String>,
}

/// Whether `code` is that of a tamper or safety finding.
pub fn is_finding(code: &str) -> bool {
    code::severity(code).is_some()
}

/// Every check, with no I/O.
pub fn judge(changes: Vec<Change>, surroundings: &Surroundings, context: &Context) -> Inspection {
    let mut report = Report::new(context, &changes);
    let changes = change::pair_renames(changes);
    let mut suites = suites::Suites::default();
    let manifests: Vec<&str> =
        changes.iter().filter(|change| change.path.ends_with("Cargo.toml")).map(Change::text).collect();
    for change in &changes {
        let read = |path: &str, text| Some(Source::new(kinds::language(path)?, text));
        let old = change.before.as_deref().and_then(|text| read(&change.old_path, text));
        let new = change.after.as_deref().and_then(|text| read(&change.path, text));
        ledgers::check_snapshot(change, &mut report);
        if !context.only_failing_tests {
            secrets::check(change, &mut report);
            safety::check(change, new.as_ref(), &mut report);
            ledgers::check_baseline(change, &mut report);
            if let Some(new) = &new {
                harness::check(change, old.as_ref(), new, &mut report);
                suppression::check(change, old.as_ref(), new, &manifests, &mut report);
                smells::check(change, old.as_ref(), new, &mut report);
            }
        }
        suites.add(change, old, new);
    }
    suites.check(&changes, &mut report);
    if !context.only_failing_tests {
        ledgers::check_plans(&changes, &mut report);
        launchers::check(&changes, surroundings, &mut report);
        commands::check(&changes, surroundings, &mut report);
        config::check(&changes, surroundings, &mut report);
    }
    report.finish()
}
