//! The whole pipe, behind real compilers. Only the fixer is scripted.

mod broken;

use crate::delta::pick;
use crate::support::{Project, checkout};

const TSCONFIG: (&str, &str) =
    ("tsconfig.json", r#"{"compilerOptions":{"strict":true,"types":[],"lib":["es5"]},"include":["src"]}"#);

/// Five mistakes in one file, all alike, and a fixer that mends one a turn. A loop that missed the progress would
/// escalate on its fourth turn.
fn loops_to_done(filter: &str, file: &str, opening: &str, broken: &str, mended: &str) {
    let project = Project::with(&[TSCONFIG]);
    let mut routes = Vec::new();
    for fixed in 0..=5 {
        let part = |n: usize| if n < fixed { mended } else { broken }.replace('#', &n.to_string());
        project.write(file, opening.to_owned() + &(0..5).map(part).collect::<String>());
        let pipe = format!("{filter} src/ | delta --state .bp/delta | backoff --state .bp/retry --sleep --base 0.01");
        let run = project.sh(&pipe).exits(i32::from(fixed < 5));
        routes.push(pick(&run.json(), "route count"));
    }
    assert_eq!(routes, [&["fix_syntax 1"; 5][..], &["done 0"]].concat());
}

#[test]
fn a_python_project_loops_to_done() {
    loops_to_done("rebank-py", "src/a.py", "", "def f#()\n    pass\n", "def f#():\n    pass\n");
}

#[test]
fn a_javascript_project_loops_to_done() {
    loops_to_done("rebank-js", "src/a.js", "", "const a# = ;\n", "const a# = 1;\n");
}

#[test]
fn a_typescript_project_loops_to_done() {
    loops_to_done("rebank-ts", "src/a.ts", "", "export const a# = ;\n", "export const a# = 1;\n");
}

#[test]
fn a_php_project_loops_to_done() {
    loops_to_done(
        "rebank-php",
        "src/a.php",
        "<?php\n",
        "function f#() {\n  return 1\n}\n",
        "function f#() {\n  return 1;\n}\n",
    );
}

/// The report on a file with this many type errors, and this text after them.
fn tsc_attempt(project: &Project, type_errors: usize, ending: &str) -> serde_json::Value {
    let lines: String = (0..type_errors).map(|n| format!("export const a{n}: number = 'text';\n")).collect();
    project.write("src/a.ts", lines + ending);
    project.sh("rebank-ts -- tsc --noEmit | delta --state .bp/delta").exits(1).json()
}

#[test]
fn real_type_errors_fall_by_4_and_6_and_a_syntax_error_that_hides_them_is_regressing() {
    let project = Project::with(&[TSCONFIG]);
    let keys = "errors delta trend progress fixed new masked";
    assert_eq!(pick(&tsc_attempt(&project, 22, ""), keys), "22 0 first false 0 22 0");
    assert_eq!(pick(&tsc_attempt(&project, 18, ""), keys), "18 4 improving true 4 0 0");
    assert_eq!(pick(&tsc_attempt(&project, 12, ""), keys), "12 6 improving true 6 0 0");
    assert_eq!(pick(&tsc_attempt(&project, 12, "const b = ;\n"), keys), "1 11 regressing false 0 1 12");
    assert_eq!(pick(&tsc_attempt(&project, 11, ""), keys), "11 -10 improving true 2 0 0");
}

#[test]
fn the_demo_shows_errors_falling_to_done() {
    let printed = Project::new().must(&format!("'{}'", checkout().join("examples/demo/pipe.sh").display()));
    let attempts: Vec<&str> = printed.lines().filter(|line| line.starts_with("attempt ")).take(5).collect();
    insta::assert_snapshot!(attempts.join("\n"));
}
