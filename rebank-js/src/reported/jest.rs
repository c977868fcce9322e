//! `jest --json`, which `vitest --reporter=json` imitates.
//!
//! ```json
//! {"numFailedTests":1,"success":false,"testResults":[{"name":"/app/a.test.js","status":"failed","message":"",
//!   "assertionResults":[{"ancestorTitles":["cart"],"title":"adds","status":"failed","failureMessages":["…"]}]}]}
//! ```

use common::outcome::Outcome;
use common::{Record, Severity, code};
use reports::json::{Format, Parts, parse};
use reports::{Item, Sink, Test};
use serde::Deserialize;
use serde::de::IgnoredAny;

pub const RUNNER: &str = "jest's JSON";

pub const FORMAT: Format = Format {
    name: "jest or vitest JSON",
    signs: &[&["numFailedTestSuites"], &["numTotalTestSuites"]],
    parts: &["testResults[]", "success"],
    start: || Box::new(Results),
};

struct Results;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    name: String,
    status: String,
    message: Option<String>,
    assertion_results: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Case {
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    failure_messages: Option<Vec<String>>,
    /// Only vitest has it.
    meta: Option<IgnoredAny>,
}

impl Parts for Results {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        if path != "success" {
            read_file(parse(json)?, sink);
        } else if !parse::<bool>(json)? {
            let words = "the test runner's JSON says that the run failed, and names no failed test";
            sink(Item::Failed(Record::new(Severity::Error, code::CHECK_FAILED, words)));
        }
        Ok(())
    }

    fn close(&mut self, path: &str, sink: Sink) {
        if path.is_empty() {
            sink(Item::AllTests);
        }
    }
}

fn read_file(File { name, status, message, assertion_results }: File, sink: Sink) {
    let mut is_explained = status != "failed";
    for Case { mut ancestor_titles, title, status, failure_messages, meta } in assertion_results {
        let (runner, separator) = if meta.is_some() { ("vitest", " > ") } else { (RUNNER, " › ") };
        let outcome = match &*status {
            "passed" => Outcome::Passed,
            "skipped" | "pending" | "todo" | "disabled" => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        is_explained |= outcome == Outcome::Failed;
        ancestor_titles.retain(|title| !title.is_empty());
        let mut test = Test::new(title, outcome);
        (test.file, test.group) = (name.clone(), ancestor_titles.join(separator));
        test.trace = failure_messages.into_iter().flatten().next().unwrap_or_default();
        sink(Item::Runner(runner));
        sink(Item::Test(&test));
    }
    if !is_explained {
        let (mut test, message) = (Test::new(&name, Outcome::Failed), message.unwrap_or_default());
        // jest has a heading, and a page of advice before the error of a file that could not be parsed.
        let after = |text: &str, mark| text.split_once(mark).map_or(text, |(_, rest)| rest).to_owned();
        test.trace = after(&after(&message, "Test suite failed to run"), "Details:");
        sink(Item::Test(&test));
    }
}
