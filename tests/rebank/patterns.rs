//! `--pattern` and `--strict`, for the tools that no dialect knows.

use super::outline;
use crate::support::Project;

const PATTERN: &str =
    r"--pattern '^(?<severity>\w+)\|(?<code>\w+)\|(?<file>[^|]+)\|(?<line>\d+),(?<column>\d+)\|(?<message>.*)'";
const FINDINGS: &str =
    "checking\nerror|X1|./src/a b.zig|3,5|too long\nWarning|X2|b.zig|1,1|odd\nalarm|X3|b.zig|2,1|new\n";

#[test]
fn a_pattern_fills_each_part_of_a_record_and_an_unknown_severity_is_an_error() {
    let project = Project::new();
    for filter in ["rebank", "rebank-js", "rebank-ts", "rebank-py", "rebank-php"] {
        let run = project.pipe(&format!("{filter} {PATTERN}"), FINDINGS).exits(1).says(r#""message":"too long""#);
        assert_eq!(outline(&run), "src/a b.zig:3:5 ERROR X1\nb.zig:1:1 WARNING X2\nb.zig:2:1 ERROR X3");
    }
}

#[test]
fn a_match_counts_whatever_the_status_and_no_match_excuses_no_failure() {
    let project = Project::with(&[("log", FINDINGS)]);
    assert_eq!(project.sh(&format!("rebank {PATTERN} -- cat log")).exits(1).records().len(), 3);
    project.sh(&format!("rebank {PATTERN} -- sh -c 'echo crashed; exit 3'")).exits(1).says("CHECK_FAILED");
}

#[test]
fn patterns_add_to_the_dialects_and_to_each_other_under_any_prefix() {
    let log = "web-1  | BAD a.zig\n2026-03-04T10:15:07.1234567Z oops\na.c:1:2: error: x\n";
    let run = Project::new().pipe(r"rebank --pattern '^BAD (?<file>.*)' --pattern '^oops$'", log).exits(1);
    assert_eq!(outline(&run), "a.zig ERROR -\n- ERROR -\na.c:1:2 FATAL_SYNTAX -");
    run.says(r#""message":"oops""#);
}

#[test]
fn a_pattern_that_could_not_work_is_refused_with_its_fault() {
    for (pattern, fault) in [("'('", "is not valid"), ("'(?<path>.*)'", "has a group `path`"), ("''", "is empty")] {
        Project::new().sh(&format!("rebank --pattern {pattern}")).exits(2).says(fault).says("FATAL_TOOL");
    }
}

#[test]
fn strict_fails_only_what_nothing_recognises() {
    let project = Project::with(&[("a.py", "x = 1\n")]);
    project.pipe("rebank", "something broke\n").exits(0);
    project.pipe("rebank --strict", "something broke\n").exits(2).says("no dialect recognises").says("something broke");
    project.pipe("rebank --strict --pattern '^(?<severity>note)'", "note\n").exits(0);
    for clean in ["true", "ruff check a.py", "mypy a.py", "ruff check --output-format json a.py"] {
        assert_eq!(project.must(&format!("{clean} 2>&1 | rebank --strict")), "");
    }
}
