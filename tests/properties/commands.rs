//! No input panics the readers that only a command reaches: coverage reports, agents' replies and hook payloads.

use serde_json::json;

use super::for_all;
use crate::robustness::{REPORTS, sample};
use crate::support::Project;

/// As plain text, claude, codex, gemini and aider, and then the notices of a usage limit.
const REPLIES: [&str; 8] = [
    "Fixed it.\n```\n<promise>DONE</promise>\n```\n**<promise>DONE</promise>**\n<promise>BLOCKED: no key</promise> é\n",
    r#"{"type":"result","subtype":"success","result":"Done.\n<promise>DONE</promise>","total_cost_usd":0.5,"session_id":"s","usage":{"input_tokens":1,"output_tokens":2}}"#,
    r#"{"type":"item.completed","item":{"type":"agent_message","text":"<promise>DONE</promise>"}}
{"type":"turn.completed","usage":{"input_tokens":1,"output_tokens":2}}"#,
    r#"{"type":"init","session_id":"s"}
{"type":"message","role":"assistant","content":"<promise>ESCALATE</promise> Why?"}
{"type":"result","status":"success"}"#,
    "All done. <promise>DONE</promise>\nTokens: 2k sent, 90 received. Cost: $0.01 message, $0.03 session.\n",
    "You've hit your limit · resets 3:30pm (Europe/London)\n",
    "You've hit your usage limit. Try again in 2 hours, 5 minutes.\n",
    "Claude AI usage limit reached|1767225600\n",
];

#[test]
fn any_coverage_report_gets_a_verdict() {
    const AT_ONCE: usize = 50;
    let (project, samples) = (Project::new(), REPORTS.map(sample));
    let rule = |at: usize| {
        let scope = ["lines", "branches", "functions", "statements"][at % 4];
        json!({"type": "coverage", "config": {"reportPath": at.to_string(), "minCoverage": 90, "scope": scope}})
    };
    project.write("backpressure.json", json!({"rules": (0..AT_ONCE).map(rule).collect::<Vec<_>>()}).to_string());
    for_all("coverage", 10, |round| {
        let reports: Vec<Vec<u8>> = (0..AT_ONCE).map(|_| round.damaged(&samples)).collect();
        for (at, report) in reports.iter().enumerate() {
            project.write(&at.to_string(), report);
        }
        round.input = reports.join(&b"\n\n"[..]);
        let run = project.sh("backpressure check");
        assert!(run.code <= 2 && run.stderr.lines().count() == AT_ONCE, "{run:?}");
    });
}

#[test]
fn nothing_that_an_agent_says_ends_a_red_loop_as_done() {
    for_all("replies", 40, |round| {
        let project = Project::new();
        project.write("../reply", round.damaged(&REPLIES));
        let agent = format!("sh -c 'cat ../reply; exit {}'", round.random.below(2));
        let run = project.sh(&format!("backpressure run --gate false --max-iterations 1 --max-wait 0.001 -- {agent}"));
        assert!(matches!(run.code, 2 | 3) && !run.stderr.contains("panicked"), "{run:?}");
    });
}

#[test]
fn any_payload_gets_one_valid_reply() {
    let project = Project::new();
    project.must("backpressure start --gate false --max-retries 1000000 --max-iterations 1000000");
    let patch = "*** Begin Patch\n*** Update File: a.txt\n*** Move to: é b.txt\n@@\n+x\n*** End Patch\n";
    let payloads = [
        json!({"session_id": "s", "cwd": ".", "hook_event_name": "Stop", "last_assistant_message": REPLIES[4]}),
        json!({"session_id": "s", "hook_event_name": "AfterAgent", "prompt": "Fix", "prompt_response": REPLIES[4]}),
        json!({"conversation_id": "s", "hook_event_name": "afterAgentResponse", "workspace_roots": ["."], "text": "é"}),
        json!({"turn_id": "t", "hook_event_name": "PostToolUse", "tool_name": "apply_patch", "tool_input": {"command": patch}}),
        json!({"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": "a.txt"}}),
    ];
    let payloads = payloads.map(|payload| payload.to_string());
    for_all("payloads", 60, |round| {
        let run = project.pipe("backpressure hook", round.damaged(&payloads)).exits(0);
        assert!(run.json().is_object() && !run.stderr.contains("panicked"), "{run:?}");
    });
}
