//! The rules of a Python project.

use common::text;

use super::project::{Checker, Project};

const MANIFESTS: [&str; 6] = ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini", "requirements.txt"];
const LAUNCHERS: [(&str, &str); 4] = [
    ("uv.lock", "uv run python"),
    ("poetry.lock", "poetry run python"),
    (".venv/bin/python", ".venv/bin/python"),
    ("venv/bin/python", "venv/bin/python"),
];
/// Stands for the project's own packages, for a checker that would walk into a virtual environment.
const SOURCES: &str = "{sources}";
const FOR_MYPY: &str = "{files}";

const CHECKERS: [Checker; 11] = [
    ("ruff", "ruff check --no-fix", &["pyproject.toml:tool.ruff", "ruff.toml", ".ruff.toml"]),
    (
        "ruff format",
        "ruff format --check",
        &["pyproject.toml:tool.ruff.format", "ruff.toml:format", ".ruff.toml:format"],
    ),
    ("black", "black --check .", &["pyproject.toml:tool.black"]),
    ("isort", "isort --check .", &["pyproject.toml:tool.isort", ".isort.cfg", "setup.cfg:isort", "tox.ini:isort"]),
    ("flake8", "flake8 --extend-exclude .venv,venv", &[".flake8", "setup.cfg:flake8", "tox.ini:flake8"]),
    ("pylint", "pylint --recursive=y {sources}", &["pyproject.toml:tool.pylint", ".pylintrc*", "pylintrc*"]),
    ("bandit", "bandit -q -c pyproject.toml -r {sources}", &["pyproject.toml:tool.bandit"]),
    ("mypy", "mypy {files}", &["pyproject.toml:tool.mypy", "mypy.ini", ".mypy.ini", "setup.cfg:mypy", "tox.ini:mypy"]),
    ("pyright", "pyright", &["pyproject.toml:tool.pyright", "pyrightconfig.json"]),
    ("pyrefly", "pyrefly check", &["pyproject.toml:tool.pyrefly", "pyrefly.toml"]),
    ("ty", "ty check", &["pyproject.toml:tool.ty", "ty.toml"]),
];

pub fn add(project: &mut Project) {
    if !project.has(&MANIFESTS) {
        return;
    }
    let is_usable = |(mark, launcher): &&(&str, &str)| {
        let program = launcher.split(' ').next().unwrap_or_default();
        project.has(&[mark]) && (program == *mark || rebank_core::files::on_path(program).is_some())
    };
    let python = LAUNCHERS.iter().find(is_usable).map_or("python3", |(_, launcher)| launcher);
    let (sources, for_mypy) = (sources(project), files_for_mypy(project));
    let launch = |_: &Project, command: &str| {
        format!("{python} -m {}", command.replace(FOR_MYPY, for_mypy).replace(SOURCES, &sources).trim_end())
    };
    project.add_configured(&CHECKERS, launch);
    let settings = project.text(&MANIFESTS);
    match settings.contains("unittest") && !settings.contains("pytest") {
        true => project.add("unittest", launch(project, "unittest discover")),
        false => project.add("pytest", launch(project, "pytest")),
    }
}

fn sources(project: &Project) -> String {
    let is_source = |name: &&str| *name == "src" || project.has(&[&format!("{name}/__init__.py")]);
    let folders: Vec<&str> = project.names().filter(is_source).filter(|name| !name.starts_with("test")).collect();
    if folders.is_empty() { "./*.py".to_owned() } else { text::shell_words(folders) }
}

fn files_for_mypy(project: &Project) -> &'static str {
    let tables = ["pyproject.toml:tool.mypy", "mypy.ini:mypy", ".mypy.ini:mypy", "setup.cfg:mypy", "tox.ini:mypy"];
    let is_set = |key: &&str| tables.iter().any(|table| project.has(&[&format!("{table}.{key}")]));
    match (["files", "packages", "modules"].iter().any(is_set), project.has(&["src"])) {
        (true, _) => "",
        (false, true) => "src",
        (false, false) => ".",
    }
}
