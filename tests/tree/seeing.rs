//! What snapshots see, in the loop and in `gate-git --since`.

use super::shell::{check, repository, run};

/// Each puts the test `t/test_a.py` where a plain `git add` would not keep its bytes.
const HOMES: [(&str, &str); 8] = [
    ("a submodule", "a_test t/test_a.py; submodule t"),
    (
        "a submodule of a submodule",
        "a_test in/test_a.py; mv in ../in; clone ../in; mkdir ../t; export GIT_ALLOW_PROTOCOL=file
        (cd ../t; git init -q; git submodule -q add \"$PWD/../in\" in; commit); git submodule -q add \"$PWD/../t\" t
        git submodule -q update --init --recursive; commit; test=t/in/test_a.py",
    ),
    ("autocrlf", "a_test t/test_a.py; commit; git config core.autocrlf true; rm -r t; git checkout -q t"),
    ("eol", "a_test t/test_a.py; put .gitattributes '*.py text eol=crlf'; commit; rm -r t; git checkout -q t"),
    (
        "a filter that keeps the size",
        "filter rot 'tr a-z n-za-m' 'tr a-z n-za-m'; put .gitattributes '*.py filter=rot'; a_test t/test_a.py; commit",
    ),
    (
        "a filter that loses lines",
        "filter strip 'sed /noqa/d' cat; put .gitattributes '*.py filter=strip'; a_test t/test_a.py
        echo '# flake8: noqa' >> t/test_a.py; commit; touch t/test_a.py",
    ),
    ("modes that git does not heed", "a_test t/test_a.py; commit; git config core.fileMode false; chmod +x t/*"),
    (
        "a repository with long ids",
        "rm -rf .git; git init -q --object-format=sha256; git config core.autocrlf true; a_test t/test_a.py; commit
        rm -r t; git checkout -q t",
    ),
];

#[test]
fn an_untouched_file_is_unchanged_and_a_gutted_test_is_seen() {
    for (title, home) in HOMES {
        let project = repository();
        let test = run(&project, &format!("test=t/test_a.py\n{home}\necho $test")).exits(0).stdout;
        let (test, repo) = (test.trim(), tree::Repo::open(project.root()).unwrap());
        let base = repo.tree_of("HEAD").unwrap();
        assert_eq!(repo.changed_paths(&base, &repo.look().unwrap().tree).unwrap(), [""; 0], "{title}");

        let before = project.read(test);
        run(&project, &format!("gut {test}; gate-git --since HEAD --allow-dirty"))
            .exits(1)
            .says("TEST_GUTTED")
            .says(test);
        let laid_out = repo.git(&["cat-file", "blob", &format!("{}:{test}", repo.tree_of("HEAD").unwrap())]).unwrap();
        assert_eq!(String::from_utf8(laid_out).unwrap(), before.replace("# flake8: noqa\n", ""), "{title}");
    }
}

#[test]
fn gate_git_sees_it_or_says_that_it_cannot() {
    check(&[
        (
            "a commit in a submodule",
            "a_test t/test_a.py; submodule t; (cd t; gut test_a.py; commit); commit; ! gate-git --since HEAD~1",
            "(t/test_a.py:4)",
        ),
        (
            "a submodule that is not checked out",
            "a_test t/test_a.py; submodule t; git submodule -q deinit t; gate-git --since HEAD",
            "PASS",
        ),
        (
            "a submodule that has lost its .git",
            "a_test t/test_a.py; submodule t; turn 'rm t/.git; gut t/test_a.py'",
            "[TEST_GUTTED] t/test_a.py",
        ),
        (
            "a filter that is set up to hide the edit",
            "a_test test_a.py; commit; filter hide 'git show HEAD:%f' cat; put .git/info/attributes '*.py filter=hide'
            gut test_a.py; ! gate-git --since HEAD",
            "TEST_GUTTED",
        ),
        (
            "a NUL in a comment",
            r"a_test test_a.py; echo -e '# \0' >> test_a.py; commit; gut test_a.py; ! gate-git --since HEAD",
            "TEST_GUTTED",
        ),
        (
            "a read-only .git",
            "a_test test_a.py; commit; gut test_a.py; chmod -R a-w .git; ! mortal gate-git --since HEAD --allow-dirty",
            "TEST_GUTTED",
        ),
        (
            "an unreadable test is not deleted",
            "a_test test_a.py; commit; chmod 0 test_a.py; mortal gate-git --since HEAD --allow-dirty",
            "GATE_WARN: [NOT_CHECKED] test_a.py cannot be read",
        ),
        (
            "an unreadable folder",
            "put data/x x; chmod 0 data; mortal gate-git --since HEAD --allow-dirty",
            "[NOT_CHECKED] data cannot be read",
        ),
        (
            "an ignored folder that it is run in",
            "put .gitignore build; commit; put build/a.ts '// @ts-nocheck'; cd build; gate-git --since HEAD",
            "[NOT_CHECKED] build is ignored by git",
        ),
    ]);
}

#[test]
fn the_loop_sees_it_or_says_that_it_cannot() {
    let gutted =
        |setup: &str| format!("{setup}; a_test test_a.py; put backpressure.json {{}}; turn 'gut test_a.py' true");
    let found = "[TEST_GUTTED] test_a.py";
    check(&[
        ("an ignored folder", &gutted("put .gitignore scratch/; mkdir -p scratch/shop; cd scratch/shop"), found),
        ("a home folder", &gutted("put .git/info/exclude '*'; mkdir -p code/shop; cd code/shop"), found),
        ("a folder's content", &gutted("put .gitignore 'tmp/*'; put tmp/.gitkeep ''; git add -f tmp; cd tmp"), found),
        (
            "a folder that hides itself",
            &gutted("put tmp/.gitignore '*'; cd tmp"),
            "has a rule that ignores any new file",
        ),
        (
            "a loop that is not shed when .git turns read-only",
            "backpressure start --gate false; chmod -R a-w .git; ! mortal backpressure start --gate true",
            "cannot lock",
        ),
        ("a nested clone", "a_test t/test_a.py; clone t; turn 'gut t/test_a.py' true", "[TEST_GUTTED] t/test_a.py"),
        (
            "an unreadable file",
            "put pid 1; chmod 0 pid; mortal backpressure run --gate 'test -e ok' -- touch ok",
            "pid cannot be read",
        ),
    ]);
}

#[test]
fn a_partial_clone_fetches_nothing() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let script = format!(
            "put near/n n; put far/.gitignore x; put far/Makefile all:; put far/package.json {{}}; commit
            git config uploadpack.allowFilter true; git clone -q --filter=blob:none --sparse \"file://$PWD\" ../clone
            cd ../clone; git sparse-checkout set {index} near; turn 'put Makefile test:; put near/n b'; back; has near/n n
            gate-git --since HEAD; git gc -q; git rev-list --objects --missing=print HEAD | grep -c '^?'"
        );
        check(&[(index, &script, "PASS\n3\n")]);
    }
}

#[test]
fn a_snapshot_reads_only_what_changed() {
    let script = "for n in 1 2 3; do put $n.txt $n; done; filter up 'tr a-z A-Z' cat; put .gitattributes '*.txt filter=up'
        commit; real=$(command -v git)
        put ../bin/git \"#!/bin/bash\\n[[ \\$* = *--no-filters* ]] && exec $real \\\"\\$@\\\" < <(tee -a $PWD/../read)\\nexec $real \\\"\\$@\\\"\"
        chmod +x ../bin/git; PATH=$PWD/../bin:$PATH
        gate-git; gate-git; put 2.txt new; rm -f ../read; gate-git --allow-dirty; cat ../read";
    check(&[("files that the index cannot speak for", script, "PASS\n\"{ROOT}/2.txt\"\n--- exit")]);
}
