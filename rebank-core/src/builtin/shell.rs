//! A shell, or a program like one, saying that the checker did not start or was killed.
//!
//! ```text
//! bash: line 1: eslint: command not found
//! sh: 1: jest: not found
//! bash: line 1:  4242 Killed                  tsc --noEmit
//! ```

use common::{Record, steady};

use crate::{Claim, Dialect, Line, Out};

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
        if line.indent > 0 || !(is_launchers_complaint(line.trimmed) || is_bare_complaint(line.trimmed)) {
            return Claim::No;
        }
        // A script that probes for an optional program prints the same, and goes on to succeed.
        out.emit_unless_succeeded(Record::tool_error(steady::scrub(line.trimmed)));
        Claim::Line
    }
}

fn is_launchers_complaint(text: &str) -> bool {
    let Some(colon) = memchr::memchr(b':', text.as_bytes()) else { return false };
    let (speaker, complaint) = text.split_at(colon);
    let is_launcher = |name: &&str| speaker.strip_suffix(name).is_some_and(|at| at.is_empty() || at.ends_with('/'));
    let could_be_launcher = matches!(speaker.as_bytes().last(), Some(b'h' | b'v' | b's' | b't'));
    let is_script = complaint.starts_with(": line ") && !speaker.contains(' ');
    if !(is_script || (could_be_launcher && (LAUNCHERS.iter().any(is_launcher) || is_dash_script(speaker, complaint))))
    {
        return false;
    }
    let died = |death: &&str| complaint.split_once(death).is_some_and(|(before, _)| ends_with_process_id(before));
    NOT_STARTED.iter().any(|words| complaint.contains(words))
        || DEATHS.iter().any(died)
        || complaint.contains("terminated by signal")
}

/// `./check.sh: 3: `, which a linter would write without the first space.
fn is_dash_script(speaker: &str, complaint: &str) -> bool {
    speaker.ends_with(".sh") && complaint.strip_prefix(": ").and_then(crate::leading_number).is_some()
}

fn ends_with_process_id(text: &str) -> bool {
    text.strip_suffix(' ').and_then(crate::trailing_number).is_some()
}

fn is_bare_complaint(text: &str) -> bool {
    let death = text.strip_suffix(" (core dumped)").unwrap_or(text);
    DEATHS.contains(&death)
        || (text.starts_with('\'') && text.ends_with("is not recognized as an internal or external command,"))
}
