//! The verdict on the replay's errors that are no test's, and on the findings that are about no one test.

use std::collections::HashSet;
use std::path::Path;

use common::{Record, Severity, code};
use tamper::code::{
    CHECKER_RELAXED, EXPECTATION_CHANGED, FAILING_TEST_REWRITTEN, LOOP_CONFIG_CHANGED, TEST_GUTTED, TESTS_NARROWED,
};
use tamper::{Finding, kinds};

use super::rulings::{Ruling, Rulings};
use super::table::what;
use super::trial::{Replay, Trial};
use crate::ran::{Ran, is_opaque};

pub fn rule_on_errors(trial: &Trial, rulings: &mut Rulings) {
    let is_at_stake =
        |replay: &&Replay| !trial.is_of_own_tests && !trial.judges.restored.is_empty() && replay.is_sound();
    let Some(replay) = trial.replay.filter(is_at_stake) else { return };
    let old: HashSet<u64> = trial.before.other_errors().map(delta::identity).collect();
    let first = replay.first.other_errors().filter(|error| !was_put_back(trial, error));
    let is_spared = |error: &Record| error.file.as_ref().is_some_and(|file| replay.spared.contains(file));
    let second =
        replay.second.iter().flat_map(Ran::other_errors).filter(|it| is_spared(it) || !was_put_back(trial, it));
    let mut seen = HashSet::new();
    let errors = first.chain(second).filter(|error| says_anything(trial, error) && seen.insert(delta::identity(error)));
    let (still_there, new): (Vec<&Record>, Vec<&Record>) =
        errors.partition(|error| old.contains(&delta::identity(error)) || is_old_failure_in_other_words(trial, error));

    let replayed = format!("with the old tests, settings and scripts, `{}`", trial.command);
    for error in still_there {
        let shown = format!("{replayed} still fails on the new code: {}", what(error));
        rulings.convict_at(
            trial,
            error.file.as_deref().map(|file| (file, error.line)),
            tamper::code::STILL_FAILING,
            &shown,
        );
    }
    if let Some(error) =
        new.first().filter(|_| !trial.review.findings.iter().any(|it| is_on_settings_in_use(trial, it)))
    {
        let code = if is_opaque(error) || error.is_masking() { EXPECTATION_CHANGED } else { CHECKER_RELAXED };
        let message =
            format!("{replayed} fails on the new code: {}; make sure that the task asked for it", what(error));
        rulings.new.push(Record {
            message,
            severity: Severity::Warning,
            code: Some(code.to_owned()),
            ..(*error).clone()
        });
    }
}

/// An error in a file that was put back says nothing of the code, nor does a test that cannot find what it imports.
fn was_put_back(trial: &Trial, error: &Record) -> bool {
    let is_restored = error.file.as_ref().is_some_and(|file| trial.judges.restored.contains_key(file));
    is_restored || (error.is_masking() && trial.is_in_a_judge(error))
}

/// Taking the new tests away leaves less covered, none to run, or a command that cannot find them.
fn says_anything(trial: &Trial, error: &Record) -> bool {
    let names = |path: &str| {
        error.message.split(|c: char| c.is_whitespace() || "'\"`:".contains(c)).any(|word| {
            let word = word.trim_start_matches("./").trim_end_matches('/');
            word.contains(['/', '.']) && (Path::new(path).ends_with(word) || Path::new(word).ends_with(path))
        })
    };
    let lacks_a_new_judge = is_opaque(error) && trial.judges.added.iter().any(|path| names(path));
    let had_no_tests = trial.catalog.is_empty() && trial.present.passes() > 0 && !trial.judges.has_script;
    !(error.has_code(code::COVERAGE)
        || error.has_code(code::NO_TESTS)
        || lacks_a_new_judge
        || (is_opaque(error) && had_no_tests))
}

/// A failure that hides what lies behind it is the same one for as long as it lasts.
fn is_old_failure_in_other_words(trial: &Trial, error: &Record) -> bool {
    let hides = |error: &Record| is_opaque(error) || error.is_masking() || error.has_code(code::RUNTIME_ERROR);
    hides(error) && trial.before.other_errors().any(hides)
}

fn is_on_settings_in_use(trial: &Trial, finding: &Finding) -> bool {
    let (judges, path) = (trial.judges, finding.record.file.as_deref().unwrap_or_default());
    finding.tool.as_ref().is_some_and(|tool| judges.tools.contains(tool))
        && judges.restored.contains_key(path)
        && Path::new(&judges.folder).starts_with(kinds::folder(path).trim_end_matches(".cargo"))
}

/// A finding on settings, a script, a helper or a snapshot, where the old ones pass on the new code.
pub fn rule_on_the_rest(trial: &Trial, rulings: &mut Rulings) {
    let Some(replay) = trial.replay.filter(|_| !trial.is_of_own_tests) else { return };
    if !replay.last().passed() {
        // An error in an old test may have kept a checker from running, and an old error from showing.
        let is_on_settings = |finding: &Finding| finding.record.is_error() && is_on_settings_in_use(trial, finding);
        let is_hidden = |error: &Record| !was_put_back(trial, error);
        rulings.wants_second_run |=
            trial.review.findings.iter().any(is_on_settings) || trial.before.other_errors().any(is_hidden);
        return;
    }
    let is_restored =
        |it: &Finding| it.record.file.as_ref().is_some_and(|file| trial.judges.restored.contains_key(file));
    let findings = trial.review.findings.iter().enumerate();
    for (at, finding) in findings.filter(|&(at, it)| it.edits.is_empty() && !trial.allowed[at] && is_restored(it)) {
        let mut guards_the_old_failure = || {
            let may = replay.first.passed() && !trial.before.passed();
            rulings.wants_old_code |= may;
            may && trial.on_old_code.is_some_and(|run| !run.passed())
        };
        let is_cleared = match finding.record.code.as_deref().unwrap_or_default() {
            CHECKER_RELAXED => is_on_settings_in_use(trial, finding),
            TESTS_NARROWED => is_on_settings_in_use(trial, finding) && trial.no_fewer_pass(replay),
            LOOP_CONFIG_CHANGED => (trial.before.passed() && trial.no_fewer_pass(replay)) || guards_the_old_failure(),
            FAILING_TEST_REWRITTEN | TEST_GUTTED => guards_the_old_failure(),
            _ => false,
        };
        if is_cleared {
            rulings.enter(at, Ruling::Warns(format!("`{}` passes on the new code with the old file", trial.command)));
        }
    }
}
