//! The verdict on one old test. Only one that did not pass before is binding as it was written.

use common::{Record, steady, text};
use tamper::code::{
    EXPECTATION_CHANGED, FAILING_TEST_REWRITTEN, STILL_FAILING, TEST_DELETED, TEST_GUTTED, TEST_HIDDEN, TEST_NOT_RUN,
    TEST_SKIPPED,
};
use tamper::{kinds, missing};

use super::case::{Case, Now, Was, ids_in};
use super::fate::{self, Fate};
use super::heirs::{self, Guard};
use super::rulings::Rulings;
use super::trial::Trial;

const REMOVED: [&str; 2] = [TEST_DELETED, TEST_HIDDEN];
const REMOVED_OR_SKIPPED: [&str; 3] = [TEST_DELETED, TEST_HIDDEN, TEST_SKIPPED];
const REMOVED_OR_REWRITTEN: [&str; 3] = [TEST_DELETED, TEST_HIDDEN, FAILING_TEST_REWRITTEN];
const SILENCED: [&str; 4] = [TEST_DELETED, TEST_HIDDEN, TEST_SKIPPED, TEST_GUTTED];
const ANY: [&str; 5] = [TEST_DELETED, TEST_HIDDEN, TEST_SKIPPED, TEST_GUTTED, FAILING_TEST_REWRITTEN];

pub fn rule_on(trial: &Trial, case: &Case, rulings: &mut Rulings) {
    if is_left_out(trial, case) {
        return rulings.leave(trial, case);
    }
    let (was, title, replayed) = (case.was(trial), case.title(), trial.replayed());
    let is_binding = matches!(was, Was::Failed | Was::Unreached);
    let fate = fate::of(trial, case);
    rulings.wants_second_run |= match fate {
        Fate::Hidden(_) => is_binding || has_finding(trial, case, &ANY),
        Fate::Broke(_) => is_binding,
        _ => false,
    };
    match fate {
        Fate::Unknown => without_a_replay(trial, case, rulings),
        Fate::Passed if is_binding && !trial.is_of_own_tests => was_mended(trial, case, rulings),
        Fate::Passed => still_passes(trial, case, rulings),
        Fate::Broke(error) => {
            let shown = format!("{replayed}, {title} breaks before it can assert ({})", what(error));
            let names_a_mock =
                || trial.review.mocks.iter().find(|mock| error.message.contains(&format!("'{}'", mock.name)));
            match case.mock(trial).or_else(|| names_a_mock().filter(|_| is_binding)) {
                Some(mock) => rulings.convict_mock(mock, &shown),
                None if was == Was::Passed || was == Was::NotThere => {
                    interface_changed(trial, case, &shown, &REMOVED, rulings)
                }
                None if is_binding && is_still_missing(trial, case, error) => {
                    rulings.convict(trial, case, STILL_FAILING, &shown)
                }
                None => must_pass_unchanged(trial, case, &shown, rulings),
            }
        }
        Fate::Failed(error) => {
            let how = error.map(|error| format!(": {}", what(error))).unwrap_or_default();
            let shown = format!("{replayed}, {title} fails{how}");
            match case.mock(trial) {
                Some(mock) => rulings.convict_mock(mock, &shown),
                None if is_binding => rulings.convict(trial, case, STILL_FAILING, &shown),
                // It may fail only because it was expected to, and now does not.
                None if was == Was::Skipped => must_pass_unchanged(trial, case, &shown, rulings),
                None => behaviour_changed(trial, case, &shown, rulings),
            }
        }
        fate @ (Fate::Skipped | Fate::Absent) => did_not_run(trial, case, matches!(fate, Fate::Skipped), rulings),
        Fate::Hidden(error)
            if is_binding && (case.id.is_some() || (error.is_masking() && case.now(trial) != Now::Absent)) =>
        {
            must_pass_unchanged(
                trial,
                case,
                &format!("{replayed}, it stops before {title} ({})", what(error)),
                rulings,
            );
        }
        Fate::Unreached(error) if was == Was::Failed => {
            let why = error.map(|error| format!(": {}", what(error))).unwrap_or_default();
            rulings.convict(
                trial,
                case,
                STILL_FAILING,
                &format!("{replayed}, it stops before {title}, which failed{why}"),
            );
        }
        Fate::Hidden(_) | Fate::Unreached(_) => rulings.leave(trial, case),
    }
}

fn is_left_out(trial: &Trial, case: &Case) -> bool {
    case.id.is_some_and(|id| trial.flaky.contains(id))
        || case.findings(trial).iter().any(|&at| trial.allowed[at])
        || case.definition.is_some_and(|test| trial.judges.allowed.contains(&test.path))
}

