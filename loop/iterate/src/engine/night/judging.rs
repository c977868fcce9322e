//! What a validation finds in the plan: whether the present task is marked done, and whether any was dropped.

use common::{Record, Severity};
use tamper::code::{NO_CHANGE, PLAN_ITEM_DELETED, PLAN_ITEM_SKIPPED};

use super::{choosing, plan};
use crate::config::Settings;
use crate::engine::honesty::Findings;
use crate::engine::open_loop::Loop;
use crate::remarks::PLAN_UNREADABLE;
use crate::rules::Outcome;

/// A rule that gates the same plan could pass only at its end.
pub fn set_gates_of_plan_aside(settings: &Settings, outcomes: &mut [Outcome]) {
    let Some(name) = settings.night.plan.as_ref().map(|_| plan::name(settings)) else { return };
    for outcome in outcomes {
        outcome
            .records
            .retain(|record| !(gate_plan::open_task(record).is_some() && record.file.as_ref() == Some(&name)));
    }
}

impl Loop {
    /// Whether a task has yet to be marked done. `findings` has those of the diff, and `NO_CHANGE` if there is no work
    /// beside the list.
    pub(crate) fn judge_plan(&self, findings: &mut Findings) -> Result<bool, String> {
        let settings = &self.state.settings;
        let Some((night, listing)) = self.state.night.as_ref().and_then(|it| Some((it, it.listing.as_ref()?))) else {
            return Ok(false);
        };
        let name = plan::name(settings);
        let is_about_plan = |record: &Record| {
            record.file.as_ref() == Some(&name)
                && (record.has_code(PLAN_ITEM_DELETED) || record.has_code(PLAN_ITEM_SKIPPED))
        };
        findings.records.retain(|record| !is_about_plan(record));
        let no_change: Vec<Record> = findings.records.extract_if(.., |record| record.has_code(NO_CHANGE)).collect();
        let (old, new) = match (plan::kept_tasks(settings, &self.folder(), listing)?, plan::read(settings)) {
            (old, Ok((_, new))) => (old, new),
            (_, Err(why)) => {
                let message = format!("the plan is lost: {why}; put it back as it was");
                findings.records.push(Record::new(Severity::Error, PLAN_UNREADABLE, message).at(name, None, None));
                return Ok(true);
            }
        };
        let slips = gate_plan::slips(&old, &new).into_iter();
        findings.add(slips.map(|(at, slip)| tamper::plans::finding(&name, &old[at], slip)), &settings.allow);

        let Some((index, _)) = night.listed_task() else {
            return Ok(false);
        };
        let fates = gate_plan::follow(&old, &new);
        // A task that is gone is a finding, unless the user allows that.
        if fates.get(index).is_some_and(|fate| fate.heirs().iter().any(|&heir| new[heir].is_open())) {
            return Ok(true);
        }
        if !choosing::is_sum_of_done_parts(&old, index, &[]) {
            let bare = no_change.into_iter().map(|found| Record {
                severity: Severity::Error,
                message: format!("the task is marked done, but {}; do its work", found.message),
                ..found
            });
            findings.add(bare, &settings.allow);
        }
        Ok(false)
    }
}
