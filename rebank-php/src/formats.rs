//! The line formats of PHP's linters, and their JSON. Each row stands under a sample of what it reads.

use common::{Record, Severity};
use rebank_core::DialectKind;
use rebank_core::formats::Sign::{AfterPlace, Digit, Ends, PlaceIn, Starts};
use rebank_core::formats::{Format, Formats, Found, Keys, Table};
use reports::json;

use crate::phpcs::lines;
use crate::phpstan;

pub const DIALECT: DialectKind = DialectKind { name: "PHP line formats", start: || Formats::start(&TABLE) };

static TABLE: Table = Table::new(ROWS, &[&PSALM_JSON]);

const PSALM: &str = r"^(?<severity>ERROR|INFO): (?<code>[A-Z]\w+) - (?<file>.+?):(?<line>\d+):(?<column>\d+) - (?<message>.*?)(?: \(see http\S+\))?$";

const ROWS: &[Format] = &[
    // a.php:5:5: error - Expected 1 space(s) after IF keyword; 0 found (Squiz.ControlStructures.ControlSignature.Space)
    Format::new(
        "phpcs emacs",
        AfterPlace(&[": error - ", ": warning - "]),
        r"^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<severity>\w+) - (?<message>.*)",
    )
    .judged_by(|found| Some(lines::finding(lines::severity(&found.severity)?, &found.message))),
    // "a.php",3,32,error,"Visibility must be declared on method \"add\"",Squiz.Scope.MethodScope.Missing,5,0
    Format::new(
        "phpcs CSV",
        Ends(&[",0", ",1"]),
        r#"^"(?<file>.+?)",(?<line>\d+),(?<column>\d+),(?<severity>error|warning),"(?<message>.*)",(?<code>[^,]*),"#,
    )
    .judged_by(|found| Some(Record { message: found.message.replace("\\\"", "\""), ..found.record() })),
    // ERROR: InvalidReturnType - src/a.php:3:24 - The declared return type is incorrect (see https://psalm.dev/011)
    Format::new("Psalm", Starts("ERROR: "), PSALM).continued(&[r"\S"]).judged_by(psalm),
    Format::new("Psalm", Starts("INFO: "), PSALM).continued(&[r"\S"]).judged_by(psalm),
    // /app/src/a.php:10:5:error - UndefinedFunction: Function missing does not exist
    Format::new(
        "Psalm text",
        AfterPlace(&[":error - ", ":warning - "]),
        r"^(?<file>.+?):(?<line>\d+):(?<column>\d+):(?<severity>\w+) - (?:(?<code>[A-Z]\w+): )?(?<message>.*?)(?: \(see http\S+\))?$",
    )
    .judged_by(psalm),
    Format::failure("Psalm", Digit, r"^[1-9]\d* errors found$"),
    Format::success("Psalm", Starts("No errors found!"), ""),
    // /app/src/Cart.php:5:Function name() should return string but returns int. [identifier=return.type]
    // A search prints the same, with source in the message's place; PHPStan's is a sentence.
    Format::new(
        "PHPStan raw",
        Ends(&[".", "]"]),
        r"^(?<file>\S.*?\.php)(?: \(in context of [^)]*\))?:(?<line>\d+):(?<message>[A-Z][a-zA-Z]+ .*\.)(?: \[identifier=(?<code>\S+)\])?$",
    )
    .judged_by(phpstan::judge),
    Format::new("PHPStan raw", PlaceIn(&[".php"]), r"^(?<file>.+\.php):(?<line>\d+):(?<message>[A-Z][a-z]+ [a-z]+ .*[^;{}(,\]])$")
        .may_be_logged(),
    Format::new("PHPStan raw", AfterPlace(&[":Syntax error, "]), r"^(?<file>.+\.php):(?<line>\d+):(?<message>.*?)(?: \[identifier=\S+\])?$")
        .judged_by(phpstan::judge),
    // ?:?:Ignored error pattern #Foo# was not matched in reported errors.
    Format::new("PHPStan raw", Starts("?:?:"), r"^\?:\?:(?<message>.*)").may_be_logged().judged_by(phpstan::judge),
    Format::failure("PHPStan", Starts("[ERROR] Found "), r"Found \d+ errors?"),
    Format::success("PHPStan", Starts("[OK] No errors"), ""),
    Format::success("php -l", Starts("No syntax errors detected in "), ""),
];

const PSALM_JSON: json::Format = json::Format {
    name: "Psalm JSON",
    signs: &[&["[].line_from", "[].file_name"]],
    parts: &["[]"],
    start: || {
        Keys::new(["/file_name", "/line_from", "/column_from", "/severity", "/type", "/message"])
            .judged_by(psalm)
            .reader()
    },
};

fn psalm(found: &mut Found) -> Option<Record> {
    Some(if found.code == "ParseError" { found.record_as(Severity::FatalSyntax) } else { found.record() })
}