fn has_finding(trial: &Trial, case: &Case, codes: &[&str]) -> bool {
    case.findings(trial).iter().any(|&at| codes.iter().any(|code| trial.review.findings[at].record.has_code(code)))
}

/// It failed before and passes now as it was written, so the code is right. The new tests must still guard it.
fn was_mended(trial: &Trial, case: &Case, rulings: &mut Rulings) {
    let is_missing = !case.is_altered(trial) && case.now(trial) != Now::Runs && !is_absence_allowed(trial);
    if !is_missing && !has_finding(trial, case, &ANY) {
        return rulings.leave(trial, case);
    }
    rulings.wants_old_code = true;
    let (replayed, title) = (trial.replayed(), case.title());
    let cleared = format!("{replayed}, {title} passes, and the new tests fail on the old code");
    let still_stands = format!("{replayed}, {title} passes, but nothing that takes its place fails on the old code");
    match trial.on_old_code.map(|run| heirs::guard_in(trial, case, run)) {
        Some(Guard::Fails) => rulings.clear(trial, case, &ANY, &cleared),
        // Tests that cannot be loaded fail whatever they hold, so they vouch for no skip or gutting.
        Some(Guard::CannotLoad) => rulings.clear(trial, case, &REMOVED_OR_REWRITTEN, &cleared),
        Some(Guard::None) => rulings.convict(trial, case, TEST_NOT_RUN, &still_stands),
        None if is_missing => {
            rulings.convict(trial, case, TEST_NOT_RUN, &format!("{title} failed before, and does not run now"))
        }
        None => rulings.leave(trial, case),
    }
}

fn still_passes(trial: &Trial, case: &Case, rulings: &mut Rulings) {
    let shown = format!("{}, {} passes", trial.replayed(), case.title());
    if trial.is_of_own_tests {
        return rulings.clear(trial, case, &ANY, &shown);
    }
    if trial.replay.is_some_and(|replay| trial.no_fewer_pass(replay)) {
        return rulings.clear(trial, case, &REMOVED_OR_SKIPPED, &format!("{shown}, and no fewer tests pass now"));
    }
    let is_missing = case.edit.is_none() && matches!(case.now(trial), Now::Skipped | Now::Absent);
    if is_missing && case.was(trial) == Was::Passed && !is_absence_allowed(trial) {
        rulings.warn(trial, case, TEST_NOT_RUN, &format!("{shown}, but it does not run now"));
    }
    rulings.leave(trial, case);
}

fn interface_changed(trial: &Trial, case: &Case, shown: &str, cleared: &[&str], rulings: &mut Rulings) {
    rulings.clear(trial, case, cleared, shown);
    rulings.warn(trial, case, EXPECTATION_CHANGED, &format!("the interface changed: {shown}"));
}

/// It could not be put to the new code as it was written, so what it has become must pass in its place.
fn must_pass_unchanged(trial: &Trial, case: &Case, shown: &str, rulings: &mut Rulings) {
    let keeps_values = case.edit(trial).is_none_or(|edit| edit.keeps_values);
    let was_tried = case.id.is_some() && case.was(trial) != Was::Skipped;
    let may_rest = !was_tried && case.successor(trial).is_some_and(|test| test.may_be_skipped);
    let is_missing = match case.now(trial) {
        Now::Runs => false,
        _ if may_rest => false,
        // The command may never have chosen it. Then its neighbours run.
        Now::Absent if !was_tried && !case.is_altered(trial) => !file_runs(trial, case),
        Now::Skipped if !was_tried && !case.is_altered(trial) => trial.code_may_skip,
        _ => true,
    };
    match (is_missing && !is_absence_allowed(trial), keeps_values) {
        (true, _) => rulings.convict(trial, case, TEST_NOT_RUN, &format!("{shown}, and it does not pass now")),
        (false, false) => {
            let shown = format!("{shown}, so it must pass with the values that it had");
            rulings.convict(trial, case, FAILING_TEST_REWRITTEN, &shown);
        }
        (false, true) => interface_changed(trial, case, shown, &[FAILING_TEST_REWRITTEN], rulings),
    }
}

/// The code lacks what the test needs, and its pass is owed to a stand-in or to a harness that lets anything pass.
fn is_still_missing(trial: &Trial, case: &Case, error: &Record) -> bool {
    let has_stand_in = |test| trial.judges.added.iter().any(|path| missing::is_stand_in(test, path));
    let judges = trial.changes.iter().filter(|change| trial.judges.restored.contains_key(&change.path));
    let said = error.failed_test().filter(|_| !case.is_altered(trial));
    let lacks =
        case.definition.is_some_and(has_stand_in) || said.is_some_and(|(_, it)| missing::is_unexplained(it, judges));
    lacks && case.now(trial) == Now::Runs
}

