//! `rebank-ts FILE…` with the real compilers. Its dialect is tested by the captures in `tests/cases`.

mod mutations;
mod ownership;
mod references;

use crate::support::{Project, Run, tools};

/// A small library and no type packages, so that tsc starts quickly.
const OPTIONS: &str = r#""strict": true, "lib": ["es2015"], "types": [], "skipLibCheck": true"#;
const WRONG: &str = "export const n: number = 'one';\n";
const RIGHT: &str = "export const n: number = 1;\n";

/// A tsconfig with more options, each after a comma, and more keys likewise.
fn tsconfig(options: &str, keys: &str) -> String {
    format!("{{\"compilerOptions\": {{{OPTIONS}{options}}}{keys}}}")
}

fn tsc(package: &str) -> String {
    tools(&format!("node_modules/{package}/bin/tsc")).display().to_string()
}

/// With TypeScript 7, which starts several times faster.
fn check(project: &Project, files: &str) -> Run {
    project.sh(&format!("rebank-ts --tsc '{}' {files}", tsc("typescript7")))
}

/// Each record as `file:line CODE`.
fn found(run: &Run) -> Vec<String> {
    let brief = |record: common::Record| {
        format!("{}:{} {}", record.file.unwrap_or_default(), record.line.unwrap_or(0), record.code.unwrap_or_default())
    };
    run.records().into_iter().map(brief).collect()
}

/// Every path in the project, with a checksum for each file.
fn contents(project: &Project) -> String {
    project.must("find . | sort; find . -type f -exec cksum {} + | sort")
}

#[test]
fn a_mistake_in_jsdoc_is_no_syntax_error_since_types_are_still_checked() {
    let severities = |source: &str| {
        let call = format!("rebank-ts -- '{}' --noEmit --allowJs --checkJs --lib es5 a.js", tsc("typescript"));
        let records = Project::with(&[("a.js", source)]).sh(&call).exits(1).records();
        records.iter().map(|record| record.severity.as_str()).collect::<std::collections::BTreeSet<_>>()
    };
    for comment in ["/**\n * Adds.\n * @param {number}\n * @returns {number}\n */\n", "/** @param {number] n */ "] {
        assert_eq!(severities(&format!("{comment}function f(n) {{ return gone; }}\n")), ["ERROR"].into(), "{comment}");
    }
    for source in ["/** Adds. */\nlet a = 1\n  * = 2;\n", "let a = 'src/**' = = 1;\n", "let a;\n/**\n * Adds."] {
        assert_eq!(severities(source), ["FATAL_SYNTAX"].into(), "{source}");
    }
}
