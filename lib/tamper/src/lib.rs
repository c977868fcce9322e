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
pub mod plans;
mod quiet;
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

use crate::quiet::Quiet;
use crate::source::Source;
pub use allowance::{Allowance, Level, leveled};
pub use change::{Change, Fragment};
pub use code::is_finding;
pub use definition::{Definition, may_hold_tests};
pub use inspection::{Context, Inspection};
pub use mocks::Mock;
use report::Report;
pub use review::{Edit, Edits, Finding, Review};
pub use settings::has_setting;
pub use surroundings::Surroundings;

/// Every check, with no I/O.
pub fn judge(changes: Vec<Change>, surroundings: &Surroundings, context: &Context) -> Inspection {
    let mut report = Report::new(context, &changes);
    let changes = foreign::set_aside(change::pair_renames(changes), surroundings, &mut report);
    check_all(&changes, surroundings, &mut report, Edits::InQuestion);
    report.finish()
}

/// The same checks, for a caller that settles them by running: each finding at its own level, with what it is about.
pub fn review(changes: Vec<Change>, surroundings: &Surroundings, failing: &[Record], wanted: Edits) -> Review {
    let context = Context { failing, ..Context::default() };
    let mut report = Report::new(&context, &changes);
    let changes = foreign::set_aside(change::pair_renames(changes), surroundings, &mut report);
    let (edits, mocks) = check_all(&changes, surroundings, &mut report, wanted);
    Review::new(report, edits, mocks)
}

/// Whether the text has any comment or attribute that silences a checker.
pub fn has_suppressions(path: &str, text: &str) -> bool {
    let change = Change::new(path, None, Some(text.into()));
    kinds::language(path).is_some_and(|it| !directives::suppressions(&Source::new(it, text), &change).is_empty())
}

/// Whether the checks have met this change before, and saw none of those in its new text.
pub fn is_known_without_suppressions(change: &Change) -> bool {
    change.after.is_some() && quiet::known(change).is_some_and(|known| !known.has_suppressions)
}

fn check_all(
    changes: &[Change],
    surroundings: &Surroundings,
    report: &mut Report,
    wanted: Edits,
) -> (Vec<(usize, Edit)>, Vec<Mock>) {
    let context = report.context;
    let mut suites = suites::Suites::default();
    let manifests: Vec<&str> =
        changes.iter().filter(|change| change.path.ends_with("Cargo.toml")).map(Change::text).collect();
    let mut mocks = Vec::new();
    for change in changes {
        let known = quiet::known(change);
        if known.is_some_and(|known| !known.has_tests) {
            suites.add_unread(change);
            continue;
        }
        let read = |path: &str, text| Some(Source::new(kinds::language(path)?, text));
        let old = change.before.as_deref().and_then(|text| read(&change.old_path, text));
        let new = change.after.as_deref().and_then(|text| read(&change.path, text));
        if known.is_some() {
            suites.add(change, old, new);
            continue;
        }
        let found_before = report.sightings + mocks.len();
        check_file(change, old.as_ref(), new.as_ref(), &manifests, report);
        mocks.extend(new.iter().flat_map(|new| mocks::added(change, old.as_ref(), new)));
        // What is failing or allowed changes how grave a finding is, and never whether there is one. A manifest does.
        let is_on_its_own = !context.only_failing_tests && (manifests.is_empty() || !change.old_path.ends_with(".rs"));
        if change.id.is_none() || !is_on_its_own || report.sightings + mocks.len() > found_before {
            suites.add(change, old, new);
            continue;
        }
        let has_suppressions = new.as_ref().is_some_and(|new| !directives::suppressions(new, change).is_empty());
        quiet::note(change, Quiet { has_tests: !suites.add(change, old, new), has_suppressions });
    }
    let edits = suites.check(changes, report, wanted);
    if !context.only_failing_tests {
        plans::check(changes, report);
        baselines::check(changes, report);
        ignore_files::check(changes, report);
        launchers::check(changes, surroundings, report);
        commands::check(changes, surroundings, report);
        config::check(changes, surroundings, report);
    }
    (edits, mocks)
}

fn check_file(change: &Change, old: Option<&Source>, new: Option<&Source>, manifests: &[&str], report: &mut Report) {
    snapshots::check(change, report);
    if report.context.only_failing_tests {
        return;
    }
    leaks::check(change, report);
    safety::check(change, new, report);
    broken::check(change, report);
    if let Some(new) = new {
        harness::check(change, old, new, report);
        suppression::check(change, old, new, manifests, report);
        smells::check(change, old, new, report);
    }
}
