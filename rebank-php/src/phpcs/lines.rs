//! What phpcs says in one line: its emacs, CSV and JSON reports, and its reasons for not running.
//!
//! ```text
//! /app/a.php:5:5: error - Expected 1 space(s) after IF keyword; 0 found (Squiz.ControlStructures.ControlSignature.SpaceAfterKeyword)
//! "/app/a.php",3,32,error,"Visibility must be declared on method \"add\"",Squiz.Scope.MethodScope.Missing,5,0
//! ERROR: the "Acme" coding standard is not installed. The installed coding standards are PEAR and PSR12
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Line, Out, leading_number};
use serde_json::Value;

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
    let record = match text.as_bytes() {
        [b'E', b'R', ..] if text.starts_with("ERROR: ") && REFUSALS.iter().any(|words| text.contains(words)) => {
            Some(Record::tool_error(text))
        }
        [b'{', ..] if text.starts_with(r#"{"totals":{"errors":"#) => return read_json(text, out),
        [b'<', ..] if is_error_in_xml(text) => {
            out.note_failure("phpcs found errors; use its full, emacs, csv or json report to get a record for each");
            return Claim::Line;
        }
        [b'"', .., b',', b'0' | b'1'] => read_csv(text, out),
        _ => read_emacs(line, out),
    };
    record.map_or(Claim::No, |record| {
        out.emit(record);
        Claim::Line
    })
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

fn read_emacs(line: &Line, out: &Out) -> Option<Record> {
    let place = line.place().filter(|place| place.column.is_some())?;
    let rest = place.rest.strip_prefix(": ")?;
    let word = ["error", "warning"].into_iter().find(|word| rest.starts_with(word))?;
    let record = finding(severity(word)?, rest[word.len()..].strip_prefix(" - ")?);
    Some(record.at(out.path(place.file), Some(place.line), place.column))
}

fn read_csv(text: &str, out: &Out) -> Option<Record> {
    let (file, rest) = text.strip_prefix('"')?.split_once("\",")?;
    let (line, rest) = leading_number(rest)?;
    let (column, rest) = leading_number(rest.strip_prefix(',')?)?;
    let (word, rest) = rest.strip_prefix(',')?.split_once(",\"")?;
    let (message, rest) = rest.rsplit_once("\",")?;
    let record = Record::new(severity(word)?, rest.split_once(',')?.0, message.replace("\\\"", "\""));
    Some(record.at(out.path(file), Some(line), Some(column)))
}

fn read_json(text: &str, out: &mut Out) -> Claim {
    let Some(Ok(report)) = serde_json::Deserializer::from_str(text).into_iter::<Value>().next() else {
        out.emit(Record::tool_error("phpcs's JSON report is cut short, or too long for one line; use --report=emacs"));
        return Claim::Line;
    };
    for (file, found) in report["files"].as_object().into_iter().flatten() {
        for item in found["messages"].as_array().into_iter().flatten() {
            let words = |key| item[key].as_str().unwrap_or_default();
            let number = |key| item[key].as_u64().and_then(|number| u32::try_from(number).ok());
            let record =
                Record::new(severity(words("type")).unwrap_or(Severity::Error), words("source"), words("message"));
            out.emit(record.at(out.path(file), number("line"), number("column")));
        }
    }
    Claim::Line
}

/// A line of the checkstyle, xml or junit report.
fn is_error_in_xml(text: &str) -> bool {
    (text.starts_with("<error line=\"") && !text.contains(" severity=\"warning\""))
        || text.starts_with("<failure type=\"error\"")
}
