//! The lines of the text format, each with its line end. Every one starts with words of ours, so that no message can
//! start a line.

use common::text::{cut, plural};
use common::{Record, Severity};

use crate::causes::{Cause, first_line, what};
use crate::inert;

/// The most bytes of one place, test id or further line of a message.
const PART: usize = 300;

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub errors: usize,
    pub warnings: usize,
}

impl Counts {
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Counts {
        let mut counts = Counts::default();
        for record in records {
            *if record.is_error() { &mut counts.errors } else { &mut counts.warnings } += 1;
        }
        counts
    }

    fn phrases(self) -> Vec<String> {
        let kinds = [(self.errors, "error"), (self.warnings, "warning")];
        kinds.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| plural(count, noun)).collect()
    }
}

pub(crate) fn header(all: Counts, new: usize, causes: usize) -> String {
    let new = if new > 0 { format!(" ({new} new)") } else { String::new() };
    let causes =
        if causes < all.errors + all.warnings { format!(", {}", plural(causes, "cause")) } else { String::new() };
    format!("{}{new}{causes}\n", all.phrases().join(" and "))
}

/// A blank line, then the cause's first member in about `room` bytes.
pub(crate) fn headline(cause: &Cause, room: usize, colour: bool) -> String {
    let first = cause.members[0];
    let mut label = first.severity.as_str().to_owned();
    if colour {
        label = format!("\x1b[1;{}m{label}\x1b[m", if first.severity == Severity::Warning { 33 } else { 31 });
    }
    if cause.is_new {
        label += " (new)";
    }
    if cause.members.len() > 1 {
        label += &format!(" x{}", cause.members.len());
    }
    let place = first.place().map_or(String::new(), |place| format!("{}: ", short(&place, (room / 2).min(PART))));
    let test = first.failed_test().map_or(String::new(), |(id, _)| format!("{} failed: ", short(id, room / 2)));
    let words = short(first_line(what(first)), room.saturating_sub(place.len() + test.len()).max(room / 2));
    let code = first.code.as_deref().map_or(String::new(), |code| format!(" [{}]", short(code, 60)));
    format!("\n{label} {}\n", format!("{place}{test}{words}{code}").trim_end())
}

/// The lines of a message after its first.
pub(crate) fn further_lines(record: &Record) -> impl Iterator<Item = String> {
    let lines = what(record).trim().lines().skip(1).filter(|line| !line.trim().is_empty());
    lines.map(|line| format!("  > {}\n", short(line.trim_end(), 2 * PART)))
}

/// Names a member by whatever sets it apart from the first.
pub(crate) fn member(record: &Record, first: &Record) -> String {
    let test = record.failed_test().map(|(id, _)| id.to_owned());
    let place = record.place().filter(|place| test.is_none() || Some(place) != first.place().as_ref());
    let words = first_line(what(record));
    let is_needed = words != first_line(what(first)) || (test.is_none() && place.is_none());
    let parts = [place, test, is_needed.then(|| words.to_owned())];
    format!("  also {}\n", parts.iter().flatten().map(|part| short(part, PART)).collect::<Vec<_>>().join(": "))
}

/// A blank line, then what the budget had no room for.
pub(crate) fn footer(unnamed: Counts, unseen_causes: usize) -> String {
    let phrases = unnamed.phrases();
    let what = if phrases.is_empty() { "some detail".to_owned() } else { phrases.join(" and ") };
    match unseen_causes {
        0 if !phrases.is_empty() => format!("\nLeft out: {what} of the causes above.\n"),
        0 => format!("\nLeft out: {what}.\n"),
        _ => format!("\nLeft out: {what}, with {} not shown.\n", plural(unseen_causes, "cause")),
    }
}

fn short(words: &str, room: usize) -> String {
    cut(&inert::line(&cut(words, room)), room).into_owned()
}
