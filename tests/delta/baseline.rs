use super::{messages, pick, record, records};
use crate::support::{Project, Run};

fn beyond(baseline: &str, input: &str) -> Run {
    Project::with(&[("known", baseline), ("moved.py", "")]).pipe("delta --baseline known", input)
}

#[test]
fn only_what_the_baseline_lacks_is_passed_on() {
    let known = records("a a b ~v");
    assert_eq!(beyond(&known, &records("~v b a")).exits(0).stdout, "");
    assert_eq!(messages(&beyond(&known, &records("a ~w")).exits(0)), "~w");
    assert_eq!(messages(&beyond(&known, &records("a a a c")).exits(1)), "a c");
    assert_eq!(beyond(&known, &known.replace("a.py", "moved.py")).exits(0).stdout, "");
}

#[test]
fn a_known_warning_does_not_excuse_the_same_error() {
    beyond(&record("a.py", 1, "unused", "U", "WARNING"), &record("a.py", 1, "unused", "U", "ERROR")).exits(1);
}

#[test]
fn failures_that_say_nothing_are_never_excused() {
    let opaque = record("Makefile", 1, "make failed", "CHECK_FAILED", "ERROR");
    assert_eq!(messages(&beyond(&opaque, &opaque).exits(1)), "make failed");
    assert_eq!(messages(&beyond(&records("?gone"), &records("?gone")).exits(2)), "?gone");
    beyond("", "Segmentation fault\n").exits(2).says("line 1 of stdin");
}

#[test]
fn a_damaged_baseline_is_named_by_its_line() {
    beyond(&(records("a") + "<<<<<<< HEAD\n"), "").exits(2).says("line 2 of the baseline known");
}

#[test]
fn excusing_a_syntax_error_draws_a_warning() {
    beyond(&records("!s"), &records("!s")).exits(0).says("may hide behind it");
}

#[test]
fn with_a_state_only_the_rest_is_judged() {
    let project = Project::with(&[("known", &records("a"))]);
    let report = |words| pick(&project.pipe("delta --baseline known --state s", records(words)).json(), "errors trend");
    assert_eq!([report("a b c"), report("a b"), report("a")], ["2 first", "1 improving", "0 clean"]);
}
