//! Real pre-commit builds this tree and runs its hooks from real git.

use super::{FEWER_TESTS, MENDED, TESTS, recipe};
use crate::install::workshop::Workshop;
use crate::support::Project;

#[test]
fn each_hook_stops_a_bad_change_and_lets_a_good_one_by() {
    let workshop = Workshop::enter();
    let rules = r#"{"rules": [{"type": "command", "name": "tests", "config": {"command": "pytest -q"}}]}"#;
    let project = Project::with(&[("calc.py", super::BROKEN), ("test_calc.py", TESTS), ("backpressure.json", rules)]);
    project.write("tests/legacy/test_old.py", "def test_old():\n    assert len('a') == 1\n");
    project.write("PLAN.md", "- [ ] Mend the sum\n");
    let sh = |script: &str| workshop.sh(&project, &format!("export PRE_COMMIT_HOME=$PWD/../cache\n{script}"));
    let commit = || sh("git add -A && git commit -qm change || { git reset -q --hard; exit 1; }");
    let push = || sh("git push -q ../remote main");

    let (config, rev) = (recipe("pre-commit-config.yaml"), &workshop.commit);
    sh(&format!(r#"sed "s|REPOSITORY|$REPOSITORY|; s|COMMIT|'{rev}'|" {config} >.pre-commit-config.yaml"#)).exits(0);
    assert!(project.read(".pre-commit-config.yaml").contains("rust: system"), "it could download a toolchain");
    sh("git init -q -b main && git init -q --bare ../remote && pre-commit install").exits(0);
    commit().exits(0).says("Passed");

    project.write("a b.py", "x = = 1\n");
    commit().exits(1).says("hook id: rebank").says("FATAL_SYNTAX a b.py:1");
    project.write("test_calc.py", FEWER_TESTS);
    commit().exits(1).says("hook id: gate-git").says("test_add");
    project.must("rm test_calc.py");
    commit().exits(1).says("hook id: gate-git");
    project.write("reviews/add.md", "# Review\n");
    commit().exits(1).says("hook id: gate-md").says("Missing section");
    project.must("rm -r tests/legacy");
    commit().exits(0);
    sh("pre-commit run --all-files").exits(0);

    push().exits(1).says("hook id: backpressure-check").says("test_add failed").says("Open task: Mend the sum");
    project.write("calc.py", MENDED).write("PLAN.md", "- [x] Mend the sum\n");
    commit().exits(0);
    push().exits(0);

    project.write("calc.py", super::BROKEN).write("test_calc.py", FEWER_TESTS);
    sh("git commit -qam cheat --no-verify").exits(0);
    push().exits(1).says("hook id: gate-tests").says("TEST_DELETED");
}
