//! A stop is a turn of the loop, if the loop is that conversation's.

use super::*;

#[test]
fn each_host_drives_a_loop_from_red_to_done() {
    for host in HOSTS {
        let project = red_loop("--promise DONE");
        project.write("calc.py", calc(1, 0));
        let reply = stop(&project, host, DONE);
        assert_eq!(keys(&reply), if host == "cursor" { &["followup_message"][..] } else { &["decision", "reason"] });
        assert_has(reason(&reply), "You promised that the work is done, but it is not");
        assert_has(reason(&reply), "test_two");
        assert_eq!(standing(&project), "running 2", "{host}");

        project.write("calc.py", calc(1, 2));
        assert_has(reason(&stop(&project, host, "Fixed.")), "The checks pass.");
        let reply = stop(&project, host, DONE);
        match host {
            "cursor" => assert_eq!(reply, json!({})),
            _ => assert_has(notice(&reply), "is done after 3 turns"),
        }
        assert_eq!(standing(&project), "done 3", "{host}");
        assert_eq!(stop(&project, host, "Anything else?"), json!({}));
    }
}

#[test]
fn with_no_loop_every_host_is_let_go_and_nothing_is_written() {
    let project = Project::repository(&[]);
    for host in HOSTS {
        assert_eq!(stop(&project, host, DONE), json!({}));
    }
    assert!(!project.has(".git/backpressure") && !project.has("../state"));
}

#[test]
fn the_first_conversation_claims_the_loop_until_resume_frees_it() {
    let project = red_loop("");
    reason(&stop(&project, "claude", ""));
    let before = journal(&project);
    for host in HOSTS {
        assert_eq!(send(&project, &stop_payload(&project, host, "other", DONE)), json!({}));
    }
    assert_eq!(journal(&project), before);

    project.must("backpressure resume");
    reason(&send(&project, &stop_payload(&project, "codex", "other", "")));
    assert_eq!(stop(&project, "claude", ""), json!({}));
    assert_eq!(standing(&project), "running 3");
}

#[test]
fn an_escalation_is_told_once_and_resume_goes_on() {
    let project = red_loop("--on-escalate 'echo called >>../calls'");
    reason(&stop(&project, "claude", ""));
    reason(&stop(&project, "claude", ""));
    let reply = stop(&project, "claude", "");
    assert_has(notice(&reply), "needs a human.\nWhy: no progress in 3 turns");
    assert_has(notice(&reply), "backpressure resume");
    assert_eq!(stop(&project, "claude", ""), json!({}));
    assert_eq!((&*standing(&project), &*project.read("../calls")), ("escalated 3", "called\n"));

    project.write("calc.py", calc(1, 2)).must("backpressure resume");
    assert_has(notice(&stop(&project, "claude", "")), "done after 4 turns");
}

#[test]
fn the_cap_and_the_agents_way_out_call_a_human() {
    let project = red_loop("--max-iterations 1");
    assert_has(notice(&stop(&project, "codex", "")), "Maximum iterations (1) reached");
    let project = green_loop();
    let reply = stop(&project, "gemini", "<promise>BLOCKED</promise>\nThe API key is missing.");
    assert_has(notice(&reply), "the agent says BLOCKED: The API key is missing.");
}

#[test]
fn skipping_the_failing_tests_is_not_done() {
    let project = red_loop("");
    project.write("calc.py", calc(1, 0));
    project.write("test_calc.py", TESTS.replace("    def test_two", "    @unittest.skip('later')\n    def test_two"));
    assert_has(reason(&stop(&project, "claude", DONE)), "These changes silence checks");
    assert_eq!(standing(&project), "running 2");
}

