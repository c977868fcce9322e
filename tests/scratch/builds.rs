//! What compilers and build tools leave behind.

use super::{assert_only, copy_of, present, run, run_with};
use crate::support::Project;

const MAIN: &str = "fn main() { println!(\"1\"); }\n";
const MANIFEST: &str = "[package]\nname = \"shop\"\nversion = \"1.0.0\"\nedition = \"2021\"\n";

#[test]
fn a_shared_cargo_target_mixes_up_neither_side() {
    let project = Project::repository(&[("Cargo.toml", MANIFEST), ("src/main.rs", MAIN)]);
    project.write("src/main.rs", MAIN.replace('1', "2"));
    let shared = project.outside("shared").display().to_string();
    let in_project = format!("CARGO_TARGET_DIR={shared} cargo run -q --offline");
    assert_eq!(project.must(&in_project), "2\n");
    let copy = copy_of(&project, "HEAD");
    let variables = [("CARGO_TARGET_DIR", shared.clone())];
    assert_eq!(run_with(&project, &copy, &variables, "cargo build -q --offline; $CARGO_TARGET_DIR/debug/shop"), "1");
    assert_eq!(project.must("../shared/debug/shop"), "2\n");

    project.write("../cargo/config.toml", format!("build.target-dir = '{shared}'\n"));
    let variables = [("CARGO_HOME", project.outside("cargo").display().to_string())];
    assert_eq!(run_with(&project, &copy, &variables, "cargo run -q --offline"), "1");
    assert_eq!(project.must("../shared/debug/shop"), "2\n");

    assert_eq!(run(&project, &copy, &in_project), "1");
    assert_eq!(project.must(&in_project), "2\n");
}

#[test]
fn cargo_builds_the_projects_crates_again_and_not_its_dependencies() {
    let project = Project::with(&[
        ("../tax/Cargo.toml", &MANIFEST.replace("shop", "tax")),
        ("../tax/src/lib.rs", ""),
        (".gitignore", "/target\n"),
        ("src/main.rs", MAIN),
    ]);
    let tax = project.outside("tax").display().to_string();
    project.write("Cargo.toml", format!("{MANIFEST}[dependencies]\ntax.path = '{tax}'\n"));
    project.must("git init -q && git add -A && git commit -qm start");
    project.write("src/main.rs", MAIN.replace('1', "2")).must("cargo build -q --offline");
    let script = "cargo run --offline --color never 2>&1 | grep -o -e '^[0-9]' -e 'Compiling [a-z]*'";
    let mut copy = copy_of(&project, "HEAD");
    assert_eq!(run(&project, &copy, script), "Compiling shop\n1");
    copy.switch_to("HEAD").unwrap();
    assert_eq!(run(&project, &copy, script), "1");
    copy.switch_to(&present(&project)).unwrap();
    assert_eq!(run(&project, &copy, script), "Compiling shop\n2");
}

#[test]
fn ignored_output_is_built_again_or_named_as_stale() {
    let project = Project::repository(&[
        (".gitignore", "dist/\n"),
        ("Makefile", "dist/cart.js: cart.ts\n\t@esbuild --log-level=error --outdir=dist *.ts\n"),
        ("cart.ts", "console.log('1');\n"),
    ]);
    project.write("cart.ts", "console.log('2');\n").must("make");
    let mut copy = copy_of(&project, "HEAD");
    assert_eq!(run(&project, &copy, "node dist/cart.js"), "2");
    assert_only(copy.stale_builds(), "dist/cart.js was built from the present code");
    assert_eq!(copy.doubts(), [""; 0]);

    copy.switch_to("HEAD").unwrap();
    copy.write("held_out.ts", b"").unwrap();
    assert_eq!(run(&project, &copy, "make -s && node dist/cart.js && ls dist"), "1\ncart.js\nheld_out.js");
    assert_eq!(copy.stale_builds(), [""; 0]);

    copy.switch_to(&present(&project)).unwrap();
    assert_eq!(run(&project, &copy, "node dist/cart.js && ls dist"), "2\ncart.js");
}

#[test]
fn go_tests_follow_a_switch_and_an_absolute_replace() {
    let project = Project::with(&[
        ("tax/go.mod", "module tax\ngo 1.19\n"),
        ("tax/tax.go", "package tax\nconst N = 1\n"),
        (
            "cart_test.go",
            "package shop\nimport (\"tax\"; \"testing\")\nfunc TestN(t *testing.T) { t.Log(\"is\", tax.N) }\n",
        ),
    ]);
    let root = project.root().display();
    project.write("go.mod", format!("module shop\ngo 1.19\nrequire tax v0.0.0\nreplace tax => {root}/tax\n"));
    project.must("git init -q && git add -A && git commit -qm start");
    project.write("tax/tax.go", "package tax\nconst N = 2\n");
    let mut copy = copy_of(&project, "HEAD");
    let script = "go test -vet=off -v . | grep -o 'is [0-9]'";
    assert_eq!(run(&project, &copy, script), "is 1");
    copy.switch_to(&present(&project)).unwrap();
    assert_eq!(run(&project, &copy, script), "is 2");
}
