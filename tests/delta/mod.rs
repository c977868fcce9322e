//! `delta`, on records written for the purpose. `pipe` runs it behind real compilers.

mod baseline;
mod identity;
pub mod pager;
mod places;
mod ratchet;
mod state;
mod streams;
mod trends;
mod wording;

use serde_json::{Value, json};

use crate::support::{Project, Run};

/// One record, as a line.
pub fn record(file: &str, line: u32, message: &str, code: &str, severity: &str) -> String {
    let record =
        json!({"file": file, "line": line, "column": 1, "message": message, "code": code, "severity": severity});
    format!("{record}\n")
}

/// A record for each word, which is its message. Its first character picks the kind: `!` a syntax error, `^` a load
/// error, `?` a checker's failure, `*` a safety finding, `~` a warning, and any other an ordinary error.
pub fn records(words: &str) -> String {
    let line = |(word, line): (&str, u32)| {
        let (code, severity) = match &word[..1] {
            "!" => ("PY_SYNTAX", "FATAL_SYNTAX"),
            "^" => ("LOAD_ERROR", "ERROR"),
            "?" => ("TOOL_ERROR", "FATAL_TOOL"),
            "*" => ("SECRET", "FATAL_SAFETY"),
            "~" => ("W1", "WARNING"),
            _ => ("E1", "ERROR"),
        };
        record("a.py", line, word, code, severity)
    };
    words.split_whitespace().zip(1..).map(line).collect()
}

/// The values of some keys, with spaces between.
pub fn pick(object: &Value, keys: &str) -> String {
    let value = |key| object.get(key).unwrap_or_else(|| panic!("no {key} in {object}")).to_string().replace('"', "");
    keys.split(' ').map(value).collect::<Vec<_>>().join(" ")
}

fn attempt(project: &Project, input: &str) -> Value {
    project.pipe("delta --state .bp/delta", input).json()
}

fn messages(run: &Run) -> String {
    run.records().into_iter().map(|record| record.message).collect::<Vec<_>>().join(" ")
}
