"""Real output of tsc, flake8, pytest, eslint and phpcs, repeated whole until it is long enough."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import sources
from bench.programs import TOOLS, WORK, node, output_of, system

LINES = 200_000

FAILING_TESTS = """
import json
import pytest

@pytest.mark.parametrize("n", range(25))
def test_sum(n):
    assert sum(range(n)) == n * n + 1

@pytest.mark.parametrize("n", range(25))
def test_record(n):
    print("loading", n)
    assert {"id": n, "tags": ["a", "b"]} == {"id": n, "tags": ["a", "c"]}

@pytest.mark.parametrize("n", range(5))
def test_parse(n):
    json.loads("[" * n + "}")

@pytest.mark.parametrize("n", range(50))
def test_passes(n):
    assert n + 1 > n
"""


@dataclass(frozen=True)
class Log:
    tool: str
    filter: str
    # Matches one line for each problem: what `rg -c` counts, and so how many records are right.
    pattern: str
    errorformat: str
    capture: Callable[[], str]

    def once(self) -> str:
        path = sources.cached(f"{self.tool}.log", lambda path: path.write_text(self.capture() + "\n", encoding="utf-8"))
        return path.read_text(encoding="utf-8")

    def repeated(self, scale: int = 1) -> tuple[Path, int]:
        """A file of at least `scale` times 200,000 lines, and the number of problems in it."""
        text = self.once()
        copies = -(-LINES // text.count("\n")) * scale
        path = sources.cached(f"{self.tool}-{scale}.log", lambda path: path.write_bytes(text.encode() * copies))
        return path, len(re.findall(self.pattern, text, re.MULTILINE)) * copies


def some_files(extension: str, count: int) -> tuple[Path, list[str]]:
    folder = sources.tree(extension)
    return folder, sources.files_of(folder, extension)[:-1][:: sources.FILES // count]


def tsc() -> str:
    folder, files = some_files("js", 100)
    flags = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--target", "es2022", "--module", "commonjs"]
    return output_of(node(), TOOLS / "node_modules/typescript/bin/tsc", *flags, *files, folder=folder, status=2)


def distinct_tsc_errors() -> tuple[Path, int]:
    """Its real errors, each in a folder of its own and with a number in its text."""
    count, errors = 2 * LINES, [line for line in TSC.once().splitlines() if re.search(TSC.pattern, line)]
    lines = (f"m{number}/{errors[number % len(errors)]} Case {number}.\n" for number in range(count))
    return sources.cached("tsc-distinct.log", lambda path: path.write_text("".join(lines), encoding="utf-8")), count


def flake8() -> str:
    folder, files = some_files("py", 60)
    return output_of(TOOLS / "python/bin/python", "-m", "flake8", "--isolated", *files, folder=folder, status=1)


def pytest() -> str:
    for number in range(4):
        sources.written(f"pytest/tests/test_part{number}.py", FAILING_TESTS)
    sources.written("pytest/pytest.ini", "")
    return output_of(TOOLS / "python/bin/python", "-m", "pytest", "--color=no", folder=WORK / "pytest", status=1)


def eslint() -> str:
    folder, files = some_files("js", 100)
    rules = {"no-magic-numbers": 2, "func-style": 2, "sort-keys": 2, "id-length": 2, "no-ternary": 1, "no-plusplus": 1}
    flags = ["--no-config-lookup", "--no-inline-config", "--no-color", "--rule", json.dumps(rules)]
    return output_of(node(), TOOLS / "node_modules/eslint/bin/eslint.js", *flags, *files, folder=folder, status=1)


def phpcs() -> str:
    folder, files = some_files("php", 60)
    flags = ["-q", "--standard=PEAR", "--report-width=200", "--runtime-set", "ignore_errors_on_exit", "1"]
    flags += ["--runtime-set", "ignore_warnings_on_exit", "1"]
    return output_of(system("phpcs"), *flags, *files, folder=folder)


TSC = Log("tsc", "rebank-ts", r"error TS[0-9]+:", r"%f(%l\,%c): %trror TS%n: %m", tsc)
FLAKE8 = Log("flake8", "rebank-py", r":[0-9]+: [A-Z][0-9]+ ", "%f:%l:%c: %t%n %m", flake8)
PYTEST = Log("pytest", "rebank-py", r"^FAILED ", "FAILED %f::%m", pytest)
ESLINT = Log("eslint", "rebank-js", r":[0-9]+ +(?:error|warning) ", "%*[ ]%l:%c%*[ ]%t%*[a-z]%*[ ]%m,%-P/%f", eslint)
PHPCS = Log("phpcs", "rebank-php", r"\| (?:ERROR|WARNING) ", "%*[ ]%l | %t%*[A-Z ]| %m,%-PFILE: %f", phpcs)
ALL = [TSC, FLAKE8, PYTEST, ESLINT, PHPCS]
