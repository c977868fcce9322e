//! The runner: gives the agent a turn, validates, and decides, until the loop is done or needs a human. What to do
//! next is read from the loop's state alone, so a resumed loop goes on from wherever it was stopped.

mod agents;
mod call;
mod news;
mod session;
mod turn;

use std::collections::{HashMap, HashSet};
use std::sync::mpsc;

use common::child::Cancel;
use common::{Exit, output, signals};

use crate::engine::{CANCEL_REQUEST, Loop};
use crate::journal::{Occasion, Verdict};
use crate::problem::Problem;
use crate::rules::Control;
use crate::state::Status;
use session::{POLL, Runner};

/// `resumed` says that the tree may have changed since the last validation.
pub fn drive(open: &mut Loop, resumed: bool) -> Result<Exit, Problem> {
    let _deferral = signals::defer();
    let (cancel, request) = (Cancel::default(), open.folder().join(CANCEL_REQUEST));
    let _ = std::fs::remove_file(&request);
    let mut runner = Runner {
        shown: if resumed { open.state().rows.len() } else { 0 },
        tasks_over: open.state().night.as_ref().map_or(0, |night| night.over()),
        task_shown: 0,
        remarks: Vec::new(),
        said: HashSet::new(),
        out: HashMap::new(),
        open,
        control: Control::default(),
    };
    runner.control.cancel = cancel.clone();
    let (running, ended) = mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
                if request.exists() {
                    cancel.cancel();
                }
            }
        });
        let _running = running;
        runner.run(resumed)
    });
    match result {
        Err(_) if runner.control.cancel.is_cancelled() && !signals::interrupted() => Err("cancelled".to_owned().into()),
        Err(_) if signals::interrupted() => Err("interrupted; `backpressure resume` goes on".to_owned().into()),
        result => result,
    }
}

impl Runner<'_> {
    fn run(&mut self, resumed: bool) -> Result<Exit, Problem> {
        let state = self.open.state();
        if resumed && state.is_phase_open && state.unjudged_turn.is_none() {
            self.validate(Occasion::Recheck)?;
        }
        loop {
            self.show_news();
            let state = self.open.state();
            match (state.status, state.last.as_ref().map(|last| last.verdict.clone())) {
                (Status::Done, _) => return Ok(self.conclude()),
                (Status::Escalated | Status::Cancelled, _) => {
                    output::say(&format!("\n{}", self.open.handover_in_private().trim_end()));
                    return Ok(Exit::Human);
                }
                _ if !state.is_phase_open => self.open.go_on(&self.control)?,
                _ if state.unjudged_turn.is_some() => self.validate(Occasion::Turn)?,
                (_, Some(Verdict::Complete)) => self.open.settle(&self.control)?,
                (_, Some(Verdict::Continue { wait })) if state.is_judged => {
                    if state.settings.runner.sleep {
                        self.wait(wait, "backing off")?;
                    }
                    self.open.enforce_budgets()?;
                    if self.open.state().status == Status::Running {
                        self.open.next(None)?;
                    }
                }
                _ => {
                    self.open.listen()?;
                    if self.open.state().status == Status::Running {
                        self.take_turn()?;
                    }
                }
            }
        }
    }

    fn validate(&mut self, occasion: Occasion) -> Result<(), Problem> {
        let declared = self.open.state().declared.clone();
        self.open.validate_as(occasion, declared, &self.control)
    }
}
