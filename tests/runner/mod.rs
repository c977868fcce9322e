//! `backpressure run`, with real test runners and real git. Only the agent is played, by a shell script.

mod agents;
mod backlog;
mod bills;
mod causes;
mod cheats;
mod elsewhere;
mod examples;
mod hidden;
mod honest;
mod humans;
mod latest;
mod outages;
mod presets;
mod promises;
mod settling;
mod shop;
mod stuck;
mod surroundings;
pub mod survival;

use serde_json::Value;

use crate::support::{Project, Run};

/// What each scripted agent starts with. It keeps its prompts beside the project, `$n` is its turn, and
/// `swap FILE OLD NEW` replaces the first OLD.
const PREAMBLE: &str = r#"#!/bin/bash
n=$BACKPRESSURE_ITERATION
outside=$(dirname "$0")
cat > "$outside/prompt.$n"
echo "$n" >> "$outside/calls"
swap() { OLD=$2 NEW=$3 perl -0pi -e 's/\Q$ENV{OLD}\E/$ENV{NEW}/' "$1"; }
"#;

/// A checker that costs no interpreter's start: gcc on a file with three errors.
pub const GCC: &str = "--gate 'gcc -fsyntax-only main.c'";
pub const MEND_ALL: &str = "echo > main.c";
pub const MEND_ONE: &str = "swap main.c '#error' '//'";

pub fn c_project() -> Project {
    Project::repository(&[("main.c", "#error one\n#error two\n#error three\nint x;\n")])
}

pub fn write_agent(project: &Project, script: &str) {
    project.write("../agent", format!("{PREAMBLE}{script}\n"));
}

pub fn run(project: &Project, flags: &str, agent: &str) -> Run {
    write_agent(project, agent);
    project.sh(&format!("backpressure run {flags} -- {}", project.outside("agent").display()))
}

#[track_caller]
pub fn status(project: &Project) -> Value {
    project.sh("backpressure status --json").exits(0).json()
}

#[track_caller]
pub fn assert_status(project: &Project, state: &str, iteration: u32) {
    let status = status(project);
    assert_eq!((&status["state"], &status["iteration"]), (&state.into(), &iteration.into()), "{status}");
}

/// One key of each row of the log.
pub fn column(project: &Project, key: &str) -> Vec<Value> {
    let rows = project.must("backpressure log --json");
    rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap()[key].take()).collect()
}

pub fn prompt(project: &Project, turn: u32) -> String {
    project.read(&format!("../prompt.{turn}"))
}

#[track_caller]
pub fn assert_told(project: &Project, turn: u32, words: &str) {
    assert!(prompt(project, turn).contains(words), "no {words:?} in\n{}", prompt(project, turn));
}

pub fn calls(project: &Project) -> usize {
    if project.has("../calls") { project.read("../calls").lines().count() } else { 0 }
}
