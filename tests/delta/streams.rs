use super::{messages, pick, records};
use crate::support::Project;

fn streams(old: &str, new: &str) -> Project {
    Project::with(&[("old", &records(old)), ("new", &records(new))])
}

#[test]
fn two_streams_are_compared_and_nothing_is_kept() {
    let project = streams("a b c", "b c d e");
    let report = project.sh("delta old new").exits(1).json();
    assert_eq!(pick(&report, "previous errors delta fixed new trend"), "3 4 -1 1 2 regressing");
    for call in ["delta old <new", "delta - new <old", "delta <(cat old) <(cat new)"] {
        assert_eq!(project.sh(call).json(), report, "{call}");
    }
    assert_eq!(project.must("ls -A"), "new\nold\n");
}

#[test]
fn an_empty_old_stream_is_a_clean_attempt() {
    assert_eq!(pick(&streams("", "a").sh("delta old new").json(), "previous trend"), "0 regressing");
}

#[test]
fn emit_prints_one_part_and_keeps_the_attempts_verdict() {
    let project = streams("a b ~v c", "~w d b c");
    for (which, expected) in [("new", "d"), ("fixed", "a"), ("persisting", "b c")] {
        assert_eq!(messages(&project.sh(&format!("delta old new --emit {which}")).exits(1)), expected);
        let tracked = format!("rm -f s; delta --state s <old >/dev/null; delta --state s --emit={which} <new");
        assert_eq!(messages(&project.sh(&tracked).exits(1)), expected);
    }
    assert_eq!(project.sh("delta old old --emit new").exits(1).stdout, "");
    assert_eq!(messages(&project.sh("delta old /dev/null --emit fixed").exits(0)), "a b c");
}

#[test]
fn of_equal_errors_the_one_on_a_new_line_is_the_new_one() {
    assert_eq!(streams("~w a a", "a a a").sh("delta old new --emit new").records()[0].line, Some(1));
}

#[test]
fn a_masked_error_is_not_emitted_as_fixed() {
    assert_eq!(streams("a b", "!s").sh("delta old new --emit fixed").exits(1).stdout, "");
}

#[test]
fn a_failed_checker_shows_whichever_part_is_emitted() {
    for which in ["new", "fixed", "persisting"] {
        let call = format!("delta old new --emit {which}");
        assert_eq!(messages(&streams("a", "?gone").sh(&call).exits(2)), "?gone");
        streams("?gone", "").sh(&call).exits(2).says("FATAL_TOOL");
    }
    assert_eq!(pick(&streams("?gone", "").sh("delta old new").exits(2).json(), "trend"), "blind");
}

#[test]
fn every_mistake_in_the_call_is_a_record_that_blinds_the_next_reader() {
    let project = streams("a", "");
    let mut transcript = String::new();
    for call in [
        "",
        "--stat s",
        "--state",
        "--state s old",
        "--state -",
        "--reset",
        "--state s --reset --emit new",
        "--baseline old --emit new",
        "--baseline missing",
        "old --emit all",
        "old new new",
        "missing new",
        "-",
    ] {
        let run = project.sh(&format!("delta {call}")).exits(2);
        assert_eq!(run.stderr.trim_end(), messages(&run));
        assert_eq!(pick(&project.pipe("delta old", &run.stdout).json(), "trend"), "blind");
        transcript += &format!("[{call}] {}", run.stderr);
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_huge_error_still_gives_a_report_that_is_written_in_one_piece() {
    let huge = "\"\u{1}".repeat(9000);
    let input = super::record(&huge, 1, &huge, &huge, "ERROR");
    assert!(Project::new().pipe("delta /dev/null", input).exits(1).stdout.len() <= 4096);
}
