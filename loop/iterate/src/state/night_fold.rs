//! What each step of a night does to its loop.

use common::{Severity, text};

use super::night::{Attempt, Night, Stage};
use super::present::{State, Status};
use crate::journal::night::{Listing, Step, Then};
use crate::journal::{Occasion, Validation};
use crate::judge;
use crate::remarks::is_remark;

const TASKLESS_TITLE: &str = "Make the checks pass";

impl State {
    pub(super) fn take_step(&mut self, step: Step) {
        let Some(night) = &mut self.night else { return };
        match (step, night.attempts.last_mut()) {
            (Step::Listed(listing), _) => self.turn_to(*listing),
            (Step::Accepted, Some(attempt)) => {
                let records = self.last.iter().flat_map(Validation::records);
                attempt.remarks = records.filter(|record| is_remark(record)).cloned().collect();
                (attempt.is_accepted, night.parked_in_a_row, self.is_phase_open) = (true, 0, false);
                night.stage = if self.settings.night.commit { Stage::ToCommit } else { Stage::Accepted };
            }
            (Step::Committed { commit, left }, Some(attempt)) => {
                (attempt.commit, attempt.uncommitted, night.stage) = (commit, left, Stage::Accepted);
            }
            (Step::Parked { kept_as }, Some(attempt)) => {
                (attempt.kept_as, night.stage) = (Some(kept_as), Stage::ToClear);
                night.parked_in_a_row += 1;
            }
            (Step::Cleared, _) => night.stage = Stage::Between,
            (Step::Reopened, _) => night.attempts.iter_mut().for_each(|it| it.is_reopened |= it.kept_as.is_some()),
            (_, None) => {}
        }
    }

    /// Whether this stop concerns the present task alone, which is then to be parked. Danger and spent budgets concern
    /// the whole night.
    pub(super) fn parks(&mut self, validation: &Validation, reason: &str) -> bool {
        let is_unsafe = validation.errors().any(|record| record.severity == Severity::FatalSafety);
        let ends_night = is_unsafe || judge::spent_means(self, validation.occasion, self.updated_at).is_some();
        let Some(night) = self.night.as_mut().filter(|night| night.task().is_some() && !ends_night) else {
            return false;
        };
        night.attempts.last_mut().into_iter().for_each(|attempt| attempt.obstacle = Some(reason.to_owned()));
        (night.stage, self.is_phase_open) = (Stage::ToPark, false);
        true
    }

    fn turn_to(&mut self, listing: Listing) {
        let Some(night) = &mut self.night else { return };
        let (then, open) = (listing.then.clone(), listing.open);
        night.most_attempts.get_or_insert(night.attempts.len() + 3 * open + 10);
        (night.listing, night.stage) = (Some(listing), Stage::Between);
        let title = match then {
            Then::Task { task, .. } => task.title,
            Then::Checks => TASKLESS_TITLE.to_owned(),
            Then::Stop { reason } => return self.stop(Status::Escalated, reason),
            Then::Done => return self.end_night(),
        };
        night.attempts.push(Attempt { title, ..Attempt::default() });
        night.stage = Stage::Working;
        // Each task is judged as a loop of its own would be, from the tree and the errors that it finds.
        (self.last, self.ledger) = (None, std::mem::take(&mut self.ledger).for_next_task());
        if self.is_judged {
            self.advance();
        }
        self.begin_stretch();
        (self.loop_cap, self.rows_before_task) = (self.phase_cap, self.rows.len());
        self.turns_before_task = self.turns_used(Occasion::Recheck);
    }

    pub(super) fn end_night(&mut self) {
        let accepted = text::plural(self.night.iter().flat_map(Night::accepted).count(), "task");
        self.stop(Status::Done, format!("no task is open; {accepted} accepted"));
    }
}
