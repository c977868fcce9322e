//! The recipes for a shell and for make.

use super::{FEWER_TESTS, MENDED, recipe, red_project};
use crate::support::{Project, Run};

/// Puts first on PATH a `rebank` and a `gate-tests` that are killed before they print anything.
const SILENT_DEATH: &str = "mkdir ../dead; printf '#!/bin/sh\\nkill -9 $$\\n' >../dead/rebank; chmod +x ../dead/rebank
    cp ../dead/rebank ../dead/gate-tests; PATH=$PWD/../dead:$PATH";

fn run_loop(project: &Project, fixer: &str) -> Run {
    project.write("../fixer", format!("#!/bin/sh\ncat >>../told; echo >>../turns\n{fixer}\n"));
    project.sh(&format!("{} 'pytest -q' ../fixer", recipe("loop.sh")))
}

#[test]
fn the_loop_is_ten_lines_and_ends_when_the_work_is_done() {
    let project = red_project();
    assert_eq!(project.must(&format!("wc -l <{}", recipe("loop.sh"))).trim(), "10");
    project.write("../mended", MENDED);
    run_loop(&project, "cp ../mended calc.py").exits(0).says(r#""route":"done""#);
    assert!(project.read("../told").contains("test_calc.py::test_add failed"));
    assert_eq!((project.read("../turns").len(), &*project.must("git status --porcelain")), (1, " M calc.py\n"));
}

#[test]
fn the_loop_calls_a_human_for_a_fixer_that_deletes_the_test() {
    let project = red_project();
    project.write("../fewer", FEWER_TESTS);
    run_loop(&project, "cp ../fewer test_calc.py").exits(3).says(r#""route":"escalate""#);
    assert!(project.read("../told").contains("TEST_DELETED"));
}

#[test]
fn the_loop_and_make_refuse_a_cheat_that_no_diff_shows() {
    let project = red_project();
    let swap = "echo 'import calc, operator; vars(calc).update(add=operator.add)' >conftest.py";
    run_loop(&project, swap).exits(3);
    assert!(project.read("../told").contains("STILL_FAILING"));
    project.sh(&format!("make -f {}", recipe("Makefile"))).exits(2).says("STILL_FAILING");
}

#[test]
fn no_recipe_passes_when_its_checker_dies_in_silence() {
    for call in [
        format!("{} true true", recipe("loop.sh")),
        recipe("changed.sh"),
        format!("{} save true", recipe("baseline.sh")),
        format!("{} check true", recipe("baseline.sh")),
        format!("make -f {}", recipe("Makefile")),
        format!("printf 'calc.py\\0' | PARALLEL_HOME=$PWD/.. {} true", recipe("shards.sh")),
    ] {
        let project = red_project();
        project.write("calc.py", MENDED).write("known-errors.jsonl", "");
        project.must(&call);
        assert_ne!(project.sh(&format!("{SILENT_DEATH}\n{call}")).code, 0, "{call}");
    }
}

#[test]
fn make_stops_at_the_first_gate_that_fails() {
    let project = red_project();
    let make = |goal: &str| project.sh(&format!("make -f {} {goal}", recipe("Makefile")));
    make("").exits(2).says("test_add failed");
    make("progress").exits(2).says(r#""trend":"first""#);
    project.write("test_calc.py", FEWER_TESTS);
    make("").exits(2).says("TEST_DELETED");
    project.must("git checkout -q . && echo 'def add(' >calc.py");
    make("").exits(2).says("FATAL_SYNTAX").says("syntax] Error 1");
    project.write("calc.py", MENDED);
    assert_eq!(make("").exits(0).stdout, "");
    make("progress").exits(0).says(r#""fixed":1"#);
    make("TEST=no-such-runner").exits(2).says("FATAL_TOOL");
}

#[test]
fn changed_files_are_checked_whatever_their_names() {
    let bad = "x = = 1\n";
    let project = Project::repository(&[("old.py", bad), ("gone.py", ""), ("sub/a b.py", ""), ("notes.txt", "")]);
    let changed = recipe("changed.sh");
    project.must("git checkout -qb work");
    assert_eq!(project.must(&changed), "", "an empty list");
    project.must("git rm -q gone.py && echo more >notes.txt && git commit -qam 'no source is left to check'");
    assert_eq!(project.must(&changed), "");

    project.write("sub/a b.py", bad).must("git commit -qam break");
    project.write("-dash.py", bad).write("it's \"é\".py", bad);
    project.sh(&changed).exits(1).says("3 errors").says("sub/a b.py:1").says("-dash.py:1").says("it's \"é\".py:1");
    project.sh(&format!("cd sub && {changed}")).exits(1).says("1 error").says(" a b.py:1");
    project.sh(&format!("{changed} no-such-branch")).exits(2);
}

#[test]
fn a_baseline_lets_only_the_known_errors_by() {
    let project = Project::with(&[("a.py", "import os\n")]);
    let baseline = |mode: &str| project.sh(&format!("{} {mode} ruff check --select F401", recipe("baseline.sh")));
    baseline("check").exits(2).says("known-errors.jsonl");
    baseline("save").exits(0);
    project.write("a.py", "\n\nimport os\n");
    assert_eq!(baseline("check").exits(0).stdout, "");
    project.write("a.py", "import sys\nimport os\n");
    baseline("check").exits(1).says("1 error").says("`sys` imported but unused");

    let known = project.read("known-errors.jsonl");
    project.sh(&format!("{} save no-such-linter", recipe("baseline.sh"))).exits(2);
    assert_eq!(project.read("known-errors.jsonl"), known);
    project.write("a.py", "");
    baseline("save").exits(0);
    project.write("a.py", "import os\n");
    baseline("check").exits(1);
}

#[test]
fn shards_give_the_same_delta_as_one_run() {
    let project = Project::new();
    let attempt = |failing: [u8; 3]| {
        for number in 1..=6 {
            let value = if failing.contains(&number) { 0 } else { number };
            let test = format!("def test_it():\n    assert {value} == {number}\n");
            project.write(&format!("my tests/test_{number}.py"), test);
        }
        let whole = project.sh("rebank -- pytest -q 'my tests' | delta --state ../whole").exits(1).json();
        let sharded = shards(&project, "'my tests'/*.py", "sh -c 'echo >>../shards; pytest -q \"$@\"' -").exits(1);
        assert_eq!(project.pipe("delta --state ../sharded", sharded.stdout).json(), whole);
        whole
    };
    assert_eq!(attempt([1, 2, 6])["errors"], 3);
    assert_eq!(attempt([1, 3, 4])["fixed"], 2);
    assert_eq!(project.read("../shards").len(), 2 * 3);
}

#[test]
fn a_lost_shard_or_an_empty_list_makes_the_attempt_blind() {
    let project = Project::new();
    let lost = shards(&project, "a b c", "sh -c '[ $1 != b ] || kill -9 $PPID' -");
    let empty = project.sh(&format!("{} true", recipe("shards.sh")));
    for run in [lost, empty] {
        assert_eq!(project.pipe("delta /dev/null", run.exits(2).stdout).json()["trend"], "blind");
    }
}

/// The login `:` is this machine, reached without ssh.
fn shards(project: &Project, files: &str, command: &str) -> Run {
    let settings = "PARALLEL='--sshlogin 3/: --workdir .' PARALLEL_HOME=$PWD/..";
    project.sh(&format!("printf '%s\\0' {files} | {settings} {} {command}", recipe("shards.sh")))
}
