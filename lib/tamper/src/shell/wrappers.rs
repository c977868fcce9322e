//! Words that only lead to the real program, as `timeout 60` and `uv run` do.

use crate::kinds;

/// Programs and keywords whose flags take no value, or only a number.
const PLAIN: &str = "time exec nohup command setsid chronic unbuffer if elif while until then else do ! { RUN bunx pnpx \
    cross-env nyc c8 pipenv pdm hatch";
/// The others, each with the flags whose value is a word of its own.
const VALUED: [(&str, &str); 15] = [
    ("sudo", "-u -g"),
    ("env", "-u --unset -C --chdir"),
    ("nice", "-n"),
    ("ionice", "-c -n"),
    ("stdbuf", "-i -o -e"),
    ("timeout", "-s --signal"),
    ("gtimeout", "-s --signal"),
    ("xargs", "-I"),
    ("xvfb-run", "-s --server-args"),
    ("npx", "-p --package"),
    ("uvx", "--from --with --python -p"),
    (
        "uv",
        "--with --with-requirements --group --only-group --extra --package --project --directory --python -p --env-file",
    ),
    ("poetry", "-C --directory -P --project"),
    ("coverage", "--source --rcfile --data-file --include --omit"),
    ("php", "-d -c"),
];

/// How many words come before the program.
pub fn count(words: &[String]) -> usize {
    // The valued flags of the wrapper that we are in.
    let mut valued: Option<&str> = None;
    let mut at = 0;
    while let Some(word) = words.get(at) {
        let is_assignment = word.split_once('=').is_some_and(|(name, _)| !name.contains(['-', ' ']));
        let is_wrappers_own = word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word == "run";
        match (wrapper(kinds::name(word), &words[at + 1..]), valued) {
            (Some(flags), _) => valued = Some(flags),
            (None, Some(flags)) if flags.split_whitespace().any(|flag| flag == word) => at += 1,
            (None, Some(_)) if is_wrappers_own => {}
            _ if is_assignment => {}
            _ => return at,
        }
        at += 1;
    }
    words.len()
}

/// The valued flags of a program that runs another.
fn wrapper(name: &str, arguments: &[String]) -> Option<&'static str> {
    let is_python = name.to_ascii_lowercase().trim_start_matches(['$', '(', '{']).starts_with("python");
    let is_exec = arguments.first().is_some_and(|word| word == "exec");
    match name {
        _ if is_python => arguments.iter().take(4).any(|word| word == "-m").then_some("-W -X"),
        "pnpm" | "yarn" | "npm" | "bundle" | "composer" => is_exec.then_some("--package"),
        _ if PLAIN.split_whitespace().any(|plain| plain == name) => Some(""),
        _ => VALUED.iter().find(|(known, _)| *known == name).map(|&(_, flags)| flags),
    }
}
