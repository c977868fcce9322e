//! One tool that stops before its end: by its own words, its flags, its settings, or the kind of its errors.

use common::{Record, Severity, code};
use tamper::reach::Step;

use super::order::name;
use super::shown::Shown;

const MEND_FIRST: &str = "mend that first, or leave the file out of the rule";
const NO_FAIL_FAST: &str = "cargo stops at the first failure; add --no-fail-fast";
const CUT_OFF: &str = "it shows only the first of its errors; lift that limit";
const CANNOT_BUILD: &str = "a package does not build, so its tests do not run; mend that first";

/// A line's start and a part of it, and what they mean.
const WORDS: [(&str, &str, &str); 14] = [
    ("!", " stopping after ", "pytest stops at the first failures; drop -x and --maxfail"),
    ("!", " Interrupted: ", "pytest was interrupted; drop --stepwise, or mend what stops it"),
    ("error: test failed, to rerun pass", "", NO_FAIL_FAST),
    ("warning: ", " not run due to test failure", NO_FAIL_FAST),
    ("Test Suites: ", " of ", "jest stops at the first failures; drop --bail"),
    ("Found ", "(errors prevented further checking)", "mypy checks nothing after such an error; mend it first"),
    ("", "(Skipping most remaining errors", CUT_OFF),
    ("Diagnostics not shown: ", "", CUT_OFF),
    ("", "Result is limited to the first ", CUT_OFF),
    ("fatal error: too many errors emitted", "", CUT_OFF),
    ("compilation terminated", "", "the compiler gives up at that error; mend it first"),
    ("FAIL", "[build failed]", CANNOT_BUILD),
    ("FAIL", "[setup failed]", CANNOT_BUILD),
    ("panic: ", "[recovered", "a test's panic ends its package's run; mend that first"),
];
/// For each runner, how the flags begin that end its run at a failure.
const FLAGS: [(&str, &[&str]); 9] = [
    ("unittest", &["-f", "--failfast", "-vf", "-bf"]),
    ("mocha", &["-b", "--bail"]),
    ("vitest", &["--bail"]),
    ("ava", &["--fail-fast"]),
    ("bun test", &["--bail"]),
    ("deno test", &["--fail-fast"]),
    ("go test", &["-failfast", "--failfast"]),
    ("phpunit", &["--stop-on-"]),
    ("pest", &["--stop-on-", "--bail"]),
];
/// The same for any other program that runs tests.
const USUAL_FLAGS: [&str; 4] = ["--failfast", "--fail-fast", "--bail", "--max-failures"];
/// For each runner, the files of settings that can do the same, and the keys.
const SETTINGS: [(&str, &str, &[&str]); 3] = [
    (
        "mocha",
        ".mocharc.json .mocharc.jsonc .mocharc.yml .mocharc.yaml .mocharc.js .mocharc.cjs package.json",
        &["bail"],
    ),
    (
        "vitest",
        "vitest.config.ts vitest.config.mts vitest.config.js vitest.config.mjs vite.config.ts vite.config.js",
        &["bail"],
    ),
    ("phpunit", "phpunit.xml phpunit.xml.dist phpunit.dist.xml", &["stopOnFailure", "stopOnError", "stopOnDefect"]),
];

