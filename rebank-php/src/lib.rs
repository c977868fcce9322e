//! PHP tools' output as records.

use common::cli::{Flag, Spec, Tool};
use rebank_core::DialectKind;
use rebank_core::files::{Language, Toolchain};
use rebank_core::filter::{self, Filter};

pub const DIALECTS: &[DialectKind] = &[];

pub const LANGUAGE: Language = Language {
    name: "PHP",
    extensions: &["php", "phtml"],
    toolchain: Toolchain {
        flag: Flag::option("php", "PROGRAM", "The php that checks files (or BACKPRESSURE_PHP)"),
        variable: "BACKPRESSURE_PHP",
        remedy: "install PHP",
    },
    check: |_, _| vec![common::Record::tool_error("rebank-php cannot check files yet")],
};

const FILTER: Filter = Filter { name: "rebank-php", dialects: &[DIALECTS], languages: &[&LANGUAGE] };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run(args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn PHP errors into records",
    usage: filter::USAGE,
    details: "",
    flags: &[filter::FLAGS, &[LANGUAGE.toolchain.flag]],
    examples: &["rebank-php src/"],
};
