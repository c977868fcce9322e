//! TypeScript tools' output as records.

use common::cli::{Flag, Spec, Tool};
use rebank_core::DialectKind;
use rebank_core::files::{Language, Toolchain};
use rebank_core::filter::{self, Filter};

pub const DIALECTS: &[DialectKind] = &[];

pub const LANGUAGE: Language = Language {
    name: "TypeScript",
    extensions: &["ts", "tsx", "mts", "cts"],
    toolchain: Toolchain {
        flag: Flag::option("tsc", "PROGRAM", "The tsc that checks files (or BACKPRESSURE_TSC)"),
        variable: "BACKPRESSURE_TSC",
        remedy: "run `npm install --save-dev typescript`",
    },
    check: |_, _| vec![common::Record::tool_error("rebank-ts cannot check files yet")],
};

const FILTER: Filter =
    Filter { name: "rebank-ts", dialects: &[DIALECTS, rebank_js::DIALECTS], languages: &[&LANGUAGE] };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run(args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn TypeScript errors into records",
    usage: filter::USAGE,
    details: "",
    flags: &[filter::FLAGS, &[LANGUAGE.toolchain.flag]],
    examples: &["rebank-ts src/"],
};
