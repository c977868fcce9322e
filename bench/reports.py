"""rebank on large reports, beside Python's ElementTree and jq."""

import json
import re
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from bench import sources
from bench.measure import Command, Cost, has_lines, is_exactly, side_by_side
from bench.programs import TOOLS, ours, output_of, python, system
from bench.rows import MIB, Row, against, judge, mebibytes, times

TESTS, RESULTS = 200_000, 100_000
# One test in a hundred fails.
SUITE = "".join(f"def test_{n}():\n    assert {n} > 0\n\n\n" for n in range(100))
COUNT_FAILURES = """
import sys, xml.etree.ElementTree as tree
print(sum(case.find("failure") is not None for case in tree.parse(sys.stdin.buffer).iter("testcase")))
"""
PLACES = ".runs[].results[] | [.ruleId, .level, .message.text, .locations[0].physicalLocation]"


def rows() -> Iterator[Row]:
    for layout, between in [("on one line", ""), ("a test a line", "\n")]:
        report = junit(between)
        own = Command([ours("rebank")], has_lines(TESTS // 100, '"TEST_FAIL"'), 1, report)
        stock = Command([python(), "-c", COUNT_FAILURES], is_exactly(str(TESTS // 100)), 0, report)
        cost, other = side_by_side(15, own, stock)
        yield against(f"JUnit, 200,000 tests, {layout}", cost, "ElementTree", other, 0.333)
        baseline = f"ElementTree: {mebibytes(other.memory)}"
        yield Row("its memory", mebibytes(cost.memory), baseline, bar="< 16 MiB", verdict=judge(cost.memory < 16 * MIB))
    report = sarif()
    own = Command([ours("rebank")], has_lines(RESULTS), 1, report)
    cost, other = side_by_side(5, own, Command([system("jq"), "-c", PLACES], has_lines(RESULTS), 0, report))
    yield against("SARIF, 100,000 results", cost, "jq", other, 0.5)
    yield memory_against(cost, "jq", other, 0.5)


def memory_against(cost: Cost, name: str, other: Cost, bar: float) -> Row:
    ratio, baseline = cost.memory / other.memory, f"{name}: {mebibytes(other.memory)}"
    return Row("its memory", mebibytes(cost.memory), baseline, times(ratio), f"≤ {bar}×", judge(ratio <= bar))


def junit(between: str) -> Path:
    """pytest's report of 100 tests, as if from 2,000 modules."""

    def make(path: Path) -> None:
        folder = sources.written("junit/test_shop.py", SUITE).parent
        sources.written("junit/pytest.ini", "")
        output_of(TOOLS / "python/bin/pytest", "--junitxml=report.xml", folder=folder, status=1)
        head, *cases = re.split("(?=<testcase )", (folder / "report.xml").read_text())
        cases[-1], end, tail = cases[-1].partition("</testsuite>")
        copies = (case.replace("test_shop", f"test_shop_{copy}") for copy in range(TESTS // 100) for case in cases)
        path.write_text(between.join([head, *copies, end + tail]))

    return sources.cached(f"junit-{len(between)}.xml", make)


def sarif() -> Path:
    """ruff's report on part of Python's library, with its results repeated."""

    def make(path: Path) -> None:
        flags = ["--isolated", "--no-cache", "--select", "E,F,B,UP", "--output-format", "sarif"]
        log = json.loads(output_of(TOOLS / "python/bin/ruff", "check", *flags, sources.tree("py"), status=1))
        log["runs"][0]["results"] = list(islice(cycle(log["runs"][0]["results"]), RESULTS))
        path.write_text(json.dumps(log, indent=2))

    return sources.cached("ruff.sarif", make)
