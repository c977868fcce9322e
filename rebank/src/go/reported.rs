//! Go's tests in `go test -json` and in JUnit XML. Both hold the usual output, which is read in their place.
//!
//! ```json
//! {"Action":"output","Package":"example.com/shop/cart","Test":"TestAdds","Output":"    cart_test.go:7: got 3\n"}
//! {"ImportPath":"example.com/shop/cart","Action":"build-output","Output":"cart/cart.go:3:35: undefined: missing\n"}
//! ```

use common::{Record, Severity, code};
use rebank_core::{Naming, Out, Runner};
use reports::json::{Format, parse};
use reports::{Item, Sink, Test};
use serde::Deserialize;

use super::test::GoTest;

pub const JSON: Format = Format {
    name: "go test JSON",
    signs: &[
        &["Action", "Package"],
        &["Action=build-", "ImportPath"],
        &["Action=output", "Output"],
        &["Action", "Test"],
    ],
    parts: &[""],
    start: || Box::new(|json: &str, sink: Sink| parse(json).map(|event| read(event, sink))),
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Event {
    action: String,
    package: Option<String>,
    test: Option<String>,
    output: String,
}

fn read(Event { action, package, test, output }: Event, sink: Sink) {
    let source = package.as_deref().unwrap_or("go");
    match &*action {
        "build-output" => sink(Item::Text { source: "", text: &output }),
        // The empty line ends the compiler's last error.
        "build-fail" | "start" => sink(Item::Text { source: "", text: "\n" }),
        "output" => {
            // The lines that say whose turn it is among parallel tests are left out of JSON.
            if let Some(test) = test.filter(|_| output.starts_with("    ") && !output.trim_start().starts_with("--- "))
            {
                sink(Item::Text { source, text: &format!("=== NAME  {test}") });
            }
            // Before Go 1.24, the compiler's errors stand between the events as plain text.
            sink(Item::Text { source: if output.ends_with(" failed]\n") { "" } else { source }, text: &output });
        }
        "fail" => {
            sink(Item::Text { source, text: "" });
            sink(Item::Failed(Record::new(
                Severity::Error,
                code::CHECK_FAILED,
                format!("go test says that {source} failed"),
            )));
        }
        _ => {}
    }
}

pub struct Go;

impl Runner for Go {
    fn naming(&self, runner: &str, _test: &Test, _out: &Out) -> Option<Naming> {
        (runner == "go").then(|| Naming::new(&[], "", None))
    }

    fn explain(&self, id: &str, _file: Option<&str>, test: &Test, out: &mut Out) -> Option<Vec<Record>> {
        let is_go = ["--- FAIL: ", "=== RUN ", "FAIL\t", "_test.go:"].iter().any(|sign| test.trace.contains(sign));
        let record = is_go.then(|| failure(&test.group, &test.name, &test.trace, out))??;
        let message = record.failed_test().map(|(_, what)| Record::test_failure(id, what).message);
        Some(vec![Record { message: message.unwrap_or_else(|| record.message.clone()), ..record }])
    }
}

/// Reads a failed test's log as `go test -v` would print it, whatever the log has of that already.
pub fn failure(package: &str, test: &str, log: &str, out: &Out) -> Option<Record> {
    let log = log.trim_end();
    let is_whole_run = log.lines().any(|line| line.starts_with("FAIL\t")) && !log.contains("=== RUN");
    let end = if log.contains("--- FAIL: ") { String::new() } else { format!("--- FAIL: {test} (0.00s)\n") };
    // A panic is printed after the end of its test.
    let crash_at = if log.starts_with("panic: ") { Some(0) } else { log.find("\npanic: ").map(|at| at + 1) };
    let (logged, crash) = log.split_at(crash_at.unwrap_or(log.len()));
    let parts = [&format!("=== RUN   {test}"), logged, &end, crash, &format!("FAIL\t{package}\t0.0s")];
    let run = parts.map(str::trim_end).iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join("\n");
    out.reread(GoTest::default(), if is_whole_run { log } else { &run }).into_iter().next()
}
