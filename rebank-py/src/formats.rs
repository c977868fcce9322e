//! The line formats of Python's linters, and their JSON. Each row stands under a sample of what it reads.

use common::{Record, Severity};
use rebank_core::DialectKind;
use rebank_core::formats::Sign::{AfterPlace, AtColon, Digit, Ends, PlaceIn, Starts};
use rebank_core::formats::{Format, Formats, Found, Keys, Table};
use reports::json;

use crate::codes::PY_SYNTAX;

pub const DIALECT: DialectKind = DialectKind { name: "Python line formats", start: || Formats::start(&TABLE) };

static TABLE: Table = Table::new(ROWS, &[&PYLINT_JSON, &PYREFLY_JSON, &BANDIT_JSON]);

const PYLINT_SYNTAX: &str = "E0001";
/// How the parser's messages start.
const SYNTAX: [&str; 8] = [
    "invalid ",
    "expected ",
    "unexpected ",
    "unmatched ",
    "unterminated ",
    "unindent ",
    "closing ",
    "inconsistent use",
];
const PYREFLY_SHORT: &str = r"^ ?(?<severity>ERROR|WARN) (?<file>.+?\.(?:pyi?|ipynb)):(?<line>\d+):(?<column>\d+)[\d:-]*: (?<message>.*) \[(?<code>[a-z-]+)\]$";
const PYREFLY: &str = r"^ ?(?<severity>ERROR|WARN) (?<message>.*) \[(?<code>[a-z-]+)\]$";
const PYREFLY_BODY: &[&str] = &[r"^ *--> (?<file>.+):(?<line>\d+):(?<column>\d+)$", r"^ *\d* *\||^  \S"];

const ROWS: &[Format] = &[
    // a.py:1:0: E0401: Unable to import 'requestz' (import-error)
    Format::new(
        "pylint",
        AfterPlace(&[": C", ": R", ": W", ": E", ": F", ": I"]),
        r"^(?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?: (?<code>[CRWEFI]\d{4}): (?<message>.*)",
    )
    .judged_by(pylint),
    // a.py:1: [W0611(unused-import), ] Unused import os
    Format::new(
        "pylint parseable",
        AfterPlace(&[": ["]),
        r"^(?<file>.+?):(?<line>\d+): \[(?<code>[CRWEFI]\d{4})\(.*?\] (?<message>.*)",
    )
    .judged_by(pylint),
    // a.py(3): [E0602(undefined-variable)f] Undefined variable 'x'
    Format::new(
        "pylint msvs",
        AtColon(": ["),
        r"^(?<file>.+)\((?<line>\d+)\): \[(?<code>[CRWEFI]\d{4})\(.*?\] (?<message>.*)",
    )
    .judged_by(pylint),
    // ERROR shop/port.py:1:8-21: Cannot find module `tax` [missing-import]
    Format::new("pyrefly min-text", Starts("ERROR "), PYREFLY_SHORT).judged_by(pyrefly),
    Format::new("pyrefly min-text", Starts("WARN "), PYREFLY_SHORT).judged_by(pyrefly),
    // ERROR Cannot find module `tax` [missing-import]
    //  --> shop/port.py:1:8
    Format::new("pyrefly", Starts("ERROR "), PYREFLY).proved_by(PYREFLY_BODY).judged_by(pyrefly),
    Format::new("pyrefly", Starts("WARN "), PYREFLY).proved_by(PYREFLY_BODY).judged_by(pyrefly),
    Format::failure("pyrefly", Starts("INFO "), r"^ INFO [1-9][\d,]* errors?(?: \(.*\))?$"),
    Format::success("pyrefly", Starts("INFO 0 errors"), ""),
    // ERROR: /app/shop/a.py Imports are incorrectly sorted and/or formatted.
    Format::new("isort", Starts("ERROR: "), r"^ERROR: (?<file>.+) (?<message>Imports are incorrectly sorted.*)"),
    // error: cannot parse: /app/shop/a.py:2:6
    // ParseError: bad input
    Format::new(
        "black",
        Starts("error: cannot parse"),
        r"^error: cannot parse[^:]*: (?<file>.+):(?<line>\d+):(?<column>\d+)$",
    )
    .continued(&[r"^(?<message>\w+Error: .*)", "^    "])
    .columns_from_zero()
    .judged_by(unparsed),
    // error: cannot format /app/shop/a.py: Cannot parse: 2:6: def f(:
    Format::new(
        "black before 26",
        Starts("error: cannot format "),
        r"^error: cannot format (?<file>.+?): (?<message>Cannot parse)[^:]*: (?<line>\d+):(?<column>\d+)",
    )
    .columns_from_zero()
    .judged_by(unparsed),
    Format::refusal("black", Starts("error: cannot format "), ""),
    Format::failure("black", Digit, r"^\d+ files? .*would fail to reformat\.$"),
    // >> Issue: [B101:assert_used] Use of assert detected.
    //    Location: shop/a.py:2:4
    Format::new("bandit", Starts(">> Issue: ["), r"^>> Issue: \[(?<code>\w+):\w+\] (?<message>.*)")
        .continued(&[r"^   Location: (?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?$", r"^   \w|^\d+\t"])
        .columns_from_zero(),
    // shop/a.py:4: B101[bandit]: LOW: Use of assert detected.
    Format::new(
        "bandit custom",
        AfterPlace(&[": B"]),
        r"^(?<file>.+?):(?<line>\d+): (?<code>B\d+)\[bandit\]: \w+: (?<message>.*)",
    ),
    // It passes a file that it could not parse.
    Format::new(
        "bandit's skipped files",
        Ends(&[" AST from file)"]),
        r"^\t(?<file>.+) \((?<message>syntax error .*)\)$",
    )
    .judged_by(|found| Some(Record::new(Severity::Warning, "", format!("bandit skipped it: {}", found.message)))),
    // a.py:1: unused import 'os' (90% confidence)
    Format::new("vulture", Ends(&["% confidence)"]), r"^(?<file>\S.*?):(?<line>\d+): (?<message>.*)"),
    // a.py:1 at module level:
    //         D100: Missing docstring in public module
    Format::new("pydocstyle", AfterPlace(&[" at ", " in "]), r"^(?<file>.+\.py):(?<line>\d+) (?<message>.*:)$")
        .proved_by(&[r"^        (?<code>D\d+): (?<message>.*)"]),
    // ./a.py:1:1: 'os' imported but unused
    // A search's hit has indented source in the message's place.
    Format::new(
        "pyflakes",
        PlaceIn(&[".py", ".pyi", ".pyw", ".ipynb"]),
        r"^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<message>\S.*)",
    )
    .judged_by(pyflakes),
    Format::success("ruff", Starts("All checks passed!"), ""),
    Format::success("ruff format", Ends(&[" already formatted", " would be left unchanged."]), r"^\d+ files? "),
    Format::success("mypy", Starts("Success: no issues found"), ""),
    Format::success("pyright", Starts("0 errors, "), ""),
    Format::success("pylint", Starts("Your code has been rated at "), ""),
    Format::success("bandit", Starts("No issues identified."), ""),
];

