//! What the gate says of a list.

use common::{Record, code, gate};

use crate::task::Task;

/// How the message for an open task starts, here and in gate-md's built-in rules.
const OPEN_TASK: &str = "Open task: ";

/// The title, if the record is of an open task.
pub fn open_task(record: &Record) -> Option<&str> {
    record.message.strip_prefix(OPEN_TASK).filter(|_| record.has_code(code::GATE_FAIL))
}

pub fn findings(tasks: &[Task], file: &str) -> Vec<Record> {
    let finding = |task: &Task| {
        let record = match task.is_done() && task.is_excused {
            true => gate::warning(format!("Ticked, but its words say that it was not done: {}", task.short_title())),
            false => task.is_open().then(|| gate::failure([OPEN_TASK, &task.short_title()].concat()))?,
        };
        Some(record.at(file, Some(task.line), None))
    };
    tasks.iter().filter_map(finding).collect()
}
