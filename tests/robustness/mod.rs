//! Input as people really save it, input without end, and output that cannot be written.

mod children;
mod ci_logs;
mod floods;
mod reports;
mod saving;
mod windows;
mod writing;

use crate::cases::Case;
use crate::support::checkout;

/// coverage.py's three reports on one small file, in `samples/`.
pub const REPORTS: [&str; 3] = ["lcov.info", "cobertura.xml", "coverage.json"];
const REBANKS: [&str; 5] = ["rebank", "rebank-js", "rebank-ts", "rebank-py", "rebank-php"];

pub fn sample(name: &str) -> String {
    std::fs::read_to_string(checkout().join("tests/robustness/samples").join(name)).unwrap()
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A real tool's output with errors, for each of `REBANKS`. Its paths are from `/no/project`.
fn failures() -> [(&'static str, String); 5] {
    let ids = [
        "gnu/gcc/errors",
        "js/node-20/type-error-nested",
        "ts/tsc-5/plain-next-paths",
        "py/python-3.9/name-error",
        "php/php-8.2/uncaught-log",
    ];
    std::array::from_fn(|at| (REBANKS[at], capture(ids[at])))
}

fn capture(id: &str) -> String {
    let case = Case::all().into_iter().find(|case| case.text("id") == id).unwrap_or_else(|| panic!("no case {id}"));
    case.text("output").replace("{ROOT}", "/no/project")
}

fn record(message: &str) -> String {
    format!(r#"{{"file":"a.py","line":1,"column":null,"message":"{message}","code":"E1","severity":"ERROR"}}"#)
}
