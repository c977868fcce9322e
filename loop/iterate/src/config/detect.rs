//! `init`'s guess at a project's rules, from its own scripts and tools. Cheap checks come before tests, and tests are
//! told to go on after a failure and to give their count.

use std::path::Path;

use common::input;
use serde_json::Value;

use super::rule::{Check, CommandCheck, Rule};

pub const MANIFESTS: &str = "package.json, pyproject.toml, composer.json, Cargo.toml, go.mod or a Makefile";

pub fn rules(root: &Path) -> Result<Vec<Rule>, String> {
    let project = Project(root);
    let mut rules = [node(&project)?, python(&project), php(&project)?, rust(&project), go(&project)].concat();
    if rules.is_empty() {
        rules = make(&project);
    }
    Ok(rules)
}

struct Project<'a>(&'a Path);

impl Project<'_> {
    fn has(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.0.join(name).exists())
    }

    /// The files that exist, one after another.
    fn text(&self, names: &[&str]) -> String {
        names.iter().filter_map(|name| input::read_text(&self.0.join(name)).ok()).collect::<Vec<_>>().join("\n")
    }

    fn sets(&self, name: &str, keys: &[&str]) -> bool {
        tamper::has_setting(name, &self.text(&[name]), keys)
    }

    fn json(&self, name: &str) -> Result<Option<Value>, String> {
        let read = || serde_json::from_str(&input::read_text(&self.0.join(name))?).map_err(|e| format!("{name}: {e}"));
        self.has(&[name]).then(read).transpose()
    }
}

fn rule(name: &str, command: impl Into<String>) -> Rule {
    let check = CommandCheck { command: command.into(), ..CommandCheck::default() };
    Rule { name: name.to_owned(), check: Check::Command(check) }
}

fn node(project: &Project) -> Result<Vec<Rule>, String> {
    let Some(package) = project.json("package.json")? else { return Ok(Vec::new()) };
    let lock_files = [("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock"), ("bun", "bun.lock"), ("bun", "bun.lockb")];
    let manager = lock_files.iter().find(|(_, file)| project.has(&[file])).map_or("npm", |(manager, _)| manager);
    // A script that watches never ends, and one that fixes would change the tree under the agent.
    let unfit = ["no test specified", "--watch", "--fix", "--write"];
    let script = |names: &[&str]| {
        let fits =
            |name: &&&str| package["scripts"][name].as_str().is_some_and(|s| !unfit.iter().any(|w| s.contains(w)));
        names.iter().find(fits).map(|name| format!("{manager} run {name}"))
    };
    let tsc = project.has(&["tsconfig.json"]).then(|| {
        // With --noEmit, tsc passes a config that only refers to others without checking them.
        let has_references = project.text(&["tsconfig.json"]).contains("\"references\"");
        format!("npx --no-install tsc {}", if has_references { "--build" } else { "--noEmit" })
    });
    let types = script(&["typecheck", "type-check", "check-types", "check:types", "test:types", "types"]).or(tsc);
    let mut rules: Vec<Rule> = [("types", types), ("lint", script(&["lint"])), ("test", script(&["test"]))]
        .into_iter()
        .filter_map(|(name, command)| Some(rule(name, command?)))
        .collect();
    if let Some(Rule { check: Check::Command(test), .. }) = rules.iter_mut().find(|rule| rule.name == "test") {
        // Test runners take this as the word not to watch, and not to write snapshots that are missing.
        test.env.insert("CI".to_owned(), "true".to_owned());
    }
    Ok(rules)
}

