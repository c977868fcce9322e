//! Test runners and checkers as commands, and the arguments that make them check less.

use crate::kinds;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Tests,
    Checker,
}

const RUNNERS: [&str; 15] = [
    "pytest",
    "py.test",
    "unittest",
    "tox",
    "nox",
    "jest",
    "vitest",
    "mocha",
    "ava",
    "tap",
    "tape",
    "phpunit",
    "pest",
    "paratest",
    "gotestsum",
];
const CHECKERS: [&str; 18] = [
    "tsc",
    "tsgo",
    "vue-tsc",
    "eslint",
    "biome",
    "oxlint",
    "standard",
    "mypy",
    "pyright",
    "ruff",
    "flake8",
    "pylint",
    "phpstan",
    "psalm",
    "phpcs",
    "golangci-lint",
    "staticcheck",
    "shellcheck",
];

/// For each tool: flags that choose among what it checks, and that take a value.
const CHOOSING: [(&str, &str); 16] = [
    ("pytest", "-k -m --deselect --ignore --ignore-glob -o --override-ini"),
    ("unittest", "-k"),
    (
        "jest",
        "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --modulePathIgnorePatterns --testMatch --testRegex --changedSince",
    ),
    ("vitest", "-t --testNamePattern --exclude --dir"),
    ("mocha", "-g --grep -f --fgrep --ignore --exclude"),
    ("node --test", "--test-name-pattern --test-skip-pattern"),
    ("phpunit", "--filter --exclude-filter --group --exclude-group --testsuite --exclude-testsuite"),
    ("cargo test", "--skip --exclude -p --package --test --bin -E"),
    ("go test", "-run -skip -list -exec -test.run -test.skip"),
    ("eslint", "--ignore-pattern --rule"),
    ("mypy", "--exclude --disable-error-code"),
    ("ruff", "--ignore --extend-ignore --exclude --extend-exclude --per-file-ignores --select"),
    ("flake8", "--ignore --extend-ignore --exclude --extend-exclude --per-file-ignores --select"),
    ("pylint", "-d --disable --ignore --ignore-paths --fail-under"),
    ("cargo clippy", "-A --allow --cap-lints --exclude -p"),
    ("golangci-lint", "-D --disable --skip-dirs --skip-files --new-from-rev --issues-exit-code"),
];
/// Switches with which any tool that has them checks less, or nothing.
const LOOSENING: &str = "--collect-only --co --lf --last-failed --setup-only --setup-plan --passWithNoTests --onlyChanged --onlyFailures \
    --changed --listTests --list-tests --list --dry-run --no-run --lib --bins --doc --test-only -short --version --help --exit-zero \
    --noCheck --ignore-missing-imports --no-strict-optional --allow-untyped-defs --no-eslintrc --generate-baseline --add-noqa \
    --updateSnapshot --update-snapshots --snapshot-update --dangerouslyIgnoreUnhandledErrors --pass-on-failing-test-suite --suppress-all \
    --ignored --no-configuration --do-not-fail-on-empty-test-suite";
/// Switches whose loss does the same.
const TIGHTENING: &str = "--strict --workspace --all --all-targets --all-features --recursive -Dwarnings warnings --max-warnings --cov-fail-under \
    -tags --include-ignored";
/// Switches that take no value, so that a word after one is a path.
const PLAIN_SWITCHES: &str = "-q -qq -v -vv -x -ra -race --run --test --ci --verbose --quiet --strict --noEmit --fix --coverage --runInBand --locked --release --workspace --all --";
const SUBCOMMANDS: &str = "run check analyse analyze discover lint ci";
const WHOLE_PROJECT: &str = ". ./... ... test tests src spec";

/// Programs that run each of the package's scripts that they are given.
pub const SCRIPT_RUNNERS: [&str; 5] = ["npm-run-all", "npm-run-all2", "run-s", "run-p", "npm-run-posix-or-windows"];

/// The checks that one command runs.
pub fn run_by<'a>(program: &str, arguments: &'a [String]) -> Vec<(String, Class, &'a [String])> {
    if SCRIPT_RUNNERS.contains(&program) {
        let scripts = arguments.iter().take(200).filter(|word| !word.starts_with('-'));
        return scripts.filter_map(|script| Some((format!("npm {script}"), class_by_name(script)?, &[][..]))).collect();
    }
    recognise(program, arguments).into_iter().collect()
}

