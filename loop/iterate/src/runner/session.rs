//! A runner's hold on its loop, and how it waits and speaks.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use agent::Trouble;
use common::{Record, clock, output};

use crate::engine::Loop;
use crate::journal::Entry;
use crate::problem::Problem;
use crate::report::history;
use crate::rules::Control;

pub const POLL: Duration = Duration::from_millis(100);

pub struct Runner<'a> {
    pub open: &'a mut Loop,
    pub control: Control<'a>,
    /// How many of the loop's rows the person has seen.
    pub shown: usize,
    /// The same for the attempts at tasks that are over, and for those that have begun.
    pub tasks_over: usize,
    pub task_shown: usize,
    /// The findings and warnings last shown, so that each is said once.
    pub remarks: Vec<Record>,
    /// The same for other news.
    pub said: HashSet<String>,
    /// The trouble of each agent whose last call was no turn, by its command.
    pub out: HashMap<String, Trouble>,
}

impl Runner<'_> {
    pub fn say_once(&mut self, news: String) {
        if !self.said.contains(&news) {
            say(&news);
            self.said.insert(news);
        }
    }

    /// Sleeps, but not past the time budget.
    pub fn wait(&mut self, seconds: f64, why: &str) -> Result<(), Problem> {
        let seconds = self.open.state().seconds_left(clock::now()).map_or(seconds, |left| seconds.min(left.max(0.0)));
        say(&format!("waiting {}: {why}", history::seconds(seconds)));
        let (started, length) = (Instant::now(), Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        while let Some(left) = length.checked_sub(started.elapsed()) {
            if self.control.cancel.is_cancelled() {
                return Err(Problem::Interrupted);
            }
            std::thread::sleep(left.min(POLL));
        }
        self.open.record(Entry::Waited { seconds, why: why.to_owned() })
    }
}

pub fn say(news: &str) {
    output::warn("backpressure", news);
}