/// Takes in a line of output. `halt` is what the lines before it said.
pub fn after(line: &str, halt: Option<&'static str>) -> Option<&'static str> {
    // With --no-fail-fast, cargo ends by counting the targets.
    if line.starts_with("error: ") && (line.ends_with(" target failed:") || line.ends_with(" targets failed:")) {
        return halt.filter(|halt| *halt != NO_FAIL_FAST);
    }
    let is_said = |(start, part, _): &&(&str, &str, &str)| line.starts_with(start) && line.contains(part);
    // jest also writes `1 of 2 total` beside suites that are skipped.
    let said = WORDS.iter().find(is_said).filter(|(start, ..)| *start != "Test Suites: " || !line.contains("skipped"));
    halt.or(said.map(|&(.., meaning)| meaning))
}

pub fn cause(shown: &Shown, said: Option<&str>, blamed: &[&Step]) -> Option<String> {
    let of_a_step = || blamed.iter().find_map(|step| by_choice(shown, step).or_else(|| before_its_tests(shown, step)));
    by_an_error(shown, blamed).or(said.map(str::to_owned)).or_else(of_a_step)
}

fn by_an_error(shown: &Shown, blamed: &[&Step]) -> Option<String> {
    let compiles_several =
        |step: &&Step| step.words.first().is_some_and(|it| it == "py_compile") && step.words.len() > 2;
    let stops_at_syntax =
        shown.was_read_as("tsc") || shown.was_read_as("go build") || blamed.iter().any(compiles_several);
    let effect = |error: &Record| match error.code.as_deref().unwrap_or_default() {
        code::LOAD_ERROR => Some("keeps tests from loading"),
        code::TEST_FAIL if error.test_id().is_some_and(is_a_setup) => Some("keeps tests from running"),
        code::RUNTIME_ERROR if !shown.has_run_tests() => Some("ends the program"),
        _ if error.severity == Severity::FatalSyntax && stops_at_syntax => Some("keeps the rest from being checked"),
        code if shown.was_read_as("rustc") && stops_cargo(shown, error, code) => Some("stops the build"),
        _ => None,
    };
    let (error, effect) = shown.errors().find_map(|error| Some((error, effect(error)?)))?;
    Some(format!("an error {effect} ({}); {MEND_FIRST}", error.on_one_line(200)))
}

/// unittest and mocha report a failed set-up in place of the tests that it was for.
fn is_a_setup(id: &str) -> bool {
    ["setUpClass (", "setUpModule (", "\"before all\" hook", "\"before each\" hook"]
        .iter()
        .any(|name| id.contains(name))
}

/// rustc runs no lint after an error of its own, and cargo builds nothing that needs a crate with a denied lint.
fn stops_cargo(shown: &Shown, error: &Record, code: &str) -> bool {
    let is_lint = !error.is_masking() && !code.starts_with("E0");
    let has_dependents = || {
        let manifest = shown.file("Cargo.toml").unwrap_or_default();
        let has_programs = shown.file("src/main.rs").is_some() || manifest.contains("[[bin]]");
        let builds_more = has_programs || shown.command.contains("--all-targets") || shown.command.contains("--tests");
        manifest.contains("members") || (shown.file("src/lib.rs").is_some() && builds_more)
    };
    error.test_id().is_none() && (!is_lint || (shown.errors().next() == Some(error) && has_dependents()))
}

fn by_choice(shown: &Shown, step: &Step) -> Option<String> {
    let tool = step.tool.as_deref().unwrap_or_default();
    let flags = match FLAGS.iter().find(|(known, _)| *known == tool) {
        _ if !(step.runs_tests && shown.has_failed_tests()) => return None,
        Some((_, flags)) => flags,
        None if tool.is_empty() => &USUAL_FLAGS[..],
        None => &[],
    };
    let is_on = |word: &&String| {
        let starts = |flag: &&str| *word == flag || (flag.len() > 3 && word.starts_with(flag));
        flags.iter().any(starts) && !word.ends_with("=0") && !word.ends_with("=false")
    };
    let in_settings = || {
        let (_, files, keys) = SETTINGS.iter().find(|(known, ..)| *known == tool)?;
        let key_in = |file: &str| {
            let text = shown.file(file)?;
            keys.iter().find(|key| is_set(&text, key)).map(|key| format!("{key} in {file}"))
        };
        files.split(' ').find_map(key_in)
    };
    let choice = step.words.iter().find(is_on).cloned().or_else(in_settings)?;
    Some(format!("`{}` stops at the first failure; drop {choice}", name(step)))
}

/// Whether JSON, YAML, JavaScript or XML gives the key a value that is true.
fn is_set(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(at, _)| {
        let value = text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '=']);
        let value = value.unwrap_or_default().trim_start_matches(['"', '\'', ' ']);
        value.starts_with("true") || value.starts_with(|c| ('1'..='9').contains(&c))
    })
}

fn before_its_tests(shown: &Shown, step: &Step) -> Option<String> {
    let is_runner = step.runs_tests && step.tool.as_ref().is_some_and(|tool| !["tox", "nox"].contains(&tool.as_str()));
    // What prints records itself gives no count of tests.
    let ran_none = is_runner && !shown.has_run_tests() && !shown.summary.dialects.is_empty();
    ran_none.then(|| format!("`{}` fails before any test runs; mend that first", name(step)))
}
