//! JSON of tools that have no dialect.

use common::outcome::Outcome;
use common::{Record, Severity, code};
use rebank_core::formats::Keys;
use reports::json::{Format, Parts, parse};
use reports::{Item, Sink, Test};
use serde_json::Value;

pub const FORMATS: &[&Format] = &[&CODE_QUALITY, &RSPEC];

/// GitLab's and Code Climate's, which ruff, ty, Biome, PHPStan and golangci-lint can write.
const CODE_QUALITY: Format = Format {
    name: "Code Quality JSON",
    signs: &[&["[].fingerprint", "[].location.path"]],
    parts: &["[]"],
    start: || {
        let (line, column) =
            ("/location/lines/begin /location/positions/begin/line", "/location/positions/begin/column");
        Keys::new(["/location/path", line, column, "/severity", "/check_name", "/description"]).reader()
    },
};

const RSPEC: Format = Format {
    name: "RSpec JSON",
    signs: &[&["examples[].full_description"], &["examples", "summary.example_count"]],
    parts: &["examples[]", "summary.errors_outside_of_examples_count"],
    start: || Box::new(Rspec),
};

struct Rspec;

impl Parts for Rspec {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        if path != "examples[]" {
            let record = Record::new(Severity::Error, code::LOAD_ERROR, "RSpec counts errors outside of its examples");
            return parse::<u64>(json)
                .map(|count| (count > 0).then(|| sink(Item::Finding(record))).unwrap_or_default());
        }
        let example: Value = parse(json)?;
        let text = |key| example.pointer(key).and_then(Value::as_str).unwrap_or_default().to_owned();
        let outcome = match &*text("/status") {
            "passed" => Outcome::Passed,
            "pending" => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        let mut test = Test::new(text("/full_description"), outcome);
        [test.file, test.kind, test.message] = ["/file_path", "/exception/class", "/exception/message"].map(text);
        let frames = example["exception"]["backtrace"].as_array().into_iter().flatten().filter_map(Value::as_str);
        test.trace = frames.collect::<Vec<_>>().join("\n");
        sink(Item::Test(&test));
        Ok(())
    }

    fn close(&mut self, path: &str, sink: Sink) {
        if path.is_empty() {
            sink(Item::AllTests);
        }
    }
}
