//! The line formats of other linters and compilers, where `file:line: message` would lose something, and their JSON.
//! Each row stands under a sample of what it reads.

use common::{Record, Severity};
use rebank_core::DialectKind;
use rebank_core::formats::Sign::{AfterPlace, Ends, PlaceIn, Starts};
use rebank_core::formats::{Format, Formats, Found, Keys, Table};
use reports::json;

pub const DIALECT: DialectKind = DialectKind { name: "other line formats", start: || Formats::start(&TABLE) };

static TABLE: Table = Table::new(ROWS, &[&GOLANGCI_JSON]);

const ROWS: &[Format] = &[
    // Its findings with a column read as `go vet`'s do. A log's line has none either, so only these linters' are taken.
    // cart/cart.go:5: The line is 130 characters long (lll)
    Format::new(
        "golangci-lint",
        PlaceIn(&[".go"]),
        r"^(?<file>\S+\.go):(?<line>\d+): (?<message>.*) \((?<code>lll|dupl|funlen|godox|gci|gofmt|gofumpt|goimports|golines|revive)\)$",
    ),
    Format::failure("golangci-lint", Ends(&[" issues:"]), r"^[1-9]\d* issues:$"),
    Format::success("golangci-lint", Starts("0 issues."), ""),
    Format::refusal("golangci-lint", Starts("The command is terminated due to an error"), ""),
    Format::refusal("golangci-lint", Starts("level=error msg=\"Running error"), ""),
    // a.yml:2:1: [error] duplication of key "a" in mapping (key-duplicates)
    Format::new(
        "yamllint parsable",
        PlaceIn(&[".yml", ".yaml"]),
        r"^(?<file>.+?):(?<line>\d+):(?<column>\d+): \[(?<severity>error|warning)\] (?<message>.*?)(?: \((?<code>[a-z-]+)\))?$",
    ),
    // ./a.py:1: teh ==> the
    Format::new("codespell", PlaceIn(&[".py", ".go"]), r"^(?<file>.+?):(?<line>\d+): (?<message>\S+ ==> .*)"),
    // error: `teh` should be `the`
    //   ╭▸ a.py:8:20
    Format::new("typos", Starts("error: `"), r"^error: (?<message>`.*` (?:should be `.*|is disallowed))$")
        .proved_by(&[r"^ *(?:-->|╭▸) (?<file>.+?)(?::(?<line>\d+))?:(?<column>\d+)$", r"^ *\d* *(?:\||│|╰)"]),
    // a.md:1:5 - Unknown word (wrnog)
    Format::new("cspell", AfterPlace(&[" - Unknown word", " - Forbidden word", " - Misspelled word"]), r"^(?<file>.+?):(?<line>\d+):(?<column>\d+) - (?<message>.*)"),
    // Cart.cs(3,5): error CS1002: ; expected [/app/Shop.csproj]
    Format::new(
        "MSBuild",
        Ends(&["proj]"]),
        r"^ *(?:\d+>)?(?<file>.+?)\((?<line>\d+),(?<column>\d+)[\d,]*\): (?<severity>error|warning) (?<code>\w+): (?<message>.*) \[.*\]$",
    )
    .once()
    .judged_by(compiled),
    // [ERROR] /app/src/main/java/Cart.java:[3,5] cannot find symbol
    Format::new("Maven", Starts("[ERROR] "), r"^\[ERROR\] (?<file>.+\.(?:java|kt)):\[(?<line>\d+),(?<column>\d+)\] (?<message>.*)")
        .continued(&["^  (?<message>symbol: .*)"])
        .once()
        .judged_by(compiled),
    Format::failure("Maven", Starts("[INFO] BUILD FAILURE"), ""),
];

const GOLANGCI_JSON: json::Format = json::Format {
    name: "golangci-lint JSON",
    signs: &[&["Issues[].FromLinter"], &["Issues", "Report.Linters"]],
    parts: &["Issues[]"],
    start: || Keys::new(["/Pos/Filename", "/Pos/Line", "/Pos/Column", "", "/FromLinter", "/Text"]).reader(),
};

/// An analyser's error does not stop the compiler.
fn compiled(found: &mut Found) -> Option<Record> {
    let is_compilers = found.code.is_empty() || ["CS", "BC", "FS"].iter().any(|start| found.code.starts_with(start));
    Some(if found.is_error() && is_compilers { found.record_as(Severity::FatalSyntax) } else { found.record() })
}
