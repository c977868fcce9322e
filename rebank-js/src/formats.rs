//! The line formats of the web's linters and bundlers. Each row stands under a sample of what it reads.

use common::{Record, Severity, code};
use rebank_core::DialectKind;
use rebank_core::formats::Sign::{AfterPlace, AtColon, Digit, Ends, PlaceIn, Starts};
use rebank_core::formats::{Format, Formats, Found, Table};

use crate::linters::{eslint_finding, json};
use crate::syntax::syntax_error;
use crate::ts_codes;

pub const DIALECT: DialectKind = DialectKind { name: "JavaScript line formats", start: || Formats::start(&TABLE) };

static TABLE: Table = Table::new(ROWS, json::FORMATS);

const STYLES: &[&str] =
    &[".css", ".scss", ".sass", ".less", ".pcss", ".sss", ".vue", ".svelte", ".html", ".astro", ".jsx", ".tsx"];
const STANDARD: &str = r"^  (?<file>\S.*?):(?<line>\d+):(?<column>\d+): (?<message>.*?)(?: \((?:null|(?<code>\S+))\)(?: \((?<severity>warning)\))?)?$";
const DENO_FRAME: &str = r"^ +at (?<file>\S.*):(?<line>\d+):(?<column>\d+)$";
const DENO_TYPE: &str = r"^(?:error: )?(?<code>TS\d+) \[(?<severity>[A-Z]+)\]: (?<message>.*)";
const DENO_TYPE_BODY: &[&str] = &[DENO_FRAME, r"^  +(?<message>[A-Z].*\.)$", r"\S"];
const DENO_COMPACT: &str = r"^(?<file>.+): line (?<line>\d+), col (?<column>\d+) - (?<message>.*) \((?<code>\S+)\)$";
const WEBPACK: &str = r"^(?<severity>ERROR|WARNING)(?:\[(?<code>\w+)\])? in (?:(?<file>\S*[./]\S*)|\w+)(?: \(.*\))?(?: (?<line>\d+):(?<column>\d+)\S*)?$";
const WEBPACK_BODY: &[&str] = &[
    r"^resolve '|^(?<message>[A-Za-z].*)|^\S+ (?<line>\d+):(?<column>\d+)\S*$",
    r"^ +(?<code>TS\d+): (?<message>.*)|^\S+ (?<line>\d+):(?<column>\d+)\S*$",
    r"^(?:[ >\[]|You may need |File was )",
    r"^(?<message>.+)",
];

