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
