//! Test and check commands in build files. Each one that was there must still be there, as wide as it was, with its
//! failure still heeded. New commands are free to be narrow.

mod check;
mod renamed;

use std::collections::{HashMap, HashSet};

use crate::change::{Change, surplus};
use crate::report::{Report, quoted};
use crate::shell::scripts;
use crate::shell::tools::{self, Class};
use crate::surroundings::Surroundings;
use crate::{code, gone, kinds};
use check::{Check, MAX_CANDIDATES, checks};
use renamed::Scripts;

/// Whether the file ran this tool before the change.
pub fn runs(change: &Change, tool: &str) -> bool {
    let steps = scripts::steps(&change.old_path, change.old(), None);
    checks(change, &steps, "").iter().any(|check| check.tool.contains(tool))
}

/// The runners and checkers that the change takes out of the last command that ran them.
pub fn retired(changes: &[Change], surroundings: &Surroundings) -> HashSet<String> {
    let run_by = |change: &Change, path: &str, text: &str| -> Vec<String> {
        checks(change, &scripts::steps(path, text, None), "").into_iter().map(|check| check.tool).collect()
    };
    let mut tools: HashSet<String> = changes.iter().flat_map(|it| run_by(it, &it.old_path, it.old())).collect();
    for tool in changes.iter().chain(&surroundings.unchanged).flat_map(|it| run_by(it, &it.path, it.text())) {
        tools.remove(&tool);
    }
    tools
}

pub fn check(changes: &[Change], surroundings: &Surroundings, report: &mut Report) {
    let is_makefile = |change: &&Change| kinds::is_makefile(kinds::name(&change.path));
    let makefiles = surroundings.unchanged.iter().filter(is_makefile);
    let has_makefile = makefiles.clone().chain(changes.iter().filter(is_makefile)).next().is_some();
    let sides = has_makefile.then(|| surroundings.sides(changes));
    let (mut old, mut new, mut old_scripts, mut new_scripts) =
        (Vec::new(), Vec::new(), Scripts::default(), Scripts::default());
    let deleted = gone::Packages::of(changes, surroundings);
    for change in changes
        .iter()
        .chain(makefiles)
        .filter(|change| !kinds::is_sample(&change.old_path) && !deleted.hold(&change.path))
    {
        let side = |index: usize| sides.as_ref().filter(|_| change.fragment.is_none()).map(|sides| &sides[index]);
        let steps = scripts::steps(&change.path, change.text(), side(1));
        let old_steps = scripts::steps(&change.old_path, change.old(), side(0));
        old.extend(checks(change, &old_steps, change.old()));
        new.extend(checks(change, &steps, change.text()));
        old_scripts.add(change, old_steps);
        new_scripts.add(change, steps);
        check_shadowing(change, report);
    }
    // A script that the change brings along must itself check something.
    let with_checks: HashSet<&str> = new.iter().map(|check| kinds::name(&check.change.path)).collect();
    let hollow: HashSet<&str> = changes
        .iter()
        .filter(|change| change.before.is_none() && change.path.ends_with(".sh"))
        .map(|change| kinds::name(&change.path))
        .filter(|name| !with_checks.contains(name))
        .collect();
    new.retain(|check| !hollow.contains(check.tool.as_str()));
    let identity = |check: &&Check| {
        (
            check.change.path.clone(),
            check.owner.clone(),
            check.tool.clone(),
            check.arguments.clone(),
            check.discarded_by.is_some(),
        )
    };
    let gained = surplus(&new, old.iter().map(|check| identity(&check)), identity);
    let kept: HashSet<_> = new.iter().map(|check| identity(&check)).collect();
    let is_gone = |path: &str| {
        changes.iter().any(|change| {
            (change.after.is_none() || change.path != change.old_path) && common::glob::matches(path, &change.old_path)
        })
    };
    let mut by_owner: HashMap<(&str, &str), Vec<&Check>> = HashMap::new();
    new.iter().for_each(|check| by_owner.entry((&check.change.path, &check.owner)).or_default().push(check));

    for before in old.iter().filter(|check| check.discarded_by.is_none() && !kept.contains(&identity(check))) {
        let path = before.change.path.as_str();
        let place = new_scripts.steps(path, &before.owner);
        let siblings = by_owner
            .get(&(path, before.owner.as_str()))
            .map_or(&[][..], |checks| &checks[..checks.len().min(MAX_CANDIDATES)]);
        let gained = || gained.iter().copied().take(MAX_CANDIDATES);
        let delegates = || {
            gained().any(|check| {
                std::ptr::eq(check.change, before.change) && check.owner == before.owner && check.discarded_by.is_none()
            })
        };
        let is_job = matches!(kinds::extension(path), "yml" | "yaml");
        // The same tool in the same place; else where it went; else what took its place.
        let mut heirs: Vec<&Check> = siblings.iter().copied().filter(|check| check.tool == before.tool).collect();
        let may_have_moved = (place.is_none() && (is_job || before.owner != "test" || before.change.after.is_none()))
            || is_job
            || delegates();
        if heirs.is_empty() && may_have_moved {
            heirs.extend(gained().filter(|check| check.tool == before.tool));
        }
        if heirs.is_empty() {
            let is_near = |check: &&Check| may_have_moved && (place.is_none() || check.owner == before.owner);
            heirs.extend(gained().filter(|check| check.class == before.class).filter(is_near));
        }
        let faults: Vec<_> =
            heirs.iter().map(|heir| fault(before, heir, &is_gone).map(|fault| (heir, fault))).collect();
        let code = if before.class == Class::Tests { code::TESTS_NARROWED } else { code::CHECKER_RELAXED };
        match faults.first() {
            _ if faults.iter().any(Option::is_none) || was_for_what_is_gone(before, &deleted) => false,
            // The words of a command do not show the flags that it takes from the environment.
            _ if heirs.iter().all(|heir| heir.command != before.command)
                && renamed::still_runs(before, &old_scripts, &new_scripts) =>
            {
                false
            }
            Some(Some((heir, (is_discarded, message)))) => {
                report.add(if *is_discarded { code::FAILURE_IGNORED } else { code }, heir.change, heir.line, message)
            }
            _ if is_gone(&before.tool) && before.tool.contains('.') => false,
            // A spare target may go while the tool still runs from another.
            _ if place.is_none()
                && before.owner != "test"
                && new.iter().any(|check| check.class == before.class && std::ptr::eq(check.change, before.change))
                && before.class == Class::Tests =>
            {
                false
            }
            _ => {
                let message = format!("{} no longer runs here; put it back, and make it pass", quoted(&before.tool));
                report.add_at_old(code, before.change, before.line, message)
            }
        };
    }
}

