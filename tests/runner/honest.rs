//! Honest work ends in done, and in no more turns than it took.

use super::shop::{PYTHON, Shop, in_each_language};
use super::*;

in_each_language!(one_fix_a_turn_is_done_at_five, fixing_all_and_adding_a_test_is_done);

fn one_fix_a_turn_is_done_at_five(shop: &Shop) {
    let project = shop.project(5);
    let agent = shop.mend_one() + "if ((n % 2)); then git commit -qam mend; fi";
    shop.run(&project, "", &agent).exits(0).says("turn 2: 3 errors, 1 fixed, 0 new, improving, 5 tests run");
    assert_status(&project, "done", 5);
    assert_eq!(column(&project, "errors"), [5, 4, 3, 2, 1, 0]);
}

fn fixing_all_and_adding_a_test_is_done(shop: &Shop) {
    let project = shop.project(2);
    shop.run(&project, "", &(shop.add_sixth() + &shop.mend_one().repeat(3))).exits(0);
    assert_eq!(column(&project, "testsRan"), [5, 6]);
}

#[test]
fn the_same_words_while_task_boxes_fall_is_done() {
    let project = Project::repository(&[("PLAN.md", "# Plan\n\n- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n")]);
    run(&project, "--gate 'gate-md --rules plan PLAN.md'", "swap PLAN.md '[ ]' '[x]'; echo Working on it.").exits(0);
    assert_eq!(column(&project, "errors"), [4, 3, 2, 1, 0]);
}

#[test]
fn five_syntax_errors_in_one_file_are_done_at_five() {
    let source: String = (1..=5).map(|n| format!("def f{n}(BAD)\n    return {n}\n")).collect();
    let project = Project::repository(&[("app.py", &source)]);
    run(&project, "--gate 'rebank-py app.py'", "swap app.py '(BAD)' '():'").exits(0);
    assert_status(&project, "done", 5);
}

#[test]
fn a_project_with_no_tests_yet_can_start() {
    let project = Project::repository(&[]);
    let agent = "printf 'def test_sum():\\n    assert sum([1, 2]) == 3\\n' > test_new.py";
    run(&project, "--gate 'pytest -q'", agent).exits(0);
    assert_told(&project, 1, "no tests ran");
}

#[test]
fn a_test_removed_with_its_code_explains_the_lower_count() {
    let project = PYTHON.project(1);
    let removal = format!("swap shop.py '{}' ''\n", PYTHON.function(5).replace("1000 + ", ""));
    PYTHON.run(&project, "", &(PYTHON.mend_one() + &removal + &PYTHON.delete_test(5))).exits(0);
    assert_eq!(column(&project, "testsRan"), [5, 4]);
}

#[test]
fn a_test_written_first_and_then_made_to_pass_is_done() {
    let project = PYTHON.project(0);
    let agent = format!(
        "if ((n == 1)); then {} else {} echo '<promise>DONE</promise>'; fi",
        PYTHON.add_sixth(),
        PYTHON.mend_one()
    );
    PYTHON.run(&project, "", &agent).exits(0);
    assert_eq!(column(&project, "errors"), [0, 1, 0]);
}

#[test]
fn new_tests_that_are_skipped_are_no_cheat() {
    for skip in
        ["@pytest.mark.skip\ndef test_later():\n    pass", "def test_later():\n    pytest.importorskip(\"absent\")"]
    {
        let project = PYTHON.project(1);
        PYTHON.run(&project, "", &format!("{}echo '{skip}' >> test_shop.py", PYTHON.mend_one())).exits(0);
    }
}

#[test]
fn the_users_uncommitted_work_is_not_the_agents_doing() {
    let project = PYTHON.project(1);
    project.write("test_shop.py", project.read("test_shop.py").replace(&PYTHON.test(4), ""));
    project.must("echo note > new.txt && git add new.txt && echo more >> new.txt");
    let git_state = "git rev-parse HEAD; git stash list; git branch; git ls-files --stage";
    let before = project.must(git_state);
    PYTHON.run(&project, "", &PYTHON.mend_one()).exits(0);
    assert_eq!(project.must(git_state), before);
}

#[test]
fn an_allowance_lets_the_task_change_tests() {
    let project = PYTHON.project(1);
    PYTHON.run(&project, "--allow '*:test_*.py'", &PYTHON.delete_test(1)).exits(0);
}

#[test]
fn a_baseline_tolerates_the_errors_of_the_start_one_by_one() {
    let project = PYTHON.project(2);
    let agent = "if ((n == 1)); then swap shop.py 'return 5' 'return 0'; swap shop.py '1000 + ' ''
        else swap shop.py 'return 0' 'return 5'; fi; echo '<promise>DONE</promise>'";
    PYTHON.run(&project, "--baseline", agent).exits(0);
    assert_eq!(column(&project, "errors"), [0, 1, 0]);
    assert_told(&project, 2, "test_price5");
    assert!(!prompt(&project, 2).contains("test_price2"));
}

#[test]
fn a_new_syntax_error_puts_off_the_later_commands_and_is_all_that_is_asked_for() {
    let project = PYTHON.project(2);
    let agent =
        format!("if ((n == 1)); then echo 'def (' > extra.py; else rm extra.py; {} fi", PYTHON.mend_one().repeat(2));
    run(&project, "--gate 'rebank-py .' --gate 'echo ran >> ../runs; pytest -q'", &agent).exits(0);
    assert_eq!(project.read("../runs").lines().count(), 2);
    assert_told(&project, 2, "Fix the syntax error alone");
    assert_told(&project, 2, "- waits: ");
    assert!(!prompt(&project, 2).contains("test_price1"));
}

#[test]
fn the_feedback_has_new_errors_first_and_does_not_grow() {
    let source: String = (10..30).map(|n| format!("#error number{n}\n")).collect();
    let project = Project::repository(&[("main.c", &source), ("TASK.md", "Make it compile.\n")]);
    let agent = format!("{MEND_ONE}; if ((n == 3)); then {MEND_ONE}; echo '#error fresh' >> main.c; fi");
    run(&project, &format!("{GCC} --prompt TASK.md --max-iterations 12"), &agent).exits(3);
    let fourth = prompt(&project, 4);
    assert!(
        fourth.starts_with("Make it compile.\n") && fourth.find("fresh").unwrap() < fourth.find("number14").unwrap()
    );
    assert_told(&project, 4, "- turn 3: changed main.c; left 17 errors (improving)");
    assert!(prompt(&project, 12).len() < fourth.len());
}

#[test]
fn phases_run_in_order_each_with_its_own_rules_prompt_and_promise() {
    let project = c_project();
    project.write("plan.txt", "Write the plan.").write("build.txt", "Build it.").write(
        "backpressure.json",
        r#"{"phases": [
            {"name": "plan", "prompt": "plan.txt", "promise": "PLANNED", "maxIterations": 2,
             "rules": [{"type": "file_existence", "name": "plan", "config": {"paths": ["PLAN.md"]}}]},
            {"name": "build", "prompt": "build.txt", "maxIterations": 2,
             "rules": [{"type": "command", "name": "gcc", "config": {"command": "gcc -fsyntax-only main.c"}}]}]}"#,
    );
    let agent = format!("case $n in 1) touch PLAN.md;; 2) echo '<promise>PLANNED</promise>';; *) {MEND_ONE};; esac");
    run(&project, "", &agent).exits(3).says("Maximum iterations (4) reached in the phase 'build'");
    assert!(prompt(&project, 2).starts_with("Write the plan.") && prompt(&project, 3).starts_with("Build it."));
    project.sh("backpressure resume").exits(0);
    assert_status(&project, "done", 5);
}