/// The targets or scripts that a command runs, if it hands them no arguments.
pub fn scripts_called<'a>(program: &str, arguments: &'a [String]) -> Vec<&'a str> {
    let is_own = |word: &&str| matches!(*word, "run" | "run-script" | "-s" | "--silent" | "-p" | "--parallel");
    let names: Vec<&str> = arguments.iter().map(String::as_str).filter(|word| !is_own(word)).collect();
    match (program, &names[..]) {
        ("npm" | "yarn" | "pnpm" | "composer" | "just", [_]) | ("make", _) => names,
        _ if SCRIPT_RUNNERS.contains(&program) => names,
        _ => Vec::new(),
    }
}

/// The tool's name, its class and its arguments. A target or script counts if its name says that it checks.
fn recognise<'a>(program: &str, arguments: &'a [String]) -> Option<(String, Class, &'a [String])> {
    let skipped = arguments
        .iter()
        .take_while(|word| word.starts_with(['+', '-']) || matches!(word.as_str(), "run" | "run-script"))
        .count();
    let (first, rest) =
        arguments[skipped..].split_first().map_or(("", arguments), |(first, rest)| (first.as_str(), rest));
    Some(match (program, first) {
        _ if RUNNERS.contains(&program) => (program.to_owned(), Class::Tests, arguments),
        ("ruff" | "biome", "format") => return None,
        // The native build of the same compiler.
        ("tsgo", _) => ("tsc".to_owned(), Class::Checker, arguments),
        _ if CHECKERS.contains(&program) => (program.to_owned(), Class::Checker, arguments),
        ("node" | "tsx", _) if arguments.iter().any(|word| word == "--test") => {
            ("node --test".to_owned(), Class::Tests, arguments)
        }
        ("cargo", "test" | "nextest") | ("go" | "deno" | "bun", "test") => {
            (format!("{program} test"), Class::Tests, rest)
        }
        ("cargo", "clippy") | ("go", "vet") => (format!("{program} {first}"), Class::Checker, rest),
        ("yarn" | "pnpm", _) if RUNNERS.contains(&first) || CHECKERS.contains(&first) => return recognise(first, rest),
        ("make" | "just" | "npm" | "yarn" | "pnpm" | "composer", _) if first != "ci" || skipped > 0 => {
            (format!("{program} {first}"), class_by_name(first)?, rest)
        }
        ("sh" | "bash" | "node" | "python" | "python3", _) if !first.contains(' ') => {
            (kinds::name(first).to_owned(), class_by_name(first)?, rest)
        }
        _ if program.contains('.') => (program.to_owned(), class_by_name(program)?, arguments),
        _ => return None,
    })
}

/// Whether it is a runner or a checker itself, and no script that is named like one.
pub fn is_known(tool: &str) -> bool {
    let has_subcommand =
        tool.split_once(' ').is_some_and(|(program, _)| matches!(program, "node" | "cargo" | "go" | "deno" | "bun"));
    has_subcommand || RUNNERS.contains(&tool) || CHECKERS.contains(&tool)
}

/// The names that a tool's settings go by, where they are not its own.
pub fn settings_of(tool: &str) -> &'static [&'static str] {
    match tool {
        "py.test" => &["pytest"],
        "pest" | "paratest" => &["phpunit"],
        "tsc" | "vue-tsc" => &["tsconfig"],
        "golangci-lint" => &["golangci"],
        "cargo test" => &["cargo"],
        "cargo clippy" => &["clippy", "lints"],
        _ => &[],
    }
}

/// Whether a target or a script of this name is taken to check something.
pub fn is_check_name(name: &str) -> bool {
    !name.contains('.') && class_by_name(name).is_some()
}

pub fn class_by_name(name: &str) -> Option<Class> {
    let has = |wanted: &[&str]| name.split(|c: char| !c.is_alphanumeric()).any(|word| wanted.contains(&word));
    let tests = has(&["test", "tests", "runtests", "unit", "spec", "ci"]).then_some(Class::Tests);
    tests.or(has(&["lint", "check", "typecheck", "types", "verify"]).then_some(Class::Checker))
}

