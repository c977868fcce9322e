//! What the runner tells a person who watches.

use common::{Exit, Record, text};

use super::session::{Runner, say};
use crate::journal::Occasion;
use crate::report::history;
use crate::rules::describe;
use crate::state::Row;

const REMARKS_SHOWN: usize = 5;

impl Runner<'_> {
    /// A line for each new validation, and under it what a person would not want to miss.
    pub(super) fn show_news(&mut self) {
        self.show_tasks();
        let state = self.open.state();
        // A later task starts from a tree that has been shown.
        let is_known = |&(at, row): &(usize, &Row)| {
            at > 0 && row.attempt.is_some() && row.occasion == Occasion::Opening && row.errors == 0
        };
        for (_, row) in state.rows.iter().enumerate().skip(self.shown).filter(|it| !is_known(it)) {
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

    /// What became of each task that is over, and the one that is at work.
    fn show_tasks(&mut self) {
        let Some(night) = &self.open.state().night else { return };
        let told = std::mem::replace(&mut self.tasks_over, night.over());
        for attempt in night.attempts.iter().take(night.over()).skip(told) {
            let commit = attempt.commit.as_ref().map(|commit| format!(" ({})", commit.get(..7).unwrap_or(commit)));
            say(&match attempt.obstacle.as_ref().filter(|_| !attempt.is_accepted) {
                Some(why) => format!("parked: {}: {}", short(&attempt.title), text::one_line(why)),
                None => format!("accepted: {}{}", short(&attempt.title), commit.unwrap_or_default()),
            });
        }
        if let Some((task, listing)) =
            night.task().zip(night.listing.as_ref()).filter(|_| self.task_shown != night.attempts.len())
        {
            let parked = night.parked().count();
            say(&format!(
                "task {} of {}: {}",
                listing.done + parked + 1,
                listing.done + listing.open,
                short(&task.title)
            ));
            self.task_shown = night.attempts.len();
        }
    }

    pub(super) fn conclude(&self) -> Exit {
        let state = self.open.state();
        say(&format!("done after {}{}", history::totals(state), history::caveat(state)));
        Exit::Pass
    }
}

fn short(title: &str) -> String {
    text::cut(&text::one_line(title), 100).into_owned()
}