const ROWS: &[Format] = &[
    // a.js:3:3: Unexpected 'debugger' statement. [Error/no-debugger]
    Format::new(
        "ESLint unix",
        Ends(&["]"]),
        r"^(?<file>\S.*?):(?<line>\d+):(?<column>\d+): (?<message>.*) \[(?<severity>Error|Warning)(?:/(?<code>.+))?\]$",
    )
    .may_be_logged()
    .judged_by(eslint),
    // a.js: line 3, col 3, Error - Unexpected 'debugger' statement. (no-debugger)
    Format::new(
        "ESLint or stylelint compact",
        AtColon(": line "),
        r"^(?<file>.+): line (?<line>\d+), col (?<column>\d+), (?<severity>[Ee]rror|[Ww]arning) - (?<message>.*?)(?: \((?<code>[\w@/()-]+)\))?$",
    )
    .may_be_logged()
    .judged_by(eslint),
    // a.js:3:3: warning eslint(no-debugger): `debugger` statement is not allowed help: Remove it
    Format::new(
        "oxlint for agents",
        AfterPlace(&[": error", ": warning"]),
        r"^(?<file>.+\.(?:[cm]?[jt]sx?|vue|svelte|astro)):(?<line>\d+):(?<column>\d+): (?<severity>error|warning)(?: (?<code>\S+\(\S+\)))?: (?<message>.*?)(?: help: .*)?$",
    )
    .may_be_logged()
    .judged_by(eslint),
    // standard: Use JavaScript Standard Style (https://standardjs.com)
    //   /app/a.js:2:1: Unexpected 'debugger' statement. (no-debugger)
    Format::heading("standard", Starts("standard: "), ""),
    Format::new("standard", Ends(&[")", "."]), STANDARD).under_heading().judged_by(eslint),
    // src/a.css
    //   1:12  ✖  Invalid hex color "#ggg"  color-no-invalid-hex
    Format::heading("stylelint", Ends(STYLES), r"^(?<file>\S.*)"),
    Format::new("stylelint", Digit, r"^ +(?<line>\d+):(?<column>\d+) +(?<severity>✖|⚠|×|‼) +(?<message>.*?)(?:  +(?<code>\S+))? *$")
        .under_heading()
        .judged_by(json::stylelint),
    // a.css:2:3: Empty block (block-no-empty) [warning]
    Format::new(
        "stylelint unix",
        PlaceIn(STYLES),
        r"^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<message>.* \((?<code>\S+)\)) \[(?<severity>error|warning)\]$",
    )
    .judged_by(json::stylelint),
    // README.md:3:5 error MD009/no-trailing-spaces Trailing spaces [Expected: 0 or 2; Actual: 3]
    Format::new(
        "markdownlint",
        PlaceIn(&[".md", ".mdx", ".markdown"]),
        r"^(?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?:? (?:(?<severity>error|warning) )?(?<code>[A-Z]+\d+)/\S+ (?<message>.*)",
    ),
    Format::success("markdownlint", Starts("Summary: 0 "), r"^Summary: 0 (?:error|issue)"),
    // /app/src/A.svelte:2:9
    // Error: Type 'string' is not assignable to type 'number'. (ts)
    Format::new("svelte-check", AfterPlace(&[""]), r"^(?<file>.+\.(?:svelte|[cm]?[jt]s|json)):(?<line>\d+):(?<column>\d+)$")
        .proved_by(&[
            r"^(?<severity>Error|Warn|Hint): (?<message>.*?)(?: \((?:ts|js|css|svelte)\))? *$",
            r"^https://svelte\.dev/e/(?<code>\w+)",
            r"^  +(?<message>[A-Z].*\.)(?: \((?:ts|js)\))?$",
            r"\S",
        ]),
    // 1798216023256 ERROR "src/A.svelte" 2:9 "Type 'string' is not assignable to type 'number'."
    Format::new(
        "svelte-check machine",
        Digit,
        r#"^\d{12,} (?<severity>ERROR|WARNING) "(?<file>.+?)" (?<line>\d+):(?<column>\d+) (?<message>".*")$"#,
    )
    .judged_by(svelte),
    // 1798216023256 {"type":"ERROR","filename":"src/A.svelte","start":{"line":1,"character":8},"end":{…},"message":"…"}
    Format::new(
        "svelte-check machine-verbose",
        Digit,
        r#"^\d{12,} \{"type":"(?<severity>\w+)","filename":"(?<file>.+?)","start":\{"line":(?<line>\d+),"character":(?<column>\d+).*?"message":(?<message>"(?:[^"\\]|\\.)*")"#,
    )
    .columns_from_zero()
    .judged_by(|found| {
        found.line = found.line.map(|line| line.saturating_add(1));
        svelte(found)
    }),
    Format::refusal("svelte-check", Digit, r"^\d{12,} FAILURE "),
    Format::success("svelte-check", Digit, r"^\d{12,} COMPLETED \d+ FILES 0 ERRORS"),
    Format::success("svelte-check", Starts("svelte-check found "), r"^svelte-check found 0 errors"),
    Format::failure("svelte-check", Starts("svelte-check found "), ""),
    // ERROR in ./src/index.js 1:0-31
    // Module not found: Error: Can't resolve './tax.js' in '/app/src'
    Format::new("webpack", Starts("ERROR"), WEBPACK).proved_by(WEBPACK_BODY).columns_from_zero().may_be_logged().judged_by(webpack),
    Format::new("webpack", Starts("WARNING"), WEBPACK).proved_by(WEBPACK_BODY).columns_from_zero().judged_by(webpack),
    Format::failure("webpack", Starts("webpack "), r"^webpack .*compiled with \d+ error"),
    Format::success("webpack", Starts("webpack "), r"^webpack .*compiled "),
    Format::success("vite", Starts("✓ built in "), ""),
    // TS2322 [ERROR]: Type 'string' is not assignable to type 'number'.
    //     at file:///app/src/port.ts:1:14
    Format::new("deno check", Starts("TS"), DENO_TYPE).until_place(DENO_TYPE_BODY).judged_by(typescript),
    Format::new("deno check", Starts("error: TS"), DENO_TYPE).until_place(DENO_TYPE_BODY).judged_by(typescript),
    // error: SyntaxError: Expression expected
    //     at file:///app/a.ts:1:12
    Format::new("deno's parser", Starts("error: SyntaxError: "), r"^error: SyntaxError: (?<message>.*)")
        .until_place(&[DENO_FRAME, r"^ *\d* *\|"])
        .judged_by(|found| Some(syntax_error(&found.message))),
    Format::new("deno's parser", Starts("Error linting: "), "^Error linting: ")
        .until_place(&[DENO_FRAME, r"^ *\d* *\|", r"^ +(?:SyntaxError: )?(?<message>.+)"])
        .judged_by(|found| Some(syntax_error(&found.message))),
    // error[no-var]: `var` keyword is not allowed.
    //  --> /app/a.ts:2:3
    Format::new("deno lint", Starts("error["), r"^error\[(?<code>[a-z][\w/-]+)\]: (?<message>.*)")
        .proved_by(&[r"^ *--> (?<file>.+\.[cm]?[jt]sx?):(?<line>\d+):(?<column>\d+)$", r"^ *\d* *\||^ +="]),
    // file:///app/a.ts: line 2, col 3 - `var` keyword is not allowed. (no-var)
    Format::new("deno lint compact", Starts("file://"), DENO_COMPACT),
    Format::new("deno lint compact", AtColon(": line "), DENO_COMPACT),
    // from /app/a.ts:
    // 2 | -  var n = 1
    Format::new("deno fmt", Starts("from "), r"^from (?<file>.+):$")
        .proved_by(&[r"^ *\d* *\| "])
        .judged_by(|_| Some(Record::new(Severity::Error, "unformatted", "File would be reformatted"))),
    Format::failure("deno", Starts("Found "), r"^Found [1-9]\d* problems?\b"),
    Format::failure("deno", Starts("error: "), r"^error: (?:Type checking failed|Test failed|Found \d+ not formatted)"),
    Format::success("deno", Starts("Check"), r"^Checked \d+ files?|^Check \S+\.[cm]?[jt]sx?$"),
];

