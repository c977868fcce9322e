//! A reader that leaves, a disk that is full, and many writers on one pipe lose no verdict and tear no record.

use std::collections::BTreeMap;

use super::{failures, record};
use crate::support::Project;

/// A project, and for each filter a call that finds errors there. Most print more than a pipe holds.
fn failing_calls() -> (Project, Vec<String>) {
    const MANY: usize = 100;
    let long = |at: usize| format!("n{at} {}", "long é ".repeat(at * 7));
    let many = |line: &dyn Fn(usize) -> String| (0..MANY).map(|at| line(at) + "\n").collect::<String>();
    let project = Project::new();
    project.write("records", many(&|at| record(&long(at))));
    project.write("plan.md", many(&|at| format!("- [ ] {}", long(at))));
    let deleted =
        |at| format!("--- a/test_{at}.py\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-def test_{at}():\n-    assert f() == {at}");
    project.write("diff", many(&deleted));
    project.must("delta /dev/null records > report || true");
    let mut calls = [
        "gate-md --rules plan plan.md",
        "gate-md --json --rules plan plan.md",
        "gate-git --diff diff",
        "gate-tests --state tests < records",
        "delta /dev/null records",
        "delta --baseline /dev/null < records",
        "backoff --state \"$(mktemp -d ./state.XXXXXX)/retry\" < report",
        "brief records",
        "brief --format gnu records",
        "brief --format github records",
        "brief --format rdjsonl records",
        "backpressure check --gate \"cat records\"",
    ]
    .map(String::from)
    .to_vec();
    for (filter, failure) in failures() {
        project.write(&format!("{filter}.log"), failure + &project.read("records"));
        calls.push(format!("{filter} < {filter}.log"));
    }
    (project, calls)
}

#[test]
fn a_reader_that_leaves_changes_no_verdict_and_draws_no_complaint() {
    let (project, calls) = failing_calls();
    for call in calls {
        let whole = project.sh(&call).exits(1);
        let first = project.sh(&format!("{call} | head -1; exit ${{PIPESTATUS[0]}}")).exits(1);
        assert_eq!((first.stdout.lines().next(), &first.stderr), (whole.stdout.lines().next(), &whole.stderr));
        // This reader has gone before the first write.
        project.sh(&format!("exec 3> >(true); wait $!; {call} >&3 2>&3")).exits(1);
    }
}

#[test]
fn a_full_disk_is_trouble() {
    let (project, calls) = failing_calls();
    for call in calls {
        project.sh(&format!("{call} > /dev/full")).exits(2).says("cannot write to stdout: No space left");
        project.sh(&format!("{call} > /dev/full 2>&1")).exits(2);
    }
}

#[test]
fn sixteen_writers_on_one_pipe_tear_no_line() {
    let (project, calls) = failing_calls();
    let counted = |text: &str, times: usize| {
        let mut counts = BTreeMap::new();
        text.lines().for_each(|line| *counts.entry(line.to_owned()).or_insert(0) += times);
        counts
    };
    for call in calls {
        let alone = project.write("call", &call).sh(&call).exits(1);
        // A slow reader keeps the pipe full, and a full pipe is where writes get split.
        let run = project.sh("seq 16 | xargs -P 16 -n 1 sh call | dd bs=512; exit ${PIPESTATUS[1]}").exits(123);
        assert!(counted(&run.stdout, 1) == counted(&alone.stdout, 16), "{call}");
    }
}

/// Runs a call with all three streams non-blocking, as node leaves them, and is slow both to feed it and to read.
const NON_BLOCKING: &str = "\
import os, subprocess, sys, time
(given, feed), (read, written) = os.pipe(), os.pipe()
os.set_blocking(given, False), os.set_blocking(written, False)
try:
    while True: os.write(written, b'\\n' * 4096)
except BlockingIOError: pass
child = subprocess.Popen(sys.argv[1], shell=True, stdin=given, stdout=written, stderr=written)
os.close(written), time.sleep(0.1)
os.write(feed, sys.stdin.buffer.read()), os.close(feed), time.sleep(0.1)
sys.stdout.buffer.write(os.fdopen(read, 'rb').read().lstrip(b'\\n'))
sys.exit(child.wait())
";

#[test]
fn non_blocking_pipes_change_nothing() {
    let (project, _) = failing_calls();
    project.write("non_blocking.py", NON_BLOCKING);
    let (one, report) = (record("x"), project.sh("head -1 records | delta /dev/null -").stdout);
    for (call, input) in [
        ("rebank", "a.c:1:1: error: x"),
        ("rebank -- cat records", ""),
        ("rebank --unknown", ""),
        ("gate-md --rules plan -", "- [ ] a"),
        ("gate-git --diff -", "no diff"),
        ("delta --baseline /dev/null", &one),
        ("backoff --state $(mktemp -d ./state.XXXXXX)/retry | cut -c 1-15", &report),
        ("brief", &one),
        ("backpressure mcp", r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#),
    ] {
        // Only our programs can be held to this, so what follows a pipe sign comes after the script.
        let (call, rest) = call.split_at(call.find(" |").unwrap_or(call.len()));
        let usual = project.pipe(&format!("{call} 2>&1{rest}"), input);
        let run = project.pipe(&format!("python3 non_blocking.py '{call}'{rest}"), input).exits(usual.code);
        assert!(!usual.stdout.is_empty() && run.stdout == usual.stdout, "{call}: {}", run.stdout);
    }
}
