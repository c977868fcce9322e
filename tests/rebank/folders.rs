//! Paths from another folder are rebased to the project's root.

use insta::assert_snapshot;

use super::{BROKEN_C, outline};
use crate::support::Project;

#[test]
fn make_enters_and_leaves_folders() {
    let project = Project::with(&[
        ("Makefile", "all:\n\t-$(MAKE) -C 'my lib'\n\tgcc -c a.c\n"),
        ("my lib/Makefile", "all:\n\t-$(MAKE) -C inner\n\tgcc -c a.c\n"),
        ("my lib/inner/Makefile", "all:\n\tgcc -c a.c\n"),
        ("a.c", BROKEN_C),
        ("my lib/a.c", BROKEN_C),
        ("my lib/inner/a.c", BROKEN_C),
    ]);
    assert_snapshot!(outline(&project.sh("rebank -- make").exits(1)), @r"
    my lib/inner/a.c:1:9 FATAL_SYNTAX -
    my lib/a.c:1:9 FATAL_SYNTAX -
    a.c:1:9 FATAL_SYNTAX -
    ");
    assert_snapshot!(outline(&project.sh("make -C 'my lib/inner' 2>&1 | rebank").exits(1)), @"my lib/inner/a.c:1:9 FATAL_SYNTAX -");
}

#[test]
fn parallel_makes_end_in_any_order() {
    let project = Project::with(&[("one/a.c", BROKEN_C), ("two/b.c", BROKEN_C), ("two/c.c", BROKEN_C)]);
    // Each waits for the other's turn, so `one` speaks and leaves while `two` is the last to have entered.
    let wait_for = |name: &str| format!("\t@until [ -e ../{name} ]; do sleep 0.05; done\n");
    project.write("one/Makefile", format!("all:\n\t@touch ../in-one\n{}\t-gcc -c a.c\n", wait_for("in-two")));
    project.write("two/Makefile", format!("all:\n\t@touch ../in-two\n{}\tgcc -c b.c\n", wait_for("left-one")));
    let second = wait_for("in-one").replace("../", "");
    let rules = "all: first second\nfirst:\n\t$(MAKE) -C one; touch left-one\nsecond:\n";
    project.write("Makefile", format!("{rules}{second}\t$(MAKE) -C two\n"));
    assert_snapshot!(outline(&project.sh("rebank -- make -j2").exits(1)), @r"
    one/a.c:1:9 FATAL_SYNTAX -
    two/b.c:1:9 FATAL_SYNTAX -
    ");
}

#[test]
fn npm_workspaces() {
    let package = |name: &str| format!(r#"{{"name":"{name}","version":"1.0.0","scripts":{{"check":"gcc -c a.c"}}}}"#);
    let project = Project::with(&[
        ("package.json", r#"{"name":"shop","workspaces":["packages/*"],"scripts":{"check":"gcc -c a.c"}}"#),
        ("packages/api/package.json", &package("@shop/server")),
        ("packages/web/package.json", &package("web")),
        ("packages/www/package.json", r#"{"name":"unversioned","scripts":{"check":"gcc -c a.c"}}"#),
        ("a.c", BROKEN_C),
        ("packages/api/a.c", BROKEN_C),
        ("packages/web/a.c", BROKEN_C),
        ("packages/www/a.c", BROKEN_C),
    ]);
    let run = project.sh("rebank -- sh -c 'npm run check --workspaces; npm run check'").exits(1);
    assert_snapshot!(outline(&run), @r"
    packages/api/a.c:1:9 FATAL_SYNTAX -
    packages/web/a.c:1:9 FATAL_SYNTAX -
    packages/www/a.c:1:9 FATAL_SYNTAX -
    a.c:1:9 FATAL_SYNTAX -
    ");
}

#[test]
fn root_names_the_other_folder() {
    let project = Project::with(&[("lib/a.c", BROKEN_C), ("lib/b.py", "x = (1\n")]);
    for script in [
        "(cd lib && gcc -c a.c 2>&1) | rebank --root lib",
        "cd lib && gcc -c a.c 2>&1 | rebank --root ..",
        "cd lib && rebank --root .. -- gcc -c a.c",
        "rebank --root lib -- sh -c 'cd lib && gcc -c a.c'",
        "gcc -c $PWD/lib/a.c 2>&1 | sed s,$PWD,/home/ci/shop, | rebank --root /home/ci/shop",
        "ln -s $PWD ../link && cd ../link && rebank -- gcc -c $PWD/lib/a.c",
    ] {
        assert_eq!(outline(&project.sh(script).exits(1)), "lib/a.c:1:9 FATAL_SYNTAX -", "{script}");
    }
    assert_snapshot!(outline(&project.sh("cd lib && rebank --root .. b.py")), @"lib/b.py:1:5 FATAL_SYNTAX PY_SYNTAX");
}
