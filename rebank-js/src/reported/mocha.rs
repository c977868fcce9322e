//! `mocha --reporter json`. A hook that failed is under `failures` alone, so `tests` is not read.
//!
//! ```json
//! {"stats":{"passes":0},"tests":[],"pending":[],"failures":[{"fullTitle":"cart adds","err":{"stack":"…"}}],"passes":[]}
//! ```

use common::outcome::Outcome;
use reports::json::{Format, Parts, parse};
use reports::{Item, Sink, Test};
use serde_json::Value;

/// As its JUnit report calls itself.
pub const RUNNER: &str = "Mocha Tests";

pub const FORMAT: Format = Format {
    name: "mocha JSON",
    signs: &[&["stats.passes", "stats.pending", "stats.failures"]],
    parts: &["passes[]", "pending[]", "failures[]"],
    start: || Box::new(Results),
};

struct Results;

impl Parts for Results {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        let outcome = match path {
            "passes[]" => Outcome::Passed,
            "pending[]" => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        let case: Value = parse(json)?;
        let text = |key| case.pointer(key).and_then(Value::as_str).unwrap_or_default().to_owned();
        let mut test = Test::new(text("/fullTitle"), outcome);
        [test.file, test.message, test.trace] = ["/file", "/err/message", "/err/stack"].map(text);
        sink(Item::Runner(RUNNER));
        sink(Item::Test(&test));
        Ok(())
    }

    fn close(&mut self, path: &str, sink: Sink) {
        if path.is_empty() {
            sink(Item::AllTests);
        }
    }
}
