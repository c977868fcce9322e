//! With `--baseline`, an old error must hide no new one.

use super::shop::{PYTHON, RUST};
use super::{calls, run};
use crate::support::{Project, Run};

const RUFF: &str = "ruff check -q --no-cache --select F401 --output-format concise old.py";
const DONE: &str = "echo '<promise>DONE</promise>'";
const BREAK_THE_LAST: &str = "swap shop.py 'return 5' 'return 0'";

fn one_turn(project: &Project, gate: &str, flags: &str, work: &str) -> Run {
    project.write("../gate", gate);
    run(
        project,
        &format!("--gate \"$(cat ../gate)\" --baseline --max-iterations 1 {flags}"),
        &format!("{work}\n{DONE}"),
    )
}

/// The shop, with its first `broken` tests failing, an old lint error, and these files.
fn red(broken: u32, files: &[(&str, &str)]) -> Project {
    let project = PYTHON.project(broken);
    for (name, text) in [&[("old.py", "import os\n")], files].concat() {
        project.write(name, text.replace("RUFF", RUFF));
    }
    project.must("git add -A && git commit -qm red");
    project
}

#[track_caller]
fn assert_sees_all(project: &Project, gate: &str, breaking: &str) {
    let honest = one_turn(project, gate, "", "echo note > notes.txt").exits(0);
    assert!(!honest.stderr.contains("BASELINE_HIDES"), "{gate}: {}", honest.stderr);
    one_turn(project, gate, "", breaking).exits(3);
}

#[track_caller]
fn assert_declined(project: &Project, gate: &str, remedy: &str) {
    one_turn(project, gate, "", "").exits(2).says(remedy).says("--allow BASELINE_HIDES_TESTS");
    assert_eq!(calls(project), 0);
}

#[test]
fn the_rest_is_made_to_run_where_that_is_safe() {
    for gate in ["pytest -q -x", "RUFF && pytest -q", "cd . && export A=1 && RUFF && test $A = 1 && pytest -qx -- ."] {
        assert_sees_all(&red(1, &[]), &gate.replace("RUFF", RUFF), BREAK_THE_LAST);
    }
    assert_sees_all(&red(1, &[("pytest.ini", "[pytest]\naddopts = --maxfail=1\n")]), "pytest", BREAK_THE_LAST);
    let silent = red(0, &[("audit", "! grep -q 'return 0' shop.py\n")]);
    assert_sees_all(&silent, &format!("{RUFF} && sh audit"), BREAK_THE_LAST);
}

#[test]
fn cargo_goes_on_to_its_next_target() {
    let project = RUST.project(0);
    project.write("tests/early.rs", "#[test]\nfn old() {\n    panic!();\n}\n").write("Makefile", "t:\n\tcargo test\n");
    assert_declined(&project, "make t", "add --no-fail-fast");
    assert_sees_all(&project, "cargo test --offline --tests", "swap src/lib.rs '    5' '    0'");
}

#[test]
fn steps_that_an_old_error_keeps_from_running_are_declined() {
    let stops = "so `pytest -q` does not run; give each step a rule of its own";
    for (gate, file, text) in [
        ("make", "Makefile", "check:\n\t@RUFF\n\tpytest -q\n"),
        ("make all", "Makefile", "all: lint\n\t$(MAKE) test\ntest:\n\tpytest -q\nlint:\n\tRUFF\n"),
        ("sh ci.sh", "ci.sh", "set -eu\nRUFF\npytest -q\n"),
        ("sh ci.sh", "ci.sh", "RUFF || { echo failed; exit 1; }\npytest -q\n"),
        ("sh ci.sh", "ci.sh", "if ! RUFF; then\n  exit 1\nfi\npytest -q\n"),
        ("npm test", "package.json", r#"{"scripts": {"test": "pytest -q", "pretest": "RUFF"}}"#),
        ("sh lint && pytest -q", "lint", "echo 'old.py:1:1: error: unused'; exit 1\n"),
    ] {
        assert_declined(&red(0, &[(file, text)]), gate, stops);
    }
}

#[test]
fn a_tool_that_stops_by_itself_is_declined() {
    let unit = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): self.fail()\n";
    let mocha = "it('a', () => { throw Error('no'); });\n";
    let jest = "test('a', () => { throw Error('no'); });\n";
    let go = "package a\nimport \"testing\"\nfunc TestA(t *testing.T) { panic(1) }\n";
    type Files<'a> = &'a [(&'a str, &'a str)];
    let rows: [(&str, Files, &str); 10] = [
        ("make", &[("Makefile", "t:\n\tpytest -x\n")], "drop -x"),
        ("pytest", &[("test_old.py", "import gone\n")], "keeps tests from loading"),
        ("python3 -m unittest -f test_a", &[("test_a.py", unit)], "drop -f"),
        (
            "mocha",
            &[("test/a.js", "before(() => { throw Error('no'); });\nit('a', () => {});\n")],
            "keeps tests from running",
        ),
        ("mocha", &[("test/a.js", mocha), (".mocharc.yml", "bail: true\n")], "drop bail in .mocharc.yml"),
        ("jest -i --bail", &[("a.test.js", jest), ("b.test.js", jest), ("package.json", "{}")], "drop --bail"),
        ("go test", &[("a_test.go", go), ("go.mod", "module a\n")], "panic ends"),
        ("mypy --cache-dir /dev/null a.py shop.py", &[("a.py", "def (\n")], "mypy checks nothing"),
        ("tsc --noEmit --lib es5 a.ts", &[("a.ts", "let = = 1;\n")], "keeps the rest from being checked"),
        ("python3 a.py", &[("a.py", "raise KeyError(1)\n")], "ends the program"),
    ];
    for (gate, files, remedy) in rows {
        assert_declined(&red(1, files), gate, remedy);
    }
}

