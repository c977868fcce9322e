//! CTRF, the Common Test Report Format.
//!
//! ```json
//! {"reportFormat":"CTRF","results":{"summary":{"failed":1},"tests":[{"name":"adds","status":"failed","trace":"…"}]}}
//! ```

use common::outcome::Outcome;
use common::{Record, Severity, code};
use serde::Deserialize;

use super::format::{Format, Parts, parse};
use crate::item::{Item, Sink, Test};

const FAILED: &str = "results.summary.failed";
const TOOL: &str = "results.tool.name";

pub const FORMAT: Format = Format {
    name: "CTRF",
    signs: &[
        &["reportFormat=CTRF"],
        &["results.tool.name", "results.summary"],
        &["results.tool.name", "results.tests"],
    ],
    parts: &["results.tests[]", FAILED, TOOL],
    start: || Box::new(Ctrf),
};

struct Ctrf;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    status: String,
    suite: Option<Suite>,
    file_path: Option<String>,
    line: Option<u32>,
    message: Option<String>,
    trace: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Suite {
    Joined(String),
    Nested(Vec<String>),
}

impl Parts for Ctrf {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        if path == TOOL {
            sink(Item::Runner(&parse::<String>(json)?));
            return Ok(());
        }
        if path == FAILED {
            let record =
                Record::new(Severity::Error, code::CHECK_FAILED, "the CTRF report counts failures, and names none");
            if parse::<u64>(json)? > 0 {
                sink(Item::Failed(record));
            }
            return Ok(());
        }
        let case: Case = parse(json)?;
        let outcome = match &*case.status {
            "passed" => Outcome::Passed,
            "skipped" | "pending" | "other" => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        let mut test = Test::new(case.name, outcome);
        test.group = match case.suite {
            Some(Suite::Joined(suite)) => suite,
            Some(Suite::Nested(suites)) => suites.join(" > "),
            None => String::new(),
        };
        [test.file, test.message, test.trace] =
            [case.file_path, case.message, case.trace].map(Option::unwrap_or_default);
        test.line = case.line;
        sink(Item::Test(&test));
        Ok(())
    }

    fn close(&mut self, path: &str, sink: Sink) {
        if path.is_empty() {
            sink(Item::AllTests);
        }
    }
}
