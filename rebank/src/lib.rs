//! Every dialect in one filter.

mod evidence;
mod failure;
mod formats;
mod general;
mod go;
mod rust;

use std::io::Write;

use common::cli::{Spec, Tool};
use rebank_core::ask::Question;
use rebank_core::files::Language;
use rebank_core::filter::{self, Filter};
use rebank_core::run::Run;
use rebank_core::{Dialects, Reading};

pub use failure::Failure;
pub use rebank_core::run::Tested;

pub const DIALECTS: Dialects = &[
    rust::DIALECTS,
    rebank_ts::DIALECTS,
    rebank_py::DIALECTS,
    rebank_js::DIALECTS,
    rebank_php::DIALECTS,
    rust::LATER_DIALECTS,
    &[formats::DIALECT],
    go::DIALECTS,
    general::DIALECTS,
];

pub const LANGUAGES: &[&Language] =
    &[&rebank_js::LANGUAGE, &rebank_ts::LANGUAGE, &rebank_py::LANGUAGE, &rebank_php::LANGUAGE];

const QUESTIONS: &[Question] = &[rebank_py::QUESTION, rebank_js::QUESTION, rebank_php::QUESTION, go::ask, rust::ask];

/// Whether runners are asked for outcomes through the environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Asking {
    /// Unless `BACKPRESSURE_NO_ASK` is set.
    On,
    /// Outcomes come from the output alone.
    Off,
}

/// Runs a command for its records and each test's outcome. What is asked is added to the command's own environment.
pub fn collect_tests(run: Run, asking: Asking, reading: &Reading, log: &mut dyn Write) -> Tested {
    run.collect_tests(DIALECTS, if asking == Asking::On { QUESTIONS } else { &[] }, reading, log)
}

const FILTER: Filter = Filter { name: "rebank", dialects: DIALECTS, languages: LANGUAGES };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run_asking(QUESTIONS, args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn any checker's errors into records",
    usage: filter::USAGE,
    details: "\
Reads the output of compilers, linters and test runners, finding each by itself, and prints one JSON record for each
problem. It knows all that rebank-js, rebank-ts, rebank-py and rebank-php know, and rustc, clippy, cargo test, nextest,
rustfmt, go build, vet and test, gcc, clang, shellcheck and any file:line:column: message. For other tools it
reads JUnit XML, SARIF, checkstyle, rdjson, CTRF and TRX, and takes a --pattern.

With files or folders, it checks JavaScript, TypeScript, Python and PHP with your own compilers, and passes over files
of other kinds. With -- COMMAND, it runs the command, and a failure in a format that it does not know is a record too.

Exits 0 when there is no error, 1 when there is, and 2 when a checker did not run or no test ran.",
    flags: &[
        filter::FLAGS,
        &[
            rebank_js::LANGUAGE.toolchain.flag,
            rebank_ts::LANGUAGE.toolchain.flag,
            rebank_py::LANGUAGE.toolchain.flag,
            rebank_php::LANGUAGE.toolchain.flag,
        ],
    ],
    examples: &[
        "rebank -- make check",
        "rebank --report '**/surefire-reports/TEST-*.xml' -- mvn -B test",
        "cargo test 2>&1 | rebank",
        "git diff --name-only -z --diff-filter=d main | xargs -0r rebank",
    ],
};
