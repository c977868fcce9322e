//! A task that was ticked in one turn may be cleared away in a later one.

use common::Record;
use tamper::code::PLAN_ITEM_DELETED;

use super::open_loop::Loop;

impl Loop {
    pub(super) fn drop_cleared_tasks(&self, findings: &mut Vec<Record>) -> Result<(), String> {
        let (state, trees) = (&self.state, &self.trees);
        let Some((project, base)) = trees.project().zip(state.start_tree()) else { return Ok(()) };
        let turns: Vec<String> = state.stretch().map(|row| row.tree.clone()).collect();
        let since = format!("--max-age={}", state.started_at);
        let lost = findings.iter().filter(|it| it.has_code(PLAN_ITEM_DELETED)).map(|it| project.placed(it));
        let cleared =
            gate_git::tamper::cleared_tasks(trees.repo()?, (base, &since), &turns, &lost.collect::<Vec<_>>())?;
        findings.retain(|finding| !cleared.contains(&project.placed(finding)));
        Ok(())
    }
}
