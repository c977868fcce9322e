//! The `coverage` rule.

mod cobertura;
mod json;
mod lcov;
mod share;

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use common::{Record, Severity, input};

use crate::config::{CoverageCheck, CoverageFormat};
use share::Share;

/// Tells whether a file has been written since. Its own times could be forged, or come from another machine's clock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(Option<(u64, i64, i64)>);

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        Stamp(path.metadata().ok().map(|metadata| (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())))
    }
}

/// `stale` is the report as it was before this validation's commands ran.
pub fn check(check: &CoverageCheck, root: &Path, stale: Option<Stamp>) -> Vec<Record> {
    let (file, scope, least) = (&check.report_path, check.scope.as_str(), check.min_coverage);
    let path = root.join(file);
    let error =
        |problem: String| vec![Record::new(Severity::Error, common::code::COVERAGE, problem).at(file, None, None)];
    if !path.is_file() {
        return error(format!("the coverage report {file} is missing; the tests must write it"));
    }
    if stale == Some(Stamp::of(&path)) {
        return error(format!("the coverage report {file} is older than this run of the tests; they must write it"));
    }
    match input::read_text(&path).and_then(|text| measure(check, &text)) {
        Err(problem) => vec![Record::tool_error(format!("the coverage report {file} is unusable: {problem}"))],
        Ok(Share { total: 0.0, .. }) => error(format!("the coverage report {file} measures no {scope}")),
        // The margin is for a rate such as 0.29, which is a hair under 29% in binary.
        Ok(Share { covered, total }) if covered / total * 100.0 + 1e-9 >= least => Vec::new(),
        Ok(Share { covered, total }) => {
            let rounded_down = (covered / total * 10_000.0 + 1e-7).floor() / 100.0;
            error(format!("{rounded_down}% of {scope} are covered, and {least}% must be"))
        }
    }
}

fn measure(check: &CoverageCheck, text: &str) -> Result<Share, String> {
    let format = check.format.unwrap_or(match text.trim_start().as_bytes().first() {
        Some(b'{') => CoverageFormat::Json,
        Some(b'<') => CoverageFormat::Cobertura,
        _ => CoverageFormat::Lcov,
    });
    let share = match format {
        CoverageFormat::Lcov => lcov::share(text, check.scope),
        CoverageFormat::Json => json::share(text, check.scope),
        CoverageFormat::Cobertura => cobertura::share(text, check.scope),
    }?;
    let Share { covered, total } = share;
    let is_sound = total.is_finite() && (0.0..=total).contains(&covered);
    is_sound.then_some(share).ok_or_else(|| format!("it claims that {covered} of {total} are covered"))
}
