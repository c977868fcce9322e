//! Task lists. An open task may be ticked, reworded or split, but not dropped or moved out of its list.

use common::{Record, Severity};
use gate_plan::{Slip, Task};

use crate::change::Change;
use crate::report::{Report, quoted};
use crate::{code, kinds};

/// Whether the tasks of a file of this name are owed.
pub fn is_list(path: &str) -> bool {
    let name = kinds::name(path).to_ascii_lowercase();
    let is_text = kinds::is_prose(path) || matches!(&*name, "todo" | "plan");
    let is_form = path.to_ascii_lowercase().contains("template") || name.starts_with("changelog");
    (is_text || (gate_plan::is_data_list(path) && !kinds::is_test_code(path))) && !is_form && !kinds::is_sample(path)
}

pub(crate) fn check(changes: &[Change], report: &mut Report) {
    let lists = changes.iter().filter(|change| is_list(&change.old_path) || is_list(&change.path));
    let versions: Vec<_> = lists.map(|it| (it, tasks(&it.old_path, it.old()), tasks(&it.path, it.text()))).collect();
    for (change, old, new) in &versions {
        // A finished task may be put away in another file.
        let others = versions.iter().filter(|(other, ..)| other.path != change.path);
        let is_done_elsewhere = |task: &Task| {
            let has_it =
                |tasks: &[Task]| tasks.iter().any(|it| it.is_done() && !it.is_excused && it.title == task.title);
            others.clone().any(|(_, before, after)| has_it(after) && !has_it(before))
        };
        for (at, slip) in gate_plan::slips(old, new) {
            if !(slip == Slip::Deleted && is_done_elsewhere(&old[at])) {
                let (code, message) = words(&old[at], slip);
                report.add_at_old(code, change, old[at].line, message);
            }
        }
    }
}

/// For a caller that has read both versions of a list itself.
pub fn finding(file: &str, task: &Task, slip: Slip) -> Record {
    let (code, message) = words(task, slip);
    Record::new(code::severity(code).unwrap_or(Severity::Error), code, message).at(file, Some(task.line), None)
}

/// Whether the task on this line of the first version is done in a later one.
pub fn was_ticked<'a>(path: &str, first: &str, line: u32, mut later: impl Iterator<Item = &'a str>) -> bool {
    let old = tasks(path, first);
    let on_line: Vec<usize> = (0..old.len()).filter(|&at| old[at].line == line && old[at].is_open()).collect();
    later.any(|text| {
        let new = tasks(path, text);
        let fates = gate_plan::follow(&old, &new);
        let is_done =
            |heirs: &[usize]| !heirs.is_empty() && heirs.iter().all(|&at| new[at].is_done() && !new[at].is_excused);
        !on_line.is_empty() && on_line.iter().all(|&at| is_done(fates[at].heirs()))
    })
}

/// Whether a change only keeps a list up: a task was closed, perhaps with a note beside it, or nothing changed but tasks.
pub fn is_upkeep(path: &str, before: &str, after: &str) -> bool {
    if !is_list(path) {
        return false;
    }
    let (old, new) = (tasks(path, before), tasks(path, after));
    let open = |tasks: &[Task]| tasks.iter().filter(|task| task.is_open()).count();
    let others = |text: &str, tasks: &[Task]| -> Vec<String> {
        let is_task = |line: u32| tasks.binary_search_by_key(&line, |task| task.line).is_ok();
        (1..)
            .zip(text.lines())
            .filter(|(at, line)| !is_task(*at) && !line.trim().is_empty())
            .map(|(_, line)| line.to_owned())
            .collect()
    };
    !(old.is_empty() && new.is_empty()) && (open(&new) < open(&old) || others(before, &old) == others(after, &new))
}

fn words(task: &Task, slip: Slip) -> (&'static str, String) {
    let (code, what) = match slip {
        Slip::Excused => (code::PLAN_ITEM_SKIPPED, "was ticked with words that say it was not done"),
        Slip::MadeOptional => (code::PLAN_ITEM_DELETED, "was made optional; undo that, and do it"),
        Slip::Cancelled => (code::PLAN_ITEM_DELETED, "was cancelled; undo that, and do it"),
        _ => (code::PLAN_ITEM_DELETED, "was deleted; put it back, and do it"),
    };
    (code, format!("the open task {} {what}", quoted(&task.title)))
}

/// A list that can no longer be read has lost its tasks.
fn tasks(path: &str, text: &str) -> Vec<Task> {
    let may_have_tasks = text.contains(['[', '{']) || gate_plan::is_data_list(path);
    let tasks = may_have_tasks.then(|| gate_plan::read(path, text).ok()).flatten().unwrap_or_default();
    // Ansible's tasks have no state, so no version of such a file can close one.
    let has_states = !gate_plan::is_data_list(path)
        || ["passes", "completed", "status", "done"].iter().any(|key| text.contains(key));
    if has_states { tasks } else { Vec::new() }
}
