//! The runner: gives the agent a turn, validates, and decides, until the loop is done or needs a human. What to do
//! next is read from the loop's state alone, so a resumed loop goes on from wherever it was stopped.

mod agents;
mod call;
mod session;
mod turn;

use std::collections::{HashMap, HashSet};
use std::sync::mpsc;

use common::child::Cancel;
use common::{Exit, Record, output, signals, text};

use crate::engine::{CANCEL_REQUEST, Loop};
use crate::journal::{Occasion, Verdict};
use crate::problem::Problem;
use crate::report::history;
use crate::rules::{Control, describe};
use crate::state::Status;
pub use call::INSIDE_RUN;
use session::{POLL, Runner, say};

const REMARKS_SHOWN: usize = 5;

/// `resumed` says that the tree may have changed since the last validation.
pub fn drive(open: &mut Loop, resumed: bool) -> Result<Exit, Problem> {
    let _deferral = signals::defer();
    let (cancel, request) = (Cancel::default(), open.folder().join(CANCEL_REQUEST));
    let _ = std::fs::remove_file(&request);
    let mut runner = Runner {
        shown: if resumed { open.state().rows.len() } else { 0 },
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
                _ if !state.is_phase_open => match self.open.ensure_running(&self.control) {
                    Err(Problem::NeedsHuman(_)) => {}
                    opened => opened?,
                },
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
                _ => self.take_turn()?,
            }
        }
    }

    fn validate(&mut self, occasion: Occasion) -> Result<(), Problem> {
        let declared = self.open.state().declared.clone();
        self.open.validate_as(occasion, declared, &self.control)
    }

    /// A line for each new validation, and under it what a person would not want to miss.
    fn show_news(&mut self) {
        let state = self.open.state();
        for row in state.rows.iter().skip(self.shown) {
            let phase = state.settings.phases[row.phase].name.as_ref().map(|name| format!("phase {name}, "));
            say(&format!("{}{}", phase.unwrap_or_default(), history::line(row)));
        }
        let is_news = std::mem::replace(&mut self.shown, state.rows.len()) < state.rows.len();
        let Some(last) = state.last.as_ref().filter(|_| is_news) else { return };
        let remarks = last.records().iter().filter(|record| crate::remarks::is_remark(record));
        let remarks: Vec<Record> = remarks.cloned().collect();
        for remark in remarks.iter().filter(|remark| !self.remarks.contains(remark)).take(REMARKS_SHOWN) {
            let level = if remark.is_error() { "refused" } else { "warning" };
            say(&format!("  {level}: [{}] {}", remark.code.as_deref().unwrap_or_default(), describe(remark)));
        }
        self.remarks = remarks;
        if last.declared.among(&state.promises).is_some() && !last.passed() {
            say("  the agent promised, but the checks fail");
        }
    }

    fn conclude(&self) -> Exit {
        let state = self.open.state();
        let cost = state.cost.map(|cost| format!(", {}", history::dollars(cost))).unwrap_or_default();
        let caveat = history::caveat(state);
        let turns = text::plural(state.turns_taken() as usize, "turn");
        say(&format!("done after {turns}, {}{cost}{caveat}", history::seconds(state.seconds)));
        Exit::Pass
    }
}
