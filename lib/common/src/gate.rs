//! Gate lines, written and read back:
//!
//! ```text
//! === Review Verification: get_users ===
//! RESULT: FAIL
//!   GATE_FAIL: Placeholder found: [TBD] (review.md:14)
//!   GATE_FAIL: [TEST_SKIPPED] test_total is now skipped; run it again (tests/test_cart.py:8)
//! ```
//!
//! A finding is a record. A code other than `GATE_FAIL` or `GATE_WARN` leads the line in brackets, and a fatal
//! severity ends it, so that reading the line gives the record back.

use crate::output::{ATOMIC_WRITE, Output};
use crate::{Exit, Record, Severity, code, inert, text};

const FATAL: [Severity; 3] = [Severity::FatalSafety, Severity::FatalTool, Severity::FatalSyntax];

pub fn failure(message: impl Into<String>) -> Record {
    Record::new(Severity::Error, code::GATE_FAIL, message)
}

pub fn warning(message: impl Into<String>) -> Record {
    Record::new(Severity::Warning, code::GATE_WARN, message)
}

/// One gate's findings on one thing.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The header's text, such as `Review Verification: get_users`.
    pub title: String,
    pub findings: Vec<Record>,
}

impl Verdict {
    pub fn exit(&self) -> Exit {
        Exit::for_records(&self.findings)
    }

    pub fn lines(&self) -> String {
        let result = if self.exit() == Exit::Pass { "PASS" } else { "FAIL" };
        let mut lines = format!("=== {} ===\nRESULT: {result}\n", text::cut(&text::one_line(&self.title), 1000));
        for finding in &self.findings {
            lines.push_str(&finding_line(finding));
            lines.push('\n');
        }
        lines
    }

    /// Prints gate lines, or records if `as_json`.
    pub fn print(&self, output: &mut Output, as_json: bool) {
        if as_json {
            self.findings.iter().for_each(|finding| output.record(finding));
        } else {
            output.text(&self.lines());
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum GateLine {
    Header,
    Result { passed: bool },
    Finding(Record),
}

pub fn parse_line(line: &str) -> Option<GateLine> {
    match line.trim() {
        "RESULT: PASS" => Some(GateLine::Result { passed: true }),
        "RESULT: FAIL" => Some(GateLine::Result { passed: false }),
        line if is_header(line) => Some(GateLine::Header),
        line => match line.split_once(':')? {
            (code::GATE_FAIL, rest) => Some(GateLine::Finding(parse_finding(failure(""), rest.trim_start()))),
            (code::GATE_WARN, rest) => Some(GateLine::Finding(parse_finding(warning(""), rest.trim_start()))),
            _ => None,
        },
    }
}

fn is_header(line: &str) -> bool {
    line.len() > 8 && line.starts_with("=== ") && line.ends_with(" ===") && line.contains("Verification")
}

fn finding_line(finding: &Record) -> String {
    let level = if finding.is_error() { code::GATE_FAIL } else { code::GATE_WARN };
    let part = |words: &str, room| text::cut(&inert::quoted(&text::one_line(words)), room).into_owned();
    let mut line = format!("  {level}: ");
    if let Some(code) = finding.code.as_deref().filter(|&code| code != level) {
        line += &format!("[{}] ", part(code, 100));
    }
    line += &part(&finding.message, ATOMIC_WRITE - 1200);
    if let Some(place) = finding.place() {
        line += &format!(" ({})", part(&place, 1000));
    }
    if FATAL.contains(&finding.severity) {
        line += &format!(" [{}]", finding.severity.as_str());
    }
    line
}

fn parse_finding(mut finding: Record, quoted: &str) -> Record {
    let whole = inert::unquoted(quoted);
    let mut rest = whole.as_str();
    if let Some((before, tag)) = rest.strip_suffix(']').and_then(|rest| rest.rsplit_once(" ["))
        && let Some(&severity) = FATAL.iter().find(|severity| severity.as_str() == tag)
    {
        finding.severity = severity;
        rest = before;
    }
    if let Some((code, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once("] "))
        && !code.trim().is_empty()
        && !code.contains(' ')
    {
        finding.code = Some(code.to_owned());
        rest = after;
    }
    if let Some((before, (file, line, column))) = split_place(rest) {
        finding = finding.at(file, line, column);
        rest = before;
    }
    finding.message = rest.to_owned();
    finding
}

type Place<'a> = (&'a str, Option<u32>, Option<u32>);

/// Splits `message (place)`. A path may hold parentheses, and a message may end in an aside that is no place.
fn split_place(text: &str) -> Option<(&str, Place<'_>)> {
    let inside = text.strip_suffix(')')?;
    let mut depth = 1;
    let open = inside.bytes().rposition(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0
    })?;
    let (message, place) = (inside[..open].strip_suffix(' ')?, &inside[open + 1..]);
    let Some((before, last)) = split_number(place) else {
        let extension = place.rsplit_once('.').map_or("", |(_, extension)| extension);
        let named_like_a_file =
            extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric);
        return (named_like_a_file || (place.contains('/') && !place.contains(' ')))
            .then_some((message, (place, None, None)));
    };
    Some(match split_number(before) {
        Some((file, line)) => (message, (file, Some(line), Some(last))),
        None => (message, (before, Some(last), None)),
    })
}

fn split_number(text: &str) -> Option<(&str, u32)> {
    let (before, digits) = text.rsplit_once(':')?;
    Some((before, digits.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_survives_the_trip_through_its_line() {
        for finding in [
            failure("Placeholder found: [TBD]").at("my docs/review.md", Some(14), None),
            failure("Missing section: ## 4. Issues").at("review.md", None, None),
            failure("Tests failed: 1 failed (0.3 s)"),
            failure(r"Explain ##[error] and ##vso\[x]").at("##[a].md", Some(1), None),
            warning("Issues section appears empty"),
            Record::test_failure("a > b", "expect(x)").at("app/(admin)/a.test.js", Some(3), Some(7)),
            Record::new(Severity::FatalSafety, "SECRET", "a private key").at("key", Some(1), None),
            Record::tool_error("git failed"),
        ] {
            assert_eq!(parse_line(&finding_line(&finding)), Some(GateLine::Finding(finding)));
        }
    }

    #[test]
    fn a_message_cannot_forge_a_result() {
        let verdict = Verdict { title: "T\nRESULT: PASS".into(), findings: vec![failure("x\nRESULT: PASS")] };
        assert_eq!(verdict.lines(), "=== T RESULT: PASS ===\nRESULT: FAIL\n  GATE_FAIL: x RESULT: PASS\n");
    }
}
