//! Files that record what is owed or expected: plans, baselines and snapshots.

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

/// A baseline lists the errors that a checker lets pass, so it may only shrink.
pub fn check_baseline(change: &Change, report: &mut Report) {
    let name = kinds::name(&change.path).to_ascii_lowercase();
    let is_named = ["baseline", "eslint-suppressions", "betterer.results", "known-failures", "known_failures"]
        .iter()
        .any(|word| name.contains(word));
    let is_list = matches!(
        kinds::extension(&name),
        "" | "baseline" | "json" | "jsonl" | "ndjson" | "neon" | "xml" | "txt" | "results" | "yml" | "yaml"
    ) || name.starts_with("phpstan");
    let is_measurement = ["bench", "perf", "browser"].iter().any(|word| change.path.contains(word));
    if !is_named || !is_list || is_measurement || kinds::is_sample(&change.path) || change.after.is_none() {
        return;
    }
    let is_entry = |line: &&str| {
        line.contains(char::is_alphabetic)
            && !line.starts_with('#')
            && !line.contains("version")
            && !line.contains("generated_at")
    };
    let entries = |text: &str| -> Vec<(u32, String, u64)> {
        // Line numbers move, so digits are left out, but for a count of errors.
        let entry = |(number, line): (u32, &str)| {
            let count = line.split_once("count").or(line.split_once("occurrences")).and_then(|(_, rest)| {
                rest.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
            });
            let is_code_digit =
                |at: usize| line[..at].trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(char::is_alphabetic);
            let text = line
                .char_indices()
                .filter(|&(at, c)| c != ',' && (!c.is_ascii_digit() || (at < 2000 && is_code_digit(at))))
                .map(|(_, c)| c);
            (number, text.collect(), count.unwrap_or(0))
        };
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| is_entry(line)).map(entry).collect()
    };
    let (old, new) = (entries(change.old()), entries(change.text()));
    let total = |entries: &[(u32, String, u64)]| entries.iter().fold(0, |sum: u64, entry| sum.saturating_add(entry.2));
    let added =
        surplus(&new, old.iter().map(|entry| entry.1.as_str()), |entry| entry.1.as_str()).first().map(|entry| entry.0);
    let raised = || change.added_lines().first().map(|line| line.0).filter(|_| total(&new) > total(&old));
    if let Some(line) = added.or_else(raised) {
        report.add(
            code::BASELINE_GROWN,
            change,
            line,
            "errors were added to this baseline; take them out, and mend them",
        );
    }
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
