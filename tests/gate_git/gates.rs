//! The four gates.

use insta::assert_snapshot;

use super::project;

const CONFLICT: &str = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n";

#[test]
fn verdicts_and_messages() {
    let project = project();
    project.must("git commit -q --allow-empty -m 'Refactor GetUsers'");
    let verify = |name: &str| project.sh(&format!("gate-git --name {name} --phase 2 --test 'pytest -q'")).transcript();
    assert_snapshot!(verify("get_users"), @r"
    === Phase 2 Verification: get_users ===
    RESULT: PASS
    --- exit 0
    ");
    assert_snapshot!(verify("list_orders"), @r"
    === Phase 2 Verification: list_orders ===
    RESULT: PASS
      GATE_WARN: Commit may not be for list_orders: 'refactor getusers'
    --- exit 0
    ");
    project.write("a.txt", CONFLICT).must("touch b c d");
    assert_snapshot!(verify("get_users"), @r"
    === Phase 2 Verification: get_users ===
    RESULT: FAIL
      GATE_FAIL: Uncommitted files: ['M a.txt', '?? b', '?? c']
      GATE_FAIL: Merge conflicts detected (a.txt:1)
    --- exit 1
    ");
}

#[test]
fn failed_tests_are_listed_one_by_one_with_paths_from_the_root() {
    let project = project();
    project.write("tests/test_cart.py", "def test_a():\n    assert 1 == 2\n\ndef test_b():\n    assert 3 == 4\n");
    let records = project.sh("cd tests && gate-git --allow-dirty --json --test 'pytest -q'").exits(1).records();
    let places: Vec<_> = records.iter().map(|record| record.place().unwrap_or(record.message.clone())).collect();
    assert_eq!(places, ["Tests failed: `pytest -q`", "tests/test_cart.py:2", "tests/test_cart.py:5"]);
}

#[test]
fn tests_that_prove_nothing_are_no_pass() {
    let project = project();
    project
        .sh("gate-git --test no-such-runner")
        .exits(2)
        .says("RESULT: FAIL")
        .says("Tests failed")
        .says("[FATAL_TOOL]");
    project.sh("gate-git --test 'sleep 600' --timeout 1").exits(2).says("timed out after 1s");
    project.sh("gate-git --test 'exit 3'").exits(1).says("Tests failed: `exit 3` exited with status 3");
    project.sh("gate-git --test ''").exits(2).says("--test is empty");
    project.write("tests/test_cart.py", "import pytest\n@pytest.mark.skip\ndef test_a(): pass\n");
    project.sh("gate-git --allow-dirty --test pytest").exits(2).says("NO_TESTS");
}

#[test]
fn what_the_tests_leave_behind_is_not_held_against_the_work() {
    let project = project();
    let gate = "gate-git --test 'mkdir -p out && touch out/log'";
    project.sh(gate).exits(0);
    project.sh(gate).exits(0);
    project.write("out/work.py", "").sh(gate).exits(1).says("['?? out/']");
}

#[test]
fn committed_markers_fail_and_words_about_conflicts_do_not() {
    let project = project();
    project.write("a.txt", "a conflict   \nTitle\n=======\n").write("git.md", format!("```\n{CONFLICT}```\n"));
    project.sh("gate-git --allow-dirty").exits(0);
    project.write("b.txt", [b"caf\xe9\r\n", CONFLICT.replace('\n', "\r\n").as_bytes()].concat());
    project.write(".gitattributes", "* binary\n");
    project
        .sh("git add -A && git commit -qm $'caf\\xe9' 2>/dev/null; gate-git --name x")
        .exits(1)
        .says("detected (b.txt:2)");
}

#[test]
fn an_unfinished_merge_or_rebase_fails_even_with_a_clean_tree() {
    for operation in ["merge", "rebase", "cherry-pick"] {
        let project = project();
        project.must("git checkout -qb other && echo b > a.txt && git commit -qam b");
        project.must("git checkout -q main && echo c > a.txt && git commit -qam c");
        project.sh(&format!("git {operation} other; gate-git --allow-dirty")).exits(1).says("detected (a.txt:1)");
        let run = project.sh("git checkout -q HEAD -- a.txt; gate-git").exits(1);
        run.says(&format!("`git {operation}` is not finished"));
    }
}

#[test]
fn both_forms_of_output_feed_delta() {
    for flag in ["", "--json"] {
        let project = project();
        let attempt =
            || project.sh(&format!("gate-git --since HEAD --allow-dirty {flag} | delta --state ../state.json"));
        project.must(super::SKIP);
        assert_eq!(attempt().exits(1).json()["errors"], 1);
        project.must("printf '\\n\\n' | cat - tests/test_cart.py > ../moved && mv ../moved tests/test_cart.py");
        assert_eq!(attempt().exits(1).json()["trend"], "stuck");
        project.must("git checkout -q .");
        assert_eq!(attempt().exits(0).json()["trend"], "clean");
        project.must("rm -rf .git");
        assert_eq!(attempt().exits(2).json()["trend"], "blind");
    }
}

#[test]
fn a_usage_error_travels_in_the_stream() {
    let project = project();
    project.sh("gate-git --sinse HEAD").exits(2).says("RESULT: FAIL").says("did you mean --since?");
    project.sh("gate-git --allow TEST_SKIPED").exits(2).says("did you mean TEST_SKIPPED?");
    assert!(project.sh("gate-git --json --phase x").exits(2).records()[0].has_code("TOOL_ERROR"));
}