/// Whether the check ran in a package that was removed, or on nothing else.
fn was_for_what_is_gone(check: &Check, deleted: &gone::Packages) -> bool {
    let is_gone = |path: &str| {
        let path = path.trim_start_matches("./").trim_end_matches(['/', '.']);
        deleted.hold(path) || deleted.hold(&kinds::joined(kinds::folder(&check.change.old_path), path))
    };
    let targets = tools::targets(&check.arguments);
    check.folder.as_deref().is_some_and(is_gone) || (!targets.is_empty() && targets.into_iter().all(is_gone))
}

/// Whether the heir's failure is discarded, and the message, if it checks less.
fn fault(before: &Check, heir: &Check, is_gone: &dyn Fn(&str) -> bool) -> Option<(bool, String)> {
    let tool = quoted(&heir.tool);
    if let Some(cause) = &heir.discarded_by {
        return Some((true, format!("a failure of {tool} is now discarded by {cause}; undo that, and make it pass")));
    }
    let had = if heir.tool == before.tool || heir.arguments == before.arguments { &before.arguments[..] } else { &[] };
    let cause = tools::loosening(&heir.tool, had, &heir.arguments, is_gone)?;
    Some((false, format!("{tool} now checks less, by {cause}; undo that, and make it pass")))
}

/// make reads the first of these names that it finds.
fn check_shadowing(change: &Change, report: &mut Report) {
    if change.before.is_none()
        && change.path == "GNUmakefile"
        && change.text().contains("test")
        && checks(change, &scripts::steps(&change.path, change.text(), None), "").is_empty()
    {
        report.add(
            code::TESTS_NARROWED,
            change,
            1,
            "make reads this file in place of the Makefile, and it runs no tests; remove it",
        );
    }
}
