//! `rebank`, and through it all that the five filters share.

mod command;
mod files;
mod folders;
mod modes;
mod patterns;
mod reports;
mod streams;
mod toolchains;

use crate::support::Run;

/// A C file that gcc rejects at 1:9.
const BROKEN_C: &str = "int a = b;\n";

/// Each record's place, severity and code, a line each.
fn outline(run: &Run) -> String {
    let line = |record: &common::Record| {
        let (place, code) = (record.place().unwrap_or("-".into()), record.code.as_deref().unwrap_or("-"));
        format!("{place} {} {code}", record.severity.as_str())
    };
    run.records().iter().map(line).collect::<Vec<_>>().join("\n")
}
