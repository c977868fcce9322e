//! Keeps the human's commands from the loop's own agent. It stops an agent that follows a hand-over's advice, not one
//! that sets out to forge the journal.

use std::path::Path;

use super::opening;
use crate::journal::Home;
use crate::problem::Problem;
use crate::state::CLAIM;

/// Set for the agent, to the loop's id. A Stop hook that sees it lets go.
pub const INSIDE_RUN: &str = "BACKPRESSURE_RUN";
/// Set for `--on-escalate` and `--on-done`, which are the human's own.
pub(super) const FOR_HUMAN: &str = "BACKPRESSURE_LOOP";
/// A shorter name of a conversation could be any variable's value.
const SHORTEST_CLAIM: usize = 12;

pub fn refuse(folder: &Path, command: &str) -> Result<(), Problem> {
    let Some((home, id)) = Home::find(folder)?.and_then(|home| home.latest().map(|id| (home, id))) else {
        return Ok(());
    };
    let is_marked = std::env::var_os(INSIDE_RUN).is_some_and(|marked| marked == *id);
    let is_below_runner = std::env::var_os(FOR_HUMAN).is_none() && home.holder().is_some_and(is_ancestor);
    // A host that has hooks gives its tools the id of the conversation, under one name or another.
    let is_in_conversation = || {
        let state = opening::read(&home, None).ok().map(|(state, _)| state).filter(|state| state.status.is_open());
        let claim = state.and_then(|state| state.notes.get(CLAIM).cloned());
        let id = claim.as_ref().and_then(|claim| claim.split_once(':')).map(|(_host, id)| id);
        id.is_some_and(|id| id.len() >= SHORTEST_CLAIM && std::env::vars_os().any(|(_, value)| value == id))
    };
    if is_marked || is_below_runner || is_in_conversation() {
        let way_out = "an agent that cannot go on promises BLOCKED, and a human uses another terminal";
        return Err(
            format!("`backpressure {command}` is for a human, and this is the agent of loop {id}; {way_out}").into()
        );
    }
    Ok(())
}

/// Beyond the parent, this is known only on Linux.
fn is_ancestor(process: u32) -> bool {
    let parent_of = |child: &u32| {
        let stat = std::fs::read_to_string(format!("/proc/{child}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
    };
    std::iter::successors(Some(std::os::unix::process::parent_id()), parent_of).any(|above| above == process)
}
