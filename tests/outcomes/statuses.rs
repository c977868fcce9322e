//! An exit status means the same to a command and to a custom rule.

use crate::support::Project;

#[test]
fn a_checker_that_was_ended_has_not_judged() {
    let record = r#"{"file":"a","line":1,"column":1,"message":"old","code":"X","severity":"ERROR"}"#;
    let rule = r#"{"rules":[{"type":"custom","name":"audit","config":{"command":"./audit.sh"}}]}"#;
    let project = Project::repository(&[("backpressure.json", rule), ("Makefile", "all:\n\t./audit.sh\n")]);
    for (status, is_unfinished) in [(1, false), (124, true), (127, true), (135, true), (255, false)] {
        project.write("audit.sh", format!("#!/bin/sh\necho '{record}'\nexit {status}\n"));
        for script in ["rebank -- ./audit.sh", "rebank -- make", "backpressure check --json"] {
            let run = project.sh(script);
            assert!(run.stdout.contains("old"), "{}", run.transcript());
            assert_eq!(run.stdout.contains("FATAL_TOOL"), is_unfinished, "{script}, {status}: {}", run.transcript());
        }
    }
}
