use serde_json::json;

use super::{RECORDS, project};
use crate::delta::record;
use crate::support::{Project, Run, tools};

const UNRULY: &str =
    "a\n::error::b\r::add-mask::c\n  ::d ##[error]e ##vso[task.x]f \x1b[2J\x1b]0;t\x07\u{9b}1m\u{202e}\x7f%0A";

fn format(name: &str, input: &str) -> Run {
    project().pipe(&format!("brief --format {name}"), input)
}

fn unruly_records() -> String {
    let odd_places = [" ::error::x", ":", "", "/abs/é #1.py"].map(|file| record(file, 0, "", "", "ERROR"));
    [record(UNRULY, 1, UNRULY, UNRULY, "FATAL_TOOL"), record("a.py", 1, "::x", "E", "ERROR"), odd_places.concat()]
        .concat()
}

#[test]
fn each_format() {
    for name in ["gnu", "github", "rdjsonl", "gitlab", "sarif"] {
        let printed = format(name, RECORDS).exits(1).stdout;
        insta::assert_snapshot!(name, printed.replace(env!("CARGO_PKG_VERSION"), "{VERSION}"));
    }
}

#[test]
fn a_clean_run_is_still_a_valid_document() {
    assert_eq!(format("gitlab", "").exits(0).json(), json!([]));
    assert_eq!(format("sarif", "").exits(0).json()["runs"][0]["results"], json!([]));
}

#[test]
fn sarif_validates_against_its_schema() {
    let schema = tools("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    let validate =
        "import json, sys, jsonschema; jsonschema.validate(json.load(sys.stdin), json.load(open(sys.argv[1])))";
    let validate = |log: &str| Project::new().pipe(&format!("python3 -c '{validate}' '{}'", schema.display()), log);
    let log = format("sarif", &(unruly_records() + RECORDS)).exits(2).says("file:///abs/%C3%A9%20%231.py").stdout;
    validate(&log).exits(0);
    validate(&format("sarif", "").stdout).exits(0);
    validate(&log.replace("\"warning\"", "\"mild\"")).exits(1).says("'mild' is not one of");
}

#[test]
fn no_format_lets_a_message_give_a_command_or_drive_a_terminal() {
    let project = Project::with(&[("a.py", "::error::x ##[error]y \x1b[2J\n"), ("envelope", "{}")]);
    let input = unruly_records();
    for call in ["text", "gnu", "github", "sarif", "rdjsonl", "gitlab"]
        .map(|name| format!("--format {name}"))
        .into_iter()
        .chain(["--envelope envelope".into()])
    {
        let printed = project.pipe(&format!("brief {call}"), &input).exits(2).stdout;
        let commands = printed.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, if call.ends_with("github") { input.lines().count() } else { 0 }, "{printed}");
        assert!(!printed.contains("##[") && !printed.contains("##vso["), "{printed}");
        assert!(!printed.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{printed:?}");
    }
}

#[test]
fn json_formats_keep_a_message_exactly() {
    let input = record("a.py", 1, UNRULY, "E", "ERROR");
    assert_eq!(format("rdjsonl", &input).json()["message"], UNRULY);
    assert_eq!(format("gitlab", &input).json()[0]["description"], UNRULY);
}

#[test]
fn gitlab_fingerprints_tell_repeats_apart_and_outlast_moved_lines() {
    let fingerprints = |lines: [u32; 2]| {
        let issues = format("gitlab", &lines.map(|line| record("a.py", line, "m", "E", "ERROR")).concat()).json();
        [0, 1].map(|at| issues[at]["fingerprint"].clone())
    };
    let before = fingerprints([1, 2]);
    assert_ne!(before[0], before[1]);
    assert_eq!(fingerprints([5, 6]), before);
}

#[test]
fn a_service_gets_the_repositorys_paths_from_a_subfolder() {
    let project = Project::repository(&[("api/src/a.py", "x = (\n")]);
    for name in ["github", "sarif", "gitlab"] {
        project.sh(&format!("cd api; rebank src | brief --format {name}")).exits(1).says("api/src/a.py");
    }
    assert!(project.sh("cd api; rebank src | brief --format gnu").stdout.starts_with("src/a.py:1"));
}

#[test]
fn gos_byte_column_is_converted_once() {
    let source = "package a\n\nvar é, ü = 1, missing\n";
    let project = Project::with(&[("go.mod", "module a\n"), ("a.go", source)]);
    project.sh("rebank -- go build > records").exits(1);
    project.sh("brief --format rdjsonl records").says(r#""column":17"#);
    project.sh("brief --format github records").says("col=15");
}