#[test]
fn what_is_not_the_end_of_a_turn_leaves_the_loop_untouched() {
    let project = green_loop();
    let before = journal(&project);
    let changed = |host, changes| with(stop_payload(&project, host, "c", DONE), changes);
    for payload in [
        changed("claude", json!({"hook_event_name": "SubagentStop", "agent_id": "a", "agent_type": "Explore"})),
        changed("claude", json!({"hook_event_name": "StopFailure"})),
        changed("gemini", json!({"hook_event_name": "BeforeAgent"})),
        changed("cursor", json!({"status": "aborted"})),
        changed("cursor", json!({"status": "error"})),
        changed("cursor", json!({"hook_event_name": "afterAgentResponse", "text": DONE})),
    ] {
        assert_eq!(send(&project, &payload), json!({}), "{payload}");
    }
    let paused = changed("claude", json!({"background_tasks": [{"id": "b1", "type": "subagent"}]}));
    assert_has(notice(&send(&project, &paused)), "is unfinished");
    assert_eq!(send_with(&project, "BACKPRESSURE_RUN=1-abcdef", changed("claude", json!({})).to_string()), json!({}));
    assert_eq!(journal(&project), before);
}

#[test]
fn a_runners_loop_is_left_to_its_runner() {
    let project = Project::repository(&[]);
    project.write("../stop.json", stop_payload(&project, "claude", "c", DONE).to_string());
    let agent = "backpressure hook <../stop.json >../replies; env -u BACKPRESSURE_RUN backpressure hook <../stop.json >>../replies; touch made";
    project.must(&format!("backpressure run --gate 'test -f made' -- sh -c '{agent}'"));
    assert_eq!(project.read("../replies"), "{}\n{}\n");
}

#[test]
fn the_loop_is_found_from_a_subfolder_and_through_the_hosts_variable() {
    let project = red_loop("--max-retries 9");
    let from =
        |host, cwd: Value| with(stop_payload(&project, host, "c", ""), json!({"cwd": cwd, "workspace_roots": []}));
    reason(&send(&project, &from("claude", json!(project.root().join("sub")))));
    project.must("git init -q ../elsewhere");
    for (host, variable) in [("claude", "CLAUDE"), ("gemini", "GEMINI"), ("cursor", "CURSOR")] {
        project.must("backpressure resume");
        let (away, variable) = (json!(project.outside("elsewhere")), format!("{variable}_PROJECT_DIR=project"));
        assert_eq!(send_with(&project, &variable, from("codex", away.clone()).to_string()), json!({}));
        reason(&send_with(&project, &variable, from(host, away).to_string()));
    }
    project.must("backpressure resume");
    let roots = json!({"workspace_roots": [project.outside("elsewhere"), project.root()], "generation_id": "h"});
    reason(&send(&project, &with(from("cursor", json!("")), roots)));
    assert_eq!(standing(&project), "running 6");
}

#[test]
fn outside_git_the_loop_works_too() {
    let project = Project::with(&[("sub/keep", "")]);
    project.must("backpressure start --gate 'test -f made'");
    let payload = with(stop_payload(&project, "codex", "c", ""), json!({"cwd": project.root().join("sub")}));
    reason(&send(&project, &payload));
    project.write("made", "");
    assert_has(notice(&send(&project, &payload)), "is done");
}

#[test]
fn each_phases_task_is_given_once() {
    let rule = |file| json!([{"type": "file_existence", "config": {"paths": [file]}}]);
    let config = json!({"phases": [
        {"name": "plan", "prompt": "plan.txt", "rules": rule("PLAN.md")},
        {"name": "build", "prompt": "build.txt", "rules": rule("main.c")},
    ]});
    let config = config.to_string();
    let project = Project::repository(&[
        ("backpressure.json", &config),
        ("plan.txt", "Write the plan."),
        ("build.txt", "Build it."),
    ]);
    project.must("backpressure start");
    assert!(reason(&stop(&project, "claude", "")).starts_with("Write the plan.\n\n## Checks (phase 'plan', turn 2"));
    assert!(reason(&stop(&project, "claude", "")).starts_with("## Checks (phase 'plan', turn 3"));
    project.write("PLAN.md", "A plan.");
    assert!(reason(&stop(&project, "claude", "")).starts_with("Build it.\n\n## Checks (phase 'build', turn 4"));
    project.write("main.c", "int main;");
    assert_has(notice(&stop(&project, "claude", "")), "done after 4 turns");
}

