//! Reads the plan between two tasks, and chooses what comes next.

use common::text;
use gate_plan::{Fate, Task};

use super::plan;
use crate::engine::open_loop::Loop;
use crate::journal::night::{Listing, Then};
use crate::state::night::{Night, Stage};

const MOST_PARKED_IN_A_ROW: usize = 3;

pub fn list(open: &Loop, night: &Night) -> Result<Listing, String> {
    let settings = &open.state.settings;
    let (text, mut tasks) =
        plan::read(settings).map_err(|why| format!("{why}; mend it, then run `backpressure resume`"))?;
    let earlier = night.listing.as_ref().map(|it| plan::kept_tasks(settings, &open.folder(), it)).transpose()?;
    let (unproved, mut tried) = carried_over(night, &earlier.unwrap_or_default(), &tasks);
    unproved.iter().for_each(|&at| tasks[at].state = gate_plan::State::Open);
    tried.retain(|&(at, _)| tasks[at].is_open());
    let number = night.listing.as_ref().map_or(1, |listing| listing.number + 1);
    let mark = settings.night.commit.then(|| open.trees.repo()?.mark()).transpose();
    Ok(Listing {
        number,
        hash: plan::keep(open, number, &text)?,
        done: tasks.iter().filter(|task| task.is_done()).count(),
        open: tasks.iter().filter(|task| task.is_open()).count(),
        then: choose(night, &tasks, &tried, settings.proof.held_out.is_some()),
        mark: mark.map_err(|why| format!("cannot commit: {why}, then run `backpressure resume`"))?,
        unproved,
        tried,
    })
}

/// The new list's `unproved` and `tried`.
fn carried_over(night: &Night, old: &[Task], new: &[Task]) -> (Vec<usize>, Vec<(usize, usize)>) {
    let Some(listing) = &night.listing else { return Default::default() };
    let (fates, last) = (gate_plan::follow(old, new), night.listed_task().map(|(index, _)| index));
    let heirs = |at: usize| fates.get(at).map_or(&[][..], Fate::heirs).iter().copied();
    let is_accepted = night.stage == Stage::Accepted;
    // A human's tick is taken at its word. The agent's is taken for its own task, and for a whole whose parts are done.
    let is_in_doubt = |at: &usize| match is_accepted {
        true => old[*at].is_open() && Some(*at) != last,
        false => listing.unproved.contains(at),
    };
    let mut unproved: Vec<usize> =
        (0..old.len()).filter(is_in_doubt).flat_map(heirs).filter(|&at| new[at].is_done()).collect();
    let doubted = unproved.clone();
    unproved.retain(|&at| !is_sum_of_done_parts(new, at, &doubted));

    let just_parked = last.filter(|_| !is_accepted).map(|index| (index, night.attempts.len() - 1));
    let earlier = listing.tried.iter().copied().filter(|&(at, _)| Some(at) != last);
    (
        unproved,
        earlier.chain(just_parked).flat_map(|(at, attempt)| heirs(at).map(move |heir| (heir, attempt))).collect(),
    )
}

/// Whether the task has parts, and none of them is open or in doubt, so that nothing may be left of it to do.
pub fn is_sum_of_done_parts(tasks: &[Task], whole: usize, doubted: &[usize]) -> bool {
    let mut parts = (0..tasks.len()).filter(|&at| tasks[at].parent.as_ref() == Some(&tasks[whole].id));
    parts.clone().any(|at| tasks[at].is_done()) && parts.all(|at| !tasks[at].is_open() && !doubted.contains(&at))
}

/// Whether the night has stopped with no task that could be handed out.
pub fn is_nothing_else_left(night: &Night) -> bool {
    let has_others = night.listing.as_ref().is_some_and(|listing| listing.open > night.parked().count());
    night.listed_task().is_none() && !(has_others && night.parked_in_a_row >= MOST_PARKED_IN_A_ROW)
}

fn choose(night: &Night, tasks: &[Task], tried: &[(usize, usize)], has_held_out: bool) -> Then {
    let is_parked = |attempt: usize| night.attempts.get(attempt).is_some_and(|it| !it.is_reopened);
    let parked: Vec<usize> = tried.iter().filter(|(_, attempt)| is_parked(*attempt)).map(|&(at, _)| at).collect();
    let stop = |lead: String| {
        let last =
            tried.iter().map(|&(_, attempt)| attempt).filter(|&it| is_parked(it)).max().map(|at| &night.attempts[at]);
        let why = last
            .map(|it| format!("; \"{}\": {}", text::cut(&it.title, 100), it.obstacle.as_deref().unwrap_or_default()));
        Then::Stop { reason: lead + &why.unwrap_or_default() }
    };
    match gate_plan::next(tasks, &parked) {
        Some(_) if night.parked_in_a_row >= MOST_PARKED_IN_A_ROW => {
            stop(format!("{MOST_PARKED_IN_A_ROW} tasks in a row were parked"))
        }
        Some(_) if night.most_attempts.is_some_and(|most| night.attempts.len() >= most) => {
            stop(format!("the plan keeps growing: {} so far", text::plural(night.attempts.len(), "task")))
        }
        Some(index) => Then::Task { index, task: tasks[index].clone() },
        None if !parked.is_empty() => stop(format!("{} parked", text::plural(parked.len(), "task"))),
        // Held-out tests are for the whole plan, so they have run only if that task was known to be the last.
        None if night.stage == Stage::Accepted && (night.is_at_last_task() || !has_held_out) => Then::Done,
        None => Then::Checks,
    }
}
