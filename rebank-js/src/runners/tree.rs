//! The tree of suites and tests that `jest --verbose` and mocha's spec reporter print.
//!
//! ```text
//!   cart
//!     ✓ adds (3 ms)
//!     ○ skipped rounds
//! ```

use common::outcome::Outcome;
use rebank_core::{Line, Listing, Out, trailing_number};

const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Tree {
    pub listing: Listing,
    /// What leads each id, such as the file.
    head: Vec<String>,
    /// One for each two blanks of indent.
    suites: Vec<String>,
}

impl Tree {
    pub fn start_over(&mut self, head: impl IntoIterator<Item = String>) {
        self.head = head.into_iter().filter(|part| !part.is_empty()).collect();
        self.suites.clear();
    }

    pub fn has_suite(&self) -> bool {
        !self.suites.is_empty()
    }

    pub fn enter(&mut self, line: &Line) {
        if let Some(depth) = self.depth(line).filter(|&depth| depth < MAX_DEPTH) {
            self.suites.truncate(depth);
            self.suites.push(line.trimmed.to_owned());
        }
    }

    pub fn add(&mut self, line: &Line, title: &str, outcome: Outcome, separator: &str, out: &mut Out) {
        let Some(depth) = self.depth(line) else { return };
        let parts = self.head.iter().chain(&self.suites[..depth]).map(String::as_str).chain([without_time(title)]);
        self.listing.add(outcome, out, |_| parts.collect::<Vec<_>>().join(separator));
    }

    fn depth(&self, line: &Line) -> Option<usize> {
        (line.indent / 2).checked_sub(1).filter(|&depth| line.indent.is_multiple_of(2) && depth <= self.suites.len())
    }
}

/// Without `(3 ms)` or `(75ms)`.
fn without_time(title: &str) -> &str {
    let before = title.strip_suffix("ms)").and_then(|rest| trailing_number(rest.trim_end()));
    before.and_then(|(before, _)| before.strip_suffix(" (")).unwrap_or(title)
}
