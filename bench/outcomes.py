"""What asking for outcomes adds to a suite of 1,000 tests that do nothing, where it shows most."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import sources
from bench.measure import Command, has_lines, is_exactly, side_by_side
from bench.programs import TOOLS, node, ours
from bench.rows import Row, against

FILES, EACH = 10, 100
BAR = 1.05
PYTHON = ("test_{}.py", "", "def test_{0}():\n    assert {0} + 1 > {0}\n")
CHECK = "it('adds {0}', () => {{ if ({0} + 1 < {0}) throw new Error(); }});\n"
NODE = ("test/{}.test.js", "const { it } = require('node:test');\n", CHECK)
GLOBALS = ("test/{}.test.js", "", CHECK)


def rows() -> Iterator[Row]:
    packages = TOOLS / "node_modules"
    yield row("pytest", PYTHON, TOOLS / "python/bin/pytest", "-q")
    yield row("node", NODE, node(), "--test")
    yield row("jest", GLOBALS, node(), packages / "jest/bin/jest.js", "-i")
    yield row("vitest", GLOBALS, node(), packages / "vitest/vitest.mjs", "run", "--globals")


def row(runner: str, suite: tuple[str, str, str], *words: str | Path) -> Row:
    name, head, test = suite
    folder = sources.written(f"outcomes/{runner}/package.json", "{}").parent
    # Without it, pytest would look for its root above the folder.
    sources.written(f"outcomes/{runner}/pytest.ini", "")
    for file in range(FILES):
        sources.written(f"outcomes/{runner}/{name.format(file)}", head + "".join(map(test.format, range(EACH))))
    plain = Command([ours("rebank"), "--", *words], is_exactly(""), folder=folder)
    all_pass = has_lines(FILES * EACH, '"outcome":"passed"')
    asking = replace(plain, words=[ours("rebank"), "--tests", "--", *words], is_right=all_pass)
    own, stock = side_by_side(11, asking, plain)
    return against(f"`rebank --tests`, {runner}, 1,000 tests", own, "without `--tests`", stock, BAR)
