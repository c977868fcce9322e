//! No program lets a project's words command a CI runner or a terminal, and data reads back as it was.

use serde_json::json;

use crate::support::Project;

const WORDS: &str = "##[error]a ##vso[task.complete]b ##teamcity[buildProblem] \u{9b}2J";

fn project() -> Project {
    let record = json!({"file": "::a.c", "line": 1, "message": format!("{WORDS}\n::error::x"), "severity": "ERROR"});
    let project = Project::repository(&[("records", &format!("{record}\n"))]);
    project.write("log", format!("a.c:1:1: error: {WORDS}\n  ::error::x\n"));
    project.write("PLAN.md", format!("- [ ] {WORDS}\n")).write("patch.json", json!({"note": WORDS}).to_string());
    project
}

#[test]
fn no_program_prints_a_command() {
    let project = project();
    for call in [
        "rebank < log",
        "rebank -- sh -c 'cat log; exit 127'",
        "rebank \"$(cat log)\"",
        "gate-md --rules plan PLAN.md",
        "gate-md --json --rules plan PLAN.md",
        "gate-git --test 'cat log; exit 1'",
        "gate-tests --since HEAD -- sh -c 'cat log; exit 1'",
        "delta /dev/null records",
        "delta --baseline /dev/null < records",
        "brief records",
        "brief --format gnu records",
        "brief --format sarif records",
        "brief --envelope patch.json records",
        "backpressure check --gate 'cat log; exit 1'",
        "backpressure run --gate 'cat log; exit 1' --max-iterations 1 --on-escalate 'cat log' -- sh -c 'cat log; cat log >&2'",
        "backpressure status",
    ] {
        let printed = project.sh(call).says("##vso").transcript();
        let is_live = |line: &&str| {
            line.trim_start().starts_with("::")
                || ["##[", "##vso[", "##teamcity[", "\u{9b}"].iter().any(|it| line.contains(it))
        };
        assert_eq!(printed.lines().find(is_live), None, "{call}");
    }
}

#[test]
fn records_and_gate_lines_read_back_with_the_same_words() {
    let project = project();
    assert_eq!(project.sh("rebank < log").records()[0].message.lines().next(), Some(WORDS));
    assert_eq!(project.sh("brief --envelope patch.json records").json()["note"], WORDS);
    project.write("PLAN.md", "- [ ] Explain ##[error] and ##vso[x]\n");
    let direct = project.sh("gate-md --json --rules plan PLAN.md").records();
    assert!(direct[0].message.contains("##[error] and ##vso[x]"));
    assert_eq!(project.sh("gate-md --rules plan PLAN.md | delta --baseline /dev/null").records(), direct);
}
