use super::{attempt, pick, records};
use crate::support::Project;

/// Plays the attempts in order, and checks these keys of each report.
#[track_caller]
fn check(keys: &str, attempts: &[(&str, &str)]) {
    let project = Project::new();
    for (number, (words, expected)) in attempts.iter().enumerate() {
        assert_eq!(pick(&attempt(&project, &records(words)), keys), *expected, "{keys} of step {number}: {words}");
    }
}

#[test]
fn the_report() {
    let project = Project::new();
    project.pipe("delta --state s", records("a b c d")).exits(1);
    insta::assert_snapshot!(project.pipe("delta --state s", records("~w b c e")).transcript());
}

#[test]
fn every_trend() {
    check(
        "attempt trend progress delta same_as",
        &[
            ("a b c", "1 first false 0 null"),
            ("c a b ~w", "2 stuck false 0 1"),
            ("a b", "3 improving true 1 null"),
            ("?gone", "4 blind false 0 null"),
            ("a d", "4 changed true 0 null"),
            ("a d e", "5 regressing false -1 null"),
            ("b a", "6 oscillating false 1 3"),
            ("~w", "7 clean true 2 null"),
            ("a b", "1 first false 0 null"),
        ],
    );
}

#[test]
fn the_exit_code_is_the_attempts_verdict() {
    for (words, code) in [("", 0), ("~w", 0), ("a", 1), ("*key", 1), ("a ?gone", 2)] {
        Project::new().pipe("delta --state s", records(words)).exits(code);
    }
}

#[test]
fn a_refactor_that_mends_while_its_count_rises_is_progress() {
    check("trend progress", &[("a b", "first false"), ("b c d", "regressing true"), ("c d e f", "regressing true")]);
}

#[test]
fn fixing_an_error_a_second_time_is_not_progress() {
    check(
        "trend progress returned",
        &[
            ("a z", "first false 0"),
            ("z", "improving true 0"),
            ("a b z", "regressing false 1"),
            ("b z", "improving false 0"),
        ],
    );
}

#[test]
fn equal_errors_are_fixed_one_by_one() {
    check(
        "fixed persisting returned progress",
        &[("a a a", "0 0 0 false"), ("a a", "1 2 0 true"), ("a", "1 1 0 true"), ("a a a a", "0 1 2 false")],
    );
}

#[test]
fn masked_errors_are_neither_fixed_nor_new_when_they_come_back() {
    for mask in ["!s", "^load"] {
        check(
            "trend progress fixed new masked unmasked returned",
            &[
                ("a b c", "first false 0 3 0 0 0"),
                (mask, "regressing false 0 1 3 0 0"),
                (mask, "stuck false 0 0 3 0 0"),
                ("a b d", "improving true 2 1 0 2 0"),
            ],
        );
    }
}

#[test]
fn breaking_and_mending_the_syntax_is_a_circle() {
    check(
        "trend progress new",
        &[("a b", "first false 2"), ("!s", "regressing false 1"), ("a b", "oscillating false 0")],
    );
}

#[test]
fn losing_the_last_mask_is_improving_however_many_errors_it_hid() {
    check("trend progress delta", &[("!s", "first false 0"), ("a b c", "improving true -2")]);
}

#[test]
fn a_mask_hides_only_what_vanished_when_it_came() {
    check(
        "progress fixed masked",
        &[("^one a b c", "false 0 0"), ("^one b c", "true 1 0"), ("^one ^two", "false 0 2"), ("", "true 4 0")],
    );
}

#[test]
fn a_blind_attempt_fixes_nothing() {
    check("trend previous fixed", &[("?gone", "blind null 0"), ("a b", "first null 0"), ("?gone", "blind 2 0")]);
}
