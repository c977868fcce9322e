//! PHP tools' output as records.

mod ask;
mod check;
mod formats;
mod pao;
mod pest;
mod php;
mod phpcs;
mod phpstan;
mod phpunit;
mod stack;

use common::cli::{Spec, Tool};
use rebank_core::DialectKind;
use rebank_core::ask::Question;
use rebank_core::files::Language;
use rebank_core::filter::{self, Filter};

/// PHPUnit comes before PHP, since it must see the fatal error that ends its run.
pub const DIALECTS: &[DialectKind] = &[
    DialectKind::of::<phpunit::Phpunit>("PHPUnit"),
    DialectKind::of::<pest::Pest>("Pest"),
    php::DIALECT,
    DialectKind::of::<phpcs::Phpcs>("phpcs"),
    DialectKind::of::<phpstan::Phpstan>("PHPStan"),
    formats::DIALECT,
];

/// Asks PHPUnit for its outcomes.
pub const QUESTION: Question = ask::ask;

pub const LANGUAGE: Language =
    Language { name: "PHP", extensions: &["php", "phtml"], toolchain: check::TOOLCHAIN, check: check::check };

const FILTER: Filter = Filter { name: "rebank-php", dialects: &[DIALECTS], languages: &[&LANGUAGE] };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run_asking(&[QUESTION], args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn PHP errors into records",
    usage: filter::USAGE,
    details: "\
Reads the output of PHP (php -l, warnings, deprecations and uncaught exceptions, logged, displayed or as HTML), of
PHPUnit, Pest, phpcs, PHPStan and Psalm, and reports such as JUnit XML and SARIF.

Given files or folders, it checks every file with `php -l`, on all cores, whatever php.ini says about showing errors.
Nothing of the project is run.",
    flags: &[filter::FLAGS, &[LANGUAGE.toolchain.flag]],
    examples: &["rebank-php src/", "rebank-php -- vendor/bin/phpunit", "phpcs -s src 2>&1 | rebank-php"],
};
