//! A baseline's file: `--save` and `--shrink`, and mending it as progress.

use super::{pick, record, records};
use crate::support::Project;

fn shrunk(known: &str, input: &str, status: i32) -> String {
    let project = Project::with(&[("known", known)]);
    project.pipe("delta --baseline known --shrink", input).exits(status);
    project.read("known")
}

fn one(word: &str) -> String {
    records(word)
}

#[test]
fn shrinking_drops_what_is_gone_and_never_adds() {
    let known = ["a", "b", "b", "~w"].map(one).concat();
    assert_eq!(shrunk(&known, &records("b ~w"), 0), one("b") + &one("~w"));
    assert_eq!(shrunk(&known, &records("a c"), 1), one("a"));
    assert_eq!(shrunk(&known, "", 0), "");
    assert_eq!(shrunk(&format!("\u{feff}{}", known.replace('\n', "\r\n")), &one("a"), 0), one("a"));
}

#[test]
fn a_run_that_may_hide_errors_leaves_the_file_alone() {
    let known = records("a !old");
    let (failed, stopped) =
        (record("a", 1, "m", "CHECK_FAILED", "ERROR"), record("a", 1, "m", "BASELINE_HIDES_TESTS", "WARNING"));
    for (input, status) in
        [(one("?gone"), 2), (one("!new"), 1), (one("^load"), 1), (one("!old"), 0), (failed, 1), (stopped, 0)]
    {
        assert_eq!(shrunk(&known, &input, status), known, "{input}");
    }
    assert_eq!(shrunk(&known, "Segmentation fault\n", 2), known);
}

#[test]
fn a_skipped_test_is_not_mended() {
    let known = record("t.py", 1, "t.py::a failed: no", "TEST_FAIL", "ERROR");
    assert_eq!(shrunk(&known, r#"{"test":"t.py::a","outcome":"skipped"}"#, 0), known);
    assert_eq!(shrunk(&known, r#"{"test":"t.py::a","outcome":"passed"}"#, 0), "");
}

#[test]
fn a_saved_baseline_is_a_stream_and_a_failed_checker_does_not_replace_it() {
    let project = Project::repository(&[("a.py", "x = 1\ny = 2\n")]);
    project.pipe("delta --baseline baseline.jsonl --save", records("b a")).exits(0);
    let saved = project.read("baseline.jsonl");
    assert_eq!(pick(&project.pipe("delta baseline.jsonl", records("a b")).json(), "trend"), "stuck");
    project.pipe("delta --baseline baseline.jsonl --save", records("a ?gone")).exits(2).says("left as it was");
    assert_eq!(project.read("baseline.jsonl"), saved);

    project.must("git add -A && git commit -qm known");
    project.pipe("delta --baseline baseline.jsonl --shrink", one("b")).exits(0).says("1 error tolerated; 1 mended");
    project.sh("git commit -qam less && gate-git --since HEAD~").exits(0);
    project.sh("delta --shrink --state s").exits(2).says("--shrink goes with --baseline");
    project.sh("delta --baseline baseline.jsonl --save --shrink").exits(2).says("does not go with");
}

#[test]
fn mending_old_errors_is_progress() {
    let project = Project::with(&[("known", &records("a b c d"))]);
    let report = |words| {
        let report = project.pipe("delta --baseline known --state s", records(words));
        project.pipe("backoff --state b --max-retries 9", &report.stdout).says("\"route\"");
        pick(&report.json(), "errors tolerated mended fixed new trend progress")
    };
    assert_eq!(report("a b c d"), "0 4 0 0 0 clean true");
    assert_eq!(report("c d x"), "1 2 2 2 1 improving true");
    assert_eq!(report("d x"), "1 1 3 1 0 improving true");
    assert_eq!(report("c d x"), "1 2 2 0 0 stuck false");
    assert_eq!(report("d x"), "1 1 3 1 0 improving false");
    assert_eq!(report("!s"), "1 0 0 0 1 regressing false");
}
