//! `node --test` counts a file that reports no test as one passing test, named by its path. That is right for a script
//! of bare assertions, but not for a file that is empty, or whose tests never came to run.

use common::paths;
use rebank_core::Out;

use crate::source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passed {
    Test,
    Script,
    Nothing,
}

/// What a passing result at the top, with nothing under it, stands for.
pub fn passed(name: &str, out: &Out) -> Passed {
    let text = source::is_script(name).then(|| paths::source_text(out.root(), &out.path(name))).flatten();
    match text {
        None => Passed::Test,
        Some(text) if text.contains("node:test") || !has_code(&text) => Passed::Nothing,
        Some(_) => Passed::Script,
    }
}

fn has_code(text: &str) -> bool {
    const INERT: [&str; 5] = ["//", "#!", "'use strict'", "\"use strict\"", "export {}"];
    let is_code = |line: &str| !line.is_empty() && !INERT.iter().any(|start| line.starts_with(start));
    let mut parts = text.split("/*");
    let first = parts.next();
    let after_comments = parts.filter_map(|part| Some(part.split_once("*/")?.1));
    first.into_iter().chain(after_comments).flat_map(str::lines).map(str::trim).any(is_code)
}
