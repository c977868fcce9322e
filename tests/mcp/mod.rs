//! `backpressure mcp`, driven by the official clients and by raw lines.

mod checks;
mod clients;
mod lifetime;
mod one_engine;
mod paths;
mod proof;
mod protocol;
mod rules;
pub mod server;
mod steps;

use serde_json::{Value, json};

use crate::support::Project;

/// Prints one error for each line of `errors.txt`, in a form that rebank reads.
const CHECK: &str = "#!/bin/sh\nsed 's/^/app.c:1:1: error: /' errors.txt\ntest ! -s errors.txt\n";

/// A repository whose one rule fails until `errors.txt` is empty. `config` is laid over that.
fn red_project(config: Value) -> Project {
    let mut whole = json!({"rules": [command_rule("check", "./check.sh")]});
    whole.as_object_mut().unwrap().extend(config.as_object().unwrap().clone());
    let config = whole.to_string();
    Project::repository(&[("backpressure.json", &config), ("check.sh", CHECK), ("errors.txt", "one\ntwo\n")])
}

fn command_rule(name: &str, command: &str) -> Value {
    json!({"type": "command", "name": name, "config": {"command": command}})
}

fn exists_rule(path: &str) -> Value {
    json!({"type": "file_existence", "name": "exists", "config": {"paths": [path]}})
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "no {part:?} in {}", text.to_string());
}
