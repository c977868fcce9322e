//! `backpressure.json`: how it is written by `init`, found, and refused.

use super::*;

/// `init` writes rules that find the project's one failing test.
#[track_caller]
fn assert_init_finds_the_failure(files: &[(&str, &str)], commands: &[&str]) {
    let project = Project::with(files);
    project.link_node_modules().sh("backpressure init").exits(0);
    let config: Value = serde_json::from_str(&project.read("backpressure.json")).unwrap();
    let written: Vec<&Value> =
        config["rules"].as_array().unwrap().iter().map(|rule| &rule["config"]["command"]).collect();
    assert_eq!(written, commands);
    let run = project.sh("backpressure check").exits(1);
    assert_eq!(run.records().iter().map(|record| record.code.as_deref()).collect::<Vec<_>>(), [Some("TEST_FAIL")]);
}

const PYTHON_TEST: (&str, &str) = ("test_a.py", "def test_a() -> None:\n    assert len([]) == 1\n");

#[test]
fn init_reads_package_json() {
    let package = r#"{"scripts": {"test": "node --test a.test.js", "lint": "eslint --fix ."}}"#;
    let test = "require('node:test')('a', () => require('node:assert').equal(1, 2));\n";
    let tsconfig = r#"{"files": ["b.ts"], "compilerOptions": {"types": [], "lib": ["es5"]}}"#;
    let files = [("package.json", package), ("a.test.js", test), ("tsconfig.json", tsconfig), ("b.ts", "export {};\n")];
    assert_init_finds_the_failure(&files, &["npx --no-install tsc --noEmit", "npm run test"]);
}

#[test]
fn init_reads_pyproject_toml() {
    let files = [("pyproject.toml", "[tool.ruff]\n[tool.mypy]\nfiles = ['test_a.py']\n"), PYTHON_TEST];
    assert_init_finds_the_failure(&files, &["python3 -m ruff check --no-fix", "python3 -m mypy", "python3 -m pytest"]);
}

#[test]
fn init_reads_toml_by_its_keys_and_not_by_its_words() {
    let text = "# [tool.ruff]\n[tool]\nmypy = { strict = false }\n[tool.setuptools]\npackages = []\n";
    assert_init_finds_the_failure(
        &[("pyproject.toml", text), PYTHON_TEST],
        &["python3 -m mypy .", "python3 -m pytest"],
    );
}

#[test]
fn init_reads_composer_json() {
    let test = "<?php\nclass ATest extends PHPUnit\\Framework\\TestCase {\n  function testA() { $this->assertSame(1, 2); }\n}\n";
    assert_init_finds_the_failure(&[("composer.json", "{}"), ("tests/ATest.php", test)], &["phpunit tests"]);
}

#[test]
fn init_reads_cargo_toml() {
    let files = [
        ("Cargo.toml", "[package]\nname = \"a\"\nedition = \"2021\"\n"),
        ("src/lib.rs", "#[test]\nfn a() { panic!() }\n"),
    ];
    assert_init_finds_the_failure(&files, &["cargo test --no-fail-fast"]);
}

#[test]
fn init_reads_go_mod() {
    let test = "package a\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) { t.Error(\"no\") }\n";
    assert_init_finds_the_failure(
        &[("go.mod", "module a\n"), ("a_test.go", test)],
        &["go vet ./...", "go test -v ./..."],
    );
}

#[test]
fn init_reads_a_makefile() {
    let makefile = "check := 1\n.PHONY: lint test\nbuild test: deps\n\tpytest -q test_a.py\ndeps:\n";
    assert_init_finds_the_failure(&[("Makefile", makefile), PYTHON_TEST], &["make test"]);
}

#[test]
fn init_writes_a_working_rule_for_each_checker_that_no_script_runs() {
    let package = r#"{"scripts": {"lint": "npm run style", "style": "oxlint src", "test": "jest --watch"}}"#;
    let files =
        [("package.json", package), ("biome.json", "{}"), (".oxlintrc.json", "{}"), ("src/a.js", "debugger;\n")];
    let project = Project::with(&files);
    let init = project.link_node_modules().sh("backpressure init").exits(0);
    assert_eq!(init.stdout.matches("oxlint").count(), 0, "{}", init.stdout);
    init.says("lint: npm run lint").says("Left out:\n  the script test: it watches");
    project.sh("backpressure check").exits(1).says("lint/suspicious/noDebugger");
}

