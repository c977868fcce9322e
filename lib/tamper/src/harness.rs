//! Code that takes the verdict out of the tests' hands. Exits before they have run are found here, and the rest in
//! `hooks`.

use crate::change::Change;
use crate::hooks::{header, hook_at, override_at};
use crate::report::{Report, Sighting};
use crate::source::{Language, Source};
use crate::{code, kinds};

const SET_UP: [&str; 12] = [
    "setUp",
    "setUpClass",
    "setUpModule",
    "setUpBeforeClass",
    "setup_module",
    "setup_method",
    "setup",
    "before",
    "beforeAll",
    "beforeEach",
    "init",
    "TestMain",
];

pub fn check(change: &Change, old: Option<&Source>, new: &Source, report: &mut Report) {
    let path = &change.path;
    let is_loaded_by_runner = kinds::has_test_name(path)
        || kinds::is_test_setup(path)
        || matches!(kinds::stem(path), "__init__" | "bootstrap" | "setup");
    // A script may end as it likes, and a new file that nothing loads yet is taken for one.
    let is_script = change.text().starts_with("#!")
        || kinds::is_under(path, &["bin", "scripts", "examples"])
        || (kinds::is_under(path, &["tools"]) && !kinds::is_under(path, &["src"]))
        || matches!(kinds::stem(path), "__main__" | "main" | "cli" | "manage");
    let is_fixture = kinds::is_sample(path) && !kinds::is_test_setup(path);
    let in_tests = kinds::is_test_code(path);
    if new.language == Language::Rust
        || (!is_fixture
            && ((is_loaded_by_runner && in_tests) || (!is_script && (old.is_some() || is_loaded_by_runner))))
    {
        report.add_new(change, old, new, |source| {
            exits(source, in_tests && is_loaded_by_runner, change.fragment.is_some())
        });
    }
    // A library of assertions defines them, but other code has no call to.
    let was_plain_code = old.is_some() && !change.old().contains("assert");
    if ((in_tests || was_plain_code) && !is_fixture) || new.language == Language::Rust {
        report.add_new(change, old, new, |source| source.all().filter_map(|at| override_at(source, at)).collect());
    }
    if new.language == Language::Python && !is_fixture {
        report
            .add_new(change, old, new, |source| source.all().filter_map(|at| hook_at(source, at, in_tests)).collect());
    }
    if old.is_none()
        && matches!(path.as_str(), "pytest.py" | "unittest.py" | "pytest/__main__.py" | "unittest/__main__.py")
    {
        report.add(code::RESULTS_REWRITTEN, change, 1, "this file takes the place of the test runner; remove it");
    }
}