fn python(project: &Project) -> Vec<Rule> {
    let manifests = ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini", "requirements.txt"];
    if !project.has(&manifests) {
        return Vec::new();
    }
    let settings = project.text(&manifests);
    let launchers = [
        ("uv.lock", "uv run python"),
        ("poetry.lock", "poetry run python"),
        (".venv/bin/python", ".venv/bin/python"),
        ("venv/bin/python", "venv/bin/python"),
    ];
    let is_usable = |(mark, launcher): &&(&str, &str)| {
        let program = launcher.split(' ').next().unwrap_or_default();
        project.has(&[mark]) && (program == *mark || rebank_core::files::on_path(program).is_some())
    };
    let python = launchers.iter().find(is_usable).map_or("python3", |(_, launcher)| launcher);
    let in_ini = |keys: &[&str]| ["setup.cfg", "tox.ini", "mypy.ini"].iter().any(|name| project.sets(name, keys));
    let has = |keys: &[&str]| in_ini(keys) || project.sets("pyproject.toml", &[&["tool"], keys].concat());
    let mypy_names_files = ["files", "packages", "modules"].iter().any(|key| has(&["mypy", key]));
    let mypy = if mypy_names_files {
        "mypy"
    } else if project.has(&["src"]) {
        "mypy src"
    } else {
        "mypy ."
    };
    let checkers = [
        ("ruff", "ruff check --no-fix", has(&["ruff"]) || project.has(&["ruff.toml", ".ruff.toml"])),
        ("flake8", "flake8 --extend-exclude .venv,venv", in_ini(&["flake8"]) || project.has(&[".flake8"])),
        ("mypy", mypy, has(&["mypy"]) || project.has(&["mypy.ini"])),
    ];
    let used = checkers.into_iter().filter(|(_, _, is_used)| *is_used);
    let mut rules: Vec<Rule> = used.map(|(name, command, _)| rule(name, format!("{python} -m {command}"))).collect();
    let only_unittest = settings.contains("unittest") && !settings.contains("pytest");
    let runner = if only_unittest { "unittest discover" } else { "pytest" };
    rules.push(rule(if only_unittest { "unittest" } else { "pytest" }, format!("{python} -m {runner}")));
    rules
}

fn php(project: &Project) -> Result<Vec<Rule>, String> {
    let Some(composer) = project.json("composer.json")? else { return Ok(Vec::new()) };
    let program = |name: &str| {
        let vendored = format!("vendor/bin/{name}");
        if project.has(&[&vendored]) { vendored } else { name.to_owned() }
    };
    let mut rules = Vec::new();
    if project.has(&["phpcs.xml", "phpcs.xml.dist", ".phpcs.xml", ".phpcs.xml.dist"]) {
        rules.push(rule("phpcs", format!("{} -s", program("phpcs"))));
    }
    if project.has(&["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]) {
        rules.push(rule("phpunit", program("phpunit")));
    } else if composer["scripts"].get("test").is_some() {
        rules.push(rule("test", "composer test"));
    } else if project.has(&["tests"]) {
        rules.push(rule("phpunit", format!("{} tests", program("phpunit"))));
    }
    Ok(rules)
}

fn rust(project: &Project) -> Vec<Rule> {
    if !project.has(&["Cargo.toml"]) {
        return Vec::new();
    }
    let has = |keys: &[&str]| project.sets("Cargo.toml", keys);
    let scope = if has(&["workspace"]) { " --workspace" } else { "" };
    let uses_clippy = has(&["lints", "clippy"])
        || has(&["workspace", "lints", "clippy"])
        || project.has(&["clippy.toml", ".clippy.toml"]);
    let clippy = uses_clippy.then(|| rule("clippy", format!("cargo clippy{scope} --all-targets")));
    clippy.into_iter().chain([rule("cargo test", format!("cargo test{scope} --no-fail-fast"))]).collect()
}

fn go(project: &Project) -> Vec<Rule> {
    let rules = [rule("go vet", "go vet ./..."), rule("go test", "go test -v ./...")];
    rules.into_iter().filter(|_| project.has(&["go.mod"])).collect()
}

fn make(project: &Project) -> Vec<Rule> {
    let targets = tamper::reach::make_targets("", &|name| input::read_text(&project.0.join(name)).ok());
    let wanted =
        ["typecheck", "lint", "check", "test"].into_iter().filter(|name| targets.iter().any(|target| target == name));
    wanted.map(|name| rule(name, format!("make {name}"))).collect()
}
