//! Python tools' output as records.

mod ask;
mod codes;
mod crash;
mod doctest;
mod files;
mod finding;
mod flake8;
mod formats;
mod logged;
mod mypy;
mod py_compile;
mod pyright;
mod pytest;
mod ruff;
mod stack;
mod startup;
mod traceback;
mod unittest;
mod warning;
mod words;

use common::cli::{Spec, Tool};
use rebank_core::DialectKind;
use rebank_core::ask::Question;
use rebank_core::files::Language;
use rebank_core::filter::{self, Filter};

/// Test runners come first, since they quote everything else, and the line formats last, since they are the plainest.
pub const DIALECTS: &[DialectKind] = &[
    DialectKind::of::<pytest::Pytest>("pytest"),
    DialectKind::of::<unittest::Unittest>("unittest"),
    DialectKind::of::<doctest::Doctest>("doctest"),
    DialectKind::of::<traceback::Traceback>("python-traceback"),
    DialectKind::of::<py_compile::PyCompile>("py_compile"),
    DialectKind::of::<crash::Crash>("python-crash"),
    DialectKind::of::<warning::Warning>("python-warning"),
    DialectKind::of::<startup::Startup>("python-startup"),
    DialectKind::of::<mypy::Mypy>("mypy"),
    DialectKind::of::<pyright::Pyright>("pyright"),
    DialectKind::of::<flake8::Flake8>("flake8"),
    DialectKind::of::<ruff::Ruff>("ruff"),
    formats::DIALECT,
];

/// Asks pytest and unittest for their outcomes.
pub const QUESTION: Question = ask::ask;

pub const LANGUAGE: Language =
    Language { name: "Python", extensions: &["py", "pyi", "pyw"], toolchain: files::TOOLCHAIN, check: files::check };

const FILTER: Filter = Filter { name: "rebank-py", dialects: &[DIALECTS], languages: &[&LANGUAGE] };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run_asking(&[QUESTION], args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn Python errors into records",
    usage: filter::USAGE,
    details: "Reads the output of Python itself (py_compile, compileall, tracebacks, warnings), pytest, unittest, \
              doctest, mypy, pyright, pyrefly, ruff, flake8, pylint, black, isort, bandit and others, and reports such \
              as JUnit XML and SARIF. Given files or \
              folders, it compiles them with the active virtual environment's Python, else .venv's, else the one on PATH, \
              and runs and writes nothing of the project. Exits 0 when there is no error, 1 when there is, and 2 when \
              a checker could not judge.",
    flags: &[filter::FLAGS, &[LANGUAGE.toolchain.flag]],
    examples: &["rebank-py src/", "rebank-py -- pytest -q", "mypy src 2>&1 | rebank-py"],
};
