//! Only a sound, clean report is `done`.

use super::turn;
use crate::delta::{pick, records};
use crate::support::Project;

fn report(words: &str) -> String {
    Project::new().pipe("delta --state s", records(words)).stdout
}

/// Runs each script with the stdin given, on a loop under way, and returns the complaints.
fn refusals(calls: &[(&str, &str)]) -> String {
    let project = Project::new();
    turn(&project, "", "a");
    let state = project.read(".bp/retry");
    let refusal = |(flags, input): &(&str, &str)| {
        let run = project.pipe(&format!("backoff --state .bp/retry {flags}"), input).exits(2);
        assert_eq!(pick(&run.json(), "severity"), "FATAL_TOOL");
        assert_eq!(project.read(".bp/retry"), state);
        run.stderr
    };
    calls.iter().map(refusal).collect()
}

#[test]
fn what_is_not_a_sound_report_is_refused() {
    let (clean, failing) = (report(""), report("a"));
    let inputs = [
        "",
        " \n\n",
        "{}",
        "null",
        "[1,0,null,0,0,0,0,0,0,\"clean\"]",
        "RESULT: PASS\n",
        &records("a"),
        &records("?gone"),
        &clean[..60],
        &format!("{clean}Killed\n"),
        &format!("{clean}{}", &failing[..60]),
        r#"{"errors":0}"#,
        r#"{"errors":-1,"trend":"clean"}"#,
        r#"{"errors":0,"trend":"fine"}"#,
        r#"{"errors":3,"errors":0,"trend":"clean"}"#,
        r#"{"errors":3,"trend":"clean"}"#,
        r#"{"errors":0,"trend":"stuck"}"#,
        r#"{"errors":0,"trend":"clean","severities":{"FATAL_SAFETY":1}}"#,
        r#"{"errors":0,"trend":"clean","masked":2}"#,
        r#"{"errors":1,"trend":"stuck","progress":true}"#,
        &failing.replace("\"errors\":1", "\"errors\":0").replace("\"first\"", "\"clean\""),
    ];
    insta::assert_snapshot!(refusals(&inputs.map(|input| ("", input))));
}

#[test]
fn a_mistake_in_the_call_is_refused() {
    let clean = report("");
    let flags = ["--max-retry 3", "--max-retries -1", "--base nan", "--safety 2", "--safety=", "x", "--reset --sleep"];
    insta::assert_snapshot!(refusals(&flags.map(|flags| (flags, clean.as_str()))));
    Project::new().pipe("backoff", &clean).exits(2).says("--state FILE is required");
}

#[test]
fn of_several_reports_the_gravest_decides() {
    for (words, route) in [("a", "fix"), ("!s", "fix_syntax"), ("?gone", "retry"), ("*key", "escalate"), ("", "done")] {
        for input in [report(words) + &report(""), report("") + &report(words)] {
            assert_eq!(pick(&Project::new().pipe("backoff --state s", input).json(), "route"), route);
        }
    }
}

#[test]
fn a_clean_report_lends_no_progress_to_a_stuck_one() {
    let (project, input) = (Project::new(), report("a") + &report(""));
    assert_eq!([0; 4].map(|_| project.pipe("backoff --state s", &input).code), [1, 1, 1, 3]);
}

#[test]
fn a_report_may_be_laid_out_or_saved_by_another_program() {
    Project::new().pipe("jq '.extra = 1' | backoff --state s", report("")).exits(0);
    let utf16: Vec<u8> =
        format!("\u{feff}{}\r\n", report("a").trim()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    Project::new().pipe("backoff --state s -", utf16).exits(1);
}

#[test]
fn a_damaged_state_does_not_forget_an_escalation() {
    for content in [&include_str!("state-v1.json")[..80], r#"{"format":"backoff","version":1,"count":3,"attempts":4}"#]
    {
        let project = Project::with(&[("s", content)]);
        project.pipe("backoff --state s", report("")).exits(2).says("`backoff --state s --reset`");
        assert_eq!(project.read("s"), content);
    }
}
