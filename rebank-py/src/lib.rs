//! Python tools' output as records.

mod files;

use common::cli::{Flag, Spec, Tool};
use rebank_core::DialectKind;
use rebank_core::files::{Language, Toolchain};
use rebank_core::filter::{self, Filter};

pub const DIALECTS: &[DialectKind] = &[];

pub const LANGUAGE: Language = Language {
    name: "Python",
    extensions: &["py", "pyi", "pyw"],
    toolchain: Toolchain {
        flag: Flag::option("python", "PROGRAM", "The python that checks files (or BACKPRESSURE_PYTHON)"),
        variable: "BACKPRESSURE_PYTHON",
        remedy: "install Python 3",
    },
    check: files::check,
};

const PY_SYNTAX: &str = "PY_SYNTAX";
const PY_WARNING: &str = "PY_WARNING";

const FILTER: Filter = Filter { name: "rebank-py", dialects: &[DIALECTS], languages: &[&LANGUAGE] };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run(args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn Python errors into records",
    usage: filter::USAGE,
    details: "",
    flags: &[filter::FLAGS, &[LANGUAGE.toolchain.flag]],
    examples: &["rebank-py src/"],
};
