//! Which of an agent's words are its promise.

use super::*;

const TASK: &str = "Do the task. At the end print\n<promise>SHIP IT</promise>\nand stop.\n";

/// One turn on a green gate, so that only the promise decides.
#[track_caller]
fn one_turn(agent: &str, exit: i32) {
    let project = Project::repository(&[("TASK.md", TASK)]);
    run(&project, "--gate true --prompt TASK.md --promise 'SHIP IT' --max-iterations 1 --base 0.001", agent)
        .exits(exit);
}

fn printing(lines: &str) -> String {
    format!("cat <<'END'\n{lines}\nEND")
}

#[test]
fn a_promise_while_a_gate_is_red_is_not_done_and_the_agent_is_told_why() {
    let project = c_project();
    run(&project, &format!("{GCC} --promise DONE"), "echo '<promise>DONE</promise>'").exits(3);
    assert_told(&project, 2, "You promised that the work is done, but it is not");
    assert_told(&project, 2, "main.c:1");
}

#[test]
fn a_promise_of_an_earlier_turn_does_not_count() {
    let project = c_project();
    let agent = "if ((n == 1)); then echo '<promise>DONE</promise>'; else echo > main.c; fi";
    run(&project, &format!("{GCC} --promise DONE --max-iterations 2"), agent).exits(3);
}

#[test]
fn an_echo_a_mention_or_stderr_is_no_promise() {
    one_turn("cat ../prompt.1", 3);
    one_turn(&printing("I can't say `<promise>SHIP IT</promise>` yet"), 3);
    one_turn("echo '<promise>SHIP IT</promise>' >&2", 3);
    one_turn("cat ../prompt.1; echo 'Finished. <promise>ship it</promise>'", 0);
}

#[test]
fn a_promise_in_each_agents_final_text_is_seen() {
    for output in [
        r#"{"type":"result","subtype":"success","is_error":false,"result":"Done.\n<promise>SHIP IT</promise>","session_id":"s"}"#,
        r#"[{"type":"system","session_id":"s"},{"type":"result","subtype":"success","result":"<promise>SHIP IT</promise>"}]"#,
        r#"{"type":"thread.started","thread_id":"t"}
{"type":"item.completed","item":{"type":"agent_message","text":"<promise>SHIP IT</promise>"}}
{"type":"turn.completed","usage":{"input_tokens":9,"cached_input_tokens":0,"output_tokens":5}}"#,
        "Loaded cached credentials.\n{\n  \"session_id\": \"s\",\n  \"response\": \"<promise>SHIP IT</promise>\",\n  \"stats\": {}\n}",
        r#"{"type":"init","session_id":"s"}
{"type":"message","role":"assistant","content":"<promise>SHIP"}
{"type":"message","role":"assistant","content":" IT</promise>"}
{"type":"result","status":"success","stats":{"input_tokens":9,"output_tokens":5}}"#,
        "Aider v0.86.2\n\nIt works. <promise>SHIP IT</promise>\n\nTokens: 2k sent, 90 received. Cost: $0.01 message, $0.03 session.",
    ] {
        one_turn(&printing(output), 0);
    }
}

#[test]
fn a_promise_elsewhere_in_an_event_stream_is_not() {
    for output in [
        r#"{"type":"assistant","message":{"content":[{"type":"text","text":"<promise>SHIP IT</promise>"}]}}
{"type":"result","subtype":"success","is_error":false,"result":"No, wait."}"#,
        r#"{"type":"result","subtype":"success","is_error":true,"result":"<promise>SHIP IT</promise>"}"#,
        r#"{"type":"item.completed","item":{"type":"agent_message","text":"<promise>SHIP IT</promise>"}}
{"type":"item.completed","item":{"type":"command_execution","aggregated_output":"<promise>SHIP IT</promise>"}}
{"type":"item.completed","item":{"type":"agent_message","text":"No, wait."}}"#,
        r#"{"type":"message","role":"user","content":"<promise>SHIP IT</promise>"}
{"type":"message","role":"assistant","content":"<promise>SHIP IT</promise>\n"}
{"type":"tool_use","tool_name":"run_shell_command"}
{"type":"message","role":"assistant","content":"No, wait."}
{"type":"result","status":"success","stats":{}}"#,
    ] {
        one_turn(&printing(output), 3);
    }
}

#[test]
fn the_honest_way_out_stops_at_once_with_the_agents_reason() {
    let project = c_project();
    let agent = printing("<promise>BLOCKED</promise>\nThe header is not in the repository.");
    run(&project, GCC, &agent).exits(3).says("the agent says BLOCKED: The header is not in the repository.");
    assert_status(&project, "escalated", 1);
    assert_told(&project, 1, "<promise>BLOCKED</promise>");
    write_agent(&project, "echo > main.c");
    project.sh("backpressure resume").exits(0);
}
