//! All that a report says. It is also the report's JSON.

use common::text;
use gate_plan::Task;
use serde::Serialize;
use tree::Counted;

use super::review::{self, Item};
use crate::journal::Occasion;
use crate::report::{backlog, history};
use crate::state::night::{Attempt, Night};
use crate::state::talk::Exchange;
use crate::state::{Row, State, Status};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    pub id: String,
    pub state: Status,
    /// It counts as running, and its runner has died.
    pub interrupted: bool,
    pub reason: Option<String>,
    pub turns: u32,
    pub seconds: f64,
    pub cost: Option<f64>,
    /// The turns, the time and the cost, in words.
    #[serde(skip)]
    pub totals: String,
    pub baseline: Option<String>,
    pub tasks: Vec<TaskLine>,
    pub questions: Vec<Exchange>,
    /// The most urgent first.
    pub review: Vec<Item>,
    /// The largest change first.
    pub files: Vec<Counted>,
    pub by_turn: Vec<Point>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TaskLine {
    pub title: String,
    /// `accepted`, `parked`, `current` or `open`.
    pub state: &'static str,
    pub turns: usize,
    pub cost: Option<f64>,
    pub commit: Option<String>,
    pub reason: Option<String>,
    pub kept_as: Option<String>,
}

#[derive(Serialize)]
pub struct Point {
    pub turn: u32,
    pub errors: usize,
    pub tests: Option<u64>,
}

impl Facts {
    /// `listed` are the plan's tasks as the night last read them.
    pub fn of(state: &State, interrupted: bool, listed: &[Task], mut files: Vec<Counted>) -> Facts {
        files.sort_by_key(|file| std::cmp::Reverse(file.added.unwrap_or(0) + file.removed.unwrap_or(0)));
        let is_drawn = |&(at, row): &(usize, &Row)| at == 0 || row.occasion == Occasion::Turn;
        let point =
            |(_, row): (usize, &Row)| Point { turn: row.turn, errors: history::height(row), tests: row.tests_ran };
        Facts {
            id: state.id.clone(),
            state: state.status,
            interrupted,
            reason: state.reason.clone(),
            turns: state.turns_taken(),
            seconds: (state.seconds * 1000.0).round() / 1000.0,
            cost: state.cost,
            totals: history::totals(state),
            baseline: backlog::latest(state),
            tasks: state.night.as_ref().map(|night| tasks(state, night, listed)).unwrap_or_default(),
            questions: state.talk.exchanges.iter().filter(|it| it.question.is_some()).cloned().collect(),
            review: review::items(state),
            files,
            by_turn: state.rows.iter().enumerate().filter(is_drawn).map(point).collect(),
        }
    }

    pub fn headline(&self) -> String {
        let standing = match self.state {
            Status::Running if self.interrupted => "was interrupted",
            Status::Running => "is running",
            Status::Done => "is done",
            Status::Escalated => "needs a human",
            Status::Cancelled => "was cancelled",
        };
        format!("Loop {} {standing}", self.id)
    }

    pub fn tasks_that_are(&self, state: &str) -> Vec<&TaskLine> {
        self.tasks.iter().filter(|task| task.state == state).collect()
    }

    /// `9 accepted, 2 parked, 1 open`.
    pub fn task_counts(&self) -> String {
        let counts = ["accepted", "parked", "current", "open"].map(|state| (self.tasks_that_are(state).len(), state));
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, state)| format!("{count} {state}"))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// `73 files changed, +1200 −40`.
    pub fn file_counts(&self) -> String {
        let sum = |lines: fn(&Counted) -> Option<u64>| self.files.iter().filter_map(lines).sum::<u64>();
        format!("{} changed, +{} −{}", text::plural(self.files.len(), "file"), sum(|it| it.added), sum(|it| it.removed))
    }

    /// What a human can do about a loop that is not finished.
    pub fn next_step(&self) -> Option<&'static str> {
        let has_question =
            self.questions.iter().any(|it| it.answer.is_none()) || !self.tasks_that_are("parked").is_empty();
        match self.state {
            Status::Escalated if has_question => Some("backpressure resume --say 'YOUR ANSWER'"),
            Status::Escalated => Some("backpressure resume"),
            _ => self.interrupted.then_some("backpressure resume"),
        }
    }
}

/// `+3 −1`.
pub fn lines_of(file: &Counted) -> String {
    file.added.zip(file.removed).map_or("binary".to_owned(), |(added, removed)| format!("+{added} −{removed}"))
}

fn tasks(state: &State, night: &Night, listed: &[Task]) -> Vec<TaskLine> {
    let is_parked = |attempt: &Attempt| night.parked().any(|parked| std::ptr::eq(parked, attempt));
    let line = |(at, attempt): (usize, &Attempt)| {
        let standing = match attempt {
            Attempt { is_accepted: true, .. } => "accepted",
            _ if is_parked(attempt) => "parked",
            _ => (at + 1 == night.attempts.len() && night.task().is_some()).then_some("current")?,
        };
        let is_same_task = |row: &&Row| {
            row.attempt.is_some_and(|it| {
                it == at || night.attempts[it].is_reopened && night.attempts[it].title == attempt.title
            })
        };
        let turns = state.rows.iter().filter(is_same_task).filter(|row| row.occasion == Occasion::Turn);
        Some(TaskLine {
            title: attempt.title.clone(),
            state: standing,
            turns: turns.clone().count(),
            cost: turns.filter_map(|row| row.cost).reduce(|a, b| a + b),
            commit: attempt.commit.clone(),
            reason: attempt.obstacle.clone(),
            kept_as: attempt.kept_as.clone(),
        })
    };
    let is_told = |at: usize| {
        let mut tried = night.listing.iter().flat_map(|listing| &listing.tried);
        let is_current = night.listed_task().is_some_and(|(index, _)| index == at);
        is_current || tried.any(|&(task, attempt)| task == at && !night.attempts[attempt].is_reopened)
    };
    let open = listed.iter().enumerate().filter(|(at, task)| task.is_open() && !is_told(*at));
    let open = open.map(|(_, task)| TaskLine { title: task.title.clone(), state: "open", ..TaskLine::default() });
    night.attempts.iter().enumerate().filter_map(line).chain(open).collect()
}
