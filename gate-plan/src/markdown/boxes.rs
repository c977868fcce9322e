//! Finds the box on a line. It goes by lines, not by list items, so that a box which a renderer would miss (in an HTML
//! block, under a paragraph, in a table) is still a task.

use markdown::MASK;

const TICKS: [&str; 8] = ["x", "✓", "✔", "✔️", "✅", "☑", "done", "completed"];
const UNTICKED: [&str; 8] = ["~", "-", "/", ">", "?", "!", ".", "_"];
const STATES: [&str; 11] = [
    "blocked",
    "wip",
    "todo",
    "in progress",
    "in-progress",
    "pending",
    "skip",
    "skipped",
    "deferred",
    "stuck",
    "on hold",
];
const LONGEST_MARK: usize = 40;

pub struct TaskBox {
    pub mark: Mark,
    /// What stands before the box, as the `1.2` of `1.2 [ ]`.
    pub label: String,
    pub is_starred: bool,
    pub words: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Ticked,
    Open,
    /// It is open where the document has boxes, and a label where it has none, as in a changelog.
    Unknown,
}

/// `written` is the line with code and comments masked. `is_link` knows the document's link definitions.
pub fn find(written: &str, source: &str, is_link: &dyn Fn(&str) -> bool) -> Option<TaskBox> {
    let (content, in_list) = after_markers(written);
    let from = |rest: &str| source.get(written.len() - rest.len()..).unwrap_or_default();
    if content.starts_with('[') {
        return task_box(from(content), in_list).filter(|it| it.mark != Mark::Unknown || !is_link(mark_of(content)));
    }
    let labelled = content.split_once(' ').filter(|(label, _)| is_label(label, in_list));
    let labelled = labelled.and_then(|(label, rest)| Some((label, task_box(from(rest.trim_start()), true)?)));
    match labelled.filter(|(_, found)| found.mark != Mark::Unknown) {
        Some((label, found)) => Some(TaskBox { label: label.trim_matches(['*', '_', '.', ':']).to_owned(), ..found }),
        None => in_table(content, source),
    }
}

fn in_table(content: &str, source: &str) -> Option<TaskBox> {
    let cells = content.contains('|').then(|| content.split('|'))?;
    let mark = cells.filter_map(|cell| task_box(cell.trim_start(), false)).map(|found| found.mark).max()?;
    let words = source.split('|').map(|cell| task_box(cell.trim(), false).map_or(cell.to_owned(), |found| found.words));
    Some(TaskBox { mark, label: String::new(), is_starred: false, words: words.collect::<Vec<_>>().join(" ") })
}

/// The line without its quote, list, heading and emphasis marks, and whether it is a list item.
fn after_markers(mut line: &str) -> (&str, bool) {
    let mut in_list = false;
    loop {
        line = line.trim_start_matches(|c: char| c.is_whitespace() || ['>', '#', '\\', MASK].contains(&c));
        let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let marks: &[char] = if after_digits.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '_'] };
        let rest = after_digits.strip_prefix(marks).filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
        let Some(rest) = rest.or_else(|| line.strip_prefix(['*', '_'])) else { return (line, in_list) };
        in_list |= rest.starts_with([' ', '\t']);
        line = rest;
    }
}

/// `1.2`, and in a list also `T002` and `US-7:`.
fn is_label(word: &str, in_list: bool) -> bool {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || ".-:*_".contains(c));
    let is_number = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    is_plain && word.contains(|c: char| c.is_ascii_digit()) && (in_list || is_number)
}

fn mark_of(text: &str) -> &str {
    text[1..].split(']').next().unwrap_or_default()
}

/// The box that the text starts with.
fn task_box(text: &str, in_list: bool) -> Option<TaskBox> {
    let rest = text.strip_prefix('[')?;
    let close = rest.bytes().take(LONGEST_MARK).position(|byte| byte == b']')?;
    let (written, words) = (&rest[..close], &rest[close + 1..]);
    if words.starts_with('(') && words.split(')').next().is_some_and(|target| !target.contains(' ')) {
        return None;
    }
    let said = written.trim_end_matches('\\').trim().to_lowercase();
    let is_state = STATES.iter().any(|state| said.split([':', ',']).next() == Some(state));
    let mark = match &*said {
        tick if TICKS.contains(&tick) && (in_list || !tick.starts_with(['d', 'c'])) => Mark::Ticked,
        "" if in_list || !written.is_empty() => Mark::Open,
        _ if !in_list => return None,
        _ if UNTICKED.contains(&&*said) || is_state => Mark::Open,
        _ if is_date_or_note(&said) || words.starts_with(['[', '(']) => return None,
        _ => Mark::Unknown,
    };
    let unstarred = words.trim_start_matches('\\').strip_prefix('*').filter(|rest| rest.starts_with([' ', '\t']));
    let words = unstarred.unwrap_or(words).to_owned();
    Some(TaskBox { mark, label: String::new(), is_starred: unstarred.is_some(), words })
}

/// `[2026-01-05]`, `[Jan 5]`, `[1]`, `[^a]`, `[[a page]]`.
fn is_date_or_note(said: &str) -> bool {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let has_number = said.contains(|c: char| c.is_ascii_digit());
    let is_dated = said.starts_with(|c: char| c.is_ascii_digit()) || MONTHS.iter().any(|it| said.starts_with(it));
    said.starts_with(['^', '[', '!']) || (has_number && is_dated && !said.ends_with('%'))
}
