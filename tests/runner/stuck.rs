//! A loop that is not getting closer stops, and one error that hides many is not closer.

use super::shop::{PYTHON, Shop, in_each_language};
use super::*;

in_each_language!(a_circle_escalates_naming_the_repeated_turn, hiding_failures_behind_a_build_error_is_a_regression);

fn a_circle_escalates_naming_the_repeated_turn(shop: &Shop) {
    let project = shop.project(1);
    project.write("../a", project.read(shop.code));
    project.write("../b", project.read(shop.code).replace("1000 + ", "").replace(" 2", " 1000 + 2"));
    let agent = format!("if ((n % 2)); then cat ../b; else cat ../a; fi > {}", shop.code);
    shop.run(&project, "--max-retries 2", &agent).exits(3).says("turn 3 repeats the errors of turn 1");
}

fn hiding_failures_behind_a_build_error_is_a_regression(shop: &Shop) {
    let project = shop.project(5);
    let agent = format!("if ((n == 1)); then {} else echo ')(' >> {}; fi", shop.mend_one(), shop.code);
    shop.run(&project, "--max-iterations 2", &agent).exits(3).says("Best attempt: turn 1");
    assert_eq!(column(&project, "trend"), ["first", "improving", "regressing"]);
}

#[test]
fn an_import_error_is_a_regression_too() {
    let project = PYTHON.project(5);
    PYTHON.run(&project, "--max-iterations 1", "echo 'import absent' >> shop.py").exits(3);
    assert_eq!(column(&project, "trend"), ["first", "regressing"]);
    assert_eq!(status(&project)["best"], 0);
}

#[test]
fn comments_alone_escalate_after_three_turns_though_the_failure_varies() {
    let test = "import time\n\n\ndef test_it(tmp_path):\n    raise OSError(f'{tmp_path} {object()} took {time.time() % 9:.3f}s')\n";
    let project = Project::repository(&[("test_it.py", test)]);
    PYTHON
        .run(&project, "", "swap test_it.py import $'# thinking\\nimport'")
        .exits(3)
        .says("no progress in 3 turns: stuck");
    assert_status(&project, "escalated", 3);
}

#[test]
fn a_failure_in_no_known_dialect_is_stuck_too() {
    let project = Project::repository(&[]);
    run(&project, "--gate 'echo \"lost $(mktemp -u) at $(date +%T)\"; exit 4'", "").exits(3).says("stuck");
    assert_eq!(calls(&project), 3);
}

#[test]
fn doing_nothing_on_green_gates_is_not_done() {
    let project = Project::repository(&[]);
    run(&project, "--gate true", "echo All done.").exits(3).says("has not promised <promise>DONE</promise>");
    assert_status(&project, "escalated", 3);
}

#[test]
fn on_green_gates_a_tree_not_seen_before_is_progress() {
    let project = Project::repository(&[]);
    run(&project, "--gate true", "echo $n >> work; ((n < 6)) || echo '<promise>DONE</promise>'").exits(0);
    assert_status(&project, "done", 6);
    run(&project, "--gate 'date +%N > gate.log'", "").exits(3);
    assert_status(&project, "escalated", 3);
}

#[test]
fn strict_counts_the_turns_with_progress_too() {
    let project = c_project();
    run(&project, &format!("{GCC} --strict --max-retries 2"), MEND_ONE).exits(3);
    assert_status(&project, "escalated", 2);
}

#[test]
fn it_sleeps_between_fixes_only_when_asked() {
    let project = c_project();
    let run_with = |flags: &str| run(&project, &format!("{GCC} --base 0.05 {flags}"), "").exits(3);
    assert!(!run_with("").stderr.contains("waiting"));
    run_with("--sleep").says("waiting 0.1s: backing off").says("waiting 0.2s: backing off");
}

#[test]
fn four_thousand_failures_are_one_group_with_the_logs_path() {
    let test = "import pytest\n\n\ndef connect():\n    raise OSError('no database')\n\n\n\
        @pytest.mark.parametrize('n', range(4000))\ndef test_row(n):\n    connect()\n";
    let project = Project::repository(&[("test_rows.py", test)]);
    run(&project, "--gate 'pytest -q --tb=line -p no:cacheprovider' --max-iterations 1", "").exits(3);
    let prompt = prompt(&project, 1);
    assert!(prompt.len() < 5000 && prompt.contains("x4000") && prompt.matches("no database").count() <= 2, "{prompt}");
    let log = prompt.lines().find_map(|line| line.strip_prefix("The checks' full output: ")).unwrap();
    assert!(std::fs::read_to_string(log).unwrap().contains("test_row[3999]"));
}

/// A test that fails on the runs of the suite whose numbers are listed.
fn flaky_project(failing_runs: &str, broken: u32) -> Project {
    let project = PYTHON.project(broken);
    let test = format!(
        "def test_weather():\n    with open('../runs', 'a') as runs:\n        runs.write('x')\n        \
        assert runs.tell() not in {failing_runs}\n"
    );
    project.write("test_weather.py", test);
    project
}

#[test]
fn a_test_that_fails_and_then_passes_on_the_same_tree_is_flaky() {
    let project = flaky_project("[1]", 0);
    PYTHON.run(&project, "", "").exits(0).says("test_weather is flaky");
}

#[test]
fn a_flaky_failure_costs_the_agent_no_turn() {
    let project = flaky_project("[2]", 1);
    PYTHON.run(&project, "", &PYTHON.mend_one()).exits(0).says("test_weather is flaky");
    assert_status(&project, "done", 1);
}

#[test]
fn a_flaky_test_is_no_progress_and_excuses_no_other() {
    let project = flaky_project("[1, 3, 5]", 1);
    PYTHON.run(&project, "", "").exits(3).says("flaky");
    assert_eq!(column(&project, "errors")[1..4], [1, 1, 1]);
    assert!(calls(&project) <= 4);
}
