use super::{attempt, pick, record, records};
use crate::support::Project;

const VERSION_1: &str = include_str!("state-v1.json");

#[test]
fn a_state_of_format_version_1_still_opens() {
    // It holds three attempts: `a b c` in old.py, `a b` in the renamed a.py, then a syntax error that masks both.
    let report = |input: &str| {
        let project = Project::with(&[(".bp/delta", VERSION_1), ("a.py", "def f(:\n")]);
        pick(&attempt(&project, input), "attempt trend same_as unmasked returned")
    };
    assert_eq!(report(&records("!s")), "4 stuck 3 0 0");
    assert_eq!(report(&records("a b c")), "4 oscillating 1 2 1");
}

#[test]
fn reset_closes_the_history_and_a_dry_run_leaves_it() {
    let project = Project::new();
    attempt(&project, &records("a b"));
    assert_eq!(pick(&project.sh("delta --state .bp/delta --dry-run").exits(0).json(), "fixed"), "2");
    assert_eq!(pick(&attempt(&project, &records("a b")), "attempt trend"), "2 stuck");
    assert_eq!(project.must("delta --state .bp/delta --reset"), "");
    assert_eq!(pick(&attempt(&project, &records("a b")), "attempt trend"), "1 first");
}

#[test]
fn a_state_that_cannot_be_used_is_reported_and_left_alone() {
    for (content, complaint) in [
        (&VERSION_1[..100], "`delta --state s --reset`"),
        ("", "is damaged"),
        (r#"{"format":"delta","version":1}"#, "is damaged"),
        (r#"{"format":"delta","version":2}"#, "upgrade"),
        (r#"{"format":"backoff","version":1}"#, "a file of its own"),
    ] {
        let project = Project::with(&[("s", content)]);
        project.sh("delta --state s").exits(2).says("FATAL_TOOL").says(complaint);
        assert_eq!(project.read("s"), content);
    }
}

#[test]
fn parallel_calls_each_get_a_number() {
    let project = Project::with(&[("in", &record("a.py", 1, "a", "E", "ERROR"))]);
    let numbers =
        project.must("{ for i in {1..8}; do delta --state s <in & done; wait; } | jq .attempt | sort -n | xargs");
    assert_eq!(numbers, "1 2 3 4 5 6 7 8\n");
}

#[test]
fn the_state_does_not_dirty_a_repository() {
    let project = Project::repository(&[]);
    attempt(&project, &records("a"));
    assert_eq!(project.must("git status --porcelain"), "");
}