#[test]
fn a_long_task_is_cut_to_fit_and_kept_whole_in_a_file() {
    let task = "Übersetze diese Zeile.\n".repeat(2000) + "The last step.";
    let project = Project::repository(&[("PROMPT.md", &task)]);
    project.must("backpressure start --gate 'test -f made' --prompt PROMPT.md --promise DONE");
    let reply = stop(&project, "codex", "");
    let reason = reason(&reply);
    assert!(reason.len() <= 7500, "{}", reason.len());
    for part in ["Übersetze", "- fails: test -f made", "<promise>DONE</promise>", "then the reason."] {
        assert_has(reason, part);
    }
    let (_, file) = reason.lines().next().unwrap().split_once(" all of it in ").unwrap();
    assert!(project.read(file).starts_with(&task));
}

#[test]
fn a_stop_that_cursor_sends_to_two_hooks_counts_once() {
    let project = red_loop("--max-retries 9");
    let payload = stop_payload(&project, "cursor", "c", "");
    let first = send(&project, &payload);
    assert_eq!(reason(&send(&project, &payload)), reason(&first));
    assert_eq!(standing(&project), "running 2");

    let payload = with(payload, json!({"generation_id": "h", "loop_count": 1}));
    let (one, other) = std::thread::scope(|scope| {
        let other = scope.spawn(|| send(&project, &payload));
        (send(&project, &payload), other.join().unwrap())
    });
    assert_eq!(reason(&one), reason(&other));
    assert_eq!(standing(&project), "running 3");
}

#[test]
fn a_hook_that_is_registered_twice_and_run_at_once_counts_once() {
    let project = Project::repository(&[]);
    project.write("../stop.json", stop_payload(&project, "codex", "c", "").to_string());
    project.must("backpressure start --gate 'while test -f ../hold; do touch ../began; sleep 0.1; done'");
    project.write("../spy/git", "#!/bin/sh\necho \"$@\" >>\"$TRACE\"\nPATH=${PATH#*:} exec git \"$@\"\n");
    // Its calls of git show that the second call has looked at the loop, and tries for the lock again and again.
    project.must(
        "cd .. && touch hold trace
        backpressure hook <stop.json >first & until test -f began; do sleep 0.1; done
        TRACE=$PWD/trace PATH=$PWD/spy:$PATH backpressure hook <stop.json >second &
        until test $(grep -c rev-parse trace) -ge 4; do sleep 0.1; done; rm hold; wait",
    );
    assert_has(&project.read("../first"), "turn 2 of");
    assert_eq!(project.read("../second"), project.read("../first"));
    assert_eq!(standing(&project), "running 2");
}

#[test]
fn stops_that_only_look_alike_cannot_go_on_for_ever() {
    let project = Project::repository(&[]);
    project.must("backpressure start --gate 'test -f made' --max-iterations 2");
    let payload = stop_payload(&project, "cursor", "c", "");
    assert_eq!((0..9).take_while(|_| send(&project, &payload) != json!({})).count(), 4);
    assert_eq!(standing(&project), "escalated 2");
}

#[test]
fn the_hook_and_the_steps_tell_the_agent_the_same() {
    let (hooked, stepped) = (red_loop(""), red_loop(""));
    let without_log =
        |text: &str| text.lines().filter(|line| !line.contains(".checks.log")).collect::<Vec<_>>().join("\n");
    for source in [calc(1, 0), "def one(:\n".to_owned(), calc(0, 2)] {
        hooked.write("calc.py", &source);
        let validated = stepped.write("calc.py", &source).sh("backpressure validate").exits(1).json();
        stepped.must("backpressure next");
        assert_eq!(
            without_log(reason(&stop(&hooked, "claude", ""))),
            without_log(validated["brief"].as_str().unwrap())
        );
        assert_eq!(standing(&hooked), standing(&stepped));
    }
}
