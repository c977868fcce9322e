//! Errors whose words or figures move while they stay, from real checkers.

use super::{pick, record};
use crate::support::Project;

const TSC: &str = "tsc --noEmit --strict --lib es5 a.ts b.ts";

/// The trend and the progress after each version of a file. The checker must word each in its own way.
fn trends(project: &Project, checker: &str, file: &str, versions: &[String]) -> Vec<String> {
    let mut said = String::new();
    let report = |text: &String| {
        let run = project.write(file, text).sh(&format!("rebank -- {checker}")).exits(1);
        let messages: String = run.records().into_iter().map(|record| record.message).collect();
        assert_ne!(std::mem::replace(&mut said, messages), said);
        pick(&project.pipe("delta --state s", &run.stdout).json(), "trend new progress")
    };
    versions.iter().map(report).skip(1).collect()
}

#[test]
fn an_edit_elsewhere_rewords_an_error_and_changes_nothing() {
    let unions =
        "declare const size: 'small' | 'large';\nexport const n: number = size;\nexport const s: 'none' = size;\n";
    let named = "type Size = 'small' | 'large';\ndeclare const size: Size;\nexport const s: 'none' = size;\n";
    let first = |member: &str| format!("export const first: '{member}' = null as never;\n");
    let users = "import { cart, totl } from './a';\nimport type { Cart } from './a';\ncart.discount;\n\
        export const other: Cart = { discount: 1 };\n";
    let cart = |more: &str, total: &str| {
        format!(
            "export interface Cart {{ n?: 1; {more} }}\nexport const cart: Cart = {{}};\nexport const {total} = 1;\n"
        )
    };
    let shape = |member: &str| format!("export type Shape = {{ side: 1 }} | {{ {member}: 1 }};\n");
    let sides = "import type { Shape } from './a';\ndeclare const shape: Shape;\nshape.side;\n";
    let class = |more: &str| format!("class Cart:\n    total = 0\n{more}\n\nprint(Cart().discount)\n");
    for (checker, other, file, versions) in [
        (TSC, unions, "a.ts", [first("small"), first("large")]),
        (TSC, named, "a.ts", [first("small"), first("large")]),
        (TSC, users, "a.ts", [cart("", "sum"), cart("discounts?: 1;", "total")]),
        (TSC, sides, "a.ts", [shape("radius"), shape("width")]),
        ("mypy --cache-dir /dev/null a.py", "", "a.py", [class(""), class("    discounts = 0\n")]),
    ] {
        assert_eq!(trends(&Project::with(&[("b.ts", other)]), checker, file, &versions), ["stuck 0 false"], "{other}");
    }
}

#[test]
fn a_fresh_value_in_a_tests_id_makes_no_new_failure() {
    let values = "[str(uuid.uuid4()), uuid.uuid4().hex, str(datetime.datetime.now()), time.time(), time.time_ns()]";
    let test = format!(
        "import datetime, time, uuid, pytest\n@pytest.mark.parametrize('k', {values})\ndef test_a(k): assert 0\n"
    );
    assert_eq!(trends(&Project::new(), "pytest -q", "test_a.py", &[test.clone(), test]), ["stuck 0 false"]);
}

#[test]
fn a_value_that_is_not_fresh_excuses_only_its_own_test() {
    let test = |passing: u8| {
        format!(
            "import pytest\n@pytest.mark.parametrize('k', ['2020-01-01T10:00:01', '2020-01-01T10:00:02'])\n\
            def test_a(k): assert k.endswith('{passing}')\n"
        )
    };
    let project = Project::with(&[("test_a.py", &test(1))]);
    project.sh("rebank -- pytest -q > known").exits(1);
    project
        .write("test_a.py", test(2))
        .sh("rebank --tests -- pytest -q | delta --baseline known")
        .exits(1)
        .says(":01]");
}

#[test]
fn only_a_figure_that_is_better_than_ever_is_progress() {
    let python = |n: usize| format!("def f(n):\n{}    return 0\n", "    if n:\n        n += 1\n".repeat(n));
    let script = |n: usize| format!("export function f(n) {{\n{}}}\n", "  if (n) n++;\n".repeat(n));
    let line = |n: usize| format!("x = '{}'\n", "a ".repeat(40 + n));
    let checkers = [
        ("ruff check --isolated --no-cache --select C901 a.py", "a.py", python as fn(usize) -> String),
        ("pylint --persistent=n --score=n --disable=all --enable=R0912 a.py", "a.py", python),
        ("flake8 --select E501 a.py", "a.py", line),
        ("eslint --no-config-lookup --rule 'complexity: [2, 10]' a.mjs", "a.mjs", script),
    ];
    for (checker, file, source) in checkers {
        let trends = trends(&Project::new(), checker, file, &[16, 15, 18, 17, 14].map(source));
        assert_eq!(
            trends,
            ["improving 0 true", "regressing 0 false", "improving 0 false", "improving 0 true"],
            "{checker}"
        );
    }
}

#[test]
fn a_baseline_excuses_a_figure_that_is_no_worse() {
    let covered = |share: &str| {
        record("lcov.info", 1, &format!("{share}% of lines are covered, and 90% must be"), "COVERAGE", "ERROR")
    };
    let project = Project::with(&[("known", &covered("50"))]);
    project.pipe("delta --baseline known", covered("50.5")).exits(0);
    project.pipe("delta --baseline known", covered("49.5")).exits(1);

    let lines = |lengths: &[u32]| -> String {
        lengths.iter().map(|n| record("a.py", 1, &format!("Line too long ({n} > 88)"), "E501", "ERROR")).collect()
    };
    project.write("known", lines(&[100, 100, 120]));
    project.pipe("delta --baseline known", lines(&[100, 110])).exits(0);
    assert_eq!(project.pipe("delta --baseline known", lines(&[120, 90, 100, 100])).exits(1).stdout, lines(&[90]));
}

#[test]
fn titles_that_hold_the_separator_are_told_apart_in_a_baseline_of_the_first_release_too() {
    let tests = |fails: usize| {
        let test = |(at, title)| format!("test('payment failed: {title}', () => assert({}));\n", at != fails);
        let tests: String = ["keeps", "shows"].into_iter().enumerate().map(test).collect();
        format!("const {{ test }} = require('node:test');\nconst assert = require('node:assert');\n{tests}")
    };
    let project = Project::with(&[("a.test.js", &tests(0))]);
    let known = project.sh("rebank -- node --test").exits(1).stdout;
    assert!(known.contains(" failed:  "));
    for known in [known.replace(" failed:  ", " failed: "), known] {
        project.write("known", known).write("a.test.js", tests(0));
        project.sh("rebank -- node --test | delta --baseline known").exits(0);
        project.write("a.test.js", tests(1)).sh("rebank -- node --test | delta --baseline known").exits(1);
    }
}
