//! A shell, or a program like one, saying that the checker did not start or was killed, or that a script does not parse.
//!
//! ```text
//! bash: line 1: eslint: command not found
//! sh: 1: jest: not found
//! bash: line 1:  4242 Killed                  tsc --noEmit
//! check.sh: line 2: syntax error: unexpected end of file
//! ```

use common::{Record, Severity, steady};

use crate::{Claim, Dialect, Line, Out, trailing_number};

const LAUNCHERS: [&str; 11] = ["sh", "bash", "-bash", "dash", "zsh", "ksh", "fish", "env", "xargs", "timeout", "pyenv"];
const NOT_STARTED: [&str; 7] = [
    ": not found",
    "command not found",
    "Unknown command",
    ": No such file or directory",
    ": no such file or directory",
    ": Permission denied",
    ": cannot execute",
];
const DEATHS: [&str; 4] = ["Killed", "Segmentation fault", "Aborted", "Terminated"];

#[derive(Default)]
pub struct Shell;

impl Dialect for Shell {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if line.indent > 0 {
            return Claim::No;
        }
        let record = match launchers_words(line.trimmed) {
            Some((speaker, words)) => complaint(speaker, words, out),
            None => is_bare_complaint(line.trimmed).then(|| Record::tool_error(line.trimmed)),
        };
        let Some(record) = record else { return Claim::No };
        // A script that probes for an optional program prints the same, and goes on to succeed.
        out.emit_unless_succeeded(record);
        Claim::Line
    }
}

/// The launcher or script that speaks, and what it says, from its colon on.
fn launchers_words(text: &str) -> Option<(&str, &str)> {
    let (speaker, words) = text.split_at(memchr::memchr(b':', text.as_bytes())?);
    let could_be_launcher = matches!(speaker.as_bytes().last(), Some(b'h' | b'v' | b's' | b't'));
    let is_script = words.starts_with(": line ") && !speaker.contains(' ');
    (is_script || (could_be_launcher && (is_launcher(speaker) || is_dash_script(speaker, words))))
        .then_some((speaker, words))
}

fn is_launcher(speaker: &str) -> bool {
    LAUNCHERS.iter().any(|name| speaker.strip_suffix(name).is_some_and(|at| at.is_empty() || at.ends_with('/')))
}

fn complaint(speaker: &str, words: &str, out: &Out) -> Option<Record> {
    if let Some(at) = words.find(": syntax error").or_else(|| words.find(": Syntax error")) {
        let (_, line) = trailing_number(&words[..at])?;
        return Some(match is_launcher(speaker) {
            true => Record::tool_error([speaker, words].concat()),
            false => Record::new(Severity::FatalSyntax, "", &words[at + 2..]).at(out.path(speaker), Some(line), None),
        });
    }
    // The process id before a death differs from run to run.
    let without_id = |death: &&str| {
        let (before, after) = words.split_at(words.find(death)?);
        let (before, _) = trailing_number(before.strip_suffix(' ')?)?;
        Some(format!("{speaker}{} {}", before.trim_end(), after.split_whitespace().collect::<Vec<_>>().join(" ")))
    };
    let is_complaint = NOT_STARTED.iter().any(|known| words.contains(known)) || words.contains("terminated by signal");
    let message = DEATHS.iter().find_map(without_id).or_else(|| is_complaint.then(|| [speaker, words].concat()))?;
    Some(Record::tool_error(steady::scrub(&message)))
}

/// `./check.sh: 3: `, which a linter would write without the first space.
fn is_dash_script(speaker: &str, complaint: &str) -> bool {
    speaker.ends_with(".sh") && complaint.strip_prefix(": ").and_then(crate::leading_number).is_some()
}

fn is_bare_complaint(text: &str) -> bool {
    let death = text.strip_suffix(" (core dumped)").unwrap_or(text);
    DEATHS.contains(&death)
        || (text.starts_with('\'') && text.ends_with("is not recognized as an internal or external command,"))
}
