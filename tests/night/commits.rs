//! What `--commit` takes, and what it leaves to the user.

use super::*;

const LINES: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

#[test]
fn the_evenings_uncommitted_work_stays_uncommitted() {
    let project = shop(&plan(&["alpha", "beta", "gamma"]));
    for name in ["apart", "same", "staged", "other"] {
        project.write(name, LINES);
    }
    project.must("git add -A; git commit -q --amend --no-edit; sed -i s/1/mine/ apart same staged other; git add staged; echo mine > notes");
    let edits = "sed -i s/9/task/ apart staged; sed -i s/mine/task/ same; work";
    let agent = format!(
        "case $t in alpha) {edits};; beta) spoil; rm notes other; git add -A; git commit -qm all; ask;; *) work;; esac"
    );
    night(&project, "--commit", &agent).exits(3);
    assert_eq!(subjects(&project), ["alpha", "gamma"]);
    assert_eq!(project.must("git status --porcelain"), " M apart\n M other\n M same\nMM staged\n?? notes\n");
    assert_eq!(project.must("git show HEAD:apart"), LINES.replace('9', "task"));
    assert_eq!(project.must("git show :staged; cat notes"), LINES.replace('1', "mine") + "mine\n");
    assert!(!project.must("git log -p").contains("mine"));
    project.sh("backpressure report").says("[UNCOMMITTED] same").says("[UNCOMMITTED] staged");
}

#[test]
fn a_commit_is_what_git_add_would_make() {
    let project = shop(&plan(&["alpha"]));
    project.write(".gitattributes", "*.txt text eol=crlf\n").write(".gitignore", "build/\n").write("gone", "x\n");
    project.must("git add -A; git commit -qm settings");
    let agent = "printf 'a\\r\\n' > 'é *.txt'; ln -s cart.py link; rm gone; chmod +x cart.py; mkdir build; touch build/conftest.py; tick";
    runner::write_agent(&project, &format!("{VERBS}{agent}"));
    project.must(&format!("backpressure run {NIGHT} --commit -- ../agent > night.log 2>&1"));
    assert_eq!(project.must("git add -A; git status --porcelain; git show 'HEAD:é *.txt'"), "A  night.log\na\n");
}

#[test]
fn the_agents_own_commits_stand_and_its_log_outlasts_parking() {
    let project = shop(&plan(&["alpha", "beta", "gamma"]));
    let agent = but_for_beta("spoil; ask") + "; [ $t = beta ] || { git add $t.py; git commit -qm \"own $t\"; }";
    runner::write_agent(&project, &format!("{VERBS}{agent}"));
    project.sh(&format!("backpressure run {NIGHT} --commit -- ../agent > night.log 2>&1")).exits(3);
    assert_eq!(subjects(&project), ["own alpha", "alpha", "own gamma", "gamma"]);
    assert!(["alpha", "Which currency?", "gamma"].iter().all(|words| project.read("night.log").contains(words)));
}

#[test]
fn the_first_commit_of_a_repository() {
    let project = Project::with(&[("PLAN.md", &plan(&["beta", "alpha"]))]);
    project.must("git init -q");
    let agent = but_for_beta("touch draft; git add -A; git commit -qm draft; ask");
    runner::run(&project, "--gate true --plan PLAN.md --commit", &format!("{VERBS}{agent}")).exits(3);
    assert_eq!(
        project.must("git log --format=%s --name-only; git status --porcelain"),
        "alpha\n\nalpha.py\n?? PLAN.md\n"
    );
}

#[test]
fn a_night_that_could_not_commit_does_not_begin() {
    let project = shop(&plan(&["alpha"]));
    runner::run(&project, "--gate true --commit", "").exits(2).says("commit needs a plan");
    project.must("git config user.useConfigOnly true");
    project
        .sh(&format!("unset GIT_COMMITTER_EMAIL; backpressure run {NIGHT} --commit -- true"))
        .exits(2)
        .says("user.email");
    night(&Project::with(&[("PLAN.md", "- [ ] a\n")]), "", "").exits(2).says("needs a git repository");
}
