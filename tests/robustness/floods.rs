//! Huge, endless and deeply nested input, under caps that only unbounded memory or more than linear time can reach.

use common::Severity;
use common::random::Random;
use serde_json::json;

use super::{REBANKS, capture, failures, record};
use crate::support::{Project, Run};

/// In MiB of address space, and less than any flood here.
const SMALL: usize = 24;
/// For the loop, which keeps the end of an agent's output and runs git beside its gates.
const LARGE: usize = 400;
const HUGE_LINE: &str = r"{ dd if=/dev/zero bs=1000000 count=100 2>/dev/null | tr '\0' x; echo; }";

pub fn capped(project: &Project, memory: usize, script: &str) -> Run {
    // glibc reserves address space for each thread unless told not to.
    project.sh(&format!("export MALLOC_ARENA_MAX=1; ulimit -v {} -t 120; {script}", memory * 1024))
}

#[test]
fn errors_after_a_line_of_100_mb_are_reported() {
    let project = Project::new();
    for (filter, failure) in failures() {
        let alone = project.write("log", failure).sh(&format!("{filter} < log")).exits(1);
        let run = capped(&project, SMALL, &format!("{{ {HUGE_LINE}; cat log; }} | {filter}")).exits(1);
        assert_eq!(run.stdout, alone.stdout);
    }
}

#[test]
fn a_record_of_100_mb_is_refused_and_the_next_is_read() {
    let project = Project::with(&[("records", &record("the next"))]);
    let stream = format!("{{ printf '{{\"message\":\"'; {HUGE_LINE}; cat records; }}");
    capped(&project, SMALL, &format!("{stream} | brief")).exits(2).says("limit of 1 MiB").says("the next");
    let report = capped(&project, SMALL, &format!("{stream} | delta /dev/null")).exits(2).json();
    assert_eq!((&report["trend"], &report["errors"]), (&json!("blind"), &json!(2)));
}

#[test]
fn errors_after_megabytes_of_a_progress_bar_are_reported() {
    let bar = format!("{}\r", "#".repeat(1000)).repeat(3000);
    let project = Project::with(&[("log", &format!("{bar}a.c:1:1: error: x\r{bar}"))]);
    capped(&project, SMALL, "rebank < log").exits(1).says(r#""file":"a.c""#);
}

#[test]
fn what_is_read_whole_is_refused_past_its_limit() {
    let project = Project::new();
    for (command, code) in [
        ("gate-md --rules plan", 2),
        ("gate-git --diff", 2),
        ("backoff --state state", 2),
        ("backpressure check --config /dev/stdin", 2),
        ("backpressure hook", 0),
    ] {
        capped(&project, 700, &format!("{command} < /dev/zero")).exits(code).says("larger than the limit of 256 MiB");
    }
}

#[test]
fn a_traceback_that_never_ends_is_an_error_in_bounded_memory() {
    let project = Project::new();
    for (filter, id, frame) in [
        ("rebank-py", "py/python-3.9/name-error", "  File "),
        ("rebank-js", "js/node-20/type-error-nested", "    at "),
        ("rebank-ts", "ts/tsx-4/runtime-error", "    at "),
        ("rebank-php", "php/php-8.2/uncaught-log", "#0 "),
        ("rebank", "go/run-1.26/panic", "\t"),
        ("rebank", "rust/cargo-test/backtrace", "             at "),
    ] {
        let output = capture(id);
        let (head, rest) = output.split_at(output.find(&format!("\n{frame}")).unwrap() + 1);
        // A long folder's name makes 26 MB of few enough frames for a debug build.
        let frame = rest.lines().next().unwrap().replacen('/', &format!("/{}/", "d".repeat(4000)), 1);
        project.write("head", head).write("frame", &frame);
        let run = capped(&project, SMALL, &format!("{{ cat head; yes \"$(cat frame)\" | head -6500; }} | {filter}"));
        assert!(
            frame.len() > 4000 && matches!(run.code, 1 | 2) && (1..5).contains(&run.records().len()),
            "{id}: {run:?}"
        );
    }
}

#[test]
fn binary_data_is_refused_by_every_filter() {
    let (project, mut random) = (Project::new(), Random::seeded(1));
    project.write("data", (0..100_000).flat_map(|_| random.next_u64().to_le_bytes()).collect::<Vec<u8>>());
    let others = [
        "gate-md --rules plan",
        "gate-git --diff",
        "delta /dev/null",
        "backoff --state state",
        "brief",
        "gate-tests --state tests",
    ];
    for filter in REBANKS.iter().chain(&others) {
        // Some of these read all of their input, beside a debug build that fills most of `SMALL`.
        let run = capped(&project, 2 * SMALL, &format!("{filter} < data")).exits(2);
        assert!(!run.stdout.contains(|c: char| c < ' ' && c != '\n' && c != '\t'), "{filter}");
    }
}

#[test]
fn deep_json_overflows_no_stack() {
    let project = Project::new();
    let rule = json!({"type": "coverage", "config": {"reportPath": "deep", "minCoverage": 1}});
    project.write("backpressure.json", json!({"rules": [rule]}).to_string());
    for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
        let deep = format!("{}0{}", open.repeat(100_000), close.repeat(100_000));
        project.write("deep", format!("{{\"rules\":[{{\"config\":{deep}}}]}}\n"));
        project.write("record", record("read").replace('}', &format!(",\"unknown\":{deep}}}\n")));
        for (command, code, says) in [
            ("brief record", 1, "read"),
            ("delta /dev/null record", 1, "read"),
            ("rebank < record", 1, "read"),
            ("brief --envelope deep record", 1, "rebanker_result"),
            ("backoff --state state < deep", 2, "not a report"),
            ("delta --state deep < record", 2, "deep"),
            ("gate-md --rules ./deep record", 2, "recursion limit"),
            ("backpressure check --config deep", 2, "recursion limit"),
            ("backpressure check", 2, "recursion limit"),
            ("backpressure hook < deep", 0, "no hook_event_name"),
            ("backpressure run --no-config --gate false --max-iterations 1 -- cat deep", 3, ""),
        ] {
            capped(&project, LARGE, command).exits(code).says(says);
        }
    }
}

