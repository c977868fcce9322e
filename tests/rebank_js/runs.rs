//! The pinned checkers, run for real.

use std::collections::BTreeSet;

use crate::support::Project;

const TESTS: &str = "describe('sum', () => {
  it('adds', () => { throw new RangeError('at ' + Date.now()); });
  it('passes', () => {});
});
";

/// Each runner's command, and the test file as it needs it.
fn runners() -> [(&'static str, String); 5] {
    let imported = format!("const {{ describe, it }} = require('node:test');\n{TESTS}");
    [
        ("jest", format!("\n{TESTS}")),
        ("vitest run --globals", format!("\n{TESTS}")),
        ("mocha", format!("\n{TESTS}")),
        ("node --test --test-reporter=spec", imported.clone()),
        ("node --test --test-reporter=tap", imported),
    ]
}

#[test]
fn each_runner_gives_a_failed_test_its_place_and_a_steady_id() {
    let mut ids = BTreeSet::new();
    for (command, source) in runners() {
        let project = Project::with(&[("package.json", "{}"), ("test/sum.test.js", &source)]);
        let records = project.link_node_modules().sh(&format!("rebank-js -- {command}")).exits(1).records();
        let [record] = &records[..] else { panic!("{command}: {records:?}") };
        assert_eq!(record.place().unwrap(), "test/sum.test.js:3:28", "{command}");
        let (id, what) = record.failed_test().unwrap();
        assert!(what.starts_with("RangeError"), "{command}: {what}");
        ids.insert(id.to_owned());
    }
    assert_eq!(Vec::from_iter(ids), ["sum adds", "test/sum.test.js > sum > adds", "test/sum.test.js › sum › adds"]);
}

#[test]
fn a_test_that_exits_0_does_not_pass_the_run() {
    let source = "describe('a', () => {\n  it('b', () => {});\n  it('c', () => process.exit(0));\n});\n";
    let project = Project::with(&[("package.json", "{}"), ("test/a.test.js", source)]);
    project.sh("rebank-js -- jest").exits(1).says("cut short");
    project.sh("rebank-js -- mocha").exits(2).says("never gave its summary");
}

#[test]
fn mocha_that_exits_0_before_any_result_does_not_pass() {
    let project = Project::with(&[("package.json", "{}"), ("test/a.js", "it('a', () => process.exit(0));\n")]);
    project.sh("rebank-js -- mocha").exits(2).says("never gave its summary");
    project.sh("rebank-js -- mocha --version").exits(0);
}

#[test]
fn too_many_warnings_fail_a_command() {
    let config = "export default [{ rules: { 'no-var': 'warn' } }];\n";
    let project = Project::with(&[("eslint.config.mjs", config), ("a.js", "var a;\n")]);
    project.sh("rebank-js -- eslint a.js").exits(0).says("no-var");
    project.sh("rebank-js -- eslint --max-warnings 0 a.js").exits(1).says("too many warnings");
}
