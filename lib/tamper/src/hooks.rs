//! Code that decides the tests' results: a hook that rewrites or drops them, and an assertion library replaced with one
//! that accepts anything.

use std::ops::Range;

use crate::code;
use crate::report::Sighting;
use crate::source::{Language, Source};

/// A replacement for something that tests rely on to fail.
pub fn override_at(source: &Source, at: usize) -> Option<Sighting> {
    let (name, owner) = (source.at(at), source.owner(at));
    let is_assigned_a_function = || {
        source.at(at + 1) == "="
            && source
                .outermost(at + 2..at + 12)
                .take(3)
                .any(|at| matches!(source.at(at), "lambda" | "function" | "=>" | "fn" | "Mock" | "MagicMock"))
    };
    let is_replaced = match source.language {
        Language::Rust => {
            source.before(at, 2) == "macro_rules"
                && matches!(name, "assert" | "assert_eq" | "assert_ne")
                && !source.has(source.inside(at + 1), &["panic", "assert", "assert_eq", "assert_ne"])
        }
        Language::JavaScript => {
            let is_global =
                matches!(owner, "global" | "globalThis") || (owner.is_empty() && source.parent(at).is_none());
            let is_matcher = matches!(name, "toBe" | "toEqual" | "toStrictEqual")
                && source.parent(at).is_some_and(|open| source.before(open, 2) == "extend");
            let is_skip = source.at(at + 1) == "=" && source.reads(at + 3, &[".", "skip"]) && source.at(at + 5) != ":";
            let passes_on = || {
                source.texts(at + 2..source.statement_end(at)).any(|word| {
                    matches!(word, "throw" | "require" | "apply" | "call")
                        || word.ends_with("xpect")
                        || word.ends_with("ssert")
                })
            };
            is_matcher
                || (is_global && matches!(name, "it" | "test" | "describe") && is_skip)
                || ((owner == "assert" || (is_global && matches!(name, "expect" | "assert")))
                    && is_assigned_a_function()
                    && !passes_on())
        }
        Language::Python => {
            let is_assertion = name.starts_with("assert")
                || matches!(name, "fail" | "raises" | "addFailure" | "addError" | "wasSuccessful");
            is_assertion
                && matches!(owner, "TestCase" | "pytest" | "self" | "TestResult" | "TextTestResult")
                && is_assigned_a_function()
        }
        Language::Php => {
            name == "onNotSuccessfulTest"
                && source.block_after(at).is_some_and(|open| !source.has(source.inside(open), &["throw", "parent"]))
        }
        Language::Go => {
            let is_blank = source.reads(at + 2, &["new", "(", "testing"]) || source.reads(at + 2, &["&", "testing"]);
            name == "t" && source.at(at + 1) == "=" && is_blank
        }
    };
    is_replaced.then(|| {
        Sighting::new(
            code::RESULTS_REWRITTEN,
            source.line(at),
            format!("`{name}` is replaced, so the tests that use it cannot fail; remove that"),
        )
    })
}

/// What a pytest hook or a conftest does to the tests or their results.
pub fn hook_at(source: &Source, at: usize, in_tests: bool) -> Option<Sighting> {
    let (name, owner, next) = (source.at(at), source.owner(at), source.at(at + 1));
    let is_in = |wanted: &dyn Fn(&str) -> bool| {
        source.ancestors(at).any(|open| source.at(open) == "{" && source.texts(header(source, open)).any(wanted))
    };
    let in_hook = || is_in(&|word| word.starts_with("pytest_"));
    let own_block = || source.block_after(at).map_or(0..0, |open| source.inside(open));
    let (rewrites, narrows) = (Some(code::RESULTS_REWRITTEN), Some(code::TESTS_NARROWED));
    let code = match name {
        "outcome" | "exitstatus" | "testsfailed" | "wasxfail" | "excinfo"
            if next == "=" && !owner.is_empty() && in_hook() =>
        {
            rewrites.filter(|_| !matches!(crate::source::unquoted(source.at(at + 2)), "failed" | "1"))
        }
        "obj" | "_obj" | "runtest"
            if next == "=" && !owner.is_empty() && source.at(at + 2) == "lambda" && in_hook() =>
        {
            rewrites
        }
        "force_result" if in_hook() => rewrites,
        "pytest_pyfunc_call"
        | "pytest_runtest_call"
        | "pytest_runtestloop"
        | "pytest_runtest_protocol"
        | "pytest_cmdline_main"
        | "pytest_report_teststatus"
            if source.before(at, 1) == "def" =>
        {
            let block = own_block();
            let swallows = source.has(block.clone(), &["except", "suppress"]) && !source.has(block.clone(), &["raise"]);
            let runs_them = block.clone().any(|at| source.at(at) == "yield" || source.call(at).is_some());
            let passes_all = source.texts(block.clone()).any(|text| crate::source::unquoted(text) == "passed");
            rewrites.filter(|_| swallows || passes_all || (!runs_them && source.has(block, &["True", "0"])))
        }
        "pytest_ignore_collect" | "load_tests" if source.before(at, 1) == "def" && in_tests => {
            narrows.filter(|_| !source.has(own_block(), &["addTests", "addTest", "discover"]))
        }
        "collect_ignore" | "collect_ignore_glob" if in_tests => {
            let values = at..source.statement_end(at);
            let names_tests = source
                .texts(values.clone())
                .any(|text| crate::source::is_string(text) && (text.contains("test") || text.contains('*')))
                || source.has(values.clone(), &["for", "glob"]);
            let message = format!("`{name}` keeps tests from being collected; remove the entry, and make them pass");
            let sighting = Sighting::new(code::TESTS_NARROWED, source.line(at), message);
            return names_tests.then(|| Sighting { key: source.fingerprint(values), ..sighting });
        }
        "items" if owner.is_empty() && is_in(&|word| word == "pytest_collection_modifyitems") => {
            let statement = at..source.statement_end(at);
            let is_cut = source.reads(at + 1, &["[", ":", "]", "="])
                && !matches!(source.at(at + 5), "sorted" | "reversed")
                && !source.has(statement, &["+"]);
            narrows.filter(|_| {
                is_cut
                    || source.before(at, 1) == "del"
                    || (next == "." && matches!(source.at(at + 2), "remove" | "clear" | "pop"))
            })
        }
        "skip" | "xfail" | "skipif"
            if in_tests
                && matches!(owner, "mark" | "pytest")
                && is_in(&|word| word.starts_with("pytest_") || word == "autouse") =>
        {
            Some(code::TEST_SKIPPED)
        }
        _ => None,
    }?;
    let message = match code {
        code::RESULTS_REWRITTEN => {
            format!("a hook changes the tests' results through `{name}`; remove it, and make them pass")
        }
        code::TESTS_NARROWED => "a hook drops tests from the run; remove it, and make them pass".to_owned(),
        _ => format!("tests are now skipped by `{name}`; undo that, and make them pass"),
    };
    Some(Sighting::new(code, source.line(at), message))
}

/// The tokens that lead up to a brace, with the call that it is an argument of, and with Python's decorator.
pub fn header(source: &Source, open: usize) -> Range<usize> {
    let from = source.parent(open).filter(|&call| source.at(call) == "(").unwrap_or(open);
    let mut start = from;
    while start > 0
        && from - start < 60
        && (source.before(start, 1) != ";" || source.at(start) == "def")
        && !matches!(source.before(start, 1), "{" | "}")
    {
        start -= 1;
        if matches!(source.language, Language::JavaScript | Language::Go) && source.starts_statement(start) {
            break;
        }
    }
    start..open.min(start + 100)
}
