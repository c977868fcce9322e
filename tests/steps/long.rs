//! A long journal is not read again at each step, and yet is the only truth.

use crate::runner::status;
use crate::support::Project;

/// Three turns on 2,000 errors, each of which mends one.
fn long_loop() -> Project {
    let project = Project::repository(&[("a.py", "x = 1\n")]);
    project.must("seq 2000 | sed 's/.*/a.py:1:1: F821 undefined name name_&/' > ../errors");
    project.must("backpressure start --gate 'cat ../errors; exit 1'");
    for left in [1999, 1998, 1997] {
        let report = project.sh("sed -i 1d ../errors; backpressure validate").exits(1).json()["report"].take();
        assert_eq!((&report["errors"], &report["fixed"]), (&left.into(), &1.into()));
        project.must("backpressure next");
    }
    project
}

#[test]
fn it_stands_the_same_with_its_shortcut_damaged_or_gone() {
    let project = long_loop();
    let standing = || project.must("backpressure status --json; backpressure log; backpressure report --json");
    let (expected, shortcut) = (standing(), ".git/backpressure/loops/*/journal.folded");
    for harm in [r#"sed -i 's/"iteration":4/"iteration":9/'"#, "truncate -s 1000", "rm"] {
        project.must(&format!("{harm} {shortcut}"));
        assert_eq!(standing(), expected, "{harm}");
    }
}

#[test]
fn an_edit_that_keeps_its_size_and_time_still_shows() {
    let project = long_loop();
    let journal = format!("{}/journal.jsonl", status(&project)["folder"].as_str().unwrap());
    project
        .must(&format!("cp -p {journal} ../was; sed s/name_7/name_8/ ../was > {journal}; touch -r ../was {journal}"));
    project.sh("backpressure validate").exits(2).says("it was edited");
}

#[test]
fn a_database_that_changes_is_named_until_git_ignores_it() {
    let project = Project::repository(&[("a.py", "x = 1\n")]);
    project.must("backpressure start --max-retries 9 --gate 'head -c 2000000 /dev/urandom > shop.db; false'");
    project.sh("backpressure validate").exits(1).says("CHECKPOINTS_GROW").says("shop.db");
    let ignoring = project.sh("echo shop.db > .gitignore; backpressure validate >/dev/null; backpressure validate");
    assert!(!ignoring.exits(1).stdout.contains("CHECKPOINTS_GROW"));
}
