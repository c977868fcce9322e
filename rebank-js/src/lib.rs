//! JavaScript tools' output as records.

mod ask;
mod check;
mod esbuild;
mod formats;
mod linters;
mod node;
mod notices;
mod reported;
mod runners;
mod source;
mod syntax;
mod thrown;
pub mod ts_codes;
mod vite;

use common::cli::{Spec, Tool};
use rebank_core::DialectKind;
use rebank_core::ask::Question;
use rebank_core::files::Language;
use rebank_core::filter::{self, Filter};

/// Those that know a line by its own words come before those that go by its shape.
pub const DIALECTS: &[DialectKind] = &[
    DialectKind::of::<notices::Notices>("JavaScript tools"),
    DialectKind::of::<runners::Bun>("bun test"),
    DialectKind::of::<runners::Deno>("deno test"),
    DialectKind::of::<runners::Playwright>("playwright"),
    DialectKind::of::<vite::Vite>("vite"),
    DialectKind::of::<runners::Vitest>("vitest"),
    DialectKind::of::<runners::Jest>("jest"),
    DialectKind::of::<node::Tap>("TAP"),
    DialectKind::of::<esbuild::Esbuild>("esbuild"),
    DialectKind::of::<linters::Biome>("biome"),
    DialectKind::of::<linters::Eslint>("eslint"),
    DialectKind::of::<node::Node>("node"),
    DialectKind::of::<runners::Mocha>("mocha"),
    DialectKind::of::<linters::Oxlint>("oxlint"),
    DialectKind::of::<linters::Prettier>("prettier"),
    formats::DIALECT,
    DialectKind::of::<linters::OneLine>("Biome and oxlint, on one line"),
];

/// Asks `node --test`, jest, vitest and mocha for their outcomes.
pub const QUESTION: Question = ask::ask;

pub const LANGUAGE: Language = Language {
    name: "JavaScript",
    extensions: &["js", "mjs", "cjs", "jsx"],
    toolchain: check::TOOLCHAIN,
    check: check::check,
};

const FILTER: Filter = Filter { name: "rebank-js", dialects: &[DIALECTS], languages: &[&LANGUAGE] };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run_asking(&[QUESTION], args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn JavaScript errors into records",
    usage: filter::USAGE,
    details: "Reads the output of node, eslint, oxlint, biome, prettier --check, jest, vitest, mocha, node --test, \
        bun test, deno, playwright, esbuild, vite, webpack, stylelint and others, and reports such as JUnit XML and \
        SARIF. Given files or folders, it compiles each .js, .mjs, .cjs \
        and .jsx file with your node, as CommonJS or as a module just as node would, and runs none of them.",
    flags: &[filter::FLAGS, &[LANGUAGE.toolchain.flag]],
    examples: &["rebank-js src/", "rebank-js -- npm test", "npx eslint . 2>&1 | rebank-js"],
};
