//! The agent's command: how it gets its prompt, what it costs, and the ways in which it fails to work.

use super::*;

const MEND_ALL: &str = "echo > main.c";

#[test]
fn the_prompt_can_be_one_argument_or_a_file_and_no_shell_reads_it() {
    let project = Project::repository(&[("main.c", "#error $(touch pwned) `touch pwned` \"{prompt_file}\"\n")]);
    project.write(
        "../take",
        "#!/bin/sh\nprintf %s \"$1\" > ../argument; cp \"$2\" ../file; echo $# > ../count; cat > ../stdin\n",
    );
    let check = || {
        assert_eq!((project.read("../count"), project.read("../stdin")), ("2\n".to_owned(), String::new()));
        assert!(project.read("../argument").contains("$(touch pwned) `touch pwned` \"{prompt_file}\""));
        assert!(project.read("../argument") == project.read("../file") && !project.has("pwned"));
    };
    project.sh(&format!("backpressure run {GCC} --max-iterations 1 -- ../take {{prompt}} {{prompt_file}}")).exits(3);
    check();
    project.sh("rm ../count; backpressure resume --fix-agent '../take {prompt} {prompt_file}'").exits(3);
    check();
    project
        .sh(&format!("backpressure run {GCC} -- sh -c 'echo {{prompt}}'"))
        .exits(2)
        .says("would run {prompt} as code");
}

#[test]
fn the_fix_agent_takes_the_turns_after_the_first() {
    let project = c_project();
    run(&project, &format!("{GCC} --fix-agent 'grep -q \"#error two\" && {MEND_ALL}'"), MEND_ONE).exits(0);
    assert_eq!(calls(&project), 1);
    assert_status(&project, "done", 2);
}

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
fn an_agent_that_cannot_start_can_be_replaced_on_resume() {
    let project = c_project();
    project.sh(&format!("backpressure run {GCC} -- no-such-agent")).exits(2).says("`no-such-agent` cannot start");
    project.sh(&format!("backpressure resume -- sh -c '{MEND_ALL}'")).exits(0);
    assert_status(&project, "done", 1);
}

#[test]
fn a_child_that_holds_stdout_is_ended_with_the_turn() {
    let project = c_project();
    run(&project, GCC, &format!("sleep 600 & echo $! > ../child; {MEND_ALL}")).exits(0);
    survival::assert_ends(&project, "../child");
}

#[test]
fn a_turn_that_hangs_is_ended_and_its_promise_is_not_final() {
    let project = Project::repository(&[]);
    let agent = "echo '<promise>DONE</promise>'; sleep 600 & echo $! > ../child; wait";
    run(&project, "--gate true --turn-timeout 2 --max-iterations 1", agent)
        .exits(3)
        .says("the agent timed out after 2s");
    survival::assert_ends(&project, "../child");
}

#[test]
fn the_time_budget_ends_a_turn_and_the_loop() {
    let project = c_project();
    run(&project, &format!("{GCC} --max-time 1"), "sleep 600").exits(3).says("the time budget of 1s is spent");
    assert_status(&project, "escalated", 1);
}

#[test]
fn the_cost_budget_counts_a_carried_session_once() {
    let result = |session: &str, cost: &str| {
        format!(
            r#"{MEND_ONE}; echo '{{"type":"result","subtype":"success","result":"","session_id":"'{session}'","total_cost_usd":'{cost}'}}'"#
        )
    };
    let project = c_project();
    run(&project, &format!("{GCC} --max-cost 1"), &result("$n", "0.5")).exits(3).says("cost budget of $1.00 is spent");
    assert_status(&project, "escalated", 2);
    project.sh("backpressure resume").exits(0).says("$1.50");

    let project = c_project();
    run(&project, &format!("{GCC} --max-cost 4"), &result("same", "$n")).exits(0);
    assert_eq!(status(&project)["cost"], 3.0);

    let project = c_project();
    let aider = "echo 'Tokens: 2k sent, 90 received. Cost: $0.10 message, $0.30 session.'";
    run(&project, &format!("{GCC} --max-cost 0.25"), aider).exits(3).says("$0.30 so far");
    run(&project, &format!("{GCC} --max-cost 1"), MEND_ALL).exits(0).says("reports no cost");
}

#[test]
fn the_agents_output_is_shown_as_text_and_kept_whole() {
    let project = c_project();
    let agent = format!(r"printf '\033[31mred\033[0m\a \033]0;title\a\n'; echo aside >&2; {MEND_ALL}");
    let run = run(&project, GCC, &agent).exits(0).says("aside");
    assert_eq!(run.stdout, "red\\u{7} \n");
    let log = std::fs::read_to_string(format!("{}/1.agent.log", status(&project)["folder"].as_str().unwrap())).unwrap();
    assert!(log.contains("\x1b[31mred") && log.contains("aside"));
}
