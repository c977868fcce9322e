//! Tells the upkeep of a task list from work on a document.

use std::collections::HashSet;

/// Whether a task was ticked, perhaps with a note beside it, or nothing changed but tasks.
pub fn is_upkeep(before: &str, after: &str) -> bool {
    let (old, new): (HashSet<&str>, HashSet<&str>) = (before.lines().collect(), after.lines().collect());
    let open = |lines: &HashSet<&str>| lines.iter().filter(|line| mark(line) == Some(' ')).count();
    let changed: Vec<_> = old.symmetric_difference(&new).filter(|line| !line.trim().is_empty()).collect();
    open(&new) < open(&old) || (!changed.is_empty() && changed.iter().all(|line| mark(line).is_some()))
}

/// What is in the box of a line such as `- [x] Send the invoices`.
fn mark(line: &str) -> Option<char> {
    let (bullet, rest) = line.split_once(" [")?;
    let is_bullet = !bullet.trim().is_empty() && bullet.chars().all(|c| c.is_ascii_digit() || "-*+.) \t".contains(c));
    let mut inside = rest.chars();
    inside.next().filter(|_| is_bullet && inside.as_str().starts_with("] "))
}
