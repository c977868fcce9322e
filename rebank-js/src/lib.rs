//! JavaScript tools' output as records.

mod check;
pub mod ts_codes;

use common::cli::{Flag, Spec, Tool};
use common::{Record, Severity};
use rebank_core::DialectKind;
use rebank_core::files::{Language, Toolchain};
use rebank_core::filter::{self, Filter};

pub const DIALECTS: &[DialectKind] = &[];

pub const LANGUAGE: Language = Language {
    name: "JavaScript",
    extensions: &["js", "mjs", "cjs", "jsx"],
    toolchain: Toolchain {
        flag: Flag::option("node", "PROGRAM", "The node that checks files (or BACKPRESSURE_NODE)"),
        variable: "BACKPRESSURE_NODE",
        remedy: "install Node.js",
    },
    check: check::check,
};

const FILTER: Filter = Filter { name: "rebank-js", dialects: &[DIALECTS], languages: &[&LANGUAGE] };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run(args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn JavaScript errors into records",
    usage: filter::USAGE,
    details: "",
    flags: &[filter::FLAGS, &[LANGUAGE.toolchain.flag]],
    examples: &["rebank-js src/"],
};

fn syntax_error(message: &str) -> Record {
    Record::new(Severity::FatalSyntax, "JS_SYNTAX", message)
}
