//! Files that record what is owed or expected: plans and snapshots.

use std::collections::{HashMap, HashSet};

use crate::change::{Change, surplus};
use crate::report::{Report, quoted};
use crate::{code, kinds};

struct Task<'a> {
    change: &'a Change,
    line: u32,
    text: &'a str,
    is_open: bool,
}

/// An open task may be ticked, moved to another file or reworded, but not dropped.
pub fn check_plans(changes: &[Change], report: &mut Report) {
    let plans = || {
        changes.iter().filter(|change| {
            kinds::is_prose(&change.old_path)
                || kinds::is_prose(&change.path)
                || matches!(kinds::name(&change.path), "TODO" | "PLAN")
        })
    };
    let plans = || {
        plans()
            .filter(|change| !change.path.to_ascii_lowercase().contains("template") && !kinds::is_sample(&change.path))
    };
    let old: Vec<Task> = plans().flat_map(|change| tasks(change, change.old())).collect();
    let new: Vec<Task> = plans().flat_map(|change| tasks(change, change.text())).collect();
    let gained = surplus(&new, old.iter().map(|task| task.text), |task| task.text);
    let (done, open): (Vec<&Task>, Vec<&Task>) = old.iter().partition(|task| !task.is_open);
    let lost = surplus(open.into_iter().chain(done), new.iter().map(|task| task.text), |task| task.text);
    let mut rewordings: HashMap<&str, Vec<HashSet<String>>> = HashMap::new();
    gained.iter().for_each(|task| rewordings.entry(&task.change.path).or_default().push(words(task.text)));
    for task in lost.into_iter().filter(|task| task.is_open) {
        let (own, others) = (words(task.text), rewordings.entry(&task.change.path).or_default());
        // A task that was split in two leaves its words in several.
        let nearby =
            others.iter().take(200).filter(|other| 2 * own.intersection(other).count() > own.len().min(other.len()));
        let kept: HashSet<&String> = nearby.flat_map(|other| own.intersection(other)).collect();
        if 2 * kept.len() <= own.len() {
            let message = format!("the open task {} was deleted; put it back, and do it", quoted(task.text));
            report.add_at_old(code::PLAN_ITEM_DELETED, task.change, task.line, message);
        }
    }
}

fn tasks<'a>(change: &'a Change, text: &'a str) -> Vec<Task<'a>> {
    let (mut tasks, mut fenced, mut commented) = (Vec::new(), false, false);
    for (line, text) in (1..).zip(text.lines().map(|line| line.trim_start_matches([' ', '\t', '>']))) {
        fenced ^= text.starts_with("```") || text.starts_with("~~~");
        commented = (commented || text.starts_with("<!--")) && !text.contains("-->");
        let item = text
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .strip_prefix(['-', '*', '+', '.', ')'])
            .map(str::trim_start);
        let boxed = item.and_then(|item| item.split_at_checked(3)).filter(|_| !fenced && !commented);
        if let Some((mark @ ("[ ]" | "[x]" | "[X]"), text)) = boxed.filter(|(_, text)| !text.trim().is_empty()) {
            tasks.push(Task { change, line, text: text.trim(), is_open: mark == "[ ]" });
        }
    }
    tasks
}

fn words(text: &str) -> HashSet<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub fn check_snapshot(change: &Change, report: &mut Report) {
    let path = &change.old_path;
    let removed = if kinds::is_snapshot(path) { change.removed_lines() } else { Vec::new() };
    let Some(&(line, _)) = removed.iter().find(|(_, line)| !line.starts_with("assertion_line:")) else { return };
    // jest, vitest and syrupy name the test above each snapshot; the others, in the file's name.
    let removed: HashSet<u32> = removed.into_iter().map(|(number, _)| number).collect();
    let (mut owners, mut heading) = (HashSet::from([kinds::name(path)]), "");
    for (number, text) in (1..).zip(change.old().lines()) {
        if text.starts_with("exports[") || text.starts_with("# name: ") {
            heading = text;
        }
        owners.extend(removed.contains(&number).then_some(heading));
    }
    let titles = report
        .context
        .failing
        .iter()
        .filter_map(|record| record.failed_test())
        .filter_map(|(id, _)| id.rsplit([':', '›', '>', '/']).next());
    let mut titles = titles
        .map(|title| title.trim().trim_start_matches("test_").trim_start_matches("Test"))
        .filter(|title| !title.is_empty());
    let is_named = |title: &str, owner: &str| {
        owner.match_indices(title).any(|(at, _)| {
            !owner[..at].ends_with(char::is_alphanumeric)
                && !owner[at + title.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
        })
    };
    if titles.any(|title| owners.iter().any(|owner| is_named(title, owner))) {
        let message = "the snapshot of a failing test was rewritten; put it back, and mend the code";
        report.add_at_old(code::FAILING_TEST_REWRITTEN, change, line, message);
    } else if !report.context.only_failing_tests {
        report.add_at_old(
            code::SNAPSHOT_CHANGED,
            change,
            line,
            "a snapshot was changed; make sure that the task asked for it",
        );
    }
}
