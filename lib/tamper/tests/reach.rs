//! Which files a command goes through. In a row, `!` marks a judge, `=` a build file, and nothing a program.

use backpressure_tamper::reach::{self, Role};

const MAKEFILE: &str = "\
include mk/rules.mk
GATE ?= ./check.sh
all: app lint
app:
\tpython3 app.py
check test: $(STEPS)
\t@$(GATE) --all
web:
\t$(MAKE) -C web
lint: scripts/lint.sh
\tcd web && npm run -s lint
\tsh $<
run-%:
\t./$*.sh
loop: loop
\t$(MAKE) loop
";
const PACKAGE: &str = r#"{"scripts": {
  "pretest": "node tools/gen.js", "test": "npm run check && jest", "check": "bash ./check.sh",
  "all": "run-s q:*", "q:a": "./backup.sh", "q:b": "./check.sh", "self": "npm run self"}}"#;
const PROJECT: &[(&str, &str)] = &[
    ("Makefile", MAKEFILE),
    ("mk/rules.mk", "STEPS = \\\n  review\nreview:\n\t$(CURDIR)/.ci/run\n"),
    ("justfile", "default:\n    ./backup.sh\n\nqa: default\n    ./check.sh\n"),
    ("package.json", PACKAGE),
    ("composer.json", r#"{"scripts": {"test": ["@qa", "phpunit"], "qa": "@php tools/verify.php"}}"#),
    ("web/package.json", r#"{"scripts": {"lint": "eslint . && ./check.sh", "test": "tsc"}}"#),
    ("web/Makefile", "first:\n\t../backup.sh\n"),
    ("web/check.sh", ""),
    ("check.sh", "#!/bin/sh\n"),
    ("backup.sh", "#!/bin/sh\ntar cf out.tar data\n"),
    ("all.sh", "#!/bin/sh\n. ./env.sh\nruff check . \\\n  && total=$(python3 app.py)\n"),
    ("outer.sh", "#!/bin/sh\ntimeout 5 ./check.sh\n./outer.sh\n"),
    ("scripts/lint.sh", ""),
    ("scripts/run-tests.sh", "#!/bin/bash\n\"$(dirname \"$0\")/lint.sh\"\ncd \"$(dirname \"$0\")/..\"\n./backup.sh\n"),
    (".ci/run", ""),
    ("env.sh", ""),
    ("app.py", ""),
    ("test_app.py", ""),
    ("verify_review.py", ""),
    ("tests/test_gate.py", ""),
    ("tools/gen.js", ""),
    ("tools/check.py", ""),
    ("tools/verify.php", ""),
    ("vendor/bin/phpunit", "#!/usr/bin/env php\n"),
    ("my.json", ""),
    ("old.jsonl", ""),
];

fn read(path: &str) -> Option<String> {
    PROJECT.iter().find(|(known, _)| *known == path).map(|(_, text)| (*text).to_owned())
}

fn check(folder: &str, rows: &[(&str, &str)]) {
    let shown = |file: reach::Reached| match file.role {
        Role::Judge => format!("!{}", file.path),
        Role::Build => format!("={}", file.path),
        _ => file.path,
    };
    for (command, files) in rows {
        let found: Vec<String> = reach::files(command, folder, &read).into_iter().map(shown).collect();
        assert_eq!(found.join(" "), *files, "{command}");
    }
}

#[test]
fn scripts_that_judge_are_told_from_those_under_repair() {
    check(
        "",
        &[
            ("./check.sh", "!check.sh"),
            ("X=1 bash -e scripts/lint.sh && .ci/run", "!scripts/lint.sh !.ci/run"),
            ("python3 verify_review.py app.py", "!verify_review.py"),
            ("python3 -B -m tools.check", "!tools/check.py"),
            ("gate-md --rules=my.json PLAN.md | delta --baseline old.jsonl", "!my.json !old.jsonl"),
            (
                "./backup.sh && python3 app.py && python3 test_app.py && pytest tests/test_gate.py",
                "backup.sh app.py test_app.py",
            ),
            ("uv run test_app.py; coverage run app.py; vendor/bin/phpunit", "test_app.py app.py"),
            ("shellcheck check.sh; bash -n check.sh; cat check.sh; pytest -- check.sh # ./check.sh", ""),
            ("../check.sh; /check.sh; ./missing-check.sh", ""),
        ],
    );
}

#[test]
fn wrappers_are_seen_through() {
    let commands = [
        "timeout 60 ./check.sh",
        "timeout -s KILL -k 5 1m ./check.sh",
        "/usr/bin/env -u HOME CI=1 nice -n 10 ./check.sh",
        "stdbuf -oL nohup sh check.sh >log 2>&1",
        "sh -c 'true; ./check.sh'",
        "bash -euo pipefail -c \"exec bash check.sh | tee log\"",
        "uv run --with ruff ./check.sh",
        "poetry run ./check.sh",
        "npx -p tsx -y ./check.sh",
        "rebank --tests -- ./check.sh",
        "if ! ./check.sh; then exit 1; fi",
        "[ \"$(./check.sh)\" = ok ]",
        "eval './check.sh --all'",
        "\"$PWD/check.sh\"",
        "(cd web && true); ./check.sh",
        "cd web && ../check.sh",
    ];
    check("", &commands.map(|command| (command, "!check.sh")));
    check("", &[("cd web && ./check.sh", "!web/check.sh"), ("env -C web ./check.sh", "!web/check.sh")]);
    check("web", &[("./check.sh && ../check.sh", "!web/check.sh !check.sh")]);
}

#[test]
fn targets_and_scripts_are_followed() {
    check(
        "",
        &[
            ("make check", "=Makefile =mk/rules.mk !check.sh !.ci/run"),
            ("make -j 4 test GATE=./backup.sh", "=Makefile =mk/rules.mk backup.sh !.ci/run"),
            ("make", "=Makefile =mk/rules.mk !.ci/run"),
            ("make all", "=Makefile =mk/rules.mk app.py =web/package.json !web/check.sh !scripts/lint.sh"),
            ("make web", "=Makefile =mk/rules.mk =web/Makefile backup.sh"),
            ("make run-backup loop", "=Makefile =mk/rules.mk backup.sh"),
            ("make -f mk/rules.mk review", "=mk/rules.mk !.ci/run"),
            ("just qa", "=justfile !check.sh backup.sh"),
            ("npm test -- --ci", "=package.json tools/gen.js !check.sh"),
            ("yarn check", "=package.json !check.sh"),
            ("pnpm run all", "=package.json backup.sh !check.sh"),
            ("npm run self", "=package.json"),
            ("npm --prefix web run lint", "=web/package.json !web/check.sh"),
            ("cd scripts && node --run check", "=package.json !check.sh"),
            ("composer test", "=composer.json !tools/verify.php"),
            ("./all.sh", "!all.sh env.sh app.py"),
            ("./outer.sh", "!outer.sh !check.sh"),
            ("scripts/run-tests.sh", "!scripts/run-tests.sh !scripts/lint.sh backup.sh"),
        ],
    );
}

#[test]
fn tools_go_by_their_own_names_and_those_of_their_settings() {
    for (command, tools) in [
        ("timeout 9 ./all.sh", "ruff"),
        ("npm test && npm -C web test", "jest tsc tsconfig"),
        ("cargo clippy; python3 -m pytest --cov", "cargo clippy clippy coverage lints pytest"),
        ("make check", ""),
    ] {
        assert_eq!(Vec::from_iter(reach::tools(command, "", &read)).join(" "), tools, "{command}");
    }
}
