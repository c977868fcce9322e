//! `gate-md`: the built-in gates, the rule format, code blocks, and its place in a pipe.

mod built_in;
mod code;
mod command;
mod plan;
mod rules;

use crate::support::{Project, Run};

const REVIEW: &str = include_str!("documents/review.md");
const SPEC: &str = include_str!("documents/spec.md");

#[track_caller]
fn edited(document: &str, from: &str, to: &str) -> String {
    assert!(document.contains(from), "no {from:?} to replace");
    document.replacen(from, to, 1)
}

/// Runs the gate on `doc.md`. `rules` is a built-in name, or the JSON of one rule.
fn gate(rules: &str, document: &str) -> Run {
    let project = Project::with(&[("doc.md", document), ("rules.json", &format!(r#"{{"rules":[{rules}]}}"#))]);
    project.sh(&format!("gate-md --rules {} doc.md", if rules.starts_with('{') { "rules.json" } else { rules }))
}

/// Asserts the findings, each as `FAIL: message (doc.md:line)`, and the result and exit code that follow from them.
#[track_caller]
fn check(rules: &str, document: &str, expected: &[&str]) {
    let run = gate(rules, document);
    let found: Vec<&str> = run.stdout.lines().filter_map(|line| line.strip_prefix("  GATE_")).collect();
    assert_eq!(found, expected, "{document}");
    let fails = expected.iter().any(|finding| finding.starts_with("FAIL"));
    run.exits(i32::from(fails)).says(if fails { "RESULT: FAIL" } else { "RESULT: PASS" });
}
