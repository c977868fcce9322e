//! The tasks of a markdown plan: by hand, or as spec-kit, Kiro and ralphex write them.

mod boxes;
mod outline;

use std::collections::HashSet;

use markdown::{Document, Place};

use crate::asides;
use crate::task::{List, State, Task};
use boxes::{Mark, TaskBox};
use outline::Outline;

const MOST_DETAILS: usize = 8000;

/// A task that the lines below it may belong to.
struct Above {
    index: usize,
    indent: usize,
}

pub fn in_document(document: &Document) -> Vec<Task> {
    let written = document.written(&[Place::Prose, Place::Unclosed]);
    let links = link_labels(document.source);
    let is_link = |label: &str| links.contains(&label.to_lowercase());
    let lines = written.split('\n').zip(document.source.split('\n'));
    let lines: Vec<_> = lines.map(|(written, source)| (source, boxes::find(written, source, &is_link))).collect();
    let has_boxes = lines.iter().any(|(_, found)| found.as_ref().is_some_and(|it| it.mark != Mark::Unknown));

    let (mut list, mut outline, mut above) = (List::default(), Outline::of(document), Vec::<Above>::new());
    for (number, (source, found)) in (1..).zip(lines) {
        let indent = source.len() - source.trim_start_matches([' ', '\t', '>']).len();
        let is_heading = outline.enter(number);
        if !source.trim().is_empty() {
            above.retain(|task| task.indent < indent && !is_heading);
        }
        match (found.filter(|_| has_boxes), above.last()) {
            (Some(found), nesting) => {
                let task = task(&found, number, &outline);
                let parent = nesting.map(|it| it.index).or_else(|| numbered_parent(&task, &list));
                above.push(Above { index: list.add(task, parent), indent });
            }
            (None, Some(owner)) if list.tasks[owner.index].text.len() < MOST_DETAILS => {
                let detail = source.get(owner.indent..).unwrap_or_default().trim_end();
                list.tasks[owner.index].text.extend([detail, "\n"]);
            }
            (None, _) => {}
        }
    }
    list.tasks.iter_mut().for_each(|task| task.text.truncate(task.text.trim_end().len()));
    list.tasks
}

fn task(found: &TaskBox, line: usize, outline: &Outline) -> Task {
    let state = match found.mark {
        Mark::Ticked => State::Done,
        _ if found.is_starred || outline.is_optional() || asides::calls_optional(&found.words) => State::Optional,
        _ => State::Open,
    };
    let mut task = Task::new(&found.words, state, u32::try_from(line).unwrap_or(u32::MAX));
    task.id = if found.label.is_empty() { leading_id(&task.title) } else { &found.label }.to_owned();
    task.needs = asides::dependencies(&task.title);
    task.text = outline.section().map(|heading| format!("{heading}\n")).unwrap_or_default();
    task
}

/// `2.`, `2.1`, `T012` or `US-7`; not the first word of `3 tries` or `S3 upload`.
fn leading_id(title: &str) -> &str {
    let word = title.split(' ').next().unwrap_or_default().trim_matches(['*', '_', '`']);
    let id = word.trim_end_matches(['.', ':', ')']);
    let number = id.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '-');
    let is_number =
        number.starts_with(|c: char| c.is_ascii_digit()) && number.bytes().all(|it| it == b'.' || it.is_ascii_digit());
    let is_marked = word.contains(['.', ':', ')', '-']) || (number != id && number.len() >= 3);
    if is_number && is_marked { id } else { "" }
}

/// `2.1` is a part of `2`, though it may not be indented.
fn numbered_parent(task: &Task, list: &List) -> Option<usize> {
    let (whole, _) = task.id.rsplit_once('.')?;
    let start = list.tasks.len().saturating_sub(200);
    list.tasks[start..].iter().rposition(|earlier| earlier.id == whole).map(|at| start + at)
}

fn link_labels(source: &str) -> HashSet<String> {
    let definitions = source.lines().filter_map(|line| line.trim_start().strip_prefix('[')?.split_once("]: "));
    definitions.map(|(label, _)| label.to_lowercase()).collect()
}