#[test]
fn deep_markdown_hides_no_task() {
    let project = Project::new();
    for opening in [">", "- ", "1. ", "[", "![", "*a **b ", "<div>", "[^a]: ", "`a``", "|a"] {
        project.write("plan.md", format!("{}\n\n- [ ] the task\n", opening.repeat(20_000)));
        capped(&project, LARGE, "gate-md --rules plan plan.md").exits(1).says("the task");
    }
}

/// Prints 20 MB on each stream at once, without reading its stdin, and then does what it is given.
const FLOOD: &str = r#"#!/bin/sh
line=$(printf '%050000d' 0 | tr 0 x)
yes "$line" | head -400 &
yes "$line" | head -400 >&2
wait
echo "$1"
exit "$2"
"#;

#[test]
fn the_last_words_of_a_command_that_floods_both_streams_are_heard() {
    let project = Project::with(&[("flood", FLOOD)]);
    let flood = "./flood 'a.c:1:1: error: x' 1";
    capped(&project, SMALL, &format!("rebank -- {flood}")).exits(1).says(r#""file":"a.c""#);
    capped(&project, LARGE, &format!("backpressure start --gate \"{flood}\"")).exits(0).says("a.c");
}

#[test]
fn the_promise_of_an_agent_that_floods_both_streams_is_heard() {
    // The prompt is more than a pipe holds.
    let project = Project::with(&[("flood", FLOOD), ("prompt", &"Go on. ".repeat(50_000))]);
    let run = "backpressure run --gate true --prompt prompt -- ./flood '<promise>DONE</promise>' 0 >/dev/null 2>&1";
    capped(&project, LARGE, run).exits(0);
}

#[test]
fn a_command_that_floods_for_ever_is_ended_on_time() {
    let project = Project::new();
    let flood = "sh -c 'yes out & exec yes err >&2'";
    let records = capped(&project, SMALL, &format!("rebank --timeout 1 -- {flood}")).exits(2).records();
    assert_eq!(records.iter().map(|record| record.severity).collect::<Vec<_>>(), [Severity::FatalTool]);
    let run = format!("backpressure run --gate true --max-iterations 1 --turn-timeout 1 -- {flood} >/dev/null 2>&1");
    capped(&project, LARGE, &run).exits(3);
}

#[test]
fn more_errors_than_a_rule_can_hold_are_refused() {
    let project = Project::with(&[("record", &record(&"x".repeat(100_000)))]);
    let rule = json!({"type": "custom", "name": "lint", "config": {"command": "yes \"$(cat record)\" | head -700"}});
    project.write("backpressure.json", json!({"rules": [rule]}).to_string());
    let records = capped(&project, LARGE, "backpressure check").exits(2).says("limit of 64 MiB").records();
    assert_eq!(records.len(), 21);
}

#[test]
fn a_path_of_many_folders_takes_linear_time() {
    let deep = format!("FAIL {}test/cart", "a/".repeat(100_000));
    let log = capture("js/jest-30/console-hooks-and-load-errors").replacen("FAIL test/cart", &deep, 1);
    capped(&Project::with(&[("log", &log)]), SMALL, "rebank-js < log").says("a/a/a/");
}