fn eslint(found: &mut Found) -> Option<Record> {
    Some(eslint_finding(found.is_error(), &found.code, &found.message))
}

fn typescript(found: &mut Found) -> Option<Record> {
    let number = found.code.strip_prefix("TS").and_then(|number| number.parse().ok());
    Some(
        number
            .filter(|_| found.is_error())
            .map_or_else(|| found.record(), |it| found.record_as(ts_codes::severity(it))),
    )
}

/// The message is quoted as in JSON, and ends with a link whose last word is the rule.
fn svelte(found: &mut Found) -> Option<Record> {
    let said: String = serde_json::from_str(&found.message).unwrap_or_else(|_| found.message.clone());
    let (message, code) = said.split_once("\nhttps://svelte.dev/e/").unwrap_or((&said, ""));
    (found.code, found.message) = (code.to_owned(), message.lines().map(str::trim).collect::<Vec<_>>().join("\n"));
    Some(found.record())
}

fn webpack(found: &mut Found) -> Option<Record> {
    let unparsed = found.message.strip_prefix("Module parse failed: ").or(found.message.split("SyntaxError: ").nth(1));
    if let Some(said) = unparsed.and_then(|said| said.lines().next()).filter(|_| found.is_error()) {
        // It ends with the place, which would move.
        return Some(syntax_error(said.rsplit_once(" (").map_or(said, |(said, _)| said)));
    }
    if found.message.starts_with("Module not found") && found.is_error() {
        code::LOAD_ERROR.clone_into(&mut found.code);
    }
    typescript(found)
}
