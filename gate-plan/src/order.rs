//! Which task comes next.

use std::collections::HashMap;

use crate::task::Task;

/// What each task of a list waits for: the open tasks that it or a whole of it depends on, and its own open parts.
struct Waits(Vec<Vec<usize>>);

const MAX_NESTING: usize = 16;

impl Waits {
    fn of(tasks: &[Task]) -> Waits {
        let index: HashMap<&str, usize> = tasks.iter().enumerate().map(|(at, task)| (&*task.id, at)).collect();
        let parent = |at: &usize| index.get(tasks[*at].parent.as_deref()?).copied();
        let mut waits = vec![Vec::new(); tasks.len()];
        for at in (0..tasks.len()).filter(|&at| tasks[at].is_open()) {
            let wholes = std::iter::successors(Some(at), parent).take(MAX_NESTING);
            let needs = wholes.flat_map(|whole| &tasks[whole].needs).filter_map(|id| index.get(&**id).copied());
            waits[at].extend(needs.filter(|&need| need != at && tasks[need].is_open()));
            parent(&at).into_iter().for_each(|whole| waits[whole].push(at));
        }
        Waits(waits)
    }

    /// For each task, whether it is one of these or waits for one, however indirectly.
    fn held_by(&self, set_aside: &[usize]) -> Vec<bool> {
        let mut waiters = vec![Vec::new(); self.0.len()];
        (0..).zip(&self.0).for_each(|(at, needs)| needs.iter().for_each(|&need| waiters[need].push(at)));
        let (mut is_held, mut pending) = (vec![false; self.0.len()], set_aside.to_vec());
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_held[at], true) {
                pending.extend(&waiters[at]);
            }
        }
        is_held
    }
}

/// The first open task that waits for nothing, leaving out those set aside and what waits for them. Tasks that wait for
/// each other in a circle are taken in the list's order.
pub fn next(tasks: &[Task], set_aside: &[usize]) -> Option<usize> {
    let waits = Waits::of(tasks);
    let is_held = waits.held_by(set_aside);
    let mut free = (0..tasks.len()).filter(|&at| tasks[at].is_open() && !is_held[at]);
    free.clone().find(|&at| waits.0[at].is_empty()).or_else(|| free.next())
}
