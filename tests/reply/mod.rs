//! `backpressure reply`. The streams are written by us, after each agent's published types or source.

mod failures;
mod texts;

use serde_json::{Value, json};

use crate::support::{Project, checkout};

pub const AGENTS: [&str; 11] =
    ["claude", "codex", "gemini", "opencode", "copilot", "cursor", "aider", "amp", "kiro", "qwen", "pi"];
pub const DONE: &str = "It is mended.\n<promise>DONE</promise>";

/// A call in which the agent says one thing, runs `make test` if it can, and says another.
pub fn stream(agent: &str, first: &str, last: &str) -> String {
    let file = format!("tests/reply/streams/{agent}.{}", if agent == "aider" { "txt" } else { "jsonl" });
    let escaped = |text: &str| if agent == "aider" { text.to_owned() } else { text.replace('\n', "\\n") };
    let sample = std::fs::read_to_string(checkout().join(file)).unwrap();
    sample.replace("FIRST", &escaped(first)).replace("LAST", &escaped(last))
}

#[track_caller]
fn reply(stdout: impl AsRef<[u8]>) -> Value {
    Project::new().pipe("backpressure reply", stdout).exits(0).json()
}

fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

#[test]
fn every_agent_gives_its_last_message_and_its_bill() {
    for agent in AGENTS {
        let cost = ["claude", "opencode", "aider", "pi"].contains(&agent).then_some(0.5);
        let tokens = (!["cursor", "kiro"].contains(&agent)).then_some(1200);
        let expected = json!({"text": DONE, "promise": "DONE", "cost": cost, "tokens": tokens, "trouble": null});
        let stream = stream(agent, "Let me see:", DONE);
        assert_eq!(reply(&stream), expected, "{agent}");
        assert_eq!(reply(format!("\u{feff}{}", stream.replace('\n', "\r\n"))), expected, "{agent}");
    }
}

#[test]
fn a_whole_result_is_read_on_one_line_or_indented() {
    let events: Vec<Value> = stream("qwen", "", DONE).lines().map(|line| line.parse().unwrap()).collect();
    let gemini = json!({"session_id": "s", "response": DONE, "stats": {"models": {"m": {"tokens": {"total": 1200}}}}});
    for whole in [json!(events), gemini] {
        for output in [format!("{whole}"), format!("Loaded cached credentials.\n{whole:#}\n")] {
            let reply = reply(&output);
            assert_eq!((&reply["text"], &reply["tokens"]), (&json!(DONE), &json!(1200)), "{output}");
        }
    }
}

#[test]
fn a_bill_is_whole_however_long_the_stream() {
    let step = json!({"type": "step_finish", "sessionID": "s", "part": {"cost": 1, "snapshot": "x".repeat(2 << 20)}});
    assert_eq!(reply(lines(&vec![step; 10]))["cost"], 10.0);
    let result = |session, cost| json!({"type": "result", "result": "", "session_id": session, "total_cost_usd": cost});
    assert_eq!(
        reply(lines(&[result("a", 1), result("a", 3), result("a", 0), result("b", 4), result("c", -9)]))["cost"],
        7.0
    );
    let killed: Vec<String> = stream("claude", "", DONE).lines().take(5).map(|line| format!("{line}\n")).collect();
    assert_eq!(reply(killed.concat())["tokens"], 40);
}

#[test]
fn what_is_unknown_is_null_and_what_cannot_be_read_is_named() {
    assert_eq!(reply(""), json!({"text": null, "promise": null, "cost": null, "tokens": null, "trouble": null}));
    Project::new().sh("backpressure reply absent.log").exits(2).says("absent.log");
    Project::new().sh("backpressure reply --status red").exits(2).says("--status");
}
