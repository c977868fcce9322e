//! The task lists that a project has in the usual places.

use std::path::Path;

use common::{input, paths};

/// Each list with open tasks, and how many those are. The likeliest comes first.
pub fn with_open_tasks(root: &Path) -> Vec<(String, usize)> {
    let counted = |file: &Path| {
        let name = paths::shown(root, file);
        let tasks = gate_plan::read(&name, &input::read_text(file).ok()?).ok()?;
        Some((name, tasks.iter().filter(|task| task.is_open()).count())).filter(|(_, open)| *open > 0)
    };
    let in_place = |place: &&str| {
        let mut lists: Vec<_> = rebank_core::paths_matching(place, root).iter().filter_map(|it| counted(it)).collect();
        // Such folders are numbered or dated, and the last is the one in hand.
        lists.sort_by(|a, b| b.cmp(a));
        lists
    };
    gate_plan::USUAL_PLACES.iter().flat_map(in_place).collect()
}
