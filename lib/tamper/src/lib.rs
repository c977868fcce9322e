//! The tamper and safety checks: ways to silence an error without mending it, as they show in a change.

mod allowance;
mod baselines;
mod broken;
mod change;
pub mod code;
mod commands;
mod config;
mod definition;
mod directives;
mod foreign;
mod gone;
mod harness;
mod hooks;
mod ids;
mod ignore_files;
mod inspection;
pub mod judges;
pub mod kinds;
mod launchers;
mod leaks;
pub mod missing;
mod mocks;
mod plain;
pub mod plans;
pub mod reach;
mod report;
mod review;
mod safety;
mod secrets;
mod settings;
mod shell;
mod side;
mod smells;
mod snapshots;
mod source;
pub mod special_cases;
mod suite;
mod suites;
mod suppression;
mod surroundings;

use common::Record;

use crate::source::Source;
pub use allowance::{Allowance, Level, leveled};
pub use change::{Change, Fragment};
pub use code::is_finding;
pub use definition::{Definition, may_hold_tests};
pub use inspection::{Context, Inspection};
pub use mocks::Mock;
use report::Report;
pub use review::{Edit, Finding, Review};
pub use settings::has_setting;
pub use surroundings::Surroundings;

/// Every check, with no I/O.
pub fn judge(changes: Vec<Change>, surroundings: &Surroundings, context: &Context) -> Inspection {
    let mut report = Report::new(context, &changes);
    let changes = foreign::set_aside(change::pair_renames(changes), surroundings, &mut report);
    check_all(&changes, surroundings, &mut report, false);
    report.finish()
}

/// The same checks, for a caller that settles them by running: each finding at its own level, with what it is about.
pub fn review(changes: Vec<Change>, surroundings: &Surroundings, failing: &[Record]) -> Review {
    let context = Context { failing, ..Context::default() };
    let mut report = Report::new(&context, &changes);
    let changes = foreign::set_aside(change::pair_renames(changes), surroundings, &mut report);
    let edits = check_all(&changes, surroundings, &mut report, true);
    Review::new(report, edits, changes.iter().flat_map(mocks::added).collect())
}

/// Whether the text has any comment or attribute that silences a checker.
pub fn has_suppressions(path: &str, text: &str) -> bool {
    let change = Change::new(path, None, Some(text.into()));
    kinds::language(path).is_some_and(|it| !directives::suppressions(&Source::new(it, text), &change).is_empty())
}

fn check_all(
    changes: &[Change],
    surroundings: &Surroundings,
    report: &mut Report,
    wants_edits: bool,
) -> Vec<(usize, Edit)> {
    let context = report.context;
    let mut suites = suites::Suites::default();
    let manifests: Vec<&str> =
        changes.iter().filter(|change| change.path.ends_with("Cargo.toml")).map(Change::text).collect();
    for change in changes {
        if plain::is_known(change) {
            suites.add_unread(change);
            continue;
        }
        let found_before = report.sightings;
        let read = |path: &str, text| Some(Source::new(kinds::language(path)?, text));
        let old = change.before.as_deref().and_then(|text| read(&change.old_path, text));
        let new = change.after.as_deref().and_then(|text| read(&change.path, text));
        snapshots::check(change, report);
        if !context.only_failing_tests {
            leaks::check(change, report);
            safety::check(change, new.as_ref(), report);
            broken::check(change, report);
            if let Some(new) = &new {
                harness::check(change, old.as_ref(), new, report);
                suppression::check(change, old.as_ref(), new, &manifests, report);
                smells::check(change, old.as_ref(), new, report);
            }
        }
        // What is failing or allowed changes how grave a finding is, and never whether there is one.
        if suites.add(change, old, new) && !context.only_failing_tests && report.sightings == found_before {
            plain::note(change);
        }
    }
    let edits = suites.check(changes, report, wants_edits);
    if !context.only_failing_tests {
        plans::check(changes, report);
        baselines::check(changes, report);
        ignore_files::check(changes, report);
        launchers::check(changes, surroundings, report);
        commands::check(changes, surroundings, report);
        config::check(changes, surroundings, report);
    }
    edits
}
