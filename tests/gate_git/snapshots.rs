//! The library that the loop is built on.

use common::Record;
use gate_git::Repo;
use gate_git::tamper::{self, Context};

use super::{TEST, project};
use crate::support::Project;

fn snapshot(project: &Project) -> String {
    Repo::open(project.root()).unwrap().snapshot(&project.outside("index")).unwrap()
}

/// What `git add -A` makes of the same files.
fn stock_tree(project: &Project) -> String {
    project
        .must("rm -f ../stock; export GIT_INDEX_FILE=$PWD/../stock; git add -A 2>/dev/null; git write-tree")
        .trim()
        .to_owned()
}

#[test]
fn it_follows_every_kind_of_change() {
    let project = project();
    for change in [
        "true",
        "touch -t 200001010000 a.txt",
        "echo b > a.txt; touch -t 200001010000 a.txt",
        "echo c > a.txt; touch -t 200001010000 a.txt ../index.lock",
        "chmod +x a.txt; touch -- -n $'new\\nline'",
        "rm -- -n a.txt; mkdir a.txt; touch a.txt/inside",
        "mv tests real; ln -s real tests",
        "for n in $(seq 300); do echo $n > real/$n; done",
        "rm -r real; echo damaged > ../index",
        "echo new > new; git init -q nested; git -C nested commit -q --allow-empty -m x",
        "git add nested 2>/dev/null; git prune; git -C nested commit -q --allow-empty -m y",
    ] {
        project.must(change);
        assert_eq!(snapshot(&project), stock_tree(&project), "{change}");
    }
}

#[test]
fn a_nested_repository_without_commits_is_a_folder() {
    let project = project();
    project.write("nested/a.py", "").must("git init -q nested");
    project.sh(&format!("git ls-tree -r {}", snapshot(&project))).says("nested/a.py");
}

#[test]
fn the_counts_and_the_filter_for_failing_tests() {
    let project = project();
    let repo = Repo::open(project.root()).unwrap();
    let tests = "def test_old():\n    assert old(5)\n\ndef test_mine():\n    assert mine() == 'x'\n";
    project.write("old.py", "def old(): pass\n").write("tests/test_more.py", tests);
    let from = snapshot(&project);
    project.write("tests/test_more.py", "def test_new():\n    with raises(KeyError): fresh\n").must("rm old.py");
    let to = snapshot(project.write("tests/test_cart.py", format!("@skip\n{TEST}")));

    let all = tamper::inspect(&repo, &from, &to, &Context::default()).unwrap();
    assert_eq!((all.findings.len(), all.tests_removed, all.tests_added, all.changed.len()), (2, 1, 1, 3));
    let failing = [Record::test_failure("tests/test_more.py::test_mine", "wrong")];
    let context = Context { failing: &failing, only_failing_tests: true, ..Context::default() };
    let findings = tamper::inspect(&repo, &from, &to, &context).unwrap().findings;
    let messages: Vec<&str> = findings.iter().map(|finding| finding.message.as_str()).collect();
    assert_eq!(messages, ["`test_mine` was failing, and was deleted; restore it, and make it pass"]);
}
