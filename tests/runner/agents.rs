//! The agent's command: how it gets its prompt, how it is ended, and what is shown of it.

use super::*;
use crate::reply::{AGENTS, stream};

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
fn the_agents_output_is_shown_as_text_and_kept_whole() {
    let project = c_project();
    let agent = format!(r"printf '\033[31mred\033[0m\a \033]0;title\a\n'; echo aside >&2; {MEND_ALL}");
    let run = run(&project, GCC, &agent).exits(0).says("aside");
    assert_eq!(run.stdout, "red\\u{7} \n");
    let log = std::fs::read_to_string(format!("{}/1.agent.log", status(&project)["folder"].as_str().unwrap())).unwrap();
    assert!(log.contains("\x1b[31mred") && log.contains("aside"));
}

#[test]
fn an_agent_that_falls_silent_is_ended_and_its_work_is_judged() {
    let project = c_project();
    let agent = format!("{MEND_ALL}; echo '<promise>DONE</promise>'; sleep 600");
    run(&project, &format!("{GCC} --idle-timeout 2 --promise DONE --max-iterations 1"), &agent)
        .exits(3)
        .says("the agent was ended after 2s of silence");
    assert_eq!(column(&project, "errors"), [3, 0]);
    run(&project, &format!("{GCC} --idle-timeout 0"), "").exits(2).says("more than 0");
}

#[test]
fn an_agent_that_keeps_talking_is_not_idle() {
    let agent = format!("for i in $(seq 70); do echo $i >&2; sleep 0.1; done; {MEND_ALL}");
    run(&c_project(), &format!("{GCC} --idle-timeout 6 --max-iterations 1"), &agent).exits(0);
}

#[test]
fn only_a_result_from_before_the_time_out_is_final() {
    let result = r#"echo '{"type":"result","result":"<promise>DONE</promise>"}'"#;
    for (agent, exit) in
        [(format!("{result}; sleep 600"), 0), (format!("say() {{ {result}; }}; trap say INT; sleep 600"), 3)]
    {
        run(&c_project(), "--gate true --turn-timeout 3 --max-iterations 1", &agent).exits(exit).says("timed out");
    }
}

#[test]
fn a_person_sees_a_line_for_each_thing_that_any_agent_does() {
    for agent in AGENTS.into_iter().filter(|agent| *agent != "aider") {
        let project = c_project();
        let stream = stream(agent, "Let me \\u001b[31msee.", "Two\nlines.");
        project.write("../stream", &stream);
        let shown = run(&project, GCC, &format!("cat ../stream; {MEND_ALL}")).exits(0).stdout;
        let lines: Vec<&str> =
            shown.lines().filter(|line| !line.starts_with("[note]") && !line.starts_with("[error]")).collect();
        let [first, call, second, third] = lines[..] else { panic!("{agent}:\n{shown}") };
        assert_eq!([first, second.trim(), third], ["Let me see.", "Two", "lines."], "{agent}");
        assert!(call.starts_with('[') && call.ends_with("] make test"), "{agent}: {call}");
        assert_eq!(project.must("cat .git/backpressure/loops/*/1.agent.log"), stream);
    }
}
