//! Linters that write JUnit XML, with a suite for each file and a failed case for each finding. Those are no tests:
//! when one is mended, nothing passes in its place.
//!
//! ```text
//! <testcase name="org.ruff.F401" line="1" column="8"><failure message="`os` imported but unused">
//! <testcase name="eslint(eqeqeq)"><error message="Expected ===">line 4, column 12, Expected ===</error>
//! <testcase name="PSR12.Files.FileHeader at a.php (1:1)"><failure type="error" message="…"/>
//! <testcase name="errcheck" classname="cart/cart.go:7:9"><failure message="…"/>
//! ```

use common::{Record, Severity, code};

use crate::item::{Item, Sink, Test};

/// How their suites' names or packages start.
const LINTERS: [&str; 9] =
    ["org.ruff", "ruff", "Biome", "org.biome", "org.eslint", "PHP_CodeSniffer", "phpstan", "pyrefly", "ty"];

#[derive(Clone, Copy, PartialEq)]
pub enum Linter {
    /// Its errors are `<error>` and its warnings `<failure>`.
    Oxlint,
    /// Its one failure holds its usual output.
    Mypy,
    Other,
}

impl Linter {
    pub fn of_suite(name: &str, package: &str) -> Option<Linter> {
        let is_linter = |name: &str| {
            let version = |linter| name.strip_prefix(linter)?.strip_prefix(' ');
            LINTERS
                .iter()
                .any(|linter| name == *linter || version(linter).is_some_and(|it| it.starts_with(char::is_numeric)))
        };
        match name {
            "Oxlint" => Some(Linter::Oxlint),
            "mypy" => Some(Linter::Mypy),
            _ => (is_linter(name) || is_linter(package)).then_some(Linter::Other),
        }
    }

    /// golangci-lint does not name itself.
    pub fn of_case(test: &Test) -> Option<Linter> {
        matches!(place(&test.group), Some((file, _, Some(_))) if !file.contains(' ')).then_some(Linter::Other)
    }
}

/// `element` is the one that failed the case.
pub fn report(linter: Linter, case: &Test, suite: &str, column: Option<u32>, element: &str, sink: Sink) {
    if linter != Linter::Mypy {
        return sink(Item::Finding(finding(linter, case, suite, column, element)));
    }
    sink(Item::Text { source: "mypy", text: &case.trace });
    let words = format!("mypy's JUnit report has a failure: {}", case.trace.trim().lines().next().unwrap_or_default());
    sink(Item::Failed(Record::new(Severity::Error, code::CHECK_FAILED, words)));
}

fn finding(linter: Linter, case: &Test, suite: &str, column: Option<u32>, element: &str) -> Record {
    let (rule, placed) = case.name.split_once(" at ").unwrap_or((&case.name, ""));
    let rule = rule.strip_prefix("org.").and_then(|rule| rule.split_once('.')).map_or(rule, |(_, rule)| rule);
    let numbered = case.trace.trim_start().strip_prefix("line ").or(placed.rsplit_once(" (").map(|(_, place)| place));
    let mut numbers =
        numbered.unwrap_or_default().split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let (file, line, column) = match place(&case.group).or_else(|| place(&case.name)) {
        Some((file, line, column)) => (file, Some(line), column),
        None if case.line.is_some() => (suite, case.line, column),
        None => (suite, numbers.next(), numbers.next()),
    };
    let is_warning = case.kind.eq_ignore_ascii_case("warning") || (linter == Linter::Oxlint && element == "failure");
    let message = if case.message.is_empty() { case.trace.trim() } else { &case.message };
    // A message that holds its own place would change whenever the code moves.
    let message = message.strip_prefix(&case.group).and_then(|rest| rest.strip_prefix(": ")).unwrap_or(message);
    let rule = if place(rule).is_some() { "" } else { rule };
    Record::new(if is_warning { Severity::Warning } else { Severity::Error }, rule, message).at(file, line, column)
}

fn place(text: &str) -> Option<(&str, u32, Option<u32>)> {
    let numbered = |text| str::rsplit_once(text, ':').and_then(|(before, number)| Some((before, number.parse().ok()?)));
    let (before, last) = numbered(text)?;
    let (file, line, column) = numbered(before).map_or((before, last, None), |(file, line)| (file, line, Some(last)));
    file.contains('.').then_some((file, line, column))
}
