//! Calls that fail and change nothing, and who takes the turn meanwhile.

use super::*;

#[test]
fn a_usage_limit_or_an_outage_is_waited_out_and_costs_no_turn() {
    for notice in [
        "echo \"You've hit your limit\"; exit 1",
        "echo 'Something that no list of phrases has'; exit 1",
        "kill -s KILL $$",
        r#"echo '{"type":"result","subtype":"success","is_error":true,"result":"API Error: 529 Overloaded"}'; exit 1"#,
        r#"echo '{"type":"turn.failed","error":{"message":"exceeded retry limit, last status: 429"}}'; exit 1"#,
        r#"echo '[ERROR] {"error":{"type":"Error","message":"You have exhausted your capacity","code":429}}' >&2; exit 173"#,
        "printf 'Aider v0.86.2\\nModel: m\\nGit repo: .git\\n\\nlitellm.RateLimitError: slow down\\n'",
    ] {
        let project = c_project();
        let agent = format!("if (($(wc -l < ../calls) <= 2)); then {notice}; else {MEND_ALL}; fi");
        run(&project, &format!("{GCC} --base 0.1 --max-iterations 1"), &agent)
            .exits(0)
            .says("waiting 0.1s")
            .says("waiting 0.2s");
        assert_eq!(project.read("../calls"), "1\n1\n1\n", "{notice}");
    }
}

#[test]
fn a_stated_reset_is_waited_for() {
    let project = c_project();
    let agent = r#"if [ -e ../reset ]; then (($(date +%s) >= $(cat ../reset))) && echo > main.c; exit; fi
        echo $(($(date +%s) + 2)) > ../reset
        echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(cat ../reset)'}}'; exit 1"#;
    run(&project, &format!("{GCC} --base 0 --max-iterations 1"), agent).exits(0);
}

#[test]
fn waiting_is_bounded() {
    let project = c_project();
    run(&project, &format!("{GCC} --base 0.001"), "echo 'Credit balance is too low'; exit 1")
        .exits(3)
        .says("Credit balance");
    assert_eq!(project.read("../calls"), "1\n".repeat(9));
    let agent = "echo \"You've hit your usage limit. Try again in 3 days 2 hours.\" >&2; exit 1";
    run(&project, GCC, agent).exits(3).says("not available for another 74h00m");
    let agent = "echo \"You've hit your limit · resets $(TZ=Etc/GMT+3 date +%l:%M%p) (Etc/GMT-2)\"; exit 1";
    let run = run(&project, &format!("{GCC} --base 0"), agent).exits(3);
    assert!(run.stderr.contains("another 18h5") || run.stderr.contains("another 19h00m"), "{}", run.stderr);
}

#[test]
fn speaking_of_rate_limits_is_no_outage() {
    for agent in [
        "echo 'I wrote a rate limiter: it answers HTTP 429 when the quota is exceeded.'",
        "echo 'Quota exceeded is the new message for HTTP 429'; echo '// limiter' >> main.c",
        "echo 'Quota exceeded is the new message'; echo '// limiter' >> main.c; exit 1",
        "echo 'Invalid API key errors come from the fee table.'",
    ] {
        let project = Project::repository(&[("main.c", "#error Quota exceeded, API Error: 429\n")]);
        let run =
            run(&project, &format!("{GCC} --max-iterations 1 --base 0"), agent).exits(3).says("Maximum iterations");
        assert!(calls(&project) == 1 && !run.stderr.contains("waiting"), "{agent}");
    }
}

#[test]
fn an_agent_that_is_not_logged_in_stops_the_loop_at_once() {
    for (agent, words) in [
        ("echo 'Not logged in · Please run /login'; exit 1", "Please run /login"),
        (r#"echo '{"type":"turn.failed","error":{"message":"unexpected status 401"}}'; exit 1"#, "status 401"),
        ("echo 'Please set an Auth method in your settings' >&2; exit 41", "Auth method"),
        ("printf 'Aider v0.86.2\\na\\nb\\nlitellm.AuthenticationError: bad key\\n'", "bad key"),
        ("exec no-such-agent", "no-such-agent"),
    ] {
        let project = c_project();
        run(&project, GCC, agent).exits(2).says("the agent cannot work").says(words);
        assert_eq!(calls(&project), 1);
    }
}

#[test]
fn a_failure_that_we_do_not_know_gets_five_waits_until_a_call_has_worked() {
    let (project, failure) = (c_project(), "echo 'There is no model called tiny-9.'; exit 1");
    run(&project, &format!("{GCC} --base 0"), failure).exits(3).says("Why: the agent keeps failing: There is no model");
    assert_eq!(project.read("../calls"), "1\n".repeat(6));
    let project = c_project();
    run(&project, &format!("{GCC} --base 0"), &format!("if ((n == 1)); then {MEND_ONE}; else {failure}; fi")).exits(3);
    assert_eq!(project.read("../calls"), format!("1\n{}", "2\n".repeat(9)));
}

#[test]
fn an_echo_of_the_prompt_is_not_the_agents_error() {
    let project = Project::repository(&[("main.c", "#error Not logged in. Try again in 3 days\n")]);
    run(&project, &format!("{GCC} --base 0"), "cat ../prompt.1 >&2; exit 1").exits(3).says("said nothing");
}

#[test]
fn aiders_own_history_is_no_change() {
    let project = c_project();
    let agent = "date +%N >> .aider.chat.history.md; printf 'Aider v0.86.2\\nlitellm.Timeout: no answer\\n'";
    run(&project, &format!("{GCC} --base 0"), agent).exits(3).says("not available: litellm.Timeout");
    assert_eq!(project.read("../calls"), "1\n".repeat(9));
}

/// `calls` is the turn of each call of the first agent.
#[track_caller]
fn check_fallback(first: &str, calls: &str, fallback_turns: usize) {
    let project = c_project();
    project.write("../second", "#!/bin/sh\ngrep -q 'checks pass' && echo >> ../seconds && sed -i 1d main.c\n");
    let run = run(&project, &format!("{GCC} --base 600 --max-wait 1 --fallback-agent ../second"), first).exits(0);
    assert_eq!((&*project.read("../calls"), project.read("../seconds").len()), (calls, fallback_turns), "{run:?}");
    assert_status(&project, "done", 3);
}

#[test]
fn the_fallback_takes_the_turns_while_the_first_agent_is_out() {
    check_fallback(&format!("((n > 1)) || exit 1; {MEND_ONE}"), "1\n2\n3\n", 1);
    check_fallback("echo \"You've hit your limit. Try again in 3 hours.\"; exit 1", "1\n", 3);
    check_fallback("echo 'Not logged in'; exit 1", "1\n", 3);
}

#[test]
fn when_both_agents_are_out_the_reason_quotes_both() {
    let (project, flags) = (c_project(), format!("{GCC} --base 0 --fallback-agent 'echo Not logged in; exit 1'"));
    let reason = "not available: API Error: 529; the fallback agent: Not logged in";
    run(&project, &flags, "echo 'API Error: 529'; exit 1").exits(3).says(reason);
    assert_eq!(calls(&project), 9);
    run(&project, &flags, "echo 'Invalid API key'; exit 1").exits(2).says("cannot work: Invalid API key; the fallback");
}
