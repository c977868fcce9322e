//! Code blocks, checked by the real compilers.

use super::{SPEC, check, edited, gate};
use crate::support::Project;

const ALL: &str = r#"{"type":"code","languages":["python","js","php","json"]}"#;

/// Checks all the blocks in one document: every good one passes, and every broken one fails at its `@`.
#[track_caller]
fn blocks(tag: &str, good: &[&str], broken: &[&str]) {
    let document: String = good.iter().chain(broken).map(|code| format!("```{tag}\n{code}\n```\n\n")).collect();
    let run = gate(ALL, &document.replace('@', "")).exits(1);
    let lines: Vec<&str> = document.lines().collect();
    let line_of = |finding: &str| finding.rsplit_once("(doc.md:")?.1.strip_suffix(')')?.parse::<usize>().ok();
    let found: Vec<(usize, &str)> =
        run.stdout.lines().filter_map(line_of).map(|line| (line, lines[line - 1])).collect();
    let marked: Vec<(usize, &str)> = (1..).zip(lines).filter(|(_, line)| line.contains('@')).collect();
    assert_eq!(found, marked, "{}", run.stdout);
}

#[test]
fn python_excerpts_and_templates_pass_and_broken_python_does_not() {
    let good = [
        "    x = 1\n    y = 2",
        "\tif x:\n\t\treturn 1",
        "        total += 1\n    return total",
        "rows = await db.fetch()\nreturn rows",
        "async with lock:\n    yield 1",
        "yield from rows\nreturn 1",
        "if done:\n    break\ncontinue",
        "nonlocal count\ncount += 1",
        "elif x:\n    y()\nelse:\n    z()",
        "    risky()\nexcept OSError:\n    pass",
        "case 1:\n    return 2",
        "size = 1\ntry:\n    # as before",
        "def f():\n    try:\n        with lock:\n            try:  # inner\n                g()",
        "from os import *\nreturn 1",
        "    text = '''\nflush left\n'''\n    return text",
        "def f():\n    # ... as before\n\ndef g(): ...",
        ">>> for x in y:\n...     print(x)\n1 2 <3>",
        "def [tool_name]([params]):\n    [Your code here, with logging]",
        "def test_[name]_works():\n    assert x[0] == [expected value]",
        "from <module> import <name>\nx = <your api key>",
        "class {{ Name }}:\n    def get_{field}(self): ...",
        "def f(...):\n    return g(a=1, ...)",
        "config = {\n    'a': 1,\n    ...\n    'z': 2,\n}",
        "def f():\n    ... rest of the code ...",
        "print('\\d')",
        "%matplotlib inline\n!pip install x\nimport x",
        "from a import ...\nrows[...] = [\n    ...\n    1,\n]",
    ];
    let broken = [
        "y = x[0]\n@def f(:\n    pass",
        "@if x[0]\n    pass",
        "@print x[i]",
        "@x = [1, 2",
        "@x = [a b]",
        "first = second = 1\n@x = [first second]",
        "@x = [item for item in]",
        "@x = rows[start end]",
        "\n\n    a = 1\n@    b = = 2",
        "        a = 1\n    return a\n@    b = = 2",
        "return 1\n@x = (",
        "def [name]():\n    [body goes here]\n@x = = 1",
        "def f():\n@    await g()",
        "def f():\n@    break",
        "def f():\n@return 1",
        "x = 1\n@    y = 2",
        "@def f(a, a): ...",
        "@def f():",
        "@heap[pos.] = 1",
        "@>>> x = = 1",
    ];
    blocks("python", &good, &broken);
}

#[test]
fn javascript_excerpts_and_templates_pass_and_broken_javascript_does_not() {
    let good = [
        "import a from 'a';\nexport const b = await a();",
        "const rows = await db.all();\nreturn [...rows];",
        "async load(id) {\n  return this.get(id);\n}",
        "{ a: 1, b: 2 }",
        "port: 80,\nhost: 'a',",
        "case 1:\n  break;",
        "function (a) { return a; }",
        "super({ a: 1 });",
        "> [1].map(String)\n[ '1' ] <out>",
        "p.catch(error => { ... not found });",
        "function [name](...) {\n  ...\n  [your code here]\n}",
        "const key = <your key>;\nif (...) { ... }\nconst x = ...;",
    ];
    let broken =
        ["let a = b[0];\n@let = = 1;", "@functon f() {}", "@f(a b);", "await f();\n@const x;", "f(...);\n@g(]"];
    blocks("js", &good, &broken);
}

