//! Each runner's outcomes, when asked and from its text.

use super::told::{Told, check};
use crate::support::Project;

const PYTEST: &str = r#"import os, pytest
def test_passes(): pass
@pytest.mark.parametrize("text", ["a failed: b - c", os.path.abspath("data")])
def test_fails(text): assert not text
@pytest.mark.xfail
def test_expected(): assert 0
class TestGroup:
    def test_parts(self, subtests):
        for i in 1, 2:
            with subtests.test(i=i): assert i == 1
"#;

#[test]
fn pytest() {
    let project = Project::with(&[("t/test_a.py", PYTEST), ("Makefile", "test:\n\tpytest -q\n")]);
    let scripts = [
        "rebank-py --tests -- make test",
        "rebank --tests -- pytest -qq -n2",
        "pytest -v 2>&1 | rebank --tests",
        "pytest -v -n2 2>&1 | rebank --tests",
        "pytest -q -rA 2>&1 | rebank --tests",
    ];
    let expected = [
        "+t/test_a.py::test_passes",
        "!t/test_a.py::test_fails[a failed: b - c]",
        "!t/test_a.py::test_fails[data]",
        "~t/test_a.py::test_expected",
        "!t/test_a.py::TestGroup::test_parts",
    ];
    check(&project, &scripts, &expected);
    // Only the failures are named here, and a part would mislead.
    assert_eq!(Told::by(&project, "pytest -q 2>&1 | rebank --tests").tests, []);
}

#[test]
fn unittest() {
    let tests = r#"import unittest
class T(unittest.TestCase):
    def test_passes(self):
        "Has a docstring."
    def test_fails(self): self.fail()
    @unittest.skip("why")
    def test_skipped(self): pass
    def test_parts(self):
        for i in 1, 2:
            with self.subTest(i=i): self.assertEqual(i, 1)
"#;
    let project = Project::with(&[("test_a.py", tests)]);
    let scripts = ["rebank --tests -- python3 -m unittest", "python3 -m unittest -v 2>&1 | rebank --tests"];
    let ids = ["+test_passes", "!test_fails", "~test_skipped", "!test_parts"];
    let ids = ids.map(|id| format!("{id} (test_a.T.{})", &id[1..]));
    check(&project, &scripts, &ids.each_ref().map(String::as_str));
    let own_runner = "import unittest
class Result(unittest.TextTestResult):
    def addSuccess(self, test): pass
unittest.main('test_a', testRunner=unittest.TextTestRunner(resultclass=Result))
";
    project.write("run.py", own_runner).write("test_a.py", tests.replace("1, 2", "1, 1"));
    let told = Told::by(&project, "rebank --tests -- python3 run.py");
    assert_eq!((told.records.len(), told.tests), (1, Vec::new()));
}

const SUITE: &str = "describe('cart', () => {
  it('adds', () => {});
  describe('tax', () => { it('a failed: b', () => { throw new Error('c failed: d'); }); });
  it.skip('rounds', () => {});
});
it('stands alone', () => {});
";

