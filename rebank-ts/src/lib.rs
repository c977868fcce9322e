//! TypeScript tools' output as records.

mod check;
mod jsdoc;
mod tsc;

use common::cli::{Spec, Tool};
use rebank_core::DialectKind;
use rebank_core::files::Language;
use rebank_core::filter::{self, Filter};

pub const DIALECTS: &[DialectKind] = &[tsc::DIALECT];

pub const LANGUAGE: Language =
    Language { name: "TypeScript", extensions: &check::EXTENSIONS, toolchain: check::TOOLCHAIN, check: check::check };

/// Only parses the files: quick enough for every edit, since it loads neither their project nor their imports.
pub const SYNTAX_ALONE: Language = Language { check: check::syntax::check, ..LANGUAGE };

const FILTER: Filter =
    Filter { name: "rebank-ts", dialects: &[DIALECTS, rebank_js::DIALECTS], languages: &[&LANGUAGE] };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run_asking(&[rebank_js::QUESTION], args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn TypeScript errors into records",
    usage: filter::USAGE,
    details: "\
Reads the output of tsc (plain, --pretty, -b and --watch) and of every tool that rebank-js reads.

Given files or folders, it checks each file under the nearest tsconfig that includes it, and reports all the errors
of that project, of the projects it references and of those that reference it. A file that no tsconfig includes is
checked too. Nothing is written into the project. tsc is the nearest node_modules/.bin/tsc, or else the one on PATH.",
    flags: &[filter::FLAGS, &[LANGUAGE.toolchain.flag]],
    examples: &["rebank-ts src/", "rebank-ts -- npx tsc --noEmit", "npx tsc -b 2>&1 | rebank-ts"],
};
