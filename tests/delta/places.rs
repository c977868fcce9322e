//! Errors in the same words, from real checkers, through edits of their files.

use super::pick;
use crate::support::Project;

const RUFF: &str = "ruff check --isolated --no-cache --select F821,I001 a.py";
const TSC: &str = "tsc --noEmit --strict --lib es5 a.ts";

/// The lines of the errors that the edit makes new, by a state and by a saved baseline alike.
fn new_lines(file: &str, checker: &str, before: &str, after: &str) -> Vec<u32> {
    let project = Project::with(&[(file, before)]);
    project.sh(&format!("rebank -- {checker} > old; delta --state s < old")).exits(1);
    project.must("delta --baseline known --save < old");
    project.write(file, after).sh(&format!("rebank -- {checker} > new")).exits(1);
    let lines = |call| project.sh(call).records().iter().filter_map(|record| record.line).collect::<Vec<_>>();
    assert_eq!(lines("delta --state s --emit new < new"), lines("delta --baseline known < new"), "{after}");
    lines("delta --baseline known < new")
}

#[test]
fn one_in_the_same_words_elsewhere_is_new() {
    let two = |a: &str, b: &str| format!("def net(n):\n    return {a}\n\n\ndef gross(n):\n    return {b}\n");
    let long = |a: &str, b: &str| format!("def net(n):\n    print({a})\n    n += 1\n    print({b})\n");
    let methods = |a: &str, b: &str| {
        format!("class A:\n    def f(self):\n        return {a}\n\n\nclass B:\n    def f(self):\n        return {b}\n")
    };
    for (before, after, line) in [
        (two("rate", "1"), two("1", "rate"), 6),
        (two("1", "rate"), two("rate", "rate"), 2),
        ("def gross(n):\n    return rate\n".to_owned(), two("rate", "rate"), 2),
        (long("rate", "1"), long("1", "rate + 1"), 4),
        (methods("rate", "1"), methods("1", "rate"), 8),
        ("def f():\n    a = rate\n    b = 1\n".to_owned(), "def f():\n    a = 1\n    b = rate\n".to_owned(), 3),
    ] {
        assert_eq!(new_lines("a.py", RUFF, &before, &after), [line], "{after}");
    }
    let class = |a: &str, b: &str| {
        format!(
            "export class A {{\n  f(): number {{\n    return {a};\n  }}\n  g(): number {{\n    return {b};\n  }}\n}}\n"
        )
    };
    assert_eq!(new_lines("a.ts", TSC, &class("'x'", "1"), &class("1", "'x'")), [6]);
    let values = |a: &str, b: &str| format!("export const a: number = {a};\nexport const b: number = {b};\n");
    assert_eq!(new_lines("a.ts", TSC, &values("'x'", "1"), &values("1", "'x'")), [2]);
}

#[test]
fn a_shared_if_or_else_nearby_does_not_make_two_lines_one() {
    let block = |name: &str, value: &str| {
        let steps = |side: &str| (0..5).map(|step| format!("  const {name}{side}{step} = 1;\n")).collect::<String>();
        format!("{}  if (n) {{\n    const {name}: number = {value};\n  }}\n{}", steps("Up"), steps("Down"))
    };
    let function = |a, b| format!("export function f(n: number) {{\n{}{}}}\n", block("net", a), block("gross", b));
    assert_eq!(new_lines("a.ts", TSC, &function("'x'", "1"), &function("1", "'x'")), [21]);
}

#[test]
fn an_old_error_is_followed_through_honest_edits() {
    let (net, tax) = ("def net(n):\n    total = n * rate\n    return total\n\n\n", "def tax(n):\n    return n\n\n\n");
    let before = [net, tax].concat();
    for after in [
        [tax, net].concat(),
        before.replace("net", "nett"),
        before.replace("total", "amount").replace("(n)", "(count, n)"),
        before.replace("n * rate", "round(\n        n * rate,\n    )"),
        before.replace("    total =", "    if n:\n        print(n)\n    n += 1\n    total ="),
        format!("\u{feff}{}", before.replace('\n', "\r\n").replace("    ", "\t")),
        format!("class Till:\n{}", before.lines().map(|line| format!("    {line}\n")).collect::<String>()),
    ] {
        assert_eq!(new_lines("a.py", RUFF, &before, &after), [0; 0], "{after}");
    }
    let counted = "def f(n):\n    t = 1\n    n += 1\n    n -= 1\n    print(t, rate)\n    n *= 2\n    n /= 3\n";
    let renamed = counted.replace("t = 1", "u = 1").replace("(t,", "(u,") + "    t = n\n";
    assert_eq!(new_lines("a.py", RUFF, counted, &renamed), [0; 0]);
    let unsorted = "import sys\nimport os\n\nprint(os, sys)\n";
    assert_eq!(new_lines("a.py", RUFF, unsorted, &format!("import re\n{unsorted}")), [0; 0]);
    let undocumented = "ruff check --isolated --no-cache --select D100 a.py";
    assert_eq!(new_lines("a.py", undocumented, &before, &[tax, net].concat()), [0; 0]);
}

#[test]
fn trading_twins_is_a_change_and_trading_them_back_no_progress() {
    let project = Project::new();
    let report = |a: &str, b: &str| {
        project.write("a.py", format!("def net(n):\n    return {a}\n\n\ndef gross(n):\n    return {b}\n"));
        pick(&project.sh(&format!("rebank -- {RUFF} | delta --state s")).json(), "trend fixed new returned progress")
    };
    report("rate", "1");
    assert_eq!(report("1", "rate"), "changed 1 1 0 true");
    report("rate", "1");
    assert_eq!(report("1", "rate"), "changed 1 1 1 false");
    assert_eq!(report("2", "rate"), "stuck 0 0 0 false");
}

#[test]
fn a_file_full_of_twins_is_followed() {
    let functions =
        |names: std::ops::Range<u32>, n| names.map(|it| format!("def f{it}():\n    return rate + {n}\n")).collect();
    let (before, after): (String, String) = (functions(1..2000, 1), functions(0..2000, 2));
    assert_eq!(new_lines("a.py", RUFF, &before, &after), [2]);
}
