//! Each type of rule but coverage, through `backpressure check`.

use common::Severity;

use super::*;

fn command(config: Value) -> Value {
    json!([{"type": "command", "name": "c", "config": config}])
}

fn places(run: &Run) -> Vec<String> {
    run.records().iter().map(|record| record.place().unwrap_or_default()).collect()
}

#[test]
fn a_gate_gives_one_record_for_each_failing_test() {
    let tests = "def test_a():\n    assert 1 == 2\n\n\ndef test_b():\n    assert 3 == 4\n";
    let project = Project::with(&[("test_it.py", tests), ("Makefile", "test:\n\tpytest -q\n")]);
    let run = project
        .sh("backpressure check --gate 'make test'")
        .exits(1)
        .says("FAIL make test: 2 errors (2 ran, 0 skipped)");
    assert_eq!(places(&run), ["test_it.py:2", "test_it.py:6"]);
    assert!(!project.has("../state"), "check keeps no state");
}

#[test]
fn a_command_has_its_folder_variables_status_and_time_limit() {
    let project = Project::with(&[("lib/a.c", "#error no\n")]);
    let compile = json!({"command": "$CC -fsyntax-only a.c", "workingDirectory": "lib", "env": {"CC": "gcc"}});
    assert_eq!(places(&check(&project, command(compile.clone())).exits(1)), ["lib/a.c:1:2"]);
    let mut must_fail = compile;
    must_fail["expectedExitCode"] = json!(1);
    check(&project, command(must_fail)).exits(0);
    check(&project, command(json!({"command": "true", "expectedExitCode": 1}))).exits(1).says("exited with status 0");
    check(&project, command(json!({"command": "sleep 600", "timeout": 100}))).exits(2).says("timed out");
    check(&project, command(json!({"command": "true", "workingDirectory": "gone"})))
        .exits(2)
        .says("gone is not a folder");
}

#[test]
fn a_syntax_error_makes_later_commands_wait() {
    let project = Project::with(&[("a.py", "def (\n")]);
    project.sh("backpressure check --gate 'rebank-py a.py' --gate 'touch ran'").exits(1).says("WAIT touch ran");
    assert!(!project.has("ran"));
}

#[test]
fn a_custom_rule_prints_records_or_gate_lines_and_nothing_else() {
    let project = Project::with(&[("PLAN.md", "- [ ] one\n- [x] two\n"), ("a.py", "def (\n")]);
    let custom = |command: &str| check(&project, json!([{"type": "custom", "config": {"command": command}}]));
    assert_eq!(places(&custom("gate-md --rules plan PLAN.md").exits(1)), ["PLAN.md:1"]);
    assert_eq!(custom("rebank-py a.py; true").exits(1).records()[0].severity, Severity::FatalSyntax);
    custom("echo talk >&2").exits(0);
    custom("echo '{\"file\":'").exits(2).says("is not a record");
    custom("echo why >&2; exit 1").exits(1).says("CHECK_FAILED").says("why");
    custom("no-such-gate").exits(2).says("not found");
}

#[test]
fn patterns_in_files() {
    let project = Project::with(&[("notes.txt", "\u{feff}Title\r\ntodo: a, TODO: b\r\n\r\nTODO: c\r\n")]);
    let pattern = |config: Value| check(&project, json!([{"type": "content_pattern", "config": config}]));
    pattern(json!({"pattern": "^Title$", "flags": "m", "target": "notes.txt"})).exits(0);
    pattern(json!({"pattern": "Conclusion", "target": "notes.txt"})).exits(1).says("notes.txt must match /Conclusion/");
    let found = pattern(json!({"pattern": "todo", "flags": "gi", "mustMatch": false, "target": "notes.txt"})).exits(1);
    assert_eq!(places(&found), ["notes.txt:2", "notes.txt:4"]);
    pattern(json!({"pattern": "todo", "mustMatch": false, "target": "gone.txt"})).exits(1).says("gone.txt must exist");
}

#[test]
fn files_that_must_exist() {
    let project = Project::with(&[("a b.txt", "")]);
    let exist = |config: Value| check(&project, json!([{"type": "file_existence", "config": config}]));
    assert_eq!(places(&exist(json!({"paths": ["a b.txt", "c", "d"]})).exits(1)), ["c", "d"]);
    exist(json!({"paths": ["c", "a b.txt"], "allMustExist": false})).exits(0);
    exist(json!({"paths": ["c", "d"], "allMustExist": false})).exits(1).says("one of these must exist: c, d");
}

#[test]
fn a_check_that_could_not_be_made_is_never_clean_in_a_pipe() {
    let project = Project::new();
    for flags in ["", "--gaet true", "--gate true --phase x"] {
        let pipe = format!("backpressure check {flags} | delta --state .bp/d | backoff --state .bp/r");
        assert_ne!(project.sh(&pipe).json()["route"], "done", "{flags}");
    }
}