#[test]
fn init_asks_for_a_report_where_no_dialect_reads_the_runner() {
    let names = ["phpstan.neon.dist", "psalm.xml", "pom.xml", "mvnw", "Shop.sln", ".rspec", ".pre-commit-config.yaml"];
    let project = Project::with(&names.map(|name| (name, "")));
    project.write("composer.json", r#"{"require-dev": {"pestphp/pest": "^3"}}"#).write("vendor/bin/phpstan", "");
    project.sh("backpressure init").exits(0).says("pre-commit: its hooks may change files");
    let config: Value = serde_json::from_str(&project.read("backpressure.json")).unwrap();
    let line = |rule: &Value| format!("{} {}", rule["config"]["command"], rule["config"]["report"]);
    insta::assert_snapshot!(config["rules"].as_array().unwrap().iter().map(line).collect::<Vec<_>>().join("\n"), @r#"
    "vendor/bin/phpstan analyse --no-progress" null
    "psalm --no-progress" null
    "pest" null
    "./mvnw -B --fail-at-end test" ["**/target/surefire-reports/TEST-*.xml"]
    "dotnet test --logger 'trx;LogFileName=results.trx'" ["**/TestResults/results.trx"]
    "rspec --format progress --format json --out tmp/rspec.json" ["tmp/rspec.json"]
    "#);
}

#[test]
fn init_replaces_nothing_and_guesses_nothing() {
    let project =
        Project::with(&[("package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#)]);
    project.sh("backpressure init").exits(2).says("found no checks");
    project.write("package.json", "{,").sh("backpressure init").exits(2).says("package.json: ");
    project.must("rm package.json; echo mine > backpressure.json; echo 'test:' > Makefile");
    project.sh("backpressure init").exits(2).says("--force");
    assert_eq!(project.read("backpressure.json"), "mine\n");
    project.sh("backpressure init --force && backpressure check").exits(0);
}

#[test]
fn a_bad_config_is_refused_with_its_cause() {
    let rule = |kind: &str, config: &str| {
        format!("{{\"rules\": [\n{{\"type\": \"{kind}\", \"name\": \"r\", \"config\": {config}}}]}}")
    };
    let configs = [
        "{\n\"maxIteration\": 3}".to_owned(),
        "{\"max_iterations\": 3}".to_owned(),
        "{\"phases\": [{\"name\": \"a\", \"promis\": \"X\"}]}".to_owned(),
        "{\"phases\": [{\"name\": \"a\"}]}".to_owned(),
        "{\"rules\": [], \"rules\": []}".to_owned(),
        "{\"rules\": [\"make test\"]}".to_owned(),
        "{\"maxTime\": \"soon\"}".to_owned(),
        "{\"maxIterations\": 0}".to_owned(),
        "{\"allow\": [\"TEST_SKIPED\"]}".to_owned(),
        "{\"promise\": 3}".to_owned(),
        "[]".to_owned(),
        String::new(),
        rule("comand", "{}"),
        rule("command", r#"{"command": "x", "expectedExit": 1}"#),
        rule("command", r#"{"command": " "}"#),
        rule("command", r#"{"command": "x", "reports": "a.xml"}"#),
        rule("command", r#"{"command": "x", "report": 3}"#),
        rule("command", r#"{"command": "x", "report": ["a.xml", ""]}"#),
        rule("command", r#"{"command": "x", "patterns": "a"}"#),
        rule("command", r#"{"command": "x", "patterns": [""]}"#),
        rule("command", r#"{"command": "x", "patterns": ["(?<file>.*"]}"#),
        rule("command", r#"{"command": "x", "patterns": ["(?<path>.*)"]}"#),
        rule("command", r#"{"command": "x", "env": {"BACKPRESSURE_RULE_REPORT": "a.xml"}}"#),
        rule("custom", r#"{"command": "x", "report": "a.xml"}"#),
        rule("content_pattern", r#"{"pattern": "(?=x)"}"#),
        rule("coverage", r#"{"reportPath": "x", "minCoverage": 101}"#),
        rule("coverage", r#"{"reportPath": "x", "minCoverage": 1, "scope": "line"}"#),
        rule("file_existence", r#"{"paths": []}"#),
    ];
    let project = Project::new();
    let refusal = |config: &String| project.write("backpressure.json", config).sh("backpressure start").exits(2).stderr;
    insta::assert_snapshot!(configs.iter().map(refusal).collect::<String>());
}

#[test]
fn the_config_is_found_from_a_subfolder_and_gates_add_to_it() {
    let config =
        "\u{feff}{\r\n\"rules\": [{\"type\": \"file_existence\", \"config\": {\"paths\": [\"gone\"]}}]\r\n}\r\n";
    let project = Project::repository(&[("backpressure.json", config), ("lib/a.c", "#error no\n")]);
    let run = project.sh("cd lib && backpressure check --gate 'gcc -c a.c'").exits(1);
    assert_eq!(
        run.records().iter().map(|record| record.file.as_deref().unwrap()).collect::<Vec<_>>(),
        ["gone", "lib/a.c"]
    );
    project.sh("backpressure check --no-config --gate true").exits(0);
}

#[test]
fn a_rules_reports_and_patterns_come_back_from_the_journal() {
    let pattern = r"^(?<file>\S+) \x00 (?<message>.*)";
    for (report, globs) in [(json!("a.xml"), &["a.xml"][..]), (json!(["a.xml", "b/*.xml"]), &["a.xml", "b/*.xml"])] {
        let command = "mkdir -p b; echo '<testsuite><testcase name=\"a\"/></testsuite>' | tee a.xml > b/c.xml";
        let mut config = json!({"command": command, "env": {"A": "b"}, "report": report, "patterns": [pattern]});
        let file = json!({"rules": [{"type": "command", "config": config}]}).to_string();
        let project = Project::repository(&[("backpressure.json", &file)]);
        project.must("backpressure start && rm backpressure.json && backpressure resume");
        let state = iterate::Standing::find(project.root(), None).unwrap().unwrap().state;
        let check = state.settings.rules[0].command().unwrap();
        assert_eq!(check.reports(), globs);
        assert_eq!(check.patterns(), [pattern]);
        config["report"] = json!(globs);
        assert_eq!(serde_json::to_value(check).unwrap(), config);
    }
}

#[test]
fn a_rules_report_is_not_work_and_needs_no_second_run() {
    let command = "echo >> ../../runs; echo \"<testsuite><testcase name='a' time='$$'/></testsuite>\" > out.xml";
    let config = json!({"command": command, "workingDirectory": "lib", "report": "*.xml"});
    let file = json!({"rules": [{"type": "command", "config": config}]}).to_string();
    let project = Project::repository(&[("backpressure.json", &file), ("lib/keep", "")]);
    project.must("backpressure start");
    assert_eq!(project.read("../runs"), "\n");
}
