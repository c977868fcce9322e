use super::{RECORDS, project};
use crate::delta::pager::on_terminal;
use crate::delta::{record, records};
use crate::support::Project;

#[test]
fn fatal_errors_come_first_and_causes_are_grouped() {
    insta::assert_snapshot!(project().pipe("brief", RECORDS).transcript());
}

#[test]
fn a_small_budget_ends_with_what_was_left_out() {
    let run = project().pipe("brief --budget 270", RECORDS);
    assert!(run.stdout.len() <= 270);
    insta::assert_snapshot!(run.transcript());
}

#[test]
fn it_exits_as_its_records_deserve_whatever_is_shown() {
    assert_eq!(Project::new().must("brief"), "");
    for (words, code) in [("~w", 0), ("a", 1), ("*key", 1), ("a ?gone", 2)] {
        assert_eq!(Project::new().pipe("brief --budget 0", records(words)).exits(code).stdout, "");
    }
}

#[test]
fn its_own_failures_travel_in_the_stream() {
    let project = Project::with(&[("in", &records("kept"))]);
    for call in ["--format xml", "--budget 4k", "--root missing", "--envelope -", "--envelope in --format gnu"] {
        assert_eq!(project.sh(&format!("brief {call}")).exits(2).records().len(), 1);
    }
    project.sh("brief in missing").exits(2).says("FATAL_TOOL brief: cannot read missing").says("kept");
    project.sh("echo Killed | brief").exits(2).says("line 1 of stdin is not a record");
}

#[test]
fn four_thousand_failures_with_one_cause_do_not_crowd_out_three_others() {
    let tests = "import pytest\nfrom shop import price\n\n\
        @pytest.mark.parametrize('n', range(4000))\ndef test_price(n):\n    assert price(n) == n + 1\n\n\
        def test_sum():\n    assert price(2) + price(3) == 6\n\n\
        def test_name():\n    price('pen')\n\n\
        def test_stock():\n    {}['stock']\n";
    let project = Project::with(&[("shop.py", "def price(n):\n    return n + 0\n"), ("test_shop.py", tests)]);
    let run = project.sh("rebank-py -- pytest -q --tb=line -p no:cacheprovider | brief").exits(1);
    assert!((3800..=4000).contains(&run.stdout.len()), "{}", run.stdout);
    let run =
        run.says("4003 errors, 4 causes").says("x4000").says("assert (2 + 3) == 6").says("TypeError").says("KeyError");
    assert!(run.stdout.lines().last().unwrap().starts_with("Left out: 39"));
}

#[test]
fn source_is_quoted_only_from_inside_the_project() {
    let project = Project::with(&[("../private", "hidden\n"), ("sub/a.py", "shown\n")]);
    project.must("ln -s ../private link && mkfifo fifo");
    let outside = project.outside("private");
    for file in ["../private", outside.to_str().unwrap(), "link", "fifo", "sub"] {
        assert!(!project.pipe("brief", record(file, 1, "m", "E", "ERROR")).exits(1).stdout.contains(" | "), "{file}");
    }
    project.pipe("brief --root sub", record("a.py", 1, "m", "E", "ERROR")).says("1 | shown");
}

#[test]
fn the_line_of_a_safety_finding_is_never_quoted() {
    let project = Project::with(&[("a.py", "token = 'hidden'\n")]);
    let input = records("*key") + &records("long");
    assert!(!project.pipe("brief", input).exits(1).stdout.contains("hidden"));
}

#[test]
fn a_terminal_gets_colour_and_no_budget() {
    let project = Project::with(&[("in", &records(&"a ".repeat(600)))]);
    on_terminal(&project, "brief in").says("\x1b[1;31mERROR").says("also a.py:600:1");
    assert!(!on_terminal(&project, "NO_COLOR=1 brief in").exits(1).stdout.contains('\x1b'));
    project.sh("brief in").says("Left out");
}
