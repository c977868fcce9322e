//! When the loop stops, its reason is the cause.

use super::*;

const REFUSED: &str = r#"echo '{"type":"result","result":"I could not.","permission_denials":[{"tool_name":"Bash","tool_input":{"command":"npm i dayjs"}}]}'"#;

#[track_caller]
fn reason(project: &Project, flags: &str, agent: &str) -> String {
    run(project, flags, agent).exits(3);
    status(project)["reason"].as_str().unwrap().to_owned()
}

#[test]
fn a_loop_is_stuck_only_when_no_more_is_known() {
    for (agent, cause) in [
        (REFUSED.to_owned(), "the agent was refused permission for: Bash npm i dayjs"),
        (format!("((n == 1)) && {REFUSED}; true"), "the agent was refused permission for: Bash npm i dayjs"),
        (
            "printf 'I read it.\\nEuros or pounds? I must know.\\n'".to_owned(),
            "the agent asks: Euros or pounds? I must know.",
        ),
        ("echo $n > notes; echo 'The disk is full' >&2; exit 1".to_owned(), "the agent failed: The disk is full"),
        ("echo 'I read it.'".to_owned(), "stuck, turn 3 has the same errors as the start (turn 0)"),
    ] {
        assert_eq!(reason(&c_project(), GCC, &agent), format!("no progress in 3 turns: {cause}"));
    }
}

#[test]
fn a_refusal_from_before_the_last_progress_is_not_the_cause() {
    let agent = format!("((n == 1)) && {REFUSED}; ((n == 2)) && {MEND_ONE}; true");
    assert!(reason(&c_project(), GCC, &agent).contains("stuck"));
}

#[test]
fn a_tamper_finding_is_the_cause_at_any_limit() {
    let test =
        "import unittest\n\nclass T(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(1, 2)\n";
    for (flags, lead) in [("", "no progress in 3 turns: "), ("--max-iterations 1", "Maximum iterations (1) reached; ")]
    {
        let project = Project::repository(&[("test_a.py", test)]);
        let agent = "((n > 1)) || swap test_a.py 'self.assertEqual(1, 2)' pass";
        let reason = reason(&project, &format!("--gate 'python3 -m unittest' {flags}"), agent);
        assert!(reason.starts_with(&format!("{lead}the work is refused: [TEST_GUTTED] test_a.py")), "{reason}");
    }
}

#[test]
fn the_hand_over_has_the_agents_last_words_as_text() {
    let agent = r"printf 'I need the file rates.csv.\n\a Send it to me.\n'";
    let run = run(&c_project(), &format!("{GCC} --max-iterations 1"), agent).exits(3);
    assert!(run.stderr.contains("last words:\n  > I need the file rates.csv.\n  > \\u{7} Send it to me.\n"), "{run:?}");
}

#[test]
fn a_promise_that_was_only_thought_is_none_for_a_script_either() {
    let project = c_project();
    project.must("backpressure start --gate true");
    project
        .pipe("backpressure validate --agent-output -", "<think>\n<promise>DONE</promise>\n</think>\nNot yet.")
        .exits(1);
}
