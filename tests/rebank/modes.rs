//! The choice of mode, usage errors, and reading a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use insta::assert_snapshot;

use super::{BROKEN_C, outline};
use crate::support::Project;

#[test]
fn the_three_modes_give_the_same_record() {
    let project = Project::with(&[("a.py", "x = (1\n")]);
    let checked = project.sh("rebank a.py").exits(1);
    assert_snapshot!(outline(&checked), @"a.py:1:5 FATAL_SYNTAX PY_SYNTAX");
    for script in ["python3 a.py 2>&1 | rebank", "python3 a.py 2>&1 | rebank --stdin", "python3 a.py 2>&1 | rebank -"] {
        assert_eq!(outline(&project.sh(script).exits(1)), outline(&checked));
    }
    assert_eq!(outline(&project.sh("rebank -- python3 a.py").exits(1)), outline(&checked));
}

#[test]
fn clean_is_silent_and_warnings_alone_pass() {
    let project = Project::with(&[("a.c", "int main(void) { int spare; return 0; }\n")]);
    for script in ["rebank", "rebank -- gcc -c a.c", "gcc -c a.c 2>&1 | rebank"] {
        assert_eq!(project.sh(script).transcript(), "--- exit 0");
    }
    assert_snapshot!(outline(&project.sh("rebank -- gcc -Wall -c a.c").exits(0)), @"a.c:1:22 WARNING -Wunused-variable");
}

#[test]
fn a_usage_error_is_a_record_in_every_filter() {
    let project = Project::with(&[("a.py", "")]);
    let mistakes = ["--stdn", "--", "--stdin a.py", "a.py -- true", "--timeout soon -- true", "--root gone", "--root"];
    for filter in ["rebank", "rebank-js", "rebank-ts", "rebank-py", "rebank-php"] {
        for mistake in mistakes {
            let run = project.sh(&format!("{filter} {mistake}")).exits(2);
            assert_eq!(outline(&run), "- FATAL_TOOL TOOL_ERROR");
            assert!(run.stderr.starts_with(&format!("{filter}: ")), "{}", run.transcript());
        }
    }
    assert_snapshot!(project.sh("rebank a.py -- true").transcript(), @r#"
    {"file":null,"line":null,"column":null,"message":"rebank: give one of: tool output on stdin, files to check, or `-- COMMAND`","code":"TOOL_ERROR","severity":"FATAL_TOOL"}
    --- stderr
    rebank: give one of: tool output on stdin, files to check, or `-- COMMAND`
    --- exit 2
    "#);
}

#[test]
fn help_is_pinned() {
    assert_snapshot!(Project::new().must("rebank --help"));
}

#[test]
fn records_come_while_the_input_is_still_open() {
    let project = Project::with(&[("a.c", BROKEN_C)]);
    let output = project.sh("gcc -c a.c").stderr;
    let mut child = project.command("rebank").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for _round in 0..2 {
        stdin.write_all(output.as_bytes()).unwrap();
        assert!(lines.next().unwrap().unwrap().starts_with(r#"{"file":"a.c","line":1,"#));
    }
    drop(stdin);
    assert_eq!((lines.count(), child.wait().unwrap().code()), (0, Some(1)));
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let script = "yes 'a.c:1:9: error: no' | head -50000 | rebank | head -1 >/dev/null; exit ${PIPESTATUS[2]}";
    assert_eq!(Project::new().sh(script).transcript(), "--- exit 1");
}

#[test]
fn what_only_looks_like_a_place_is_no_alarm() {
    let project = Project::with(&[("main.go", ""), ("app.py", ""), ("a.c", ""), ("app.rb", "")]);
    let lines = [
        "2026-03-04 10:15:07: error: retrying",
        "10:15:07: warning: slow",
        "Mar  4 10:15:07 host app: error: retrying",
        "[10:15:07] error: retrying",
        "http://localhost:8080: error: refused",
        "db.example.com:5432: error: refused",
        "127.0.0.1:8080: error: refused",
        "listening on 0.0.0.0:80: ready",
        "2026/03/04 10:15:07 main.go:12: started",
        "main.go:12: started",
        "app.py:12: in main",
        "INFO app.rb:12: error: none so far",
        "a.c:3:int main(void) {",
        "a.c:4:    return 0;",
        "a.c:5: * a comment",
        "a.c:4:9:    int spare;",
        "a.c:2:5: note: declared here",
        "a.c:2:25:   required from here",
        "app.rb:3:in `main'",
        "    at main (app.js:3:7)",
        "  a.c:3:7: error: quoted by another tool",
        "error: retrying",
        "panic: not really",
        "package shop",
        "go: downloading example.com/shop v1.0.0",
    ];
    for line in lines {
        assert_eq!(project.pipe("rebank", format!("{line}\n")).transcript(), "--- exit 0", "{line}");
    }
}

#[test]
fn a_plain_place_needs_a_column_a_level_or_a_real_file() {
    let project = Project::with(&[("my notes.txt", "")]);
    let input = "docs/a.md:3:1: too long\nb.sql:4: error: no table\nmy notes.txt:5: teh ==> the\ngone.txt:6: hello\n";
    assert_snapshot!(project.pipe("rebank", input).transcript(), @r#"
    {"file":"docs/a.md","line":3,"column":1,"message":"too long","code":null,"severity":"ERROR"}
    {"file":"b.sql","line":4,"column":null,"message":"no table","code":null,"severity":"ERROR"}
    {"file":"my notes.txt","line":5,"column":null,"message":"teh ==> the","code":null,"severity":"ERROR"}
    --- exit 1
    "#);
}
