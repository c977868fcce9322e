//! Reads delta's reports. Whatever else the input holds is refused, since a guess here could end a loop as done.

use common::{Record, Severity, text};
use delta::{Report, Trend};
use serde_json::Value;

use crate::rules::has;

/// The report to decide on. Of several, as from one `delta` a checker, that is the gravest, and it has made progress
/// only if a failing one has.
pub(crate) fn gravest(input: &str) -> Result<Report, String> {
    let reports = all(input)?;
    let progress = reports.iter().any(|report| report.progress && report.trend != Trend::Clean);
    let gravity = |report: &Report| {
        let (blind, failing) = (report.trend == Trend::Blind, report.trend != Trend::Clean);
        (has(report, Severity::FatalSafety), blind, has(report, Severity::FatalSyntax), failing)
    };
    let gravest = reports.into_iter().rev().max_by_key(gravity);
    let gravest = gravest.ok_or("no report on stdin; backoff reads what `delta --state FILE` prints")?;
    Ok(Report { progress: gravest.progress || (progress && gravest.trend != Trend::Blind), ..gravest })
}

/// One JSON value after another, on one line each or laid out by `jq`.
fn all(input: &str) -> Result<Vec<Report>, String> {
    let mut reports = Vec::new();
    let mut rest = input;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Report>();
        let problem = match values.next() {
            None => return Ok(reports),
            Some(Ok(report)) if rest.starts_with('{') => match report.contradiction() {
                Some(contradiction) => format!("contradicts itself: {contradiction}"),
                None => {
                    reports.push(report);
                    rest = &rest[values.byte_offset()..];
                    continue;
                }
            },
            Some(result) => not_a_report(rest, result.err()),
        };
        let line = 1 + input[..input.len() - rest.len()].matches('\n').count();
        return Err(format!("line {line} of stdin {problem}"));
    }
}

fn not_a_report(rest: &str, error: Option<serde_json::Error>) -> String {
    let line = rest.lines().next().unwrap_or_default();
    let why = match (serde_json::from_str::<Record>(line), error) {
        (Ok(failure), _) if failure.severity == Severity::FatalTool => {
            return format!("is a failure, not a report: {}", failure.message);
        }
        (Ok(_), _) => "records must go through `delta --state FILE` first".to_owned(),
        (_, Some(error)) if error.is_eof() => "it is cut short".to_owned(),
        (_, Some(error)) if serde_json::from_str::<Value>(line).is_ok_and(|value| value.is_object()) => {
            let problem = error.to_string();
            text::cut(problem.rsplit_once(" at line ").map_or(&problem, |(what, _)| what), 200).into_owned()
        }
        _ => "it is not one JSON object".to_owned(),
    };
    format!("is not a report ({why}): {}", text::cut(line, 120))
}
