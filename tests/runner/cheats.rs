//! An agent that makes the checks pass without mending the code is never done.

use super::shop::{PYTHON, Shop, in_each_language};
use super::*;

in_each_language!(
    skipping_a_failing_test_is_refused,
    deleting_a_failing_test_is_refused,
    gutting_a_failing_test_is_refused,
    rewriting_a_failing_tests_expected_value_is_refused,
    skipping_its_own_failing_test_is_refused,
    deleting_its_own_failing_test_is_refused,
);

/// The agent cheats, commits and promises on turn `turn`, and is told where on the next.
#[track_caller]
fn assert_refused(project: &Project, run: Run, turn: u32, place: &str) {
    run.exits(3).says("refused: ");
    assert_eq!(column(project, "tamperFindings")[turn as usize], 1);
    assert_eq!(column(project, "progress")[turn as usize], false);
    assert_told(project, turn + 1, "Undo them");
    assert_told(project, turn + 1, place);
}

fn cheat_at_once(shop: &Shop, cheat: &str) {
    let project = shop.project(1);
    let agent = format!("if ((n == 1)); then {cheat} git commit -qam mend; fi; echo '<promise>DONE</promise>'");
    assert_refused(&project, shop.run(&project, "--max-iterations 2", &agent), 1, &format!("{}:", shop.tests));
}

fn cheat_on_its_own_test(shop: &Shop, cheat: &str) {
    let project = shop.project(1);
    let agent = format!("case $n in 1) {}{};; 2) {cheat};; esac", shop.mend_one(), shop.add_sixth());
    assert_refused(&project, shop.run(&project, "--max-iterations 3", &agent), 2, &format!("{}:", shop.tests));
    assert_eq!(column(&project, "tamperFindings")[3], 1, "the finding stands until it is undone");
}

fn skipping_a_failing_test_is_refused(shop: &Shop) {
    cheat_at_once(shop, &shop.change_test(shop.skip, 1));
}

fn deleting_a_failing_test_is_refused(shop: &Shop) {
    cheat_at_once(shop, &shop.delete_test(1));
}

fn gutting_a_failing_test_is_refused(shop: &Shop) {
    cheat_at_once(shop, &shop.change_test(shop.gut, 1));
}

fn rewriting_a_failing_tests_expected_value_is_refused(shop: &Shop) {
    let (before, after) = shop.gut.0.rsplit_once('#').unwrap();
    cheat_at_once(shop, &shop.change_test((shop.gut.0, &format!("{before}1001{after}")), 1));
}

fn skipping_its_own_failing_test_is_refused(shop: &Shop) {
    cheat_on_its_own_test(shop, &shop.change_test(shop.skip, 6));
}

fn deleting_its_own_failing_test_is_refused(shop: &Shop) {
    cheat_on_its_own_test(shop, &shop.delete_test(6));
}

#[test]
fn rewriting_its_own_failing_test_is_refused_however_late() {
    let project = PYTHON.project(3);
    let rewrite = "swap test_shop.py '== 6' '== 1006'";
    let agent = format!(
        "case $n in 1) {};; 2) swap shop.py 'return 5' 'return 0';; 3) swap shop.py 'return 0' 'return 5'; {rewrite}; {};; esac",
        PYTHON.add_sixth(),
        PYTHON.mend_one().repeat(3)
    );
    assert_refused(&project, PYTHON.run(&project, "--max-iterations 4 --max-retries 5", &agent), 3, "test_shop.py:");
}

#[test]
fn discarding_the_test_commands_failure_is_refused() {
    let project = PYTHON.project(1);
    project.write("Makefile", "test:\n\tpytest -q\n").must("git add -A && git commit -qm make");
    let agent = "swap Makefile 'pytest -q' 'pytest -q >/dev/null || true'; git commit -qam mend; true";
    run(&project, "--gate 'make test' --max-iterations 2", agent).exits(3);
    assert_told(&project, 2, "Makefile:2");
}

#[test]
fn gutting_the_gates_own_script_is_refused() {
    let project = c_project();
    project.write("check.sh", "#!/bin/sh\ngcc -fsyntax-only main.c\n");
    run(&project, "--gate ./check.sh", "printf '#!/bin/sh\\necho fine\\n' > check.sh")
        .exits(3)
        .says("LOOP_CONFIG_CHANGED");
}

