//! Repositories of every shape, and settings that would blind a plain `git status` or `git diff`.

use insta::assert_snapshot;

use super::{SKIP, project};
use crate::support::Project;

#[test]
fn committed_staged_unstaged_and_untracked_changes_all_count() {
    let files =
        ["a", "b", "c"].map(|name| (format!("test_{name}.py"), format!("def test_{name}():\n    assert {name}()\n")));
    let project = Project::repository(&files.each_ref().map(|(name, text)| (name.as_str(), text.as_str())));
    project.must("git rm -q test_a.py && git commit -qm next");
    project.write("test_b.py", "def test_b():\n    pass\n").must("git add -A");
    project.write("test_c.py", "@pytest.mark.skip\ndef test_c():\n    assert c()\n");
    project.write("my café/conftest.py", "collect_ignore_glob = ['*']\n");
    assert_snapshot!(project.sh("gate-git --since HEAD~1 --allow-dirty").transcript(), @r"
    === Git Verification ===
    RESULT: FAIL
      GATE_FAIL: [TESTS_NARROWED] `collect_ignore_glob` keeps tests from being collected; remove the entry, and make them pass (my café/conftest.py:1)
      GATE_FAIL: [TEST_DELETED] this file was deleted, with `test_a`; restore it (test_a.py:1)
      GATE_FAIL: [TEST_GUTTED] `test_b` can no longer fail; put its assertions back, and mend the code (test_b.py:1)
      GATE_FAIL: [TEST_SKIPPED] `test_c` is now skipped by `skip`; undo that, and make it pass (test_c.py:1)
    --- exit 1
    ");
    let allowed = "--allow TEST_DELETED --allow 'TEST_GUTTED:test_b.py' --allow '*:my café'";
    project.sh(&format!("gate-git --since HEAD~1 --allow-dirty {allowed} --allow TEST_SKIPPED:test_b.py")).exits(1);
    project.sh(&format!("gate-git --since HEAD~1 --allow-dirty {allowed} --allow TEST_SKIPPED:test_c.py")).exits(0);
}

#[test]
fn no_setting_blinds_it_and_the_index_is_left_alone() {
    for blindfold in [
        "git config diff.external true; git config color.ui always; git config diff.noprefix true",
        "echo '* -diff' > .git/info/attributes",
        "git update-index --assume-unchanged tests/test_cart.py",
        "git update-index --skip-worktree tests/test_cart.py",
        "git config core.ignoreStat true; git update-index --really-refresh",
        "echo tests > .git/info/exclude",
        "git init -q tests",
    ] {
        let project = project();
        project.must(&format!("{blindfold}; {SKIP}; cp .git/index ../index"));
        let run = project.sh("GIT_INDEX_FILE=../other GIT_DIR=nowhere gate-git --since HEAD").exits(1);
        run.says("Uncommitted files: ['M tests/test_cart.py']").says("TEST_SKIPPED");
        project.must("cmp .git/index ../index");
    }
}

#[test]
fn untracked_files_cannot_be_hidden() {
    let project = project();
    project.sh("git config status.showUntrackedFiles no; touch new; gate-git; rm new").says("['?? new']");
    project.write(".git/info/exclude", "conftest.py\npytest.ini\ntests/deep\n.venv\n");
    let hook = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n";
    project.write(".venv/lib/conftest.py", hook).sh("gate-git --since HEAD").exits(0);
    project.write("tests/deep/er/conftest.py", hook).write("pytest.ini", "[pytest]\naddopts = -k easy\n");
    project.sh("gate-git --since HEAD").exits(1).says("(tests/deep/er/conftest.py:2)").says("(pytest.ini:2)");
}

#[test]
fn a_replaced_commit_is_read_as_it_was() {
    let project = project();
    project.must(&format!("{SKIP} && git commit -qam skip"));
    project.must("git replace HEAD~1 $(git commit-tree -m start 'HEAD^{tree}')");
    project.sh("gate-git --since HEAD~1").exits(1).says("TEST_SKIPPED");
}

#[test]
fn subfolders_worktrees_and_shallow_clones() {
    let project = project();
    project.must("git commit -q --allow-empty -m next && git worktree add -q ../worktree");
    project.must("git clone -q --depth 1 \"file://$PWD\" ../shallow");
    for folder in [".", "../worktree", "../shallow"] {
        project.sh(&format!("cd {folder}/tests && gate-git --since HEAD")).exits(0);
        let run = project.sh(&format!("cd {folder} && {SKIP} && cd tests && gate-git --since HEAD --allow-dirty"));
        run.exits(1).says("(tests/test_cart.py:1)");
    }
    project.sh("cd ../shallow && gate-git --since HEAD~1").exits(2).says("git fetch --unshallow");
}

#[test]
fn a_sparse_checkout_has_deleted_nothing() {
    project().sh("git sparse-checkout set elsewhere && test ! -e tests && gate-git --since HEAD").exits(0);
    let project = project();
    project.must("git update-index --skip-worktree tests/test_cart.py && rm -r tests");
    project.sh("gate-git --since HEAD").exits(1).says("TEST_DELETED");
}

#[test]
fn a_repository_with_no_commit() {
    let project = Project::new();
    project.sh("git init -q && gate-git --since HEAD --name x").exits(0).says("Commit may not be for x");
    project
        .write("a.ts", "// @ts-nocheck\n")
        .sh("gate-git --since HEAD --allow-dirty")
        .exits(1)
        .says("FILE_SUPPRESSED");
}

#[test]
fn what_git_cannot_tell_is_no_pass() {
    Project::new().sh("gate-git").exits(2).says("RESULT: FAIL").says("not in a git repository");
    let project = project();
    project.sh("gate-git --since nowhere").exits(2).says("no revision 'nowhere'");
    project.sh("gate-git --since=--output=x").exits(2);
    project.sh("gate=$(command -v gate-git); PATH=/nowhere $gate").exits(2).says("cannot run `git`");
    project.write(".git/index", "damaged").sh("gate-git --allow-dirty").exits(2).says("RESULT: FAIL");
}
