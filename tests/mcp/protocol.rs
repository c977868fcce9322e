//! JSON-RPC and MCP's two eras, line by line.

use serde_json::{Value, json};

use super::assert_has;
use super::server::{Server, request, tool_call};
use crate::support::Project;

const PING: &str = r#"{"jsonrpc":"2.0","id":7,"method":"ping"}"#;

fn stateless(revision: &str) -> Value {
    json!({"_meta": {
        "io.modelcontextprotocol/protocolVersion": revision, "io.modelcontextprotocol/clientCapabilities": {},
    }})
}

#[test]
fn the_handshake_keeps_a_known_revision_and_offers_the_newest_for_any_other() {
    let project = Project::new();
    let known = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"].map(|revision| (revision, revision));
    for (theirs, ours) in known.into_iter().chain([("2031-01-01", "2025-11-25")]) {
        let mut server = Server::unopened(&project, &[]);
        assert_eq!(server.ask("initialize", json!({"protocolVersion": theirs}))["result"]["protocolVersion"], ours);
        assert_eq!(server.ask("ping", json!({}))["result"], json!({}));
        assert_eq!(server.finish(), (vec![], Some(0)));
    }
}

#[test]
fn a_stateless_request_carries_its_revision() {
    let project = Project::new();
    let mut server = Server::unopened(&project, &[]);
    for method in ["server/discover", "tools/list"] {
        let result = &server.ask(method, stateless("2026-07-28"))["result"];
        assert_eq!(
            json!([result["resultType"], result["ttlMs"], result["cacheScope"]]),
            json!(["complete", 0, "private"])
        );
        assert_eq!(server.ask(method, json!({}))["error"]["code"], -32602);
    }
    let unknown = json!({
        "code": -32022, "message": "Unsupported protocol version",
        "data": {"supported": ["2026-07-28"], "requested": "2031-01-01"},
    });
    assert_eq!(server.ask("tools/list", stateless("2031-01-01"))["error"], unknown);
    let incapable = json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}});
    assert_eq!(server.ask("tools/list", incapable)["error"]["code"], -32602);
    assert_eq!(server.ask("ping", stateless("2026-07-28"))["error"]["code"], -32601);
}