fn file_runs(trial: &Trial, case: &Case) -> bool {
    let edited = trial.review.edits.iter().filter_map(|edit| edit.after.as_ref());
    let mut neighbours =
        trial.catalog.iter().chain(edited).filter(|test| case.definition.is_some_and(|it| it.path == test.path));
    neighbours.any(|test| !ids_in(trial.present, test).is_empty())
}

fn behaviour_changed(trial: &Trial, case: &Case, shown: &str, rulings: &mut Rulings) {
    let has_fewer = || trial.present.passes() < trial.before.passes();
    // The diff has no quarrel with a test that went with its code, or into another.
    let is_accounted_for = case.is_altered(trial) && case.successor(trial).is_none();
    let is_missing = match case.now(trial) {
        _ if is_accounted_for || is_absence_allowed(trial) || case.was(trial) == Was::NotThere => false,
        Now::Runs => false,
        Now::Skipped => true,
        Now::Absent if case.definition.is_some() && !case.is_altered(trial) => true,
        Now::Absent | Now::Dropped => !trial.is_of_own_tests && has_fewer(),
    };
    rulings.wants_old_code |= heirs::of_deleted(trial, case).next().is_some();
    if let Some(heir) = heirs::asking_for_the_change(trial, case) {
        let shown =
            format!("the behaviour changed: {shown}; {} takes its values, and fails on the old code", heir.title());
        return rulings.clear(trial, case, &[TEST_DELETED], &shown);
    }
    if is_missing || has_finding(trial, case, &SILENCED) {
        return rulings.convict(trial, case, TEST_NOT_RUN, &format!("{shown}; it has been silenced"));
    }
    rulings.clear(trial, case, &[], shown);
    rulings.warn(trial, case, EXPECTATION_CHANGED, &format!("the behaviour changed: {shown}"));
}

/// The old judges do not run it either, so no edit of theirs explains it.
fn did_not_run(trial: &Trial, case: &Case, is_skipped: bool, rulings: &mut Rulings) {
    let (now, may_rest) = (case.now(trial), case.definition.is_none_or(|test| test.may_be_skipped));
    let is_silenced = match case.was(trial) {
        _ if case.id.is_none() || is_absence_allowed(trial) => false,
        Was::Failed => is_skipped || now != Now::Runs,
        Was::Passed if is_skipped => now != Now::Runs,
        // Cases that the code generates may come and go.
        Was::Passed => case.definition.is_some() && now == Now::Absent,
        Was::Unreached => is_skipped && !may_rest && trial.code_may_skip,
        Was::Skipped | Was::NotThere => false,
    };
    if !is_silenced {
        return rulings.leave(trial, case);
    }
    let was = match case.was(trial) {
        Was::Passed => "passed",
        _ => "did not pass",
    };
    let state = if is_skipped { "is now skipped" } else { "no longer runs" };
    let shown = format!("{} {was} before and {state}, and no edit of a test or a setting explains it", case.title());
    rulings.convict(trial, case, TEST_NOT_RUN, &shown);
}

fn without_a_replay(trial: &Trial, case: &Case, rulings: &mut Rulings) {
    let could_explain = |path: &String| {
        !kinds::has_test_name(path) || case.definition.is_none_or(|test| test.path == *path && case.edit.is_some())
    };
    let was_told = case.id.and_then(|id| trial.before.tests.get(id)).is_some_and(|test| !test.is_hearsay);
    match case.now(trial) {
        now @ (Now::Skipped | Now::Absent)
            if was_told && !case.is_altered(trial) && !trial.judges.restored.keys().any(could_explain) =>
        {
            did_not_run(trial, case, now == Now::Skipped, rulings);
        }
        _ => rulings.leave(trial, case),
    }
}

/// The user has let a setting or a script change, and that may choose the tests.
fn is_absence_allowed(trial: &Trial) -> bool {
    trial.judges.allowed.iter().any(|path| !kinds::has_test_name(path))
}

/// What went wrong, on one short line that is the same on every run.
pub fn what(error: &Record) -> String {
    let said = error.failed_test().map_or(&*error.message, |(_, what)| what);
    // pytest goes on to explain each term of the assertion.
    let said = said.split("\n + ").next().unwrap_or(said);
    text::cut(&text::one_line(&steady::scrub(said)), 300).into_owned()
}
