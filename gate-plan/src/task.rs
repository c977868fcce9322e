//! A task, whatever kind of list it came from.

use common::text;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// The list's own, or else its place in the list, as `#3`.
    pub id: String,
    pub title: String,
    pub state: State,
    pub line: u32,
    /// Its details.
    pub text: String,
    /// The ids that the list says it depends on.
    pub needs: Vec<String>,
    /// The id of the task that it is a part of.
    pub parent: Option<String>,
    /// Its words say that it was not carried out.
    pub is_excused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    Open,
    Done,
    Optional,
    Dropped,
}

impl Task {
    pub(crate) fn new(title: &str, state: State, line: u32) -> Task {
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_excused = crate::asides::excuses(&title);
        let title = if title.is_empty() { "(no text)".to_owned() } else { title };
        Task { id: String::new(), title, state, line, text: String::new(), needs: Vec::new(), parent: None, is_excused }
    }

    pub fn is_open(&self) -> bool {
        self.state == State::Open
    }

    pub fn is_done(&self) -> bool {
        self.state == State::Done
    }

    /// Short enough for a message.
    pub fn short_title(&self) -> String {
        text::cut(&self.title, 300).into_owned()
    }

    pub(crate) fn has_own_id(&self) -> bool {
        !self.id.starts_with('#')
    }
}

/// A list that is being read. It keeps ids unique, and gives a part the state of a whole that need not be done.
#[derive(Default)]
pub struct List {
    pub tasks: Vec<Task>,
    ids: std::collections::HashSet<String>,
}

impl List {
    /// Returns its index.
    pub fn add(&mut self, mut task: Task, parent: Option<usize>) -> usize {
        if task.id.is_empty() || !task.has_own_id() || !self.ids.insert(task.id.clone()) {
            task.id = format!("#{}", self.tasks.len() + 1);
        }
        if let Some(parent) = parent.map(|at| &self.tasks[at]) {
            task.parent = Some(parent.id.clone());
            if task.is_open() && matches!(parent.state, State::Optional | State::Dropped) {
                task.state = parent.state;
            }
        }
        self.tasks.push(task);
        self.tasks.len() - 1
    }
}
