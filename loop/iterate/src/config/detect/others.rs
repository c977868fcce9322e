//! The rules of a project in the other languages, and of its Makefile.

use common::input;

use super::project::{Checker, Project};

const PHP: [Checker; 5] = [
    ("phpcs", "phpcs -s", &["phpcs.xml", "phpcs.xml.dist", ".phpcs.xml", ".phpcs.xml.dist"]),
    (
        "php-cs-fixer",
        "php-cs-fixer fix --dry-run --format=checkstyle",
        &[".php-cs-fixer.php", ".php-cs-fixer.dist.php"],
    ),
    ("pint", "pint --test --format=checkstyle", &["pint.json"]),
    ("phpstan", "phpstan analyse --no-progress", &["phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon"]),
    ("psalm", "psalm --no-progress", &["psalm.xml", "psalm.xml.dist"]),
];
const GO: [Checker; 4] = [
    ("go vet", "go vet ./...", &["go.mod"]),
    ("staticcheck", "staticcheck ./...", &["staticcheck.conf"]),
    // By default it shows only some of its findings, and mending one would bring up another.
    ("golangci-lint", "golangci-lint run --max-issues-per-linter=0 --max-same-issues=0", &[".golangci.*"]),
    ("go test", "go test -v ./...", &["go.mod"]),
];
const NO_RULE: [(&str, &str, &[&str]); 5] = [
    ("pre-commit", "its hooks may change files; add `pre-commit run -a` if none does", &[".pre-commit-config.yaml"]),
    ("cypress", "it needs a browser and a running server", &["cypress.config.*"]),
    ("tox and nox", "they build environments anew on each run", &["tox.ini:tox", "tox.toml", "noxfile.py"]),
    ("bandit", "only its settings in pyproject.toml are known; add it with your flags", &[".bandit"]),
    (
        "ctest",
        "the build folder is not known; add `ctest --output-junit FILE` with FILE as its report",
        &["CMakeLists.txt"],
    ),
];

pub fn add(project: &mut Project) -> Result<(), String> {
    php(project)?;
    rust(project);
    project.add_configured(&GO, |_, command| command.to_owned());
    with_reports(project);
    make(project);
    for (what, why, signs) in NO_RULE {
        project.has(signs).then(|| project.leave_out(what, why));
    }
    Ok(())
}

fn php(project: &mut Project) -> Result<(), String> {
    let Some(composer) = project.json("composer.json")? else { return Ok(()) };
    let launch = |project: &Project, command: &str| {
        let is_vendored = project.has(&[&format!("vendor/bin/{}", command.split(' ').next().unwrap_or(command))]);
        format!("{}{command}", if is_vendored { "vendor/bin/" } else { "" })
    };
    project.add_configured(&PHP, launch);
    if project.has(&["tests/Pest.php", "composer.json:require-dev.pestphp~1pest"]) {
        project.add("pest", launch(project, "pest"));
    } else if project.has(&["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]) {
        project.add("phpunit", launch(project, "phpunit"));
    } else if composer["scripts"].get("test").is_some() {
        project.add("test", "composer test");
    } else if project.has(&["tests"]) {
        project.add("phpunit", launch(project, "phpunit tests"));
    }
    Ok(())
}

fn rust(project: &mut Project) {
    const CLIPPY: &[&str] =
        &["Cargo.toml:lints.clippy", "Cargo.toml:workspace.lints.clippy", "clippy.toml", ".clippy.toml"];
    const CHECKERS: [Checker; 3] = [
        ("rustfmt", "cargo fmt --all --check", &["rustfmt.toml", ".rustfmt.toml"]),
        ("clippy", "cargo clippy --workspace --all-targets", CLIPPY),
        ("cargo test", "cargo test --workspace --no-fail-fast", &["Cargo.toml"]),
    ];
    if project.has(&["Cargo.toml"]) {
        let scope = if project.has(&["Cargo.toml:workspace"]) { " --workspace" } else { "" };
        project.add_configured(&CHECKERS, |_, command| command.replace(" --workspace", scope));
    }
}

fn with_reports(project: &mut Project) {
    let wrapper_or = |project: &Project, wrapper: &str, program: &str| match project.has(&[wrapper]) {
        true => format!("./{wrapper}"),
        false => program.to_owned(),
    };
    if project.has(&["pom.xml"]) {
        let command = format!("{} -B --fail-at-end test", wrapper_or(project, "mvnw", "mvn"));
        project.add_with_report("maven", command, "**/target/surefire-reports/TEST-*.xml");
    }
    if project.has(&["build.gradle*", "settings.gradle*"]) {
        // Tests that Gradle takes for up to date write no report.
        let command =
            format!("{} --continue --no-build-cache cleanTest test", wrapper_or(project, "gradlew", "gradle"));
        project.add_with_report("gradle", command, "**/build/test-results/**/*.xml");
    }
    if project.has(&["*.sln", "*.slnx", "*.csproj", "*.fsproj"]) {
        project.add_with_report(
            "dotnet test",
            "dotnet test --logger 'trx;LogFileName=results.trx'",
            "**/TestResults/results.trx",
        );
    }
    let ruby = if project.has(&["Gemfile"]) { "bundle exec " } else { "" };
    project.add_configured(&[("rubocop", "rubocop --format emacs", &[".rubocop.yml"])], |_, command| {
        [ruby, command].concat()
    });
    if project.has(&[".rspec", "spec/spec_helper.rb"]) {
        let command = format!("{ruby}rspec --format progress --format json --out tmp/rspec.json");
        project.add_with_report("rspec", command, "tmp/rspec.json");
    }
}

fn make(project: &mut Project) {
    let targets = tamper::reach::make_targets("", &|name| input::read_text(&project.root.join(name)).ok());
    let is_last_resort = project.rules.is_empty();
    for name in ["typecheck", "lint", "check", "test"].into_iter().filter(|name| targets.iter().any(|it| it == name)) {
        match is_last_resort {
            true => project.add(name, format!("make {name}")),
            false => project.leave_out(&format!("make {name}"), "it most likely runs the same checkers again"),
        }
    }
}
