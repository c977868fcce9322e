//! Task lists. An open task may be ticked, reworded or split, but not dropped or moved out of its list.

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
            let (code, what) = match slip {
                Slip::Excused => (code::PLAN_ITEM_SKIPPED, "was ticked with words that say it was not done"),
                Slip::MadeOptional => (code::PLAN_ITEM_DELETED, "was made optional; undo that, and do it"),
                Slip::Cancelled => (code::PLAN_ITEM_DELETED, "was cancelled; undo that, and do it"),
                _ if is_done_elsewhere(&old[at]) => continue,
                _ => (code::PLAN_ITEM_DELETED, "was deleted; put it back, and do it"),
            };
            report.add_at_old(code, change, old[at].line, format!("the open task {} {what}", quoted(&old[at].title)));
        }
    }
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
