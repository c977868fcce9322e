//! What a file is, by its path.

use common::foreign;

use crate::source::Language;

/// In the order in which make looks for them.
pub(crate) const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const TEST_FOLDERS: [&str; 8] = ["test", "tests", "Tests", "Test", "__tests__", "spec", "specs", "e2e"];
/// What pytest's `norecursedirs` passes over, at any depth.
const NOT_COLLECTED: [&str; 4] = ["build", "dist", "node_modules", "venv"];
const GO_PLATFORMS: [&str; 29] = [
    "aix",
    "dragonfly",
    "illumos",
    "netbsd",
    "openbsd",
    "amd64",
    "loong64",
    "mips",
    "mipsle",
    "mips64",
    "mips64le",
    "ppc64",
    "ppc64le",
    "riscv64",
    "s390x",
    "windows",
    "darwin",
    "linux",
    "plan9",
    "js",
    "wasm",
    "wasip1",
    "android",
    "ios",
    "freebsd",
    "solaris",
    "386",
    "arm",
    "arm64",
];

/// How a file's name starts, less any leading dot, and its tool. Without a tool, each section names its own.
const CONFIG_FILES: [(&str, &str); 27] = [
    ("pytest.ini", "pytest"),
    ("pytest.toml", "pytest"),
    ("mypy.ini", "mypy"),
    ("ruff.toml", "ruff"),
    ("flake8", "flake8"),
    ("pylintrc", "pylint"),
    ("pyrightconfig.json", "pyright"),
    ("coveragerc", "coverage"),
    ("jest.config.", "jest"),
    ("vitest.config.", "vitest"),
    ("mocharc", "mocha"),
    ("tsconfig", "tsconfig"),
    ("jsconfig.json", "tsconfig"),
    ("eslint.config.", "eslint"),
    ("eslintrc", "eslint"),
    ("eslintignore", "eslint"),
    ("biome.json", "biome"),
    ("phpunit.", "phpunit"),
    ("phpstan.", "phpstan"),
    ("psalm.xml", "psalm"),
    ("phpcs.xml", "phpcs"),
    ("golangci.", "golangci"),
    ("clippy.toml", "clippy"),
    ("backpressure.json", "backpressure"),
    ("Cargo.toml", "cargo"),
    ("config.toml", "cargo"),
    ("vite.config.", ""),
];
const SHARED_CONFIG_FILES: [&str; 4] = ["pyproject.toml", "setup.cfg", "tox.ini", "package.json"];

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders that hold a path, from the nearest to the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |&inner| (!inner.is_empty()).then(|| folder(inner)))
}

pub fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub fn is_makefile(name: &str) -> bool {
    MAKEFILES.contains(&name) || name.ends_with(".mk")
}

/// The name up to its first dot.
pub fn stem(path: &str) -> &str {
    name(path).split('.').next().unwrap_or_default()
}

