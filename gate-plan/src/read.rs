//! Tells a list's format, by its name or else by how it starts.

use markdown::Document;

use crate::task::Task;
use crate::{data, listed};

/// Where the tools keep their lists, from a project's top folder, as globs.
pub const USUAL_PLACES: [&str; 13] = [
    "PLAN.md",
    "IMPLEMENTATION_PLAN.md",
    "fix_plan.md",
    "TASKS.md",
    "tasks.md",
    "prd.json",
    "feature_list.json",
    "tasks.yaml",
    ".taskmaster/tasks/tasks.json",
    ".beads/issues.jsonl",
    "specs/*/tasks.md",
    ".kiro/specs/*/tasks.md",
    "docs/plans/*.md",
];

/// For a list that is to be worked through, which is never finished by being empty.
pub fn read_plan(name: &str, text: &str) -> Result<Vec<Task>, String> {
    match read(name, text).map_err(|why| format!("cannot read {name}: {why}"))? {
        tasks if tasks.is_empty() => {
            Err(format!("{name} has no task; in markdown, a task is a line such as `- [ ] Title`"))
        }
        tasks => Ok(tasks),
    }
}

/// A list may have no task. The error says why the text cannot be read at all.
pub fn read(name: &str, text: &str) -> Result<Vec<Task>, String> {
    if text.contains('\0') {
        return Err("it holds NUL bytes, so it is not text; save it as UTF-8".to_owned());
    }
    let text = &common::input::decode(text.as_bytes());
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    let documents = match &*extension(name) {
        "json" | "jsonl" => data::json(text)?,
        "yaml" | "yml" => data::yaml(text)?,
        "" if start == "{\"" || start == "[{" => data::json(text)?,
        "" if text.lines().any(|line| line.trim_end() == "tasks:") => data::yaml(text)?,
        _ => return Ok(crate::markdown::in_document(&Document::read(text))),
    };
    Ok(listed::tasks(&documents))
}

/// Whether a JSON or YAML file is named as task lists are. Fixtures, editors and CI have lists of the same shape.
pub fn is_data_list(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_named = name.split(['.', '-', '_']).any(|word| ["prd", "plan", "tasks", "backlog"].contains(&word));
    let is_editors = path.split('/').any(|folder| [".vscode", ".zed", ".github"].contains(&folder));
    let is_data = ["json", "jsonl", "yaml", "yml"].contains(&&*extension(name));
    is_data && !is_editors && (is_named || name.starts_with("feature_list") || path.contains(".beads/"))
}

fn extension(name: &str) -> String {
    std::path::Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
