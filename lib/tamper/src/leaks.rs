//! Secrets that a change adds, to any file.

use std::collections::HashSet;

use crate::change::Change;
use crate::code;
use crate::report::Report;
use crate::secrets::find;

pub fn check(change: &Change, report: &mut Report) {
    let text = change.text();
    let mut found = find(text);
    if found.is_empty() {
        return;
    }
    let known: HashSet<&str> = find(change.old()).into_iter().map(|(_, place)| &change.old()[place]).collect();
    found.sort_by_key(|(_, place)| place.start);
    let (mut line, mut counted) = (1, 0);
    for (what, place) in found.into_iter().filter(|(_, place)| !known.contains(&text[place.clone()])) {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..place.start]).count() as u32;
        counted = place.start;
        report.add(
            code::SECRET_ADDED,
            change,
            line,
            format!("{what} was added; remove it, from the history too, and revoke it"),
        );
    }
}