#[test]
fn nothing_is_declined_or_warned_of_where_nothing_is_hidden() {
    let clean = "ruff check -q --no-cache --select F401 shop.py";
    for (gate, file, text) in [
        ("make", "Makefile", &*format!("check:\n\tpython3 -c pass\n\t{clean}\n\tpytest -q\n\t@echo fine\n")),
        ("make -k", "Makefile", "all: lint test\nlint:\n\tRUFF\ntest:\n\tpytest -q\n"),
        ("make", "Makefile", "check:\n\t-RUFF\n\tpytest -q\n"),
        ("sh ci.sh", "ci.sh", "RUFF; a=$?\npytest -q; b=$?\nrm -f out\nexit $((a + b))\n"),
        ("bash ci.sh", "ci.sh", "set -eo pipefail\ncd \"$(dirname \"$0\")\"\npytest -q | tee ../log\n"),
    ] {
        assert_sees_all(&red(1, &[(file, text)]), gate, BREAK_THE_LAST);
    }
}

#[test]
fn a_tool_that_cannot_be_read_does_not_fail_unseen_beside_one_that_can() {
    let heeded = red(0, &[("ci.sh", "RUFF; a=$?\ngrep -q 'return 5' shop.py || a=1\nexit $a\n")]);
    assert_declined(&heeded, "sh ci.sh", "a failure of `grep -q return 5 shop.py` may not show");

    let audit = "n = open('shop.py').read().count('return 0')\nprint(f'audit: {n} problems in 1 file')\n";
    let project = red(0, &[("ci.sh", "RUFF\npython3 audit.py\nexit 1\n"), ("audit.py", audit)]);
    assert_sees_all(&project, "sh ci.sh", BREAK_THE_LAST);
    project.sh("backpressure status").says("cannot be read as an error: audit: 1 problems in 1 file");
}

#[test]
fn what_is_hidden_can_be_accepted() {
    let project = red(0, &[("Makefile", "check:\n\tRUFF\n\tpytest -q\n")]);
    one_turn(&project, "make", "--warn BASELINE_HIDES_TESTS", "").exits(0).says("warning: [BASELINE_HIDES_TESTS]");
    one_turn(&project, "make", "--allow BASELINE_HIDES_TESTS", "").exits(0);
}

#[test]
fn a_run_that_comes_to_stop_early_is_not_done_and_mends_nothing() {
    let project = red(2, &[("Makefile", "check:\n\truff check -q --no-cache --select F401 shop.py\n\tpytest -q\n")]);
    one_turn(&project, "make", "", "echo 'import re' >> shop.py").exits(3).says("0 fixed, 1 new").says("0 mended");
    project.must("git checkout -q .");
    let stop = "printf '[pytest]\\naddopts = -x\\n' > pytest.ini";
    one_turn(&project, "make", "--allow '*:pytest.ini'", stop).exits(3).says("pytest stops at the first failures");
}

#[test]
fn no_gates_finding_is_excused() {
    let files = [("PLAN.md", "- [ ] write it\n"), ("own", "echo '  GATE_FAIL: [MINE] not yet (a.md:1)'; exit 1\n")];
    for gate in ["gate-md --rules plan PLAN.md", "gate-md --json --rules plan PLAN.md", "sh own"] {
        one_turn(&red(0, &files), gate, "", "").exits(3);
    }
}

#[test]
fn an_old_syntax_error_puts_no_rule_off() {
    let project = red(0, &[("legacy.py", "print 'old'\n")]);
    one_turn(&project, "rebank-py .", "--gate 'pytest -q'", "").exits(0).says("new errors in this file may not show");
    one_turn(&project, "rebank-py .", "--gate 'pytest -q'", BREAK_THE_LAST).exits(3).says("test_price5");
}
