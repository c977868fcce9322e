//! The hook's own trouble is told to the user, and is never recorded as done.

use super::*;

#[test]
fn a_bad_payload_gets_a_valid_reply() {
    let project = green_loop();
    let before = journal(&project);
    let payloads: [&[u8]; 6] =
        [b"", b"Stop", b"[]", b"{\"hook_event_name\":\"St", b"{\"cwd\":\"project\"}", b"\xff\x00"];
    let replies = payloads.map(|payload| notice(&send_with(&project, "", payload)).to_owned());
    insta::assert_snapshot!(replies.join("\n"));
    assert_eq!(journal(&project), before);
}

#[test]
fn a_usage_error_exits_0_since_2_would_block() {
    let project = green_loop();
    for (arguments, problem) in
        [("--host x", "unknown flag --host"), ("stop", "unexpected argument"), ("--undo", "install")]
    {
        let call = |host| {
            let payload = stop_payload(&project, host, "c", DONE).to_string();
            project.pipe(&format!("backpressure hook {arguments}"), payload).exits(0).says(problem).json()
        };
        assert_has(notice(&call("codex")), problem);
        assert_eq!(call("cursor"), json!({}));
    }
    assert_eq!(standing(&project), "running 1");
}

#[test]
fn a_damaged_journal_is_told_with_the_way_out() {
    let project = green_loop();
    project.must("perl -pi -e 's/test -f notes.txt/true/' .git/backpressure/loops/*/journal.jsonl");
    let before = journal(&project);
    let reply = stop(&project, "claude", DONE);
    assert_has(notice(&reply), "is damaged at line 2");
    assert_has(notice(&reply), "backpressure cancel");
    assert_eq!(journal(&project), before);
}

#[test]
fn a_gate_that_times_out_is_told_to_the_user_and_the_agent() {
    let command = "if test -f slow; then sleep 600; fi";
    let config = json!({"rules": [{"type": "command", "config": {"command": command, "timeout": 3000}}]});
    let project = Project::repository(&[("backpressure.json", &config.to_string())]);
    project.must("backpressure start && touch slow");
    let reply = stop(&project, "codex", DONE);
    assert_has(reason(&reply), "A check could not run");
    assert_has(reply["systemMessage"].as_str().unwrap(), "timed out");
    assert_eq!(standing(&project), "running 2");
}

#[test]
fn a_host_that_kills_the_hook_leaves_the_loop_unfinished() {
    for signal in ["TERM", "KILL"] {
        let project = Project::repository(&[]);
        project.must("backpressure start --gate 'if test -f ../slow; then touch ../began; sleep 600; fi'");
        project.write("../stop.json", stop_payload(&project, "claude", "c", DONE).to_string());
        let killed = project.sh(&format!(
            "touch ../slow; backpressure hook <../stop.json & until test -f ../began; do sleep 0.1; done
            kill -{signal} $!; wait $!; rm ../slow"
        ));
        if signal == "TERM" {
            assert_has(notice(&killed.json()), "interrupted");
        }
        assert_eq!(standing(&project), "running 1");
        let reply = stop(&project, "claude", "");
        assert_has(reason(&reply), "turn 2 of");
        assert_has(reply["systemMessage"].as_str().unwrap(), "cut short; if by the host's time-out");
        assert_eq!(keys(&stop(&project, "claude", "")), ["decision", "reason"]);
    }
}

#[test]
fn another_conversation_passes_while_the_gates_run() {
    let project = Project::repository(&[]);
    project.write("../other.json", stop_payload(&project, "codex", "other", "").to_string());
    project.must("backpressure start --gate 'if test -f ask; then backpressure hook <../other.json >../reply; fi'");
    project.write("ask", "");
    reason(&stop(&project, "claude", ""));
    assert_eq!(project.read("../reply"), "{}\n");
}

#[test]
fn a_lock_that_something_else_holds_is_not_waited_for_without_end() {
    let project = green_loop();
    let lock = std::fs::File::open(project.root().join(".git/backpressure/lock")).unwrap();
    lock.lock().unwrap();
    assert_has(notice(&stop(&project, "claude", DONE)), "another backpressure is already running");
    assert_eq!(standing(&project), "running 1");
}
