//! Asking for outcomes changes nothing of the user's.

use common::child;
use common::outcome::Outcome;
use rebank::Asking;
use rebank_core::Folders;
use rebank_core::run::Run;

use super::told::{Told, check};
use crate::support::{Project, tools};

const PASSES: &str = "def test_a(): pass\n";

#[test]
fn it_can_be_turned_off() {
    let project = Project::with(&[("test_a.py", PASSES)]);
    let off = [
        "rebank -- pytest -q",
        "rebank --tests --no-ask -- pytest -q",
        "BACKPRESSURE_NO_ASK=1 rebank --tests -- pytest -q",
    ];
    check(&project, &off, &[]);
    let line = project.must("rebank --tests --no-ask -- pytest -v");
    assert_eq!(line, "{\"test\":\"test_a.py::test_a\",\"outcome\":\"passed\"}\n");
}

#[test]
fn readers_of_records_take_outcomes() {
    let project = Project::with(&[("test_a.py", "def test_a(): pass\ndef test_b(): assert 0\n")]);
    project.sh("rebank --tests -- pytest -q >with").exits(1);
    project.must("grep -v outcome with >without");
    for reader in ["brief", "delta --state $n.d | backoff --state $n.b | jq .route"] {
        let [with, without] = ["with", "without"].map(|n| project.sh(&format!("n={n}; <$n {reader}")).transcript());
        assert_eq!(with, without);
    }
}

#[test]
fn pythons_path_is_as_the_user_set_it() {
    let project = Project::with(&[("t/test_a.py", "import top, inner\ndef test_a(): pass\n"), ("top.py", "")]);
    project.write("src/inner.py", "").write("Makefile", "export PYTHONPATH ?= .:src\ntest:\n\tpytest -q\n");
    let asked =
        ["PYTHONPATH=.:src rebank --tests -- make", "rebank --tests -- sh -c 'PYTHONPATH=src:$PYTHONPATH pytest -q'"];
    check(&project, &asked, &["+t/test_a.py::test_a"]);
    check(&project, &["rebank --tests -- make", "rebank --tests -- env PYTHONPATH=.:src pytest -q"], &[]);
}

#[test]
fn pytests_own_set_up_and_reports_stay() {
    let project = Project::with(&[
        ("test_a.py", "import sitecustomize\ndef test_a(): assert sitecustomize.THEIRS\n"),
        ("site/sitecustomize.py", "THEIRS = True\n"),
    ]);
    let script = "PYTHONPATH=site rebank --tests -- coverage run -m pytest -q -rf --junitxml=own.xml";
    check(&project, &[script], &["+test_a.py::test_a"]);
    assert!(project.read("own.xml").contains("name=\"test_a\""));
    assert!(!project.must("coverage report").contains("backpressure"));
}

#[test]
fn tests_see_the_users_environment_and_their_own_runs_are_not_told() {
    let python = r#"import os, subprocess
def test_outer(pytester):
    assert not [name for name, value in os.environ.items() if "site-packages" in value or "ANSWERS" in name]
    assert os.environ["NODE_OPTIONS"] == "--no-warnings"
    pytester.makepyfile("def test_inner(): assert 0")
    pytester.runpytest_inprocess().assert_outcomes(failed=1)
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
"#;
    let node = "require('node:test')('outer', () => {
      const { NODE_TEST_CONTEXT, ...env } = process.env;
      require('node:assert').deepEqual([env.NODE_OPTIONS, env.PYTHONPATH], ['--no-warnings', undefined]);
      require('node:child_process').execSync('node --test inner.js', { env });
    });";
    let go = r#"package a
import ("os/exec"; "testing")
func TestOuter(t *testing.T) { if exec.Command("node", "--test", "inner.js").Run() != nil { t.Fail() } }
"#;
    let project =
        Project::with(&[("test_a.py", python), ("a.test.js", node), ("a_test.go", go), ("go.mod", "module a\n")]);
    project.write("inner.js", "require('node:test')('inner', () => {});");
    let script = "NODE_OPTIONS=--no-warnings rebank --tests -- sh -c 'pytest -q -p pytester && node --test'";
    check(&project, &[script], &["+test_a.py::test_outer", "+a.test.js > outer"]);
    check(&project, &["rebank --tests -- go test -vet=off"], &["+TestOuter"]);
}

#[test]
fn javascripts_own_reports_stay() {
    let project = Project::with(&[
        ("a.test.js", "it('a', () => {});\n"),
        ("package.json", "{}"),
        ("n.js", "require('node:test')('a', () => {});\n"),
        ("vitest.config.mjs", "export default { test: { globals: true, reporters: ['junit'], outputFile: 'own' } };"),
    ]);
    for (command, id, report) in [
        ("jest --json --outputFile=own", "+a.test.js › a", "\"numPassedTests\":1"),
        ("vitest run", "+a.test.js > a", "<testcase"),
        ("mocha a.test.js -R json -O output=own", "+a", "\"passes\": 1"),
        ("node --test --test-reporter=junit --test-reporter-destination=own n.js", "+n.js > a", "<testcase"),
    ] {
        check(&project, &[&format!("rm -f own; rebank --tests -- {command}")], &[id]);
        assert!(project.read("own").contains(report), "{command}");
    }
}

#[test]
fn phps_own_set_up_and_reports_stay() {
    let test =
        "<?php class ATest extends PHPUnit\\Framework\\TestCase { function testA() { $this->assertTrue(THEIRS); } }";
    let project = Project::with(&[
        ("ATest.php", test),
        ("first.php", "<?php const THEIRS = true;"),
        ("ini/theirs.ini", "auto_prepend_file=first.php\n"),
        ("phpunit.xml", "<phpunit><logging><junit outputFile=\"own.xml\"/></logging></phpunit>"),
    ]);
    let run = "PHP_INI_SCAN_DIR=:ini rebank --tests -- phpunit ATest.php";
    check(&project, &[run], &["+ATest::testA"]);
    assert!(project.read("own.xml").contains("testA"));
    check(&project, &[&format!("{run} --log-teamcity own.log")], &[]);
    assert!(project.read("own.log").contains("testA"));
}

#[test]
fn a_failure_that_the_command_expects_is_not_its_verdict() {
    let project = Project::with(&[("test_a.py", "def test_a(): assert 0\n")]);
    let told = Told::by(&project, "rebank --tests -- sh -c '! pytest >/dev/null'");
    assert_eq!(told.run.exits(0).stdout, "");
}

#[test]
fn the_library_runs_in_the_callers_folder_and_environment() {
    let project = Project::with(&[("t/test_a.py", "import cart\ndef test_a(): pass\n"), ("src/cart.py", "")]);
    let collect = |asking| {
        let mut command = child::shell(&format!("{}/pytest -q", tools("python/bin").display()));
        command.current_dir(project.root()).env("PYTHONPATH", project.root().join("src"));
        rebank::collect_tests(
            Run::new(command, "pytest -q", Folders::at(project.root())),
            asking,
            &Default::default(),
            &mut Vec::new(),
        )
    };
    let tests = collect(Asking::On).tests.unwrap();
    let told: Vec<_> = tests.iter().map(|test| (&*test.test, test.outcome, test.file.as_deref())).collect();
    assert_eq!(told, [("t/test_a.py::test_a", Outcome::Passed, Some("t/test_a.py"))]);
    assert_eq!(collect(Asking::Off).tests, None);
    project.write("src/cart.py", "import gone");
    assert_eq!(collect(Asking::On).tests, Some(Vec::new()));
}