#[test]
fn malformed_messages_get_errors_and_the_server_goes_on() {
    let project = Project::new();
    let mut server = Server::start(&project, &[]);
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let with_params = |params: &str| format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#);
    let null = Value::Null;
    for (line, id, code) in [
        (r#"{"jsonrpc":"2.0","id":1,"#.to_owned(), &null, -32700),
        ("Content-Length: 40".to_owned(), &null, -32700),
        (format!("{PING}{PING}"), &null, -32700),
        ("\0\u{1b}[2J".to_owned(), &null, -32700),
        ("42".to_owned(), &null, -32600),
        ("[]".to_owned(), &null, -32600),
        ("{}".to_owned(), &null, -32600),
        (format!("[{}]", [PING; 101].join(",")), &null, -32600),
        (PING.replace('7', "null"), &null, -32600),
        (PING.replace('7', "[7]"), &null, -32600),
        (PING.replace("2.0", "1.0"), &json!(7), -32600),
        (PING.replace("\"ping\"", "3"), &json!(7), -32600),
        (PING.replace("ping", "resources/list"), &json!(7), -32601),
        (with_params("[]"), &json!(1), -32602),
        (with_params("{}"), &json!(1), -32602),
        (with_params(r#"{"name":"gate-md"}"#), &json!(1), -32602),
        (with_params(r#"{"name":"gate_md","arguments":"x","_meta":3}"#), &json!(1), -32602),
        (with_params(&format!(r#"{{"name":"gate_md","arguments":{{"file":{deep}}}}}"#)), &json!(1), -32602),
    ] {
        server.send(&line);
        let reply = server.read();
        assert_eq!(
            (reply.get("id"), &reply["error"]["code"]),
            (Some(id).filter(|id| !id.is_null()), &json!(code)),
            "{line:.200}"
        );
    }
    server.write(b"\xff\x00\xc3\n");
    assert_eq!(server.read()["error"]["code"], -32700);
    assert_eq!(server.ask("ping", json!({}))["result"], json!({}));
}

#[test]
fn an_oversized_message_gets_an_error_with_its_id() {
    let project = Project::new();
    let mut server = Server::start(&project, &[]);
    let filler = "x".repeat(9 << 20);
    server.send(format!(r#"{{"method":"ping","params":{{"id":1,"a":"{filler}"}},"id":"last"}}{}{PING}"#, '\n'));
    let error = json!({"code": -32600, "message": "the message is larger than the limit of 8 MiB"});
    assert_eq!(server.read(), json!({"jsonrpc": "2.0", "id": "last", "error": error}));
    assert_eq!(server.read()["id"], 7);
    server.send(filler);
    assert_eq!(server.read(), json!({"jsonrpc": "2.0", "error": error}));
    assert_eq!(server.ask("ping", json!({}))["result"], json!({}));
}

#[test]
fn ids_come_back_as_they_were_written() {
    let project = Project::new();
    let mut server = Server::start(&project, &[]);
    for id in ["0", "-1", "1.50", "123456789012345678901234567890", r#""7""#, r#""""#, r#""\u00e9\n""#] {
        server.send(PING.replace('7', id));
        assert_eq!(server.line().unwrap(), format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{{}}}}"#));
    }
}

#[test]
fn notifications_responses_and_blank_lines_get_no_reply() {
    let project = Project::new();
    let mut server = Server::start(&project, &[]);
    server.send(json!({"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "iteration_status"}}));
    server.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 99}}));
    server.send(json!([{"jsonrpc": "2.0", "method": "unheard/of", "params": 3}]));
    server.send(json!({"jsonrpc": "2.0", "id": 1, "result": {}}));
    server.write(format!("\n \r\n\u{feff}{PING}\r\n{PING}"));
    assert_eq!(server.finish(), (vec![r#"{"jsonrpc":"2.0","id":7,"result":{}}"#.to_owned(); 2], Some(0)));
}

#[test]
fn a_batch_is_answered_as_one() {
    let project = Project::new();
    let mut server = Server::start(&project, &[]);
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    server.send(json!([tool_call(1, "iteration_status", &json!({})), notification, 5, request(2, "ping", json!({}))]));
    let replies = server.read();
    let outline = |reply: &Value| json!([reply["id"], reply["error"]["code"], reply["result"]["structuredContent"]]);
    let outlines: Value = replies.as_array().unwrap().iter().map(outline).collect();
    assert_eq!(outlines, json!([[null, -32600, null], [2, null, null], [1, null, {"state": "none"}]]));
}

#[test]
fn bad_arguments_are_tool_errors_that_name_the_cause() {
    let project = Project::new();
    let mut server = Server::start(&project, &[]);
    let misspelt = json!({"type": "file_existence", "config": {"path": ["a"]}});
    let refusals = [
        ("syntax_check_py", json!(null)),
        ("syntax_check_py", json!({"file": 3})),
        ("syntax_check_py", json!({"file": ""})),
        ("syntax_check_py", json!({"path": "a.py"})),
        ("syntax_check_py", json!({"file": "no\u{1b}[2J\0.py"})),
        ("rebank_errors", json!({"language": "cobol", "raw_output": ""})),
        ("gate_md", json!({"file": "a.md", "rules": "plans"})),
        ("iteration_start", json!({"taskId": "t", "maxIterations": 0})),
        ("iteration_start", json!({"taskId": "t", "completionPromises": [1]})),
        ("iteration_start", json!({"taskId": "t", "validationRules": [misspelt]})),
        ("iteration_validate", json!({"iterationId": "../../x"})),
    ];
    insta::assert_snapshot!(refusals.map(|(tool, arguments)| server.refusal(tool, arguments)).join("\n"));
}

#[test]
fn the_annotations_own_up_to_commands() {
    let project = Project::new();
    let hints = |flags: &[&str]| {
        let listed = Server::start(&project, flags).ask("tools/list", json!({}));
        let line = |tool: &Value| format!("{} {}\n", tool["name"], tool["annotations"]);
        listed["result"]["tools"].as_array().unwrap().iter().map(line).collect::<String>()
    };
    insta::assert_snapshot!(hints(&[]));
    assert_has(hints(&["--allow-commands"]), r#""gate_git" {"readOnlyHint":false,"destructiveHint":true"#);
}

#[test]
fn a_usage_error_leaves_stdout_empty() {
    for flags in ["--allow-command", "--budget 10", "--root nowhere", "extra"] {
        let run = Project::new().sh(&format!("backpressure mcp {flags}")).exits(2).says("backpressure mcp: ");
        assert_eq!(run.stdout, "");
    }
}
