//! The tasks of a list in JSON or YAML: Ralph's prd.json, feature_list.json, Task Master, beads and ralphy.

use crate::asides;
use crate::data::{Node, Value};
use crate::task::{List, State, Task};

const LISTS: [&str; 5] = ["userStories", "features", "tasks", "stories", "issues"];
const TITLES: [&str; 4] = ["title", "name", "description", "task"];
const FLAGS: [&str; 3] = ["passes", "completed", "done"];
const DETAILS: [&str; 9] = [
    "description",
    "details",
    "design",
    "steps",
    "acceptanceCriteria",
    "acceptance_criteria",
    "testStrategy",
    "notes",
    "close_reason",
];

/// Where an entry stands.
#[derive(Clone, Copy, Default)]
struct Within<'a> {
    /// Before each id: a tag's name, or the parent's id.
    lead: &'a str,
    parent: Option<usize>,
    /// Task Master closes a task by deferring it, and beads does not.
    can_defer: bool,
}

pub fn tasks(documents: &[Node]) -> Vec<Task> {
    let mut list = List::default();
    for document in documents {
        let tags: Vec<_> = document.entries().iter().filter(|(_, tag)| !lists(tag).is_empty()).collect();
        match (document.items(), &lists(document)[..]) {
            (Some(entries), _) => add_all(entries, Within::default(), &mut list),
            (None, []) if has_state(document) => add(document, Within::default(), &mut list),
            (None, own) => {
                own.iter().for_each(|it| add_all(it, Within { can_defer: true, ..Within::default() }, &mut list))
            }
        }
        for (name, tag) in &tags {
            let lead = if tags.len() > 1 { format!("{name}/") } else { String::new() };
            lists(tag)
                .iter()
                .for_each(|it| add_all(it, Within { lead: &lead, parent: None, can_defer: true }, &mut list));
        }
    }
    list.tasks
}

fn lists(node: &Node) -> Vec<&[Node]> {
    node.entries().iter().filter(|(key, _)| LISTS.contains(&&**key)).filter_map(|(_, list)| list.items()).collect()
}

fn has_state(entry: &Node) -> bool {
    FLAGS.iter().chain(&["status"]).any(|key| entry.get(key).is_some())
}

fn add_all(entries: &[Node], within: Within, list: &mut List) {
    entries.iter().for_each(|entry| add(entry, within, list));
}

fn add(entry: &Node, within: Within, list: &mut List) {
    let title = [entry.text(), entry.text_of(&TITLES), entry.text_of(&["id"])].into_iter().find(|it| !it.is_empty());
    let mut task = Task::new(title.unwrap_or_default(), state(entry, within), entry.line);
    // A subtask names a sibling by its bare number, and any other task in full.
    let in_full = |id: &str| match (id.contains('.'), within.lead.split_once('/')) {
        (true, _) if within.parent.is_none() => [within.lead, id].concat(),
        (true, Some((tag, _))) => format!("{tag}/{id}"),
        (true, None) => id.to_owned(),
        (false, _) => [within.lead, id].concat(),
    };
    task.id = Some(entry.text_of(&["id"])).filter(|id| !id.is_empty()).map(in_full).unwrap_or_default();
    task.text = details(entry, title.unwrap_or_default());
    task.is_excused |= asides::excuses(entry.text_of(&["close_reason", "notes"]));
    let links = ["dependencies", "dependsOn", "depends_on"].iter().filter_map(|key| entry.get(key)?.items()).flatten();
    for link in links {
        let other = [link.text(), link.text_of(&["depends_on_id", "id"])].concat();
        match link.text_of(&["type"]) {
            "" | "blocks" => task.needs.push(in_full(&other)),
            "parent-child" => task.parent = Some(other),
            _ => {}
        }
    }
    let index = list.add(task, within.parent);
    let lead = format!("{}.", list.tasks[index].id);
    let parts = entry.get("subtasks").and_then(Node::items).unwrap_or_default();
    add_all(parts, Within { lead: &lead, parent: Some(index), ..within }, list);
}

/// Whatever does not plainly say that it is finished is open, and so is an entry that says both.
fn state(entry: &Node, within: Within) -> State {
    let is_true = |node: &Node| ["true", "yes"].iter().any(|word| node.text().eq_ignore_ascii_case(word));
    let flags =
        FLAGS.iter().filter_map(|key| entry.get(key)).map(|flag| if is_true(flag) { State::Done } else { State::Open });
    let status = entry.get("status").map(|status| match &*status.text().to_lowercase() {
        "done" | "closed" | "completed" | "complete" => State::Done,
        "cancelled" | "canceled" | "tombstone" => State::Dropped,
        "deferred" if within.can_defer => State::Dropped,
        _ => State::Open,
    });
    let said: Vec<State> = flags.chain(status).collect();
    match said.last().filter(|_| !said.contains(&State::Open)) {
        Some(&state) => state,
        None if entry.get("optional").is_some_and(is_true) => State::Optional,
        None => State::Open,
    }
}

fn details(entry: &Node, title: &str) -> String {
    let detail = |(key, node): &(String, Node)| match &node.value {
        _ if !DETAILS.contains(&&**key) => None,
        Value::Text(text) if text.is_empty() || text == title => None,
        Value::Text(text) if key == "description" => Some(text.clone()),
        Value::Text(text) => Some(format!("{key}: {text}")),
        Value::List(items) if !items.is_empty() => {
            Some(items.iter().fold(format!("{key}:"), |text, item| format!("{text}\n- {}", item.text())))
        }
        _ => None,
    };
    entry.entries().iter().filter_map(detail).collect::<Vec<_>>().join("\n")
}
