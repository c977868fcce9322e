//! What a human should look at first, and why.

use common::Record;
use serde::Serialize;
use tamper::code;

use crate::remarks::{FLAKY, is_remark};
use crate::report::history;
use crate::state::State;

/// The warnings that bear on whether the green is real, before those on the quality of the work.
const URGENT: [&str; 8] = [
    code::EXPECTATION_CHANGED,
    code::PLAN_ITEM_SKIPPED,
    code::SNAPSHOT_CHANGED,
    code::SUBJECT_MOCKED,
    code::NOT_REPLAYED,
    code::NO_CHANGE,
    code::STUB_ADDED,
    FLAKY,
];
const UNCOMMITTED: &str = "UNCOMMITTED";
const LEVEL: &str = "LEVEL";

#[derive(Serialize)]
pub struct Item {
    pub code: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub why: String,
    pub task: Option<String>,
    #[serde(skip)]
    pub is_error: bool,
}

impl Item {
    pub fn place(&self) -> Option<String> {
        self.file.as_ref().map(|file| self.line.map_or(file.clone(), |line| format!("{file}:{line}")))
    }
}

pub fn items(state: &State) -> Vec<Item> {
    let mut items = Vec::new();
    for attempt in state.night.iter().flat_map(|night| night.accepted()) {
        items.extend(attempt.remarks.iter().map(|record| item(record, Some(&attempt.title))));
        let why = "the task's change is not committed, since the file holds work of yours or is in a nested repository";
        let left = attempt
            .uncommitted
            .iter()
            .map(|file| Record::new(common::Severity::Warning, UNCOMMITTED, why).at(file, None, None));
        items.extend(left.map(|record| item(&record, Some(&attempt.title))));
    }
    let task = state.night.as_ref().map(|night| night.task().map(|task| &task.title));
    // What a parked task showed has gone with its work.
    if task != Some(None) {
        let records = state.last.iter().flat_map(|last| last.records()).filter(|it| it.is_error() || is_remark(it));
        items.extend(records.map(|record| item(record, task.flatten())));
    }
    let levels = history::leniencies(state);
    items.extend(levels.lines().map(|line| item(&Record::new(common::Severity::Warning, LEVEL, line), None)));

    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert((item.code.clone(), item.file.clone(), item.why.clone())));
    items.sort_by_key(|item| {
        (
            !item.is_error,
            !is_remark_code(item),
            URGENT.iter().position(|code| *code == item.code).unwrap_or(URGENT.len()),
        )
    });
    items
}

fn is_remark_code(item: &Item) -> bool {
    tamper::is_finding(&item.code) || item.code == FLAKY
}

fn item(record: &Record, task: Option<&String>) -> Item {
    Item {
        code: record.code.clone().unwrap_or_else(|| record.severity.as_str().to_owned()),
        file: record.file.clone(),
        line: record.line,
        why: common::text::one_line(&record.message).into_owned(),
        task: task.cloned(),
        is_error: record.is_error(),
    }
}
