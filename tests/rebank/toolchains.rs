//! Live runs of cargo and go, and of several tools in one stream.

use insta::assert_snapshot;

use super::{BROKEN_C, outline};
use crate::support::Project;

const MANIFEST: &str = "[package]\nname = \"shop\"\nedition = \"2021\"\n";

#[test]
fn mending_a_lints_first_occurrence_leaves_the_others_as_they_were() {
    let rest = "struct Spare;\npub fn b() { Vec::<u8>::new().pop(); }\npub fn c() { String::new().pop(); }\n";
    let project = Project::with(&[("Cargo.toml", MANIFEST)]);
    let build = |first: &str| {
        project.write("src/lib.rs", format!("#![deny(warnings, unused_results)]\n{first}\n{rest}"));
        project.sh("rebank -- cargo check --all-targets").exits(1).records()
    };
    let mut before = build("fn spare() {} pub fn a() { Some(1).take(); }");
    before.retain(|record| record.line != Some(2));
    assert_eq!(before.len(), 3);
    assert_eq!(build(""), before);
}

#[test]
fn cargo_in_a_workspace_from_its_root_and_from_a_member() {
    let project = Project::with(&[
        ("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"crates/*\"]\n"),
        ("crates/shop/Cargo.toml", MANIFEST),
        ("crates/shop/src/lib.rs", "#[test]\nfn adds() {\n    assert_eq!(1 + 1, 3);\n}\n"),
    ]);
    assert_snapshot!(project.sh("rebank -- cargo test").transcript(), @r#"
    {"file":"crates/shop/src/lib.rs","line":3,"column":5,"message":"adds failed: assertion `left == right` failed\n  left: 2\n right: 3","code":"TEST_FAIL","severity":"ERROR"}
    --- exit 1
    "#);
    assert_snapshot!(outline(&project.sh("cd crates/shop && rebank -- cargo test -q")), @"src/lib.rs:3:5 ERROR TEST_FAIL");
}

#[test]
fn a_doctest_that_moves_is_the_same_failure() {
    let source = "/// ```\n/// assert_eq!(shop::one(), 2);\n/// ```\npub fn one() -> u8 { 1 }\n";
    let project = Project::with(&[("Cargo.toml", MANIFEST), ("src/lib.rs", source)]);
    project.sh("rebank -- cargo test --doc > before").exits(1);
    project.write("src/lib.rs", format!("pub struct Cart;\n\n{source}"));
    let persisting = project.sh("rebank -- cargo test --doc | delta before --emit persisting");
    assert_eq!(outline(&persisting), "src/lib.rs:3 ERROR TEST_FAIL");
}

#[test]
fn go_tests_lie_in_their_packages_folder() {
    let test = "package cart\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) { t.Error(\"wrong\") }\n";
    let project = Project::with(&[
        ("api/go.mod", "module example.com/shop/api\n\ngo 1.19\n"),
        ("api/cart/cart_test.go", test),
        ("api/Makefile", "test:\n\tgo test ./...\n"),
    ]);
    for script in [
        "rebank -- make -C api",
        "rebank -- sh -c 'cd api && go test -v ./...'",
        "cd api/cart && rebank --root ../.. -- go test",
    ] {
        assert_eq!(outline(&project.sh(script).exits(1)), "api/cart/cart_test.go:5 ERROR TEST_FAIL", "{script}");
    }
}

#[test]
fn several_tools_follow_each_other_under_make_and_under_npm() {
    let tools = [
        "tsc --noEmit --lib es5 a.ts",
        "flake8 test_a.py",
        "pytest -q",
        "node --test a.test.js",
        "php -l a.php",
        "cargo check -q",
        "go vet ./cart",
        "shellcheck a.sh",
        "gcc -c a.c",
    ];
    let recipe: String = tools.iter().map(|tool| format!("\t-{tool}\n")).collect();
    let project = Project::with(&[
        ("Makefile", &format!("check:\n{recipe}")),
        ("package.json", &serde_json::json!({"scripts": {"check": tools.join("; ")}}).to_string()),
        ("a.ts", "export const n: number = 'a';\n"),
        ("test_a.py", "import os\n\n\ndef test_a():\n    assert 1 == 2\n"),
        ("a.test.js", "require('node:test')('adds', () => {\n  throw new Error('no');\n});\n"),
        ("a.php", "<?php\nif (;\n"),
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", "pub const N: u8 = \"a\";\n"),
        ("go.mod", "module example.com/shop\n\ngo 1.19\n"),
        ("cart/a.go", "package cart\n\nvar n int = missing\n"),
        ("a.sh", "#!/bin/sh\necho $@\n"),
        ("a.c", BROKEN_C),
    ]);
    let sorted = |script| {
        let mut lines: Vec<String> = outline(&project.sh(script).exits(1)).lines().map(str::to_owned).collect();
        lines.sort();
        lines.join("\n")
    };
    let by_make = sorted("rebank -- make check");
    assert_snapshot!(by_make, @r"
    a.c:1:9 FATAL_SYNTAX -
    a.php:2 FATAL_SYNTAX PHP_PARSE
    a.sh:2:6 ERROR SC2068
    a.test.js:2:9 ERROR TEST_FAIL
    a.ts:1:14 ERROR TS2322
    cart/a.go:3:13 FATAL_SYNTAX -
    src/lib.rs:1:19 FATAL_SYNTAX E0308
    test_a.py:1:1 ERROR F401
    test_a.py:5 ERROR TEST_FAIL
    ");
    assert_eq!(sorted("npm run check 2>&1 | rebank"), by_make);
}
