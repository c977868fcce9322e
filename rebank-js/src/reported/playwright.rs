//! `playwright test --reporter=json`. A file is a suite, and a spec has a test for each project.
//!
//! ```json
//! {"config":{"forbidOnly":false},"suites":[{"title":"a.spec.js","specs":[{"title":"adds","file":"a.spec.js",
//!   "tests":[{"status":"unexpected","results":[{"error":{"stack":"…"}}]}]}],"suites":[]}],"errors":[]}
//! ```

use common::outcome::Outcome;
use reports::json::{Format, Parts, parse};
use reports::{Item, Sink, Test};
use serde_json::Value;

pub const FORMAT: Format = Format {
    name: "playwright JSON",
    signs: &[&["config.forbidOnly", "config.fullyParallel"]],
    parts: &["suites[]", "errors[]"],
    start: || Box::new(Results),
};

struct Results;

impl Parts for Results {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        let part: Value = parse(json)?;
        if path == "suites[]" {
            read_suite(&part, "", sink);
        } else {
            let mut test = Test::new("the tests", Outcome::Failed);
            (test.file, test.is_load_failure) = (text(&part["location"]["file"]), true);
            [test.message, test.trace] = [&part["message"], &part["stack"]].map(text);
            sink(Item::Test(&test));
        }
        Ok(())
    }

    fn close(&mut self, path: &str, sink: Sink) {
        if path.is_empty() {
            sink(Item::AllTests);
        }
    }
}

/// `lead` has the titles of the groups around it.
fn read_suite(suite: &Value, lead: &str, sink: Sink) {
    for (spec, run) in list(&suite["specs"]).flat_map(|spec| list(&spec["tests"]).map(move |run| (spec, run))) {
        let outcome = match run["status"].as_str() {
            Some("expected" | "flaky") => Outcome::Passed,
            Some("skipped") => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        let mut test = Test::new([lead, &text(&spec["title"])].concat(), outcome);
        let error = list(&run["results"]).last().map_or(&Value::Null, |result| &result["error"]);
        [test.file, test.message, test.trace] = [&spec["file"], &error["message"], &error["stack"]].map(text);
        sink(Item::Test(&test));
    }
    list(&suite["suites"]).for_each(|inner| read_suite(inner, &format!("{lead}{} › ", text(&inner["title"])), sink));
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