#[test]
fn php_is_checked_with_or_without_its_tag() {
    let good = [
        "<?php\nnamespace A;\necho 1;",
        "<p><?= $a ?></p>",
        "return $rows[0];",
        "public function f(): int {\n    return parent::f();\n}",
        "'a' => 1,\n'b' => 2,",
        "if ($a) { continue; }",
        "function [name](...) {\n    ...\n}",
    ];
    blocks(
        "php",
        &good,
        &["<?php\n@echo 1 2;", "$a = $b[0];\n@$c = = 1;", "public function f() {\n@    return 1 2;\n}"],
    );
}

#[test]
fn json_may_leave_things_out() {
    let good = [
        r#"{"a": [1, 2, ...], "b": ..., "c": {...}, "d": <number>, ...}"#,
        "\"scripts\": {\"a\": \"b\"},",
        "{\n  \"a\": 1,\n  // ... more\n}",
        "{\"a\": 1}\n{\"a\": 2}",
    ];
    blocks("json", &good, &["{\n@  \"a\": 1,}", "@{'a': 1}", "{\n  \"a\": [1, ...]\n@  \"b\": 2\n}", "@{\"a\": 1"]);
}

#[test]
fn python_is_checked_under_any_fence() {
    for (open, close) in [("```py", "```"), ("~~~python", "~~~"), ("````Python title=a.py", "````"), ("```python", "")]
    {
        let spec = format!("{SPEC}\n{open}\ny = x[0]\ny = = 1\n{close}");
        check("spec", &spec, &["FAIL: Invalid Python in block 2: invalid syntax (doc.md:45)"]);
    }
}

#[test]
fn a_block_in_a_list_or_a_quote_loses_its_margin() {
    let spec = format!("{SPEC}\n1. Step\n\n   ```python\n   a = 1\n   b = 2\n   ```\n\n> ```python\n> c = 3\n> ```\n");
    check("spec", &spec, &[]);
    check("spec", &edited(&spec, "b = 2", "b = = 2"), &["FAIL: Invalid Python in block 2: invalid syntax (doc.md:47)"]);
}

#[test]
fn only_the_languages_and_the_section_asked_for_are_checked() {
    let rule = r#"{"type":"code","languages":["json"],"section":"B","level":"warn"}"#;
    let document = "# A\n```json\n{\n```\n# B\n```json\n[1 2]\n```\n```python\n(\n```\n";
    check(rule, document, &["WARN: Invalid JSON in block 1: expected `,` or `]` (doc.md:7)"]);
}

#[test]
fn a_missing_or_dying_compiler_is_never_a_pass() {
    let rules = r#"{"rules":[{"type":"code","languages":["python"],"level":"warn"}]}"#;
    let project = Project::with(&[("spec.md", SPEC), ("warn.json", rules), ("plain.md", "No code.\n")]);
    for arguments in
        ["--rules spec --python ./absent", "--rules warn.json --python ./absent", "--rules spec --python true"]
    {
        let run = project.sh(&format!("gate-md {arguments} spec.md")).exits(2).says("RESULT: FAIL");
        assert!(run.stdout.contains("[FATAL_TOOL]") && run.stderr.contains("cannot check Python blocks"), "{run:?}");
    }
    project.must("gate-md --rules warn.json --python ./absent plain.md");
}

#[test]
fn the_blocks_of_several_files_share_one_compiler_and_are_not_run() {
    let project = Project::with(&[("counting", "#!/bin/sh\necho >> \"$STARTS\"\nexec python3 \"$@\"\n")]);
    project.write("a.md", edited(SPEC, "db.all()", "db.all("));
    project.write("b.md", format!("{SPEC}\n```python\nopen('{}', 'w')\n```\n", project.outside("ran").display()));
    let run = project.sh("STARTS=$PWD/starts gate-md --rules spec --python ./counting --json a.md b.md").exits(1);
    assert_eq!(run.records().iter().map(|record| record.place().unwrap()).collect::<Vec<_>>(), ["a.md:11"]);
    assert_eq!((project.read("starts").as_str(), project.outside("ran").exists()), ("\n", false));
}