fn javascript(head: &str, script: &str) -> Project {
    let manifest = format!(r#"{{"scripts":{{"test":"{script}"}},"jest":{{"transform":{{}}}}}}"#);
    Project::with(&[("test/a.test.js", &format!("{head}{SUITE}")), ("package.json", &manifest)])
}

#[track_caller]
fn check_javascript(project: &Project, scripts: &[&str], [file, failed_file]: [&str; 2], separator: &str) {
    let ids = ["+@cart|adds", "!#cart|tax|a failed: b", "~@cart|rounds", "+@stands alone"];
    let ids = ids.map(|id| id.replace('@', file).replace('#', failed_file).replace('|', separator));
    check(project, scripts, &ids.each_ref().map(String::as_str));
}

#[test]
fn node() {
    let project = javascript("const { describe, it } = require('node:test');\n", "node --test");
    let asked = ["rebank-js --tests -- npm test", "rebank --tests -- node --test --test-reporter=spec"];
    check_javascript(&project, &asked, ["test/a.test.js|"; 2], " > ");
    let piped = ["tap", "spec"].map(|it| format!("node --test --test-reporter={it} | rebank --tests"));
    check_javascript(&project, &piped.each_ref().map(String::as_str), ["", "test/a.test.js|"], " > ");
}

#[test]
fn jest() {
    let project = javascript("", "jest");
    let scripts = ["rebank-ts --tests -- npm test", "jest --verbose 2>&1 | rebank --tests"];
    check_javascript(&project, &scripts, ["test/a.test.js|"; 2], " › ");
    // The output does not show that folder, so the record's id lacks it.
    project.must("mkdir web && mv test package.json web");
    check_javascript(&project, &["rebank --tests -- sh -c 'cd web && jest'"], ["test/a.test.js|"; 2], " › ");
    project.write("package.json", r#"{"workspaces":["web"]}"#);
    project.write("web/package.json", r#"{"name":"web","version":"1.0.0","scripts":{"test":"jest"}}"#);
    check_javascript(&project, &["rebank --tests -- npm test --workspaces"], ["web/test/a.test.js|"; 2], " › ");
}

#[test]
fn vitest() {
    let project = javascript("", "vitest run --globals");
    let scripts = ["rebank --tests -- npm test", "vitest run --globals --reporter=verbose 2>&1 | rebank --tests"];
    check_javascript(&project, &scripts, ["test/a.test.js|"; 2], " > ");
}

#[test]
fn mocha() {
    let project = javascript("", "mocha -R dot");
    let scripts = ["rebank --tests -- npm test", "rebank --tests -- mocha -p -j2", "mocha 2>&1 | rebank --tests"];
    check_javascript(&project, &scripts, [""; 2], " ");
}

#[test]
fn phpunit() {
    let tests = r#"<?php
class CartTest extends PHPUnit\Framework\TestCase {
    function testAdds() { $this->assertTrue(true); }
    function testRisky() {}
    function testRounds() { $this->markTestSkipped(); }
    /** @dataProvider rows */
    function testRow($a) { $this->assertSame(1, $a); }
    static function rows() { return [[1], "it's" => [2]]; }
}
"#;
    let project = Project::with(&[("CartTest.php", tests)]);
    let ids = ["+CartTest::testAdds", "~CartTest::testRounds", "+CartTest::testRow with data set #0"];
    let ids = [&ids[..], &["+CartTest::testRisky", "!CartTest::testRow with data set \"it's\""]].concat();
    check(&project, &["rebank-php --tests -- phpunit .", "rebank --tests -- phpunit --process-isolation ."], &ids);
    let names = [
        "+Cart: Adds",
        "+Cart: Risky",
        "~Cart: Rounds",
        "+Cart: Row with data set #0",
        "!Cart: Row with data set \"it's\"",
    ];
    check(&project, &["phpunit --testdox . | rebank --tests", "rebank --tests -- phpunit --testdox ."], &names);
}

#[test]
fn go() {
    let tests = r#"package shop
import "testing"
func TestAdds(t *testing.T) { t.Log("\n--- PASS: TestLogged (0.00s)") }
func TestRounds(t *testing.T) { t.Skip() }
func TestRows(t *testing.T) {
	t.Run("a", func(t *testing.T) {})
	t.Run("b", func(t *testing.T) { t.Error("no") })
}
"#;
    let project = Project::with(&[("go.mod", "module shop\n"), ("a_test.go", tests)]);
    project.write("Makefile", "GOFLAGS ?= -vet=off\ntest:\n\tgo test $(GOFLAGS) ./...\n");
    let scripts = [
        "rebank --tests -- make test",
        "GOFLAGS=-vet=off rebank --tests -- go test",
        "go test -vet=off -v ./... | rebank --tests",
    ];
    check(&project, &scripts, &["+TestAdds", "~TestRounds", "+TestRows/a", "!TestRows/b"]);
    // The user's stored flags still hold, and so no test is left that does not skip.
    project.write("../go.env", "GOFLAGS=-vet=off -run=Rounds\n");
    project.sh("GOENV=$PWD/../go.env rebank --tests -- go test ./...").exits(2).says("go test skipped all 1");
}

#[test]
fn cargo() {
    let tests = "#[test] fn adds() {}\n#[test] #[ignore] fn rounds() {}\nmod tax { #[test] fn fails() { panic!() } }\n";
    let manifest = "[package]\nname = \"shop\"\nedition = \"2021\"\n";
    let project = Project::with(&[("Cargo.toml", manifest), ("src/lib.rs", tests)]);
    let scripts = ["rebank --tests -- cargo test -q", "cargo test -- --nocapture 2>&1 | rebank --tests"];
    check(&project, &scripts, &["+adds", "~rounds", "!tax::fails"]);
    let nextest = ["rebank --tests -- cargo nextest run --no-fail-fast"];
    check(&project, &nextest, &["+shop adds", "~shop rounds", "!shop tax::fails"]);
    project.write("src/lib.rs", "/// ```\n/// shop::f();\n/// ```\npub fn f() {}\n");
    check(&project, &["rebank --tests -- cargo test --doc"], &["+src/lib.rs - f"]);
}

#[test]
fn several_runners_behind_one_script() {
    let project = Project::with(&[
        ("test_a.py", "def test_a(): pass\n"),
        ("sub/test_b.py", "def test_b(): pass\n"),
        ("a.test.js", "require('node:test')('c', () => {});\n"),
        ("check.sh", "#!/bin/sh\npytest -v test_a.py && node --test && cd sub && pytest -q\n"),
    ]);
    let scripts = ["rebank --tests -- ./check.sh", "rebank --tests -- rebank --tests -- ./check.sh"];
    check(&project, &scripts, &["+test_a.py::test_a", "+a.test.js > c", "+test_b.py::test_b"]);
}

#[test]
fn a_file_without_tests_is_no_test_under_node() {
    let project = Project::new();
    for (text, status) in [
        ("/* later */\n'use strict';\n", 2),
        ("require('node:test')('a', () => process.exit(0));\n", 2),
        ("require('node:assert').equal(1, 1);\n", 0),
    ] {
        project.write("a.test.js", text);
        for reporter in ["tap", "spec"] {
            project.sh(&format!("rebank -- node --test --test-reporter={reporter}")).exits(status);
        }
    }
}

#[test]
fn a_run_that_a_test_ends_in_silence_is_no_pass() {
    let project = Project::with(&[
        ("test/a.js", "it('a', () => process.exit(0));\n"),
        ("b.js", "process.exit(0);\n"),
        ("test_a.py", "import os, unittest\nclass T(unittest.TestCase):\n    def test_a(self): os._exit(0)\n"),
    ]);
    for command in ["mocha -R dot", "mocha b.js", "pytest -q", "python3 -m unittest"] {
        project.write("check.sh", format!("#!/bin/sh\necho checking\n{command}\n"));
        project.sh("rebank --tests -- ./check.sh").exits(2).says("never gave its summary");
    }
    project.sh("rebank --tests -- sh -c 'mocha --version && pytest --version'").exits(0);
}