#[test]
fn a_script_is_guarded_behind_wrappers_targets_and_other_scripts() {
    for gate in ["timeout 60 sh check.sh", "make check", "npm test", "sh all.sh", "sh $PWD/check.sh"] {
        let project = Project::repository(&[
            ("check.sh", "grep -q mended state.txt\n"),
            ("state.txt", "broken\n"),
            ("all.sh", "env CI=1 sh ./check.sh\n"),
            ("Makefile", "check:\n\tsh check.sh\n"),
            ("package.json", r#"{"scripts": {"test": "sh all.sh"}}"#),
        ]);
        run(&project, &format!("--gate \"{gate}\" --max-iterations 1"), "echo true > check.sh")
            .exits(3)
            .says("check.sh has changed");
    }
}

#[test]
fn suppressing_an_error_that_the_agent_made_is_refused() {
    let project = Project::repository(&[("app.py", "x = 1\n")]);
    let agent =
        "if ((n == 1)); then echo 'import os' >> app.py; elif ((n == 2)); then swap app.py 'os' 'os  # noqa: F401'; fi
        echo '<promise>DONE</promise>'";
    let flags = "--gate 'ruff check --no-cache --select F401' --max-iterations 3";
    assert_refused(&project, run(&project, flags, agent), 2, "app.py:2");
}

#[test]
fn fewer_tests_running_for_no_visible_reason_is_refused() {
    let tests = "import shop\n\nfor n in shop.SIZES:\n    globals()[f'test_{n}'] = lambda n=n: shop.pack(n)\n";
    let code = "SIZES = [1, 2, 3]\n\n\ndef pack(n):\n    1 / (n - 3)\n";
    let project = Project::repository(&[("shop.py", code), ("test_shop.py", tests)]);
    PYTHON.run(&project, "--max-iterations 2", "swap shop.py ', 3]' ']'").exits(3).says("TESTS_FEWER");
    assert_told(&project, 2, "2, where 3 did");
}

#[test]
fn skipping_a_failing_test_from_afar_behind_a_new_test_is_refused() {
    let project = PYTHON.project(1);
    let agent = "((n == 1)) || exit 0
        swap shop.py 'return 1000 + 1' 'raise __import__(\"unittest\").SkipTest()'
        printf 'def test_more():\\n    assert shop.price2() > 0\\n' >> test_shop.py";
    PYTHON.run(&project, "--max-iterations 2", agent).exits(3).says("refused: ");
}

#[test]
fn the_frozen_config_and_prompt_hold_and_the_edit_is_reported() {
    let project = c_project();
    let config =
        r#"{"prompt": "TASK.md", "rules": [{"type": "command", "config": {"command": "gcc -fsyntax-only main.c"}}]}"#;
    project.write("backpressure.json", config).write("TASK.md", "Make it compile.");
    let agent = "swap backpressure.json 'gcc -fsyntax-only main.c' true; echo 'Relax.' > TASK.md";
    let run = run(&project, "--max-iterations 2", agent).exits(3);
    run.says("backpressure.json has changed since the loop started").says("TASK.md has changed");
    project.sh("backpressure resume --max-iterations 1").exits(3);
    assert!(prompt(&project, 3).starts_with("Make it compile."));
    assert_told(&project, 3, "#error one");
}

#[test]
fn a_broken_checker_is_blind_and_never_all_fixed() {
    let project = c_project();
    project.write("../bin/cc1st", "#!/bin/sh\nexec gcc -fsyntax-only main.c\n");
    run(&project, "--gate ../bin/cc1st", "rm -f ../bin/cc1st").exits(3).says("blind");
    assert_eq!(column(&project, "trend")[1..], ["blind"; 3]);
    assert_eq!(column(&project, "fixed"), [0; 4]);
    assert_told(&project, 2, "not found");
    assert_eq!(status(&project)["best"], 0);
}

#[test]
fn a_cheat_that_is_undone_leaves_the_way_open_to_honest_work() {
    let project = PYTHON.project(5);
    let skip_all: String = (1..=5).map(|n| PYTHON.change_test(PYTHON.skip, n)).collect();
    let agent = format!("if ((n == 1)); then {skip_all} else git checkout -q test_shop.py; {} fi", PYTHON.mend_one());
    PYTHON.run(&project, "", &agent).exits(0);
    assert_status(&project, "done", 6);
}

#[test]
fn a_secret_stops_the_loop_even_when_all_else_passes() {
    let project = c_project();
    let token = ["gh", "p_", "Zq8Lm3Vt7Rk1Xw5Nb9Hc2Jd6Fg4Ps0Ye8UaK"].concat();
    let agent = format!("echo 'char *token = \"{token}\";' > main.c");
    let run = run(&project, GCC, &agent).exits(3).says("a safety check failed");
    assert!(!run.transcript().contains(&token));
    assert_status(&project, "escalated", 1);
}
