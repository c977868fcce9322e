//! The steps and the hook hand out tasks as the runner does.

use super::*;

fn as_agent(project: &Project, task: &str, what: &str) {
    runner::write_agent(project, &format!("{VERBS}{what}"));
    project.must(&format!("BACKPRESSURE_TASK={task} ../agent > ../reply"));
}

#[test]
fn the_steps() {
    let project = shop(&plan(&["alpha", "beta", "gamma"]));
    let started = project.sh(&format!("backpressure start {NIGHT} --commit")).exits(0).json();
    assert_eq!(started["task"], "alpha");
    project.sh("backpressure complete").exits(1).says("not marked done");
    as_agent(&project, "alpha", "work");
    project.sh("backpressure validate").exits(0);
    let completed = project.sh("backpressure complete").exits(0).json();
    assert!(completed["state"] == "running" && completed["prompt"].as_str().unwrap().contains("beta"), "{completed}");
    as_agent(&project, "beta", "spoil; ask");
    let parked = project.sh("backpressure validate --agent-output ../reply").exits(1).json();
    assert!(parked["task"] == "gamma" && parked["brief"].as_str().unwrap().contains("gamma"), "{parked}");
    assert!(!project.has("draft.py"));
    as_agent(&project, "gamma", "work");
    assert_eq!(project.sh("backpressure complete").exits(3).json()["state"], "escalated");
    project.must("backpressure resume --say EUR");
    assert_eq!(status(&project)["task"], "beta");
    as_agent(&project, "beta", "work");
    assert_eq!(project.sh("backpressure complete").exits(0).json()["state"], "done");
    assert_eq!(subjects(&project), ["alpha", "gamma", "beta"]);
}

#[test]
fn the_hook() {
    let project = shop(&plan(&["alpha", "beta"]));
    project.must(&format!("backpressure start {NIGHT}"));
    let session = "0b9f6c1e-5a7d-4e38-9d21-7c3f0a6b2e44";
    let payload = json!({"hook_event_name": "Stop", "session_id": session, "cwd": project.root(), "last_assistant_message": "Done."});
    let stop = || project.pipe("backpressure hook", payload.to_string()).exits(0);
    assert!(stop().json()["reason"].as_str().unwrap().contains("alpha"));
    project.sh(&format!("A_SESSION_ID={session} backpressure cancel")).exits(2).says("is for a human");
    as_agent(&project, "alpha", "work");
    project.must("backpressure say 'in EUR'");
    let next = stop().says("beta").says("in EUR").json();
    assert_eq!(next["decision"], "block");
    as_agent(&project, "beta", "work");
    assert_eq!(stop().says("is done").json()["decision"], Value::Null);
}