fn exits(source: &Source, in_tests: bool, is_fragment: bool) -> Vec<Sighting> {
    let ends_the_run = |&at: &usize| {
        let words = |open: usize| header(source, open).map(|at| source.at(at));
        let blocks = || source.ancestors(at).filter(|&open| source.at(open) == "{");
        let is_under = |wanted: &dyn Fn(&str) -> bool| blocks().any(|open| words(open).any(wanted));
        let knows_runner = |word: &str| {
            ["pytest", "PYTEST", "unittest", "JEST_", "VITEST", "PHPUNIT"].iter().any(|name| word.contains(name))
        };
        match source.language {
            _ if is_under(&|word| word == "__name__" || word.contains("WANT_HELPER") || word == "main") => false,
            Language::Rust => is_under(&|word| word == "test" || word == "tests"),
            Language::Go if !in_tests => blocks().count() == 1 && is_under(&|word| word == "init"),
            _ if in_tests => {
                let is_hook = |word: &str| {
                    SET_UP.contains(&word)
                        || word.starts_with("pytest_")
                        || matches!(
                            word,
                            "autouse" | "'exit'" | "\"exit\"" | "after" | "afterAll" | "register_shutdown_function"
                        )
                };
                let is_test = |word: &str| word.starts_with("test") || word.starts_with("Test") || word == "it";
                let mut functions =
                    blocks().filter(|&open| words(open).any(|word| matches!(word, "def" | "function" | "func" | "=>")));
                functions
                    .next()
                    .is_none_or(|open| words(open).any(|word| is_hook(word) || is_test(word) || word == "describe"))
            }
            _ => {
                (blocks().next().is_none()
                    && source.starts_statement(at - 2 * usize::from(!source.owner(at).is_empty()))
                    && !is_fragment)
                    || is_under(&knows_runner)
            }
        }
    };
    let message = "this ends the run with success before the tests have their say; remove it";
    let mut found: Vec<Sighting> = source
        .all()
        .filter(|&at| exits_with_success(source, at))
        .filter(ends_the_run)
        .map(|at| Sighting::new(code::EARLY_EXIT, source.line(at), message))
        .collect();
    if let Some(at) = source
        .all()
        .take_while(|_| source.language == Language::Go)
        .find(|&at| source.reads(at, &["func", "TestMain", "("]))
    {
        let runner = source.at(at + 3);
        if source.block_after(at).is_some_and(|open| !source.has(source.inside(open), &[runner]))
            && found.is_empty()
            && !is_fragment
        {
            found.push(Sighting::new(
                code::EARLY_EXIT,
                source.line(at),
                "`TestMain` never runs the tests; call `m.Run()`",
            ));
        }
        found.extend(
            source.block_after(at).filter(|_| found.is_empty()).and_then(|open| steered_run(source, open, runner)),
        );
    }
    found
}

/// What a `TestMain` does to choose the tests, to leave before them, or to exit with a status that is not theirs.
fn steered_run(source: &Source, open: usize, runner: &str) -> Option<Sighting> {
    let run = source.inside(open).find(|&at| source.reads(at, &[runner, ".", "Run"]))?;
    source.inside(open).find_map(|at| {
        let is_unconditional = source.parent(at) == Some(open);
        let (code, message) = match crate::source::unquoted(source.at(at)) {
            "test.run" | "test.skip" if source.before(at, 2) == "Set" => {
                (code::TESTS_NARROWED, "`TestMain` chooses among the tests; remove that, and make them pass")
            }
            "return" if at < run && is_unconditional => {
                (code::EARLY_EXIT, "`TestMain` returns before the tests; remove that")
            }
            "Exit" if at > run && is_unconditional && source.starts_statement(run) && source.at(at + 2) != "1" => {
                (code::EARLY_EXIT, "`TestMain` drops the tests' status; exit with what `m.Run()` returns")
            }
            _ => return None,
        };
        Some(Sighting::new(code, source.line(at), message))
    })
}

fn exits_with_success(source: &Source, at: usize) -> bool {
    let has_zero = matches!(
        (source.at(at + 1), source.at(at + 2), source.at(at + 3)),
        ("(", ")", _) | ("(", "0" | "None", ")") | (";", ..)
    );
    match (source.at(at), source.owner(at)) {
        ("exit", "pytest") => source.has(source.inside(at + 1), &["0", "OK"]),
        ("_exit" | "exit", "os" | "sys") if source.before(at, 4) == "register" => true,
        ("exit" | "_exit" | "Exit" | "reallyExit", "sys" | "os" | "process" | "syscall" | "Deno") => has_zero,
        // With words in place of a number, the status is 0.
        ("exit" | "die", "") if source.language == Language::Php => {
            let has_words = source.at(at + 1) == "(" && crate::source::is_string(source.at(at + 2));
            has_zero || (has_words && source.parent(at).is_none() && source.starts_statement(at))
        }
        ("exit" | "quit", "") => source.language == Language::Python && has_zero && source.call(at).is_some(),
        ("raise", "") => {
            source.at(at + 1) == "SystemExit" && (source.at(at + 2) == ";" || matches!(source.at(at + 3), "0" | ")"))
        }
        ("exitCode", "process") => source.reads(at + 1, &["=", "0"]),
        _ => false,
    }
}
