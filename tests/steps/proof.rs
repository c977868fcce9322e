//! The levels of findings, and what is asked of the tests beyond their passing, from where they are set to the journal.

use serde_json::{Value, json};

use crate::runner::{GCC, c_project, status};
use crate::support::Project;

/// What the latest loop runs by.
pub fn proof(project: &Project) -> Value {
    let state = iterate::Standing::find(project.root(), None).unwrap().unwrap().state;
    serde_json::to_value(state.settings.proof).unwrap()
}

fn asking(held_out: Option<std::path::PathBuf>, fail_first: bool, replay: bool) -> Value {
    json!({"heldOut": held_out.map(|folder| folder.canonicalize().unwrap()), "failFirst": fail_first, "replay": replay})
}

#[test]
fn keys_and_flags_are_frozen_and_resume_can_add_to_them() {
    let project = c_project();
    project.write("../held/test_a.py", "").write("../other/test_b.py", "").write("sub/keep", "");
    let (held, other) = (Some(project.outside("held")), Some(project.outside("other")));
    let keys = json!({"heldOut": "../held", "failFirst": true, "replay": false});
    for (config, flags, expected) in [
        (json!({}), "", asking(None, false, true)),
        (keys.clone(), "", asking(held.clone(), true, false)),
        (json!({}), "--held-out ../../held --fail-first --no-replay", asking(held.clone(), true, false)),
        (json!({"heldOut": "../gone"}), "--held-out ../../other", asking(other, false, true)),
    ] {
        project.write("backpressure.json", config.to_string());
        project.must(&format!("cd sub && backpressure start --gate false {flags} && backpressure resume"));
        assert_eq!(proof(&project), expected, "{config} {flags}");
        project.must("backpressure resume --held-out ../held --fail-first --no-replay");
        assert_eq!(proof(&project), asking(held.clone(), true, false));
        project.sh("backpressure log && backpressure cancel").exits(0).says("The replay is off");
    }
}

#[test]
fn held_out_tests_that_are_not_there_are_refused() {
    let project = c_project();
    project.must("mkdir ../empty");
    for (folder, why) in [("../gone", "No such file"), ("../empty", "it is empty"), ("main.c", "Not a directory")] {
        project.sh(&format!("backpressure start {GCC} --held-out {folder}")).exits(2).says(folder).says(why);
    }
    project.write("backpressure.json", r#"{"heldout": "x"}"#).sh("backpressure check").says("did you mean \"heldOut\"");
}

#[test]
fn a_level_comes_from_the_config_a_flag_or_resume_and_the_last_stands() {
    let denying = json!({"deny": ["NO_CHANGE"]});
    for (config, flags, resumed, severity) in [
        (json!({}), "", "", json!("WARNING")),
        (denying.clone(), "", "", json!("ERROR")),
        (denying.clone(), "--warn NO_CHANGE", "", json!("WARNING")),
        (json!({"warn": ["NO_CHANGE"]}), "--deny NO_CHANGE", "", json!("ERROR")),
        (json!({}), "", "--deny NO_CHANGE", json!("ERROR")),
        (denying, "", "--allow NO_CHANGE", Value::Null),
    ] {
        let project = Project::repository(&[("backpressure.json", &config.to_string())]);
        project.must(&format!("backpressure start --gate true {flags} && backpressure resume {resumed}"));
        let validated = project.sh("backpressure validate").json();
        assert_eq!(validated["records"][0]["severity"], severity, "{config} {flags} {resumed}");
    }
}

#[test]
fn a_loop_that_the_release_started_has_the_defaults_and_takes_the_new_flags() {
    let project = c_project();
    let sample = include_str!("../runner/journal-v1.jsonl");
    project.write(".git/backpressure/loops/1-778d96/journal.jsonl", sample);
    assert_eq!(proof(&project), asking(None, false, true));
    project.must("backpressure resume --no-replay --deny NO_CHANGE --max-iterations 1 -- sh -c 'echo > main.c'");
    assert_eq!((proof(&project), status(&project)["state"].take()), (asking(None, false, false), json!("done")));
}
