//! What phpcs says in one line: a finding, and its reasons for not running.
//!
//! ```text
//! ERROR: the "Acme" coding standard is not installed. The installed coding standards are PEAR and PSR12
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Line, Out};

/// One of these is in each `ERROR: ` line that is surely phpcs's.
const REFUSALS: [&str; 14] = [
    "coding standard is not installed",
    "\" not known",
    "You must supply at least one file",
    "No files were checked",
    "No sniffs were registered",
    "Referenced sniff",
    "Ruleset ",
    "The file \"",
    "The specified ",
    "File list \"",
    "Class file for report",
    "Report type \"",
    "PHP_CodeSniffer ",
    "option only supports",
];

pub fn read(line: &Line, out: &mut Out) -> Claim {
    let text = line.trimmed;
    match text.as_bytes() {
        [b'E', b'R', ..] if text.starts_with("ERROR: ") && REFUSALS.iter().any(|words| text.contains(words)) => {
            out.emit(Record::tool_error(text));
        }
        // Its own XML, which is not checkstyle's.
        [b'<', ..] if text.starts_with("<error line=\"") => {
            out.note_failure("phpcs found errors; use another of its reports to get a record for each");
        }
        _ => return Claim::No,
    }
    Claim::Line
}

pub fn severity(word: &str) -> Option<Severity> {
    match word {
        "ERROR" | "error" => Some(Severity::Error),
        "WARNING" | "warning" => Some(Severity::Warning),
        _ => None,
    }
}

/// A record from a message that may end with its sniff's code in brackets.
pub fn finding(severity: Severity, text: &str) -> Record {
    let is_code = |code: &str| {
        code.starts_with(|c: char| c.is_ascii_uppercase())
            && (code.matches('.').count() >= 3 || code.starts_with("Internal."))
            && !code.contains(' ')
    };
    let split = text.strip_suffix(')').and_then(|text| text.rsplit_once(" (")).filter(|(_, code)| is_code(code));
    let (message, code) = split.unwrap_or((text, ""));
    Record::new(severity, code, message)
}
