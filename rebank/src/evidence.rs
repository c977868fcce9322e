//! What a dialect keeps of a problem while it reads on, and how it makes up for what a summary only counts.

use common::{Record, text};
use rebank_core::Spot;

/// A record must fit one atomic write, and an agent's context is dear.
const MAX_MESSAGE: usize = 2000;

/// The first lines of a text of any length.
#[derive(Default)]
pub struct Excerpt(String);

impl Excerpt {
    pub fn of(line: &str) -> Excerpt {
        let mut excerpt = Excerpt::default();
        excerpt.push(line);
        excerpt
    }

    pub fn push(&mut self, line: &str) {
        if self.0.len() >= MAX_MESSAGE || self.0.ends_with(text::CUT_MARK) {
            return;
        }
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.0.push_str(&text::cut(line.trim_end(), MAX_MESSAGE - self.0.len()));
    }

    pub fn text(&self) -> &str {
        self.0.trim()
    }

    pub fn is_empty(&self) -> bool {
        self.text().is_empty()
    }
}

pub fn placed(record: Record, spot: Option<Spot>) -> Record {
    match spot {
        Some(spot) => spot.mark(record),
        None => record,
    }
}

/// The number that stands before `word` in a summary such as `2 passed; 1 failed`, or 0.
pub fn count_of(summary: &str, word: &str) -> u64 {
    let number = |(at, _)| rebank_core::trailing_number(summary[..at].strip_suffix(' ')?);
    summary.match_indices(word).find_map(number).map_or(0, |(_, count)| count.into())
}

/// For a summary that counts failures which the output does not show, as after `| tail`.
pub fn unnamed_failures(runner: &str, count: u64) -> Record {
    let tests = text::plural(count as usize, "failed test");
    let message = format!("{runner} counts {tests} that its output does not name");
    Record::new(common::Severity::Error, common::code::CHECK_FAILED, message)
}
