//! Makes a command show all its errors, where that can be done with no exit status lost: `a && b` is run a step at a
//! time, and a runner that would stop at a failure is given the flag to go on.

use std::path::Path;

use common::paths;
use tamper::reach::{self, Step};

/// What these do lasts only as long as their shell, so each later step needs them again. An empty one sets a variable.
const SETTING_UP: [&str; 8] = ["cd", "export", "unset", "set", "source", ".", "umask", ""];
const PYTEST_FLAGS: &str = "--maxfail=0 --continue-on-collection-errors";

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// As the user wrote it, and as it is to be run.
    pub written: String,
    pub command: String,
    /// Whether it only looks at the code, so that the next part needs nothing of it.
    pub only_checks: bool,
}

/// At least one. With `may_split` false, or a command that is no plain chain, there is just one.
pub fn apart(command: &str, root: &Path, folder: &str, may_split: bool) -> Vec<Part> {
    let whole = || vec![Part { written: command.to_owned(), command: command.to_owned(), only_checks: false }];
    let Some(chain) = reach::chained(command).filter(|chain| may_split || chain.len() == 1) else { return whole() };
    let (mut parts, mut setup) = (Vec::new(), String::new());
    for (at, (piece, words)) in chain.iter().enumerate() {
        if SETTING_UP.contains(&words.first().map_or("", String::as_str)) && at + 1 < chain.len() {
            setup.extend([piece, " && "]);
            continue;
        }
        let command = [&*setup, &going_on(piece, words)].concat();
        let steps = reach::steps(&reach::from_root(&command, root), folder, &|file| paths::source_text(root, file));
        parts.push(Part {
            only_checks: !steps.is_empty() && steps.iter().all(only_checks),
            written: (*piece).to_owned(),
            command,
        });
    }
    if parts.is_empty() { whole() } else { parts }
}

/// After a failed `tsc`, what it should have written may be stale.
fn only_checks(step: &Step) -> bool {
    let emits = |tool: &String| tool.ends_with("tsc") && !step.words.iter().any(|word| word == "--noEmit");
    step.tool.as_ref().is_some_and(|tool| !emits(tool))
}

fn going_on(piece: &str, words: &[String]) -> String {
    let own: Vec<&str> = words.iter().map(String::as_str).take_while(|word| *word != "--").collect();
    let flags = match (own.first().and_then(|program| program.rsplit('/').next()), own.get(1)) {
        _ if own.iter().any(|word| word.contains("fail-fast") || word.starts_with("--max-fail")) => None,
        (Some("pytest" | "py.test"), _) => Some(PYTEST_FLAGS),
        (Some("cargo"), Some(&"test")) => Some("--no-fail-fast"),
        (Some("cargo"), Some(&"nextest")) if own.get(2) == Some(&"run") => Some("--no-fail-fast"),
        _ => None,
    };
    match (flags, piece.split_once(" -- ")) {
        (Some(flags), Some((before, after))) if own.len() < words.len() => format!("{before} {flags} -- {after}"),
        (Some(flags), _) if own.len() == words.len() => format!("{piece} {flags}"),
        _ => piece.to_owned(),
    }
}
