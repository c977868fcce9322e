//! The outcomes that `-v` prints as tests run, or that `-rA` lists at the end.
//!
//! ```text
//! test_a.py::test_b SKIPPED (why)    [ 50%]
//! [gw0] [ 50%] PASSED test_a.py::test_b
//! XFAIL test_a.py::test_b - why
//! ```

use common::outcome::Outcome;
use rebank_core::{Listing, Out};

use super::lines::{self, Kind, Named};

const WORDS: [(&str, Outcome); 7] = [
    ("PASSED", Outcome::Passed),
    ("XPASS", Outcome::Passed),
    ("FAILED", Outcome::Failed),
    ("ERROR", Outcome::Failed),
    ("SUBFAIL", Outcome::Failed),
    ("SKIPPED", Outcome::Skipped),
    ("XFAIL", Outcome::Skipped),
];

#[derive(Default)]
pub struct Outcomes {
    progress: Listing,
    summary: Listing,
}

impl Outcomes {
    pub fn read_progress(&mut self, text: &str, out: &mut Out) {
        let of_worker = text.strip_prefix("[gw").and_then(|rest| rest.split_once("] ")).map(|(_, rest)| rest);
        let after_share =
            of_worker.map(|rest| rest.strip_prefix('[').and_then(|it| it.split_once("] ")).map_or(rest, |it| it.1));
        if let Some((id, outcome)) = after_share.map_or_else(|| word_last(text), word_first) {
            self.progress.add(outcome, out, |_| id.to_owned());
        }
    }

    pub fn read_summary(&mut self, text: &str, out: &mut Out) {
        if let Some((id, outcome)) = word_first(text) {
            self.summary.add(outcome, out, |_| id.to_owned());
        }
    }

    /// `passed` leaves out expected failures.
    pub fn close(mut self, passed: u64, out: &mut Out) {
        [&mut self.progress, &mut self.summary].into_iter().for_each(Listing::keep_worst_of_each);
        if !self.progress.is_empty() {
            self.progress.close_if_passed(passed, out);
        } else if passed > 0 {
            // Failures alone are listed whatever the flags, so they do not show that passes would be.
            self.summary.close_if_passed(passed, out);
        }
    }
}

fn word_first(text: &str) -> Option<(&str, Outcome)> {
    let (word, outcome) = WORDS.iter().find(|(word, _)| text.starts_with(word))?;
    let unfailed = || Some(Named { kind: Kind::Failure, text: text[word.len()..].strip_prefix(' ')?, subtest: "" });
    let (id, _) = Named::in_summary(text).or_else(unfailed)?.split();
    (lines::name_start(id).is_some() && !id.starts_with('[')).then_some((id, *outcome))
}

fn word_last(text: &str) -> Option<(&str, Outcome)> {
    let name = lines::name_start(text)?;
    let mut ends = text[name..].match_indices(' ').map(|(at, _)| name + at);
    ends.find_map(|end| {
        let (_, outcome) = WORDS.iter().find(|(word, _)| text[end + 1..].starts_with(word))?;
        // `-vv` adds the file that an inherited test comes from.
        let id = text[..end].split(" <- ").next()?;
        lines::is_whole_name(&id[name.min(id.len())..]).then_some((id, *outcome))
    })
}
