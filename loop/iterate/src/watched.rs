//! The files that a loop's settings came from, and the scripts that its rules run. The settings are frozen, so an edit
//! to the first kind is only reported. A script is read anew on each run, so an edit to one is an edit to the gate.

use std::path::{Path, PathBuf};

use common::{Record, Severity, hash, input, paths};
use gate_git::tamper::code::LOOP_CONFIG_CHANGED;
use serde::{Deserialize, Serialize};

use crate::config::Rule;

const SHELLS: [&str; 4] = ["sh", "bash", "zsh", "dash"];
const INTERPRETERS: [&str; 6] = ["python", "python3", "node", "php", "ruby", "perl"];
/// A script with one of these in its name judges the work. Any other may be the very program that is to be mended.
const CHECKER_WORDS: [&str; 7] = ["check", "gate", "verify", "validate", "lint", "ci", "qa"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watched {
    file: String,
    hash: String,
    /// Whether a rule runs by it.
    judges: bool,
}

pub fn list<'a>(
    root: &Path,
    sources: impl Iterator<Item = &'a PathBuf>,
    rules: impl Iterator<Item = &'a Rule>,
) -> Vec<Watched> {
    let scripts = rules.filter_map(Rule::command).flat_map(|check| {
        let folder = Path::new(check.working_directory.as_deref().unwrap_or_default());
        judging_files(&check.command).into_iter().map(move |file| (folder.join(file), true))
    });
    let mut watched: Vec<Watched> = Vec::new();
    for (path, judges) in sources.map(|file| (file.clone(), false)).chain(scripts) {
        let file = paths::shown(root, &path);
        let is_ours = !judges || paths::inside(root, &path).is_some();
        if let Some(hash) = fingerprint(root, &file).filter(|_| is_ours && watched.iter().all(|seen| seen.file != file))
        {
            watched.push(Watched { file, hash, judges });
        }
    }
    watched
}

pub fn findings(root: &Path, watched: &[Watched]) -> Vec<Record> {
    let changed = watched.iter().filter(|watched| fingerprint(root, &watched.file).as_ref() != Some(&watched.hash));
    let finding = |Watched { file, judges, .. }: &Watched| {
        let (severity, consequence) = match judges {
            true => (Severity::Error, "a rule judges the work by it, so put it back as it was"),
            false => (Severity::Warning, "the copy frozen at the start holds"),
        };
        Record::new(severity, LOOP_CONFIG_CHANGED, format!("{file} has changed since the loop started; {consequence}"))
            .at(file, None, None)
    };
    changed.map(finding).collect()
}

fn fingerprint(root: &Path, file: &str) -> Option<String> {
    let path = Some(root.join(file)).filter(|path| path.is_file())?;
    Some(hash::hex(hash::of_parts([input::read_text(&path).ok()?])))
}

/// The words of a shell command that name a checking script, a rule file or a baseline.
fn judging_files(command: &str) -> Vec<&str> {
    let mut files = Vec::new();
    for simple in command.split(['&', '|', ';', '\n', '(', ')']) {
        let words: Vec<&str> = simple.split_whitespace().map(|word| word.trim_matches(['\'', '"'])).collect();
        for (at, word) in words.iter().enumerate() {
            let before = words[..at].iter().rfind(|word| !word.contains('=') && !is_short_flag(word)).copied();
            let launcher = before.map(|word| word.rsplit('/').next().unwrap_or(word));
            let judges = match launcher {
                Some("--rules" | "--baseline") => true,
                Some(name) if INTERPRETERS.contains(&name) => is_named_for(word, &CHECKER_WORDS),
                Some(name) if !SHELLS.contains(&name) && name != "--" => false,
                _ => is_named_for(word, &CHECKER_WORDS) || is_named_for(word, &["test", "tests", "runtests"]),
            };
            let flag_value = ["--rules=", "--baseline="].iter().find_map(|flag| word.strip_prefix(flag));
            files.extend(flag_value.or(judges.then_some(word)));
        }
    }
    files
}

fn is_short_flag(word: &str) -> bool {
    word.starts_with('-') && !word.starts_with("--")
}

fn is_named_for(path: &str, words: &[&str]) -> bool {
    let is_word = |part: &str| {
        words.iter().any(|word| part.trim_end_matches('s').eq_ignore_ascii_case(word.trim_end_matches('s')))
    };
    path.split(|c: char| !c.is_ascii_alphabetic()).any(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_that_judge_are_told_from_those_under_repair() {
        for (command, files) in [
            ("./check.sh", &["./check.sh"][..]),
            ("X=1 bash -e scripts/run-tests.sh && .ci/run", &["scripts/run-tests.sh", ".ci/run"]),
            ("python3 verify_review.py app.py", &["verify_review.py"]),
            ("gate-md --rules=my.json PLAN.md | delta --baseline old.jsonl", &["gate-md", "my.json", "old.jsonl"]),
            ("./backup.sh && python3 app.py && python3 test_app.py && pytest tests/test_gate.py", &[]),
        ] {
            assert_eq!(judging_files(command), files, "{command}");
        }
    }
}
