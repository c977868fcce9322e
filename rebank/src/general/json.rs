//! JSON of tools that have no dialect.

use common::outcome::Outcome;
use common::{Record, Severity, code};
use rebank_core::formats::{Found, Keys};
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
        Keys::new(["/location/path", line, column, "/severity", "/check_name", "/description"])
            .judged_by(without_repeated_code)
            .reader()
    },
};

fn without_repeated_code(found: &mut Found) -> Option<Record> {
    let message = found.message.strip_prefix(&format!("{}: ", found.code)).unwrap_or(&found.message).to_owned();
    Some(Record { message, ..found.record() })
}

const RSPEC: Format = Format {
    name: "RSpec JSON",
    signs: &[&["examples[].full_description"], &["examples", "summary.example_count"]],
    parts: &["messages[]", "examples[]", "summary.errors_outside_of_examples_count"],
    start: || Box::new(Rspec),
};

struct Rspec;

impl Parts for Rspec {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        let part: Value = parse(json)?;
        match path {
            "examples[]" => sink(Item::Test(&example(&part))),
            "messages[]" => unloaded(part.as_str().unwrap_or_default()).iter().for_each(|file| sink(Item::Test(file))),
            _ if part == 0 => {}
            _ => sink(Item::Failed(Record::new(
                Severity::Error,
                code::LOAD_ERROR,
                "RSpec counts errors outside of its examples",
            ))),
        }
        Ok(())
    }

    fn close(&mut self, path: &str, sink: Sink) {
        if path.is_empty() {
            sink(Item::AllTests);
        }
    }
}

fn unloaded(message: &str) -> Option<Test> {
    let (heading, trace) = message.trim_start().strip_prefix("An error occurred while loading ")?.split_once('\n')?;
    let mut test = Test::new(heading.split(". ").next()?.trim_end_matches('.'), Outcome::Failed);
    test.is_load_failure = true;
    trace[trace.find("Failure/Error:").unwrap_or(0)..].clone_into(&mut test.trace);
    Some(test)
}

fn example(example: &Value) -> Test {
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
    test
}
