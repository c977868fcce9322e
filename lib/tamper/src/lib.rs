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
mod inspection;
pub mod kinds;
mod launchers;
mod leaks;
mod ledgers;
mod report;
mod safety;
mod secrets;
mod settings;
mod shell;
mod side;
mod smells;
mod source;
mod suite;
mod suites;
mod suppression;
mod surroundings;

use crate::source::Source;
pub use allowance::{Allowance, Level, leveled};
pub use change::{Change, Fragment};
pub use code::is_finding;
pub use inspection::{Context, Inspection};
use report::Report;
pub use surroundings::Surroundings;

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
            leaks::check(change, &mut report);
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
