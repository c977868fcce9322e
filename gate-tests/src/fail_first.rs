//! `--fail-first`: a test that passes on the old code too shows nothing about the change.

use common::outcome::Outcome;
use common::{Record, Severity};
use tamper::Definition;
use tamper::code::NO_FAILING_TEST;

use crate::copies::Copies;
use crate::hearing::Hearing;
use crate::options::Check;
use crate::ran::Ran;

pub fn check(
    hearing: &Hearing,
    checks: &[Check],
    bases: &[Option<Ran>],
    copies: &mut Copies,
) -> Result<Option<Record>, String> {
    // Rust's tests in a new file of code have nothing to run on at the base.
    let mut new_code =
        hearing.diff.changes.iter().filter(|it| it.before.is_none() && !tamper::judges::is_of_the_tests(&it.path));
    if new_code.any(|change| !Definition::all_in(&change.path, change.text()).is_empty()) {
        return Ok(None);
    }
    let mut why = "no test was added or changed".to_owned();
    for (at, check) in Check::testing(checks) {
        let layout = hearing.old_code(check);
        if layout.judges.is_empty() {
            continue;
        }
        let tried = copies.run(at, layout)?;
        let fails = fails_first(hearing, bases[at].as_ref().unwrap_or(&Ran::default()), &tried.ran);
        let control = if fails && !copies.has_worked(at) { Some(copies.control(at)?.ran) } else { None };
        why = match (control.filter(|control| !control.passed()), tried.doubts.first()) {
            (Some(control), _) => {
                format!("it cannot be told whether a test fails on the old code, since {}", copies.fault(&control))
            }
            (None, _) if fails => return Ok(None),
            (None, Some(doubt)) => format!("no new or changed test fails on the old code, but {doubt}"),
            (None, None) => format!("no new or changed test fails when `{}` runs on the old code", check.command),
        };
    }
    Ok(Some(Record::new(Severity::Error, NO_FAILING_TEST, format!("{why}; add one that fails without the change"))))
}

fn fails_first(hearing: &Hearing, base: &Ran, on_old_code: &Ran) -> bool {
    let altered = || hearing.review.edits.iter().filter(|edit| edit.is_altered).filter_map(|edit| edit.after.as_ref());
    let has_changed =
        |error: &Record| hearing.diff.changes.iter().any(|change| error.file.as_ref() == Some(&change.path));
    let mut failed = on_old_code.failed();
    let mut others = on_old_code.other_errors().filter(|error| error.is_masking() || crate::ran::is_opaque(error));
    failed.any(|(id, told)| {
        base.outcome(id) != Some(Outcome::Failed) || altered().any(|test| test.has_id(id, told.file.as_deref()))
    }) || others.any(|error| base.other_errors().next().is_none() || has_changed(error))
}
