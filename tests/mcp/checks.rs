//! The checks and gates: no false pass, and results within the budget.

use serde_json::{Value, json};

use super::server::Server;
use super::{assert_has, red_project};
use crate::support::Project;

#[test]
fn the_checks_give_the_filters_records() {
    let project = Project::with(&[("a.py", "x = (\n"), ("PLAN.md", "- [ ] one\n- [x] two\n")]);
    let mut server = Server::start(&project, &[]);
    let output = project.sh("python a.py").stderr;
    for (tool, arguments, filter) in [
        ("syntax_check_py", json!({"file": "a.py"}), "rebank-py a.py"),
        ("rebank_errors", json!({"language": "py", "raw_output": output}), "python a.py 2>&1 | rebank-py"),
        ("gate_md", json!({"file": "PLAN.md", "rules": "plan"}), "gate-md --json --rules plan PLAN.md"),
        ("gate_md", json!({"file": "absent.md", "rules": "review"}), "gate-md --json --rules review absent.md"),
    ] {
        let found = server.call(tool, arguments);
        assert_eq!((&found["passed"], &found["records"]), (&json!(false), &json!(project.sh(filter).records())));
    }
    project.must("gate-md --rules plan --print-rules > rules.json");
    let found = server.call("gate_md", json!({"file": "PLAN.md", "rules": "rules.json", "name": "cart"}));
    assert_eq!(found["lines"], project.sh("gate-md --rules plan --name cart PLAN.md").stdout);
}

#[test]
fn output_in_an_unknown_format_is_no_silent_pass() {
    let project = Project::new();
    let mut server = Server::start(&project, &[]);
    let mut read = |status: Value| server.call("rebank_errors", json!({"raw_output": "no luck", "exit_code": status}));
    assert_has(&read(Value::Null)["notes"], "nothing in the output was recognised");
    assert_eq!(read(json!(3))["records"][0]["message"], "the tool exited with status 3: no luck");
    assert_eq!(read(json!(0)), json!({"passed": true, "errors": 0, "warnings": 0, "records": [], "brief": ""}));
}

#[test]
fn a_check_that_cannot_run_is_a_tool_error() {
    let project = Project::new();
    let result = Server::start(&project, &[]).result("gate_git", json!({}));
    let found = &result["structuredContent"];
    assert_eq!(
        json!([result["isError"], found["passed"], found["records"][0]["severity"]]),
        json!([true, false, "FATAL_TOOL"])
    );
}

#[test]
fn the_git_gate_sees_all_of_a_repository_that_had_no_commit() {
    let project = Project::new();
    project.must("git init -q");
    let mut server = Server::start(&project, &[]);
    let empty_tree = project.must("git mktree < /dev/null");
    project.write("a.txt", "a\n").must("git add -A && git commit -qm cart");
    let found = server.call("gate_git", json!({"name": "cart", "phase": 2}));
    assert_eq!(found["lines"], "=== Phase 2 Verification: cart ===\nRESULT: PASS\n");
    assert_eq!((&found["since"], &found["skipped"]), (&json!([empty_tree.trim()]), &json!(["tests"])));
}

#[test]
fn results_fit_the_budget_and_say_what_is_left_out() {
    let project = red_project(json!({"prompt": "PROMPT.md"}));
    let errors: String = (0..2500).map(|n| format!("missing \"é{n}\" {}\n", "\\ ".repeat(n % 200))).collect();
    project.write("errors.txt", errors).write("PROMPT.md", "Mend it. ".repeat(9000));
    let output = format!("a.c:1:1: warning: unused\n{}", project.sh("./check.sh").stdout);
    for (flags, budget) in [(&[][..], 24_000), (&["--budget", "4000"], 4000)] {
        let mut server = Server::start(&project, flags);
        let started = server.call("iteration_start", json!({"taskId": "t".repeat(4000)}));
        assert!(started["omitted"]["prompt"].as_u64().unwrap() > 50_000);
        let validated = server.call("iteration_validate", json!({"iterationId": started["iterationId"]}));
        let parsed = server.call("rebank_errors", json!({"raw_output": output}));
        for (result, all) in [(&validated, 2500), (&parsed, 2501)] {
            let listed = result["records"].as_array().unwrap().len() as u64;
            assert_eq!(listed + result["omitted"]["records"].as_u64().unwrap(), all);
            assert_has(&result["records"][0]["message"], "missing");
        }
        assert_eq!((&parsed["errors"], &validated["report"]["errors"]), (&json!(2500), &json!(2500)));
        let refusal = server.refusal("iteration_next", json!({"iterationId": "\u{1}".repeat(4000)}));
        let sizes = [started.to_string(), validated.to_string(), parsed.to_string(), refusal].map(|text| text.len());
        assert!(sizes.iter().all(|&size| size <= budget), "{sizes:?}");
        project.must("backpressure cancel");
    }
}