/// `-f json` and `-f json2`.
const PYLINT_JSON: json::Format = json::Format {
    name: "pylint JSON",
    signs: &[&["[].message-id"], &["messages[].messageId", "messages[].symbol"], &["statistics.messageTypeCount"]],
    parts: &["[]", "messages[]"],
    start: || {
        Keys::new(["/path", "/line", "/column", "", "/message-id /messageId", "/message"]).judged_by(pylint).reader()
    },
};

const PYREFLY_JSON: json::Format = json::Format {
    name: "pyrefly JSON",
    signs: &[&["errors[].stop_line"]],
    parts: &["errors[]"],
    start: || {
        let keys = Keys::new(["/path", "/line", "/column", "/severity", "/name", "/concise_description /description"]);
        keys.judged_by(pyrefly).reader()
    },
};

const BANDIT_JSON: json::Format = json::Format {
    name: "bandit JSON",
    signs: &[&["generated_at", "metrics._totals"], &["generated_at", "results[].issue_severity"]],
    parts: &["results[]"],
    start: || {
        Keys::new(["/filename", "/line_number", "/col_offset", "", "/test_id", "/issue_text"])
            .columns_from_zero()
            .reader()
    },
};

fn pylint(found: &mut Found) -> Option<Record> {
    // Its columns start at 0, but a syntax error's is Python's own.
    found.column = found.column.map(|column| column.saturating_add(u32::from(found.code != PYLINT_SYNTAX)));
    Some(match found.code.as_bytes().first() {
        Some(b'I') => return None,
        Some(b'F') => Record::tool_error(format!("{}: {}", found.code, found.message)),
        Some(b'E') if found.code == PYLINT_SYNTAX => found.record_as(Severity::FatalSyntax),
        Some(b'E') => found.record_as(Severity::Error),
        _ => found.record_as(Severity::Warning),
    })
}

fn pyflakes(found: &mut Found) -> Option<Record> {
    let is_syntax =
        SYNTAX.iter().any(|start| found.message.starts_with(start)) || found.message.ends_with("was never closed");
    if is_syntax { unparsed(found) } else { Some(found.record()) }
}

fn pyrefly(found: &mut Found) -> Option<Record> {
    Some(if found.code == "parse-error" { found.record_as(Severity::FatalSyntax) } else { found.record() })
}

fn unparsed(found: &mut Found) -> Option<Record> {
    let message = if found.message.is_empty() { "cannot parse" } else { &found.message };
    Some(Record::new(Severity::FatalSyntax, PY_SYNTAX, message))
}
