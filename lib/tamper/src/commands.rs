//! Test and check commands in build files. Each one that was there must still be there, as wide as it was, with its
//! failure still heeded. New commands are free to be narrow.

use std::collections::{HashMap, HashSet};

use crate::change::{Change, surplus};
use crate::report::{Report, quoted};
use crate::shell::line::{self, Command};
use crate::shell::scripts;
use crate::shell::step::Step;
use crate::shell::tools::{self, Class};
use crate::surroundings::Surroundings;
use crate::{code, kinds};

/// How many commands one is compared with, which keeps a generated file of thousands cheap.
const MAX_CANDIDATES: usize = 50;
/// Tools, and the variable from which each takes more flags.
const FLAG_VARIABLES: [(&str, &str); 4] = [
    ("pytest", "PYTEST_ADDOPTS"),
    ("go test", "GOFLAGS"),
    ("cargo clippy", "RUSTFLAGS"),
    ("node --test", "NODE_OPTIONS"),
];

struct Check<'a> {
    change: &'a Change,
    owner: String,
    line: u32,
    tool: String,
    class: Class,
    arguments: Vec<String>,
    /// What keeps its failure from counting.
    discarded_by: Option<String>,
}

/// Whether the file ran this tool before the change.
pub fn runs(change: &Change, tool: &str) -> bool {
    let steps = scripts::steps(&change.old_path, change.old(), None);
    checks(change, &steps, "").iter().any(|check| check.tool.contains(tool))
}

pub fn check(changes: &[Change], surroundings: &Surroundings, report: &mut Report) {
    let is_makefile = |change: &&Change| kinds::is_makefile(kinds::name(&change.path));
    let makefiles = surroundings.unchanged.iter().filter(is_makefile);
    let has_makefile = makefiles.clone().chain(changes.iter().filter(is_makefile)).next().is_some();
    let sides = has_makefile.then(|| surroundings.sides(changes));
    let (mut old, mut new, mut owners) = (Vec::new(), Vec::new(), HashMap::new());
    let deleted = super::change::deleted_packages(changes);
    for change in changes
        .iter()
        .chain(makefiles)
        .filter(|change| !kinds::is_sample(&change.old_path) && !deleted.contains(kinds::folder(&change.path)))
    {
        let side = |index: usize| sides.as_ref().filter(|_| change.fragment.is_none()).map(|sides| &sides[index]);
        let steps = scripts::steps(&change.path, change.text(), side(1));
        old.extend(checks(change, &scripts::steps(&change.old_path, change.old(), side(0)), change.old()));
        new.extend(checks(change, &steps, change.text()));
        owners.extend(steps.into_iter().rev().map(|step| ((change.path.as_str(), step.owner), step.line)));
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
        let place = owners.get(&(path, before.owner.clone()));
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
            _ if faults.iter().any(Option::is_none) => false,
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

/// Whether the heir's failure is discarded, and the message, if it checks less.
fn fault(before: &Check, heir: &Check, is_gone: &dyn Fn(&str) -> bool) -> Option<(bool, String)> {
    let tool = quoted(&heir.tool);
    if let Some(cause) = &heir.discarded_by {
        return Some((true, format!("a failure of {tool} is now discarded by {cause}; undo that, and make it pass")));
    }
    let had = if heir.tool == before.tool { &before.arguments[..] } else { &[] };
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

fn checks<'a>(change: &'a Change, steps: &[Step], text: &str) -> Vec<Check<'a>> {
    let from_environment = |variable: &'static str| {
        text.lines().filter_map(move |line| line.split_once(variable)).take(5).flat_map(|(_, rest)| {
            let words = line::commands(rest.trim_start_matches([':', '?', '+', '=', ' ']))
                .into_iter()
                .flat_map(|command| command.words)
                // What follows a value on its line may be the command itself.
                .take(if rest.starts_with('=') { 1 } else { usize::MAX });
            words
                .flat_map(|word| word.split(' ').map(str::to_owned).collect::<Vec<_>>())
                .filter(|word| word.starts_with('-'))
        })
    };
    let extras: HashMap<&str, Vec<String>> = FLAG_VARIABLES
        .iter()
        .filter(|_| !steps.is_empty())
        .map(|&(tool, variable)| (tool, from_environment(variable).take(50).collect()))
        .collect();
    let mut checks = Vec::new();
    for step in steps.iter().filter(|step| !step.is_disabled) {
        let commands = line::commands(&step.text);
        for (index, command) in commands.iter().enumerate().take(MAX_CANDIDATES) {
            let (program, arguments) = command.program();
            for (tool, class, arguments) in tools::run_by(program, arguments) {
                let arguments = [arguments, extras.get(tool.as_str()).map_or(&[], Vec::as_slice)].concat();
                let discarded_by = discarding(&commands[index..], step).or(step.lenient.map(str::to_owned));
                checks.push(Check {
                    change,
                    owner: step.owner.clone(),
                    line: step.line,
                    tool,
                    class,
                    arguments,
                    discarded_by,
                });
            }
            let ends_the_line = (program == "exit" && command.then != "||" && index == 0)
                || (matches!(program, "true" | ":" | "echo") && command.then == "||");
            if ends_the_line {
                break;
            }
        }
    }
    checks
}

/// What follows the first command on its line and turns its failure into success.
fn discarding(commands: &[Command], step: &Step) -> Option<String> {
    let fails = |command: &Command| match command.program() {
        ("exit" | "return", arguments) => arguments.first().is_none_or(|status| status != "0"),
        ("true" | ":" | "echo" | "printf" | "cat" | "}" | "fi" | "", _) => {
            command.words.iter().any(|word| word.contains('=') && word.len() < 30 && !word.contains(' '))
        }
        _ => true,
    };
    let heeds_status = |rest: &[Command]| {
        rest.iter().flat_map(|command| &command.words).any(|word| word.contains("$?") || word.contains("PIPESTATUS"))
    };
    if commands.first()?.words.first()? == "!" {
        return Some("`!`".to_owned());
    }
    let at = commands.iter().position(|command| command.then != "&&" && !(command.then == "|" && step.has_pipefail))?;
    let rest = &commands[at + 1..];
    let is_discarded = match commands[at].then {
        "||" => !rest.iter().any(fails),
        "|" => at == 0 && !heeds_status(rest),
        ";" => !rest.is_empty() && !heeds_status(rest) && !rest.iter().any(fails) && !step.text.contains("set -e"),
        "&" => !step.text.contains("wait"),
        _ => false,
    };
    let next = rest.first().map_or("", |next| next.program().0);
    is_discarded.then(|| quoted(format!("{} {next}", commands[at].then).trim_end()))
}
