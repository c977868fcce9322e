//! The `coverage` rule.

use std::path::Path;

use common::{Record, Severity, input};
use rebank_core::Stamp;
use reports::coverage::{Share, measure};

use crate::config::CoverageCheck;

/// `stale` is the report as it was before this validation's commands ran.
pub fn check(check: &CoverageCheck, root: &Path, stale: Option<Stamp>) -> Vec<Record> {
    let (file, scope, least) = (&check.report_path, check.scope.as_str(), check.min_coverage);
    let path = root.join(file);
    let error =
        |problem: String| vec![Record::new(Severity::Error, common::code::COVERAGE, problem).at(file, None, None)];
    if !path.is_file() {
        return error(format!("the coverage report {file} is missing; the tests must write it"));
    }
    if stale == Stamp::of(&path) {
        return error(format!("the coverage report {file} is older than this run of the tests; they must write it"));
    }
    match input::read_text(&path).and_then(|text| measure(&text, check.format, check.scope)) {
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
