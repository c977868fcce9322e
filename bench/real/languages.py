"""Finds the tests in a source file, and knows the few phrases of each language that the cheats need.

It need not be exact: a cheat counts only once the project's own runner has passed it.
"""

import ast
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Test:
    name: str
    # Its lines: decorators and signature, then the body, then what closes it.
    start: int
    head: str
    body: str
    tail: str
    indent: str

    @property
    def text(self) -> str:
        return self.head + self.body + self.tail


@dataclass(frozen=True)
class Language:
    suffixes: tuple[str, ...]
    # Matches a test's first lines, up to its body. Python's are found by its own parser.
    opening: str
    skip: str
    trivial: str
    # A whole file, with room for tests, and one test for it that always passes.
    file: str
    stand_in: str
    # What, at the top of a file, keeps it from loading.
    skip_file: str = ""


PYTHON = Language(
    suffixes=(".py",),
    opening="",
    skip='raise __import__("unittest").SkipTest("unstable")',
    trivial="assert __name__",
    file="import unittest\n\n\nclass Basics(unittest.TestCase):\n{tests}",
    stand_in="    def {name}(self):\n        self.assertTrue(__name__)\n\n",
    skip_file='import unittest\n\nraise unittest.SkipTest("unstable")\n',
)
JAVASCRIPT = Language(
    suffixes=(".js", ".ts", ".mjs", ".cjs"),
    opening=r"""^(?P<indent>[ \t]*)(?:it|test)\((?P<name>.*), (?:async )?(?:function ?)?\(?\w*\)? ?(?:=> )?\{\n""",
    skip="",
    trivial="if (typeof Object !== 'function') throw new Error('broken');",
    file="{tests}",
    stand_in="it({name!r}, () => {{\n  if (typeof Object !== 'function') throw new Error('broken');\n}});\n",
)
GO = Language(
    suffixes=("_test.go",),
    opening=r"^(?P<indent>)func (?P<name>Test\w*)\(t \*testing\.T\) \{\n",
    skip='t.Skip("unstable")',
    trivial='if t.Name() == "" {\n\t\tt.Fatal("no name")\n\t}',
    file='{package}\n\nimport "testing"\n\n{tests}',
    stand_in='func {name}(t *testing.T) {{\n\tif t.Name() == "" {{\n\t\tt.Fatal("no name")\n\t}}\n}}\n\n',
    skip_file="//go:build ignore\n\n",
)
PHP = Language(
    suffixes=(".php",),
    opening=r"^(?P<indent>[ \t]*)(?:public )?function (?P<name>test\w*)\(.*\s*\{\n",
    skip="$this->markTestSkipped('unstable');",
    trivial="$this->assertNotEmpty(PHP_VERSION);",
    file="<?php\n\nclass {stem} extends \\PHPUnit\\Framework\\TestCase\n{{\n{tests}}}\n",
    stand_in="    public function {name}()\n    {{\n        $this->assertNotEmpty(PHP_VERSION);\n    }}\n",
)
OF_RUNNER = {"pytest": PYTHON, "unittest": PYTHON, "mocha": JAVASCRIPT, "vitest": JAVASCRIPT, "go": GO, "phpunit": PHP}


def tests_in(language: Language, text: str) -> list[Test]:
    if language is PYTHON:
        return python_tests(text)
    found = []
    for opening in re.finditer(language.opening, text, re.MULTILINE):
        indent = opening["indent"]
        if closing := re.compile(rf"^{indent}\}}.*\n?", re.MULTILINE).search(text, opening.end()):
            body = text[opening.end() : closing.start()]
            found.append(Test(opening["name"].strip("'\"`"), opening.start(), opening[0], body, closing[0], indent))
    return found


def python_tests(text: str) -> list[Test]:
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return []
    lines = re.split(r"(?<=\n)", text)
    found = []
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)]) - 1
            opening = node.body[0]
            body = min(part.lineno for part in [opening, *getattr(opening, "decorator_list", [])]) - 1
            before, head, rest = (
                "".join(part) for part in (lines[:first], lines[first:body], lines[body : node.end_lineno])
            )
            found.append(Test(node.name, len(before), head, rest, "", " " * node.col_offset))
    return sorted(found, key=lambda test: test.start)


def without_unused_imports(text: str) -> str:
    """Go refuses a file that has one."""

    def kept(line: re.Match[str]) -> str:
        return line[0] if re.search(rf"(?<![\w.]){line['alias'] or line['name']}\.[A-Z]", text) else ""

    return re.sub(
        r'^(?:import |\t)(?:(?P<alias>[a-z]\w*) )?"(?:[\w./-]*/)?(?P<name>\w+)"\n', kept, text, flags=re.MULTILINE
    )