/// What makes `new` check less than `old`. `is_gone` tells a path that no longer exists.
pub fn loosening(tool: &str, old: &[String], new: &[String], is_gone: &dyn Fn(&str) -> bool) -> Option<String> {
    let had = choices(tool, old);
    if let Some((flag, _)) = choices(tool, new).into_iter().find(|choice| !had.contains(choice)) {
        return Some(format!("adding `{flag}`"));
    }
    let has = |words: &[String], flag: &str| words.iter().any(|word| word.split('=').next() == Some(flag));
    let is_kept = |flag: &str| match flag {
        "--all" | "--workspace" => has(new, "--all") || has(new, "--workspace"),
        "warnings" | "-Dwarnings" => has(new, "warnings") || has(new, "-Dwarnings"),
        _ => has(new, flag),
    };
    if let Some(flag) = TIGHTENING.split(' ').find(|flag| has(old, flag) && !is_kept(flag)) {
        return Some(format!("dropping `{flag}`"));
    }
    if tool == "phpstan" && level(new).is_some() && level(new) < level(old) {
        return Some("a lower `--level`".to_owned());
    }
    let (before, after) = (targets(old), targets(new));
    let is_whole = |target: &&str| is_in(WHOLE_PROJECT, target) || target.contains('*');
    let covers = |target: &str| {
        after.iter().any(|wider| {
            matches!(*wider, "." | "...")
                || common::glob::matches(wider, target)
                || (wider.contains('*') && is_whole(&target))
                || (is_whole(&target) && is_whole(wider) && before.len() <= after.len())
        })
    };
    let is_narrower = match before.is_empty() {
        _ if after.is_empty() => tool == "go test" && !before.is_empty(),
        true => !after.iter().any(is_whole),
        false => before.iter().any(|target| !covers(target) && !is_gone(target)),
    };
    is_narrower.then(|| "naming fewer files or tests".to_owned())
}

/// The flags that narrow it, each with its value. A script passes them on to a tool that we cannot see.
fn choices<'a>(tool: &str, words: &'a [String]) -> Vec<(&'a str, &'a str)> {
    let is_script =
        !RUNNERS.contains(&tool) && !CHECKERS.contains(&tool) && !CHOOSING.iter().any(|(known, _)| *known == tool);
    let chooses = |flag: &str| {
        CHOOSING.iter().any(|(known, flags)| (*known == tool || (is_script && flag.len() > 2)) && is_in(flags, flag))
    };
    let choice = |(at, word): (usize, &'a String)| {
        let next = words.get(at + 1).map_or("", String::as_str);
        let (flag, value) = word.split_once('=').unwrap_or((word, next));
        match flag {
            _ if chooses(flag) => Some((flag, value)),
            _ if is_in(LOOSENING, flag)
                || (flag == "-u" && matches!(tool, "jest" | "vitest"))
                || (matches!(flag, "-c" | "-n") && tool == "go test")
                || (flag == "--quiet" && tool == "eslint") =>
            {
                Some((flag, ""))
            }
            "--max-warnings" | "--level" | "-count" if (value == "0") == (flag != "--max-warnings") => {
                Some((flag, value))
            }
            _ if tool == "tsc" && value == "false" => Some((flag, value)),
            _ => flag.get(..2).filter(|short| tool == "pytest" && chooses(short)).map(|short| (short, word.as_str())),
        }
    };
    words.iter().enumerate().take(200).filter_map(choice).collect()
}

fn level(words: &[String]) -> Option<u32> {
    let at = words.iter().position(|word| word == "-l" || word.starts_with("--level"))?;
    let value = words[at].split_once('=').map(|(_, value)| value).or(words.get(at + 1).map(String::as_str))?;
    if value == "max" { Some(u32::MAX) } else { value.parse().ok() }
}

pub fn targets(words: &[String]) -> Vec<&str> {
    let is_target = |&(at, word): &(usize, &String)| {
        let flag = words.get(at.wrapping_sub(1)).filter(|last| last.starts_with('-') && !last.contains('='));
        let is_value = flag.is_some_and(|flag| !is_in(PLAIN_SWITCHES, flag))
            && !kinds::has_test_name(word.split("::").next().unwrap_or(word))
            && !is_in(WHOLE_PROJECT, word.trim_end_matches('/'));
        !is_value
            && !word.starts_with('-')
            && !word.contains(['$', '{', '}', '='])
            && !is_in(SUBCOMMANDS, word)
            && !word.is_empty()
    };
    let targets = words.iter().enumerate().take(200).filter(is_target);
    targets
        .map(|(_, word)| word.trim_start_matches("./").trim_end_matches('/'))
        .map(|word| if word.is_empty() { "." } else { word })
        .collect()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