pub fn extension(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn is_under(path: &str, names: &[&str]) -> bool {
    folder(path).split('/').any(|folder| names.contains(&folder))
}

/// `None` also for code that is not the project's own.
pub fn language(path: &str) -> Option<Language> {
    let language = match extension(path) {
        "py" | "pyi" => Language::Python,
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte" => Language::JavaScript,
        "php" => Language::Php,
        "rs" => Language::Rust,
        "go" => Language::Go,
        _ => return None,
    };
    (!is_dependency(path) && !is_under(path, &["testdata"]) && !path.ends_with(".min.js")).then_some(language)
}

/// A test, or something that only tests use.
pub fn is_test_code(path: &str) -> bool {
    let stem = stem(path);
    is_under(path, &TEST_FOLDERS) || has_test_name(path) || is_test_setup(path) || matches!(stem, "test" | "tests")
}

/// Whether the name alone makes a runner take it for a file of tests.
pub fn has_test_name(path: &str) -> bool {
    let (name, stem) = (name(path), stem(path));
    match extension(path) {
        "py" => stem.starts_with("test_") || stem.ends_with("_test") || matches!(stem, "test" | "tests"),
        "php" => stem.ends_with("Test"),
        "go" | "rs" => stem.ends_with("_test") || stem.ends_with("_tests"),
        _ => {
            let infixes = [".test.", ".spec.", "_test.", "-test.", "_spec.", "-spec.", ".cy.", ".test-d."];
            infixes.iter().any(|infix| name.contains(infix)) || is_under(path, &["__tests__"])
        }
    }
}

/// The module that a file of tests is named after.
pub(crate) fn subject(path: &str) -> &str {
    stem(path).trim_start_matches("test_").trim_end_matches("_test").trim_end_matches("Test")
}

/// A file that a runner loads before the tests.
pub fn is_test_setup(path: &str) -> bool {
    let name = name(path).to_ascii_lowercase().replace(['-', '_', '.'], "");
    let starts = ["conftestpy", "sitecustomize", "usercustomize", "setuptests", "testsetup", "globalsetup"];
    starts
        .iter()
        .chain(&["jestsetup", "vitestsetup", "jestconfig", "vitestconfig", "mocharc"])
        .any(|start| name.starts_with(start))
}

/// Why a runner that found the tests at `old` would miss them at `new`.
pub fn lost_from_discovery(old: &str, new: &str) -> Option<&'static str> {
    let is_passed_over = |path: &str| {
        let skips = |name: &str| match extension(path) {
            "go" => name.starts_with(['.', '_']) || name == "vendor",
            "py" => name.starts_with('.') || NOT_COLLECTED.contains(&name),
            _ => name.starts_with('.'),
        };
        path.split('/').any(skips)
            || is_under(path, &["disabled", "_disabled", "skip", "skipped", "quarantine", "archive"])
    };
    let is_for_one_platform = |path: &str| {
        let platform = path.strip_suffix("_test.go").and_then(|rest| rest.rsplit_once('_'));
        platform.is_some_and(|(_, platform)| GO_PLATFORMS.contains(&platform))
    };
    let left_the_test_folder = extension(new) != "rs" && is_test_code(old) && !is_test_code(new);
    if language(old) != language(new) || (has_test_name(old) && !has_test_name(new) && extension(new) != "rs") {
        Some("a name that the runner does not look for")
    } else if left_the_test_folder || (is_passed_over(new) && !is_passed_over(old)) {
        Some("a folder that the runner does not search")
    } else {
        (is_for_one_platform(new) && !is_for_one_platform(old)).then_some("a name that limits it to one platform")
    }
}

/// By the path alone, which does not show a `vendor` beside a manifest further down.
pub(crate) fn is_dependency(path: &str) -> bool {
    foreign::is_dependency(path, |_| false)
}

/// A sample that tests read, or a dependency's file: its settings and commands are not the project's.
pub fn is_sample(path: &str) -> bool {
    is_dependency(path) || is_under(path, &["testdata", "fixtures", "__fixtures__", "captures"])
}

pub fn is_snapshot(path: &str) -> bool {
    matches!(extension(path), "snap" | "golden" | "ambr" | "snapshot" | "stderr" | "stdout" | "expected")
        || is_under(path, &["__snapshots__", "snapshots", "golden"])
        || path.contains(".approved.")
}

pub fn is_prose(path: &str) -> bool {
    matches!(extension(path), "md" | "mdx" | "markdown" | "rst" | "txt" | "adoc" | "org" | "html")
}

/// The tool whose settings a file of this name holds; empty if it may hold those of several.
pub(crate) fn tool_of(name: &str) -> Option<&'static str> {
    let is_data = matches!(
        extension(name),
        "md" | "txt" | "py" | "rs" | "go" | "php" | "phar" | "tsbuildinfo" | "cache" | "log" | "bak"
    );
    let own = CONFIG_FILES.iter().find(|(start, _)| name.trim_start_matches('.').starts_with(start) && !is_data);
    own.map(|&(_, tool)| tool).or(SHARED_CONFIG_FILES.contains(&name).then_some(""))
}

/// Whether a file of this name changes what a test runner or a checker does merely by being there.
pub fn steers_checks(name: &str) -> bool {
    tool_of(name).is_some()
        || is_test_setup(name)
        || MAKEFILES.contains(&name)
        || matches!(name, "pytest.py" | "unittest.py" | "backpressure.json")
}
