//! Telling a failed assertion from a test that broke before it could assert. Each test's name says which it is.

use rebank::Failure;

use crate::support::Project;

#[track_caller]
fn check(file: &str, text: &str, command: &str, count: usize) {
    let project = Project::with(&[(file, text), ("package.json", "{}")]);
    let records = project.sh(&format!("rebank -- {command}")).records();
    assert_eq!(records.len(), count, "{records:#?}");
    for record in records {
        let expected = match record.test_id() {
            None => Failure::NotLoaded,
            Some(id) if id.contains("broke") => Failure::Interface,
            Some(_) => Failure::Behaviour,
        };
        assert_eq!(Failure::of(&record), Some(expected), "{record:?}");
    }
}

#[test]
fn python() {
    let tests = "import os
from unittest import mock
def f(a): pass
def test_broke_import(): import gone
def test_broke_name(): gone()
def test_broke_attribute(): os.gone()
def test_broke_argument(): f(1, 2)
def test_broke_keyword(): f(b=2)
def test_broke_fixture(gone): pass
def test_broke_patch(): mock.patch('os.gone').start()
def test_asserts(): assert f(1) == 'NameError: x'
def test_gets_nothing(): f(1).total
def test_adds_wrongly(): f(1) + 1
";
    check("test_a.py", tests, "pytest -q", 10);
    check("test_a.py", "import gone\n", "pytest -q", 1);
}

#[test]
fn javascript() {
    let tests = "const cart = {};
it('broke import', () => { require('./gone'); });
it('broke name', () => { gone(); });
it('broke function', () => { cart.gone(); });
it('broke class', () => { new cart.Gone(); });
it('asserts', () => { require('assert').equal(1, 2); });
it('gets nothing', () => { cart.total.amount; });
";
    check("a.test.js", tests, "jest", 6);
    check("a.test.js", &format!("const {{ it }} = require('node:test');\n{tests}"), "node --test", 6);
}

#[test]
fn what_does_not_compile_is_not_loaded() {
    check("a_test.go", "package a\nvar _ = gone()\n", "go test a_test.go", 1);
    check("a.rs", "#[test] fn a() { gone() }", "rustc --test a.rs", 1);
}

#[test]
fn php() {
    let tests = r"<?php
function f($a) {}
class ATest extends PHPUnit\Framework\TestCase {
    function test_broke_function() { gone(); }
    function test_broke_class() { new Gone(); }
    function test_broke_argument() { f(); }
    function test_broke_type() { $this->assertContains('a', 'abc'); }
    function test_passes_nothing_on() { $this->assertContains('a', f(1)); }
    function test_asserts() { $this->assertSame(1, 2); }
    function test_gets_nothing() { f(1)->total(); }
}";
    check("ATest.php", tests, "phpunit .", 7);
}
