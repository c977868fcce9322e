//! A night's work on a plan. Each step is read from the loop's state, and is safe to take again after a kill.

mod choosing;
mod judging;
mod plan;

use common::signals;
use tree::Work as Piece;

use super::open_loop::Loop;
use super::work::Work;
use crate::config::Settings;
use crate::journal::night::Step;
use crate::journal::{Entry, Home, Occasion, Validation};
use crate::problem::Problem;
use crate::promise::Declared;
use crate::rules::Control;
use crate::state::Status;
use crate::state::night::{Night, Stage};
pub(super) use judging::set_gates_of_plan_aside;
pub(super) use plan::{kept_tasks, name as name_of_plan};

/// Why no night can begin, before anything is recorded.
pub(super) fn check_start(settings: &Settings, home: &Home) -> Result<(), String> {
    if settings.night.plan.is_none() {
        return Ok(());
    }
    let repo = home.repo.as_ref().ok_or("a plan needs a git repository, to keep the work of a task that is parked")?;
    plan::read(settings)?;
    settings.night.commit.then(|| repo.mark()).transpose().map(drop).map_err(|why| format!("cannot commit: {why}"))
}

impl Loop {
    /// Finishes with the last task and hands out the next, unless the night ends. Without a plan it does nothing.
    pub(super) fn turn_to_next_task(&mut self) -> Result<(), Problem> {
        while let Some(night) = self.state.night.as_ref().filter(|_| self.state.status == Status::Running) {
            // A name with `before-` is a save, which `prune` spares.
            let save = format!("before-parking-{}", night.attempts.len());
            let step = match night.stage {
                Stage::Working => break,
                Stage::ToCommit => self.commit(),
                Stage::ToPark => self.park(&save),
                Stage::ToClear => self.clear(&save),
                Stage::Between | Stage::Accepted => choosing::list(self, night).map(|it| Step::Listed(Box::new(it))),
            };
            // Nobody watches, so trouble must call a human too.
            let step = step.or_else(|why| {
                if signals::interrupted() {
                    Err(Problem::Interrupted)
                } else {
                    self.escalate(&why).and(Err(why.into()))
                }
            })?;
            self.record(Entry::Night(step))?;
        }
        Ok(())
    }

    /// A plan with no open task needs no agent, if the rules pass.
    pub(super) fn end_if_no_task_is_left(&mut self, control: &Control) -> Result<(), Problem> {
        let state = &self.state;
        let is_green = state.status == Status::Running && state.last.as_ref().is_some_and(Validation::passed);
        if !is_green || !state.night.as_ref().is_some_and(Night::is_taskless) {
            return Ok(());
        }
        if state.settings.proof.held_out.is_some() {
            self.validate_as(Occasion::Recheck, Declared::default(), control)?;
            if !self.is_complete() {
                return Ok(());
            }
        }
        self.record(Entry::Completed { promise: None, work_product: None })
    }

    /// A human's leave to go on. Parked tasks get another go with an answer, or once nothing else is left.
    pub(crate) fn hear_answer(&mut self, answer: Option<String>) -> Result<(), Problem> {
        self.withdraw_pause();
        let reopens = |night: &Night| {
            night.parked().next().is_some() && (answer.is_some() || choosing::is_nothing_else_left(night))
        };
        let reopened = self.state.night.as_ref().is_some_and(reopens).then_some(Entry::Night(Step::Reopened));
        answer.map(|text| Entry::Answered { text }).into_iter().chain(reopened).try_for_each(|entry| self.record(entry))
    }

    fn commit(&self) -> Result<Step, String> {
        let (state, work) = (&self.state, Work::of(self));
        let night = state.night.as_ref();
        let mark = night.and_then(|night| night.listing.as_ref()?.mark.as_ref());
        let (Some(mark), Some(attempt), Some(project), Some(from), Some(last)) =
            (mark, night.and_then(|it| it.attempts.last()), self.trees.project(), state.start_tree(), &state.last)
        else {
            return Err("the journal does not say what to commit".to_owned());
        };
        let is_left_out = |file: &str| !work.is_work(&project.in_project(file));
        let message = format!("{}\n", common::text::one_line(&attempt.title).replace('\0', ""));
        let done =
            self.trees.repo()?.commit(&Piece { mark, from, to: &last.tree, is_left_out: &is_left_out }, &message);
        let done =
            done.map_err(|why| format!("cannot commit the task: {why}; mend that, then run `backpressure resume`"))?;
        Ok(Step::Committed { commit: done.commit, left: done.left })
    }

    fn park(&self, save: &str) -> Result<Step, String> {
        self.trees.keep(&self.trees.snapshot()?, save)?;
        Ok(Step::Parked { kept_as: tree::reference(&self.state.id, save) })
    }

    fn clear(&self, save: &str) -> Result<Step, String> {
        let state = &self.state;
        let listing = state.night.as_ref().and_then(|night| night.listing.as_ref());
        let (listing, start) =
            listing.zip(state.stretch().next()).ok_or("the journal does not say where the task began")?;
        if let Some(mark) = &listing.mark {
            self.trees.repo()?.return_to(mark, &state.id, save)?;
        }
        // The runner's own log is being written, and must stay where it is.
        let own: Vec<String> = Work::of(self).own_output_since(&start.tree)?;
        for left in self.trees.restore_but(&start.checkpoint, &start.tree, &own)?.left {
            common::output::warn("backpressure", &format!("left as it is, since {}: {}", left.reason, left.path));
        }
        plan::put_back(self, listing)?;
        Ok(Step::Cleared)
    }
}
